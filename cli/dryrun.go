package cli

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/campaign"
	"electsim/internal/table"
)

// printPlan is `run --dry-run`.
func printPlan(ctx context.Context, a *app, suite *campaign.Suite) error {
	byPart, trials, err := suite.Estimate(ctx)
	if err != nil {
		return err
	}
	var text strings.Builder
	total := sumOf(append(slices.Concat(byPart...), trials...))
	if trials != nil {
		text.WriteString(trialTable(trials) + "\n")
	}
	if len(byPart) == 1 {
		text.WriteString(groupTable(suite.Parts[0].SweptKeys(), byPart[0]))
	} else {
		text.WriteString(partTable(suite.Parts, byPart))
	}
	runs := suite.Runs() + sumOf(trials).Runs
	jobs := max(min(suite.Parts[0].Jobs, total.Missing), 1)
	elapsed := elapsedTime(trials, jobs)
	for i, groups := range byPart {
		elapsed += elapsedTime(groups, min(suite.Parts[i].Jobs, jobs))
	}
	fmt.Fprintf(&text, "\n%d runs, %d to do in %s: about %s of time with --jobs %d, and %s of disk.\n",
		runs, total.Missing, suite.Out, roughTime(elapsed), jobs, roughSize(total.Bytes))
	if total.Runs > runs {
		text.WriteString("A run that several rows share is done once, for the first, and counts once in that total.\n")
	}
	if stages := suite.Stages(); stages > 1 {
		fmt.Fprintf(&text, "They come in %d stages. Until tuning has chosen, each algorithm counts at every budget, "+
			"and is timed with its defaults.\n", stages)
	}
	if suite.Adaptive() {
		text.WriteString("That is for the repetitions planned so far; `until` may add more, up to its `max`.\n")
	}
	if total.WallClock {
		text.WriteString("A run on a real network follows the wall clock, and takes its whole duration.\n" +
			"Other figures are scaled up from the first moments of a few runs. " +
			"All leave out the network's set-up and the report.\n")
	} else {
		text.WriteString("These are scaled up from the first moments of a few runs, and leave out captures and the report.\n")
	}
	_, err = fmt.Fprint(a.stdout, text.String())
	return err
}

// elapsedTime is how long a campaign takes. A run on the wall clock is no faster for a job that stands idle beside it.
func elapsedTime(groups []campaign.Group, jobs int) time.Duration {
	busyUntil := make([]time.Duration, max(jobs, 1))
	var simulated time.Duration
	for _, group := range groups {
		if !group.WallClock {
			simulated += group.Time
			continue
		}
		for range group.Missing {
			firstFree := slices.Index(busyUntil, slices.Min(busyUntil))
			busyUntil[firstFree] += group.Time / time.Duration(group.Missing)
		}
	}
	return slices.Max(busyUntil) + simulated/time.Duration(min(len(busyUntil), runtime.GOMAXPROCS(0)))
}

var costHeadings = []string{"runs", "to do", "time", "disk"}

func costCells(g campaign.Group) []string {
	return []string{strconv.Itoa(g.Runs), strconv.Itoa(g.Missing), roughTime(g.Time), roughSize(g.Bytes)}
}

func groupTable(sweptKeys []string, groups []campaign.Group) string {
	var rows [][]string
	for _, group := range groups {
		rows = append(rows, slices.Concat(group.Labels, []string{group.Algorithm}, costCells(group)))
	}
	return table.OfWords(slices.Concat(sweptKeys, []string{"algorithm"}, costHeadings), rows).Text()
}

func trialTable(groups []campaign.Group) string {
	var rows [][]string
	for _, group := range groups {
		rows = append(rows, append([]string{group.Algorithm}, costCells(group)...))
	}
	return table.OfWords(append([]string{"trials of"}, costHeadings...), rows).Text()
}

func partTable(parts []*campaign.Part, groups [][]campaign.Group) string {
	var rows [][]string
	for i, part := range parts {
		names := []string{cmp.Or(part.Name, "."), strings.Join(part.SweptKeys(), ", ")}
		rows = append(rows, append(names, costCells(sumOf(groups[i]))...))
	}
	return table.OfWords(append([]string{"folder", "sweep"}, costHeadings...), rows).Text()
}

func sumOf(groups []campaign.Group) (total campaign.Group) {
	for _, group := range groups {
		total.Runs += group.Runs
		total.Missing += group.Missing
		total.Time += group.Time
		total.Bytes += group.Bytes
		total.WallClock = total.WallClock || group.WallClock
	}
	return total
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
