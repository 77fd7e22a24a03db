package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"electsim/campaign"
	"electsim/campaign/slurm"
	"electsim/internal/badinput"
	"electsim/internal/store"
)

type submitFlags struct {
	machinery
	experiment
	tasks, atOnce int
	dryRun        bool
}

func submitCommand(a *app) *cobra.Command {
	// Planning needs the algorithms but no broker; each task starts its own.
	f := submitFlags{machinery: machinery{jobs: 1, broker: "none", agents: "1"}}
	cmd := &cobra.Command{
		Use:   "submit SCENARIO --tasks N [-- SBATCH_OPTIONS]",
		Short: "Run an experiment as a Slurm job array",
		Long: "Send an experiment to Slurm as a job array, with a job that writes the report when the array ends.\n" +
			"The same command again sends only the tasks that still have runs to do.",
		Example: "  electsim submit my.yaml --out results/my --tasks 20 -- --time=2:00:00 --cpus-per-task=4",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 1 && cmd.ArgsLenAtDash() != 1 {
				return badinput.Errorf("give one scenario, then -- before the options for sbatch")
			}
			return f.submit(cmd.Context(), a, args[0], args[1:])
		},
	}
	f.experiment.addFlags(cmd)
	f.addProgramFlag(cmd)
	cmd.Flags().IntVar(&f.tasks, "tasks", 0, "deal the runs out to `N` array tasks")
	cmd.Flags().IntVar(&f.atOnce, "at-once", 0, "let at most `N` tasks run at the same time (Slurm's %N)")
	cmd.Flags().BoolVar(&f.dryRun, "dry-run", false, "print the sbatch commands, and write and submit nothing")
	return cmd
}

func (f *submitFlags) submit(ctx context.Context, a *app, source string, sbatchOptions []string) error {
	if f.tasks < 1 {
		return badinput.Errorf("give --tasks N, the number of array tasks that share the runs")
	}
	if f.atOnce < 0 {
		return badinput.Errorf("--at-once %d: give the number of tasks that may run together", f.atOnce)
	}
	options, err := f.start(ctx, a)
	if err != nil {
		return err
	}
	defer options.Fleet.Close()
	c, err := f.plan(ctx, a, source, options)
	if err != nil {
		return err
	}
	if c.Adaptive() {
		return errAdaptive
	}
	// The tasks read a copy, so that an edit of the scenario or its traces changes none that still waits.
	copyName, copyText := c.QueuedScenario(slurm.Dir)
	jobs, missing, err := f.describe(ctx, c, copyName, sbatchOptions)
	if err != nil {
		return err
	}
	jobs.LargestIndex, jobs.AtOnce = slurm.LargestIndex(ctx), f.atOnce
	a.notef("%d runs to do, in %d of %d tasks", missing, len(jobs.Shards), f.tasks)
	if jobs.LaterStages > 0 {
		a.notef("those are trials; %d more stages follow, each an array of %d tasks", jobs.LaterStages, f.tasks)
	}
	if f.dryRun {
		_, err := fmt.Fprint(a.stdout, jobs.Script())
		return err
	}
	if err := c.WritePlans(ctx, store.Files{copyName: copyText}); err != nil {
		return err
	}
	arrays, report, err := jobs.Submit(ctx)
	if err != nil {
		return err
	}
	queued := ""
	for _, array := range arrays {
		queued += fmt.Sprintf("array job %s\n", array)
	}
	_, err = fmt.Fprintf(a.stdout, "%sreport job %s\n", queued, report)
	return err
}

// describe spells the commands that the cluster is to run, and counts the runs that they will do.
func (f *submitFlags) describe(
	ctx context.Context, c *campaign.Suite, scenario string, sbatchOptions []string,
) (jobs slurm.Campaign, missing int, err error) {
	self, err := os.Executable()
	if err != nil {
		return jobs, 0, err
	}
	jobs = slurm.Campaign{Tasks: f.tasks, LaterStages: c.Stages() - 1, Options: sbatchOptions}
	if jobs.Out, err = filepath.Abs(c.Out); err != nil {
		return jobs, 0, err
	}
	jobs.Run = append([]string{self, "run", filepath.Join(jobs.Out, scenario)}, f.arguments(jobs.Out)...)
	if f.ns3Program != "" {
		jobs.Run = append(jobs.Run, "--ns3-program="+f.ns3Program)
	}
	jobs.Report = []string{self, "report", jobs.Out}
	if missing, jobs.Shards, err = c.Gaps(ctx, f.tasks); err != nil {
		return jobs, 0, err
	}
	return jobs, missing, jobs.Check()
}
