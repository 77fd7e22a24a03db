package analysis

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"electsim/analysis/internal/causes"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// Explain prints the chain of events that decided a run's agreed_s, or those of its recovery_s.
func Explain(w io.Writer, path string, pick RunPick, metric string) error {
	explained := []string{metrics.AgreedTime, metrics.RecoveryTime}
	if metric = strings.ToLower(metric); metric != explained[0] && metric != explained[1] {
		return badinput.Errorf("--metric %s: only %s can be explained", metric, lang.English.List(explained))
	}
	runDir, err := findRun(path, pick)
	if err != nil {
		return err
	}
	record, err := results.ReadRecord(runDir)
	if err != nil {
		return badinput.Mark(err)
	}
	if record.Digest == "" {
		cause, _, _ := strings.Cut(record.Error, "\n")
		return badinput.Errorf("the run in %s failed and left no log: %s", runDir, cause)
	}
	collector := metrics.Collector{KeepChains: true}
	if err := runs.ReadLog(runDir, record, &collector); err != nil {
		return err
	}
	values, _ := collector.Result()

	var out strings.Builder
	fmt.Fprintf(&out, "%s, %d nodes, repetition %d\n", record.Algorithm.Label, len(record.Names), record.Repetition)
	var all causes.Chain
	chains := 0
	for _, chain := range collector.Explanations() {
		if chain.Metric == metric {
			fmt.Fprintf(&out, "\n%s\n\n", chain.Title(record.Names))
			printSteps(&out, chain.Chain, record.Names)
			all.Steps, chains = append(all.Steps, chain.Steps...), chains+1
		}
	}
	switch {
	case chains > 0:
		printShares(&out, all.Shares(), chains)
	case metric == metrics.AgreedTime:
		out.WriteString("\nThe nodes never agreed on a leader, so there is no chain to show.\n")
	case values["leader_crashes"] == 0:
		out.WriteString("\nNo leader crashed, so there is no chain to show.\n")
	}
	if left := values["unrecovered_crashes"]; metric == metrics.RecoveryTime && left > 0 {
		fmt.Fprintf(&out, "\nLeader crashes that were never recovered from have no chain: %.0f of %.0f.\n",
			left, values["leader_crashes"])
	}
	_, err = io.WriteString(w, out.String())
	return err
}

// printSteps writes to a builder, which cannot fail.
func printSteps(out *strings.Builder, chain causes.Chain, names []string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintf(table, "%12s\t%11s\tfor\tthen\n", "time (s)", "wait (s)")
	for _, step := range chain.Joined() {
		_, _ = fmt.Fprintf(table, "%12.6f\t%11.6f\t%s\t%s\n",
			step.To.Seconds(), (step.To - step.From).Seconds(), step.Cause, step.Words(names))
	}
	_ = table.Flush()
}

// printShares gives the mean time of each cause over so many chains.
func printShares(out *strings.Builder, shares []causes.Share, chains int) {
	var total time.Duration
	for _, share := range shares {
		total += share.Time
	}
	if chains > 1 {
		fmt.Fprintf(out, "\nThe mean of these %d recoveries:", chains)
	}
	fmt.Fprintf(out, "\n%12s  %11s  %s\n", "share", "wait (s)", "for")
	for _, share := range shares {
		fmt.Fprintf(out, "%11.1f%%  %11.6f  %s\n",
			100*share.Time.Seconds()/total.Seconds(), share.Time.Seconds()/float64(chains), share.Cause)
	}
}
