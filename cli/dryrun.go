package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/campaign"
	"electsim/internal/table"
)

// printPlan is `run --dry-run`.
func printPlan(ctx context.Context, a *app, c *campaign.Campaign) error {
	groups, err := c.Estimate(ctx)
	if err != nil {
		return err
	}
	var text strings.Builder
	var total campaign.Group
	var rows [][]string
	for _, group := range groups {
		rows = append(rows, append(slices.Clone(group.Labels), group.Algorithm,
			strconv.Itoa(group.Runs), strconv.Itoa(group.Missing), roughTime(group.Time), roughSize(group.Bytes)))
		total.Runs += group.Runs
		total.Missing += group.Missing
		total.Time += group.Time
		total.Bytes += group.Bytes
	}
	headings := append(slices.Clone(c.SweptKeys()), "algorithm", "runs", "to do", "time", "disk")
	text.WriteString(table.OfWords(headings, rows).Text())
	jobs := max(min(c.Jobs, total.Missing), 1)
	fmt.Fprintf(&text, "\n%d runs, %d to do in %s: about %s of time with --jobs %d, and %s of disk.\n",
		total.Runs, total.Missing, c.Out, roughTime(total.Time/time.Duration(jobs)), jobs, roughSize(total.Bytes))
	text.WriteString("These are scaled up from the first moments of a few runs, and leave out captures and the report.\n")
	_, err = fmt.Fprint(a.stdout, text.String())
	return err
}

func roughTime(d time.Duration) string {
	switch {
	case d >= 2*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	case d >= 2*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d >= 10*time.Second:
		return fmt.Sprintf("%.0f s", d.Seconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func roughSize(bytes int64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
