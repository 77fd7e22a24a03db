package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"electsim/campaign/check"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

type checkFlags struct {
	options     check.Options
	settle, out string
}

func checkCommand(a *app) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check ALGORITHM",
		Short: "Hold an algorithm to its promise on thousands of seeded schedules",
		Long: "Run an algorithm under seeded delays, link changes, partitions and crashes, as far as it claims\n" +
			"to tolerate them. A failure is shrunk to a small scenario file. The radio is the ideal one,\n" +
			"unless --set radio.model=802.11b chooses ns-3.",
		Example: "  electsim check vkt --runs 10000\n" +
			"  electsim check lelann --set link.fifo=false\n" +
			"  electsim check cel --changes lossy --set radio.model=802.11b --runs 200\n" +
			"  electsim check ingram --changes crashes --set params.clock=global",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), a, args[0]) },
	}
	flags := cmd.Flags()
	flags.IntVar(&f.options.Runs, "runs", 2000, "how many schedules to try")
	flags.Int64Var(&f.options.Seed, "seed", 1, "the seed of all schedules")
	flags.StringVar(&f.options.Changes, "changes", "", "try this `CLASS` in place of the declared one:\n"+strings.Join(check.Classes(), ", "))
	flags.StringArrayVar(&f.options.Sets, "set", nil, "hold `KEY=VALUE` in every schedule: params.NAME, nodes, radio.model,\n"+
		"radio.delay, radio.loss, link.fifo, link.reliable, link.hello,\nlink.max_missed, link.jitter or limits")
	flags.StringVar(&f.settle, "settle", "", "`TIME` allowed after the last change (default 60s, or 30 of the longest timer)")
	flags.IntVar(&f.options.Jobs, "jobs", 0, "schedules at once (default one per core)")
	flags.StringVar(&f.out, "out", filepath.Join("results", "check"), "`DIR` for the scenario files of failures")
	return cmd
}

func (f *checkFlags) run(ctx context.Context, a *app, name string) error {
	algorithm, err := scenario.FindAlgorithm(name, a.algorithms)
	if err != nil {
		return err
	}
	if f.settle != "" {
		if f.options.Settle, err = units.ParseDuration(f.settle); err != nil {
			return badinput.Errorf("--settle: %w", err)
		}
	}
	f.options.Progress = newMeter(a).show
	report, err := check.Run(ctx, algorithm, f.options)
	if ctx.Err() != nil {
		return fmt.Errorf("the check of %s was interrupted", algorithm.Name)
	} else if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s passed %d of %d schedules (seed %d)\n", algorithm.Name, f.options.Runs-report.Failed, f.options.Runs, f.options.Seed)
	fmt.Fprintf(&text, "  tried:    %s\n  demanded: %s\n", report.Tried, report.Demanded)
	var unsaved error
	for _, failure := range report.Failures {
		if err := f.saveFailure(&text, algorithm.Name, failure); err != nil {
			unsaved = err
		}
	}
	if _, err := fmt.Fprint(a.stdout, text.String()); err != nil {
		return err
	}
	if unsaved != nil {
		return fmt.Errorf("%s failed its check, and the scenario above could not be saved: %w", algorithm.Name, unsaved)
	}
	if report.Failed > 0 {
		return fmt.Errorf("%s failed its check; `electsim run` on a file above repeats the failure, "+
			"and `electsim live` on it shows why", algorithm.Name)
	}
	return nil
}

// saveFailure describes a failure with its whole scenario, so that nothing is lost if the file cannot be written.
func (f *checkFlags) saveFailure(text *strings.Builder, algorithm string, failure check.Failure) error {
	path := filepath.Join(f.out, fmt.Sprintf("%s-%s-seed%d.yaml", filepath.Base(algorithm), failure.Rule, f.options.Seed))
	fmt.Fprintf(text, "\n%d broke the rule %q. Shrunk to %d nodes and %d changes:\n", failure.Count, failure.Rule, failure.Nodes, failure.Changes)
	fmt.Fprintf(text, "  %s\n\n%s:\n", strings.TrimSpace(failure.Problem), path)
	for line := range strings.Lines(string(failure.Scenario)) {
		if !strings.HasPrefix(line, "#") {
			text.WriteString("  " + line)
		}
	}
	if err := os.MkdirAll(f.out, 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, failure.Scenario, 0o644)
}
