package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"electsim/analysis"
	"electsim/campaign"
	"electsim/internal/badinput"
	"electsim/internal/interrupt"
	"electsim/internal/results"
)

type runFlags struct {
	machinery
	experiment
	shard                     string
	dryRun, noReport, noBatch bool
	jobsGiven                 bool
}

func runCommand(a *app) *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run an experiment and print its comparison tables",
		Long: "Run the experiment in a scenario file, or a built-in one such as thesis.\n" +
			"The same command again does only the runs that are missing.",
		Example: "  electsim run thesis\n" +
			"  electsim run thesis --trace city.fcd.xml --set repetitions=30\n" +
			"  electsim run my.yaml --set radio.range=200 --dry-run",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.jobsGiven = cmd.Flags().Changed("jobs")
			return f.run(cmd.Context(), a, args[0])
		},
	}
	f.machinery.addFlags(cmd, "embedded")
	f.experiment.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.shard, "shard", "", "do only share `I/N` of the runs, and write no report")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the plan with an estimate of time and disk, and write nothing")
	flags.BoolVar(&f.noReport, "no-report", false, "write runs.csv, and print the results folder in place of the tables")
	flags.BoolVar(&f.noBatch, "no-batch", false, "send each input to the agents alone; slower, with the same results")
	return cmd
}

func (f *runFlags) run(ctx context.Context, a *app, source string) error {
	options, err := f.start(ctx, a)
	if err != nil {
		return err
	}
	defer options.Fleet.Close()
	if f.shard != "" {
		if options.Shard, err = campaign.ParseShard(f.shard); err != nil {
			return err
		}
	}
	options.Unbatched = f.noBatch
	options.JobsAreCores = !f.jobsGiven
	c, err := f.plan(ctx, a, source, options)
	if err != nil {
		return err
	}
	if f.shard != "" && c.Adaptive() {
		return errAdaptive
	}
	if f.dryRun {
		if err = printPlan(ctx, a, c); ctx.Err() != nil {
			return interrupt.ErrStopped
		}
		return err
	}
	restoreProcessors := func() {}
	if c.TakesTurns() {
		restoreProcessors = a.useOneProcessor()
	}
	var report func() error
	if !f.noReport && f.shard == "" {
		report = func() error {
			restoreProcessors()
			_, err := interrupt.Abandon(ctx, func() (any, error) {
				return nil, analysis.Report([]string{c.Out}, analysis.ReportOptions{}, a.stdout, a.stderr)
			})
			return err
		}
	}
	summary, err := c.Run(ctx, report)
	const resume = "The same command does the rest."
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Errorf("interrupted; %d finished runs are safe in %s. %s", summary.Done, c.Out, resume)
	case badinput.Is(err) && summary.Done > 0:
		return fmt.Errorf("%w\n%d finished runs are safe in %s", err, summary.Done, c.Out)
	case err != nil && summary.Done > 0:
		return fmt.Errorf("%w\n%d finished runs are safe in %s. %s", err, summary.Done, c.Out, resume)
	case err != nil:
		return err
	}
	if report == nil {
		a.notef("runs done: %d", summary.Done)
		if _, err := os.Stat(filepath.Join(c.Out, results.ReportDir)); err == nil {
			a.notef("the folder's report is from before this command, until `electsim report` makes it again")
		}
		if _, err := fmt.Fprintln(a.stdout, filepath.Clean(c.Out)); err != nil {
			return err
		}
	}
	if len(summary.Stopped) > 0 {
		return fmt.Errorf("an error stopped %s, as said above; the rest is whole. %s",
			strings.Join(summary.Stopped, ", "), resume)
	}
	if len(summary.Failures) > 0 {
		return fmt.Errorf("%d of %d runs failed; each is named above and in its run.json",
			len(summary.Failures), summary.Done)
	}
	return nil
}
