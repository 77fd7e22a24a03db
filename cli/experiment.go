package cli

import (
	"context"

	"github.com/spf13/cobra"

	"electsim/analysis"
	"electsim/campaign"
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
	flags.StringArrayVar(&e.overrides.Sets, "set", nil, "replace a setting, as `KEY=VALUE` with a dotted key and a YAML value")
	flags.StringArrayVar(&e.overrides.Traces, "trace", nil, "take motion and the node count from `FILE`; repeat it to compare traces")
	flags.BoolVar(&e.pcap, "pcap", false, "capture each run's frames for Wireshark")
	flags.BoolVar(&e.reuse, "reuse", false, "keep stored runs that another build of electsim, ns-3 or an agent made")
}

// arguments spells the flags again, for a command that is to do the same runs in a folder.
func (e *experiment) arguments(out string) []string {
	args := []string{"--out=" + out}
	for _, set := range e.overrides.Sets {
		args = append(args, "--set="+set)
	}
	for _, trace := range e.overrides.Traces {
		args = append(args, "--trace="+trace)
	}
	if e.pcap {
		args = append(args, "--pcap")
	}
	if e.reuse {
		args = append(args, "--reuse")
	}
	return args
}

// plan reads the scenario and refuses whatever can be refused before anything runs.
func (e *experiment) plan(ctx context.Context, a *app, source string, options campaign.Options) (*campaign.Campaign, error) {
	sc, err := scenariofile.Load(source, e.overrides, options.Fleet.Algorithms())
	if err != nil {
		return nil, err
	}
	if err := analysis.CheckReport(sc, options.Fleet.Algorithms()); err != nil {
		return nil, err
	}
	for _, note := range sc.Notes {
		a.notef("%s", note)
	}
	for _, warning := range sc.Warnings {
		a.notef("warning: %s", warning)
	}
	options.Out, options.Reuse, options.Capture = e.out, e.reuse, e.pcap
	if options.Out == "" {
		options.Out = campaign.DefaultOut(sc, e.overrides.Traces)
	}
	return campaign.New(ctx, sc, options)
}
