package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"electsim/analysis"
	"electsim/campaign"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/interrupt"
	"electsim/internal/scenariofile"
)

// experiment holds the flags that say which runs are wanted and where they go, for `run` and `submit`.
type experiment struct {
	overrides   scenariofile.Overrides
	out         string
	pcap, reuse bool
}

func (e *experiment) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&e.out, "out", "", "results folder `DIR` (default results/<scenario> or results/<scenario>-<trace>)")
	flags.StringArrayVar(&e.overrides.Sets, "set", nil,
		"replace a setting, as `KEY=VALUE` with a dotted key and a YAML value")
	flags.StringArrayVar(&e.overrides.Traces, "trace", nil,
		"take motion and the node count from `FILE`; repeat it to compare traces")
	flags.BoolVar(&e.pcap, "pcap", false, "capture each run's frames for Wireshark")
	flags.BoolVar(&e.reuse, "reuse", false, "keep stored runs that another build of electsim, ns-3 or an agent made")
}

// arguments spells the flags that a stored scenario does not hold, for a command that is to do the same runs.
func (e *experiment) arguments(out string) []string {
	args := []string{"--out=" + out}
	if e.pcap {
		args = append(args, "--pcap")
	}
	if e.reuse {
		args = append(args, "--reuse")
	}
	return args
}

// plan reads the scenario and refuses whatever can be refused before anything runs.
func (e *experiment) plan(
	ctx context.Context, a *app, source string, options campaign.Options,
) (*campaign.Suite, error) {
	algorithms := options.Fleet.Algorithms()
	sc, err := interrupt.Abandon(ctx, func() (*scenariofile.Scenario, error) {
		return scenariofile.Load(source, e.overrides, algorithms)
	})
	if err != nil {
		return nil, err
	}
	for _, study := range sc.Experiments() {
		if err := checkMetrics(study, algorithms); err != nil {
			return nil, err
		}
	}
	printNotices(a, sc)
	options.Out, options.Reuse, options.Capture = e.out, e.reuse, e.pcap
	if options.Out == "" {
		options.Out = campaign.DefaultOut(sc, e.overrides.Traces)
	}
	suite, err := campaign.NewSuite(ctx, sc, options)
	if ctx.Err() != nil {
		return nil, interrupt.ErrStopped
	}
	return suite, err
}

// checkMetrics refuses what only the analysis can judge.
func checkMetrics(sc *scenariofile.Scenario, algorithms []election.Algorithm) error {
	for _, v := range sc.Variations {
		if v.Scenario == nil {
			continue
		}
		if err := checkMetrics(v.Scenario, algorithms); err != nil {
			return err
		}
	}
	return analysis.CheckReport(sc, algorithms)
}

// printNotices says each thing once, with the studies that it is about unless that is all of them.
func printNotices(a *app, sc *scenariofile.Scenario) {
	var lines []string
	about := map[string][]string{}
	for _, study := range sc.Experiments() {
		for _, line := range notices(study) {
			if about[line] == nil {
				lines = append(lines, line)
			}
			about[line] = append(about[line], study.Name)
		}
	}
	for _, line := range lines {
		if len(about[line]) < len(sc.Experiments()) {
			line += " (in " + strings.Join(about[line], ", ") + ")"
		}
		a.notef("%s", line)
	}
}

func notices(sc *scenariofile.Scenario) []string {
	lines := slices.Clone(sc.Notes)
	for _, warning := range sc.Warnings {
		lines = append(lines, "warning: "+warning)
	}
	for _, warning := range analysis.Forecast(sc) {
		lines = append(lines, "warning: "+warning)
	}
	for _, v := range sc.Variations {
		if v.Scenario == nil {
			lines = append(lines, fmt.Sprintf("the variation %s is skipped: %v", v.Label, v.Skipped))
			continue
		}
		for _, warning := range v.Scenario.Warnings {
			if !slices.Contains(sc.Warnings, warning) {
				lines = append(lines, fmt.Sprintf("warning: under the variation %s: %s", v.Label, warning))
			}
		}
	}
	return lines
}

// errAdaptive refuses to deal out runs whose number is not known.
var errAdaptive = badinput.Errorf("`repetitions: {until: ...}` needs every result before it " +
	"adds runs, so they cannot be " +
	"dealt out to shards or Slurm tasks; run it whole, or give a number, as in --set repetitions=50")
