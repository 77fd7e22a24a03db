package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"electsim/campaign/check"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/store"
	"electsim/internal/units"
)

type checkFlags struct {
	options     check.Options
	exhaustive  bool
	bounds      check.SearchOptions
	settle, out string
}

func checkCommand(a *app) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check ALGORITHM",
		Short: "Hold an algorithm to its promise, on seeded schedules or in every order of events",
		Long: "Run an algorithm under seeded delays, link changes, partitions and crashes, as far as it claims\n" +
			"to tolerate them. A failure is shrunk to a small scenario file. The radio is the ideal one,\n" +
			"unless --set radio.model=802.11b chooses ns-3.\n\n" +
			"With --exhaustive, try every order of events on every network of a few nodes instead.",
		Example: "  electsim check vkt --runs 10000\n" +
			"  electsim check lelann --set link.fifo=false\n" +
			"  electsim check cel --changes lossy --set radio.model=802.11b --runs 200\n" +
			"  electsim check ingram --changes crashes --set params.clock=global\n" +
			"  electsim check vkt-opt --exhaustive --set nodes=3 --max-changes 2",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, a, args[0]) },
	}
	flags := cmd.Flags()
	flags.IntVar(&f.options.Runs, "runs", 2000, "how many schedules to try")
	flags.Int64Var(&f.options.Seed, "seed", 1, "the seed of all schedules, and of the nodes' random numbers")
	flags.StringVar(&f.options.Changes, "changes", "",
		"try this `CLASS` in place of the declared one:\n"+strings.Join(check.Classes(), ", "))
	flags.StringArrayVar(&f.options.Sets, "set", nil,
		"hold `KEY=VALUE` in every schedule: params.NAME, nodes, radio.model,\n"+
			"radio.delay, radio.loss, link.fifo, link.reliable, link.hello,\nlink.max_missed, link.jitter or limits;\n"+
			"with --exhaustive: params.NAME, nodes, values or link.fifo")
	flags.StringVar(&f.settle, "settle", "",
		"`TIME` allowed after the last change (default 60s, or 30 of the longest timer)")
	flags.IntVar(&f.options.Jobs, "jobs", 0, "schedules at once (default one per core)")
	flags.StringVar(&f.out, "out", filepath.Join("results", "check"), "`DIR` for the scenario files of failures")
	flags.BoolVar(&f.exhaustive, "exhaustive", false,
		"try every order of events, on 3 nodes unless --set says otherwise")
	flags.IntVar(&f.bounds.MaxChanges, "max-changes", check.UsualMaxChanges, "with --exhaustive: changes in one run")
	flags.IntVar(&f.bounds.MaxEarly, "max-early", 0,
		"with --exhaustive: timers in one run that fire while messages are in flight")
	flags.BoolVar(&f.bounds.InUpkeep, "in-upkeep", false,
		"with --exhaustive: also try every order and change among the heartbeats of a settled network")
	flags.IntVar(&f.bounds.MaxStates, "max-states", check.UsualMaxStates,
		"with --exhaustive: give up at this many states")
	flags.Float64Var(&f.bounds.MaxMemory, "max-memory", check.UsualMaxMemory,
		"with --exhaustive: give up at this many `GB`")
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, a *app, name string) error {
	algorithm, err := scenario.FindAlgorithm(name, a.algorithms)
	if err != nil {
		return err
	}
	if f.settle != "" {
		if f.options.Settle, err = units.ParseDuration(f.settle); err != nil {
			return badinput.Errorf("--settle: %w", err)
		}
	}
	do, advice := f.sample, "add"
	unused := []string{"max-changes", "max-early", "in-upkeep", "max-states", "max-memory"}
	if f.exhaustive {
		do, unused, advice = f.search, []string{"runs", "jobs"}, "leave out"
	}
	if f.bounds.MaxStates == 0 || f.bounds.MaxMemory == 0 {
		return badinput.Errorf("--max-states and --max-memory must be above 0")
	}
	for _, flag := range unused {
		if cmd.Flags().Changed(flag) {
			return badinput.Errorf("--%s would have no effect; %s --exhaustive", flag, advice)
		}
	}
	return do(cmd.Context(), a, algorithm)
}

func (f *checkFlags) sample(ctx context.Context, a *app, algorithm election.Algorithm) error {
	f.options.Progress = newMeter(a).show
	report, err := check.Run(ctx, algorithm, f.options)
	if ctx.Err() != nil {
		return fmt.Errorf("the check of %s was interrupted", algorithm.Name)
	} else if err != nil {
		return err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s passed %d of %d schedules (seed %d)\n",
		algorithm.Name, f.options.Runs-report.Failed, f.options.Runs, f.options.Seed)
	fmt.Fprintf(&text, "  tried:    %s\n  demanded: %s\n", report.Tried, report.Demanded)
	var unsaved error
	for _, failure := range report.Failures {
		fmt.Fprintf(&text, "\n%d broke the rule %q. Shrunk to %d nodes and %d changes:\n  %s\n",
			failure.Count, failure.Rule, failure.Nodes, failure.Changes, failure.Why)
		path, err := f.save(algorithm.Name, fmt.Sprint("seed", f.options.Seed), failure)
		unsaved = cmp.Or(unsaved, err)
		printScenario(&text, path, failure)
	}
	if _, err := fmt.Fprint(a.stdout, text.String()); err != nil || report.Failed == 0 {
		return err
	}
	return checkFailed(algorithm.Name, unsaved)
}

func (f *checkFlags) search(ctx context.Context, a *app, algorithm election.Algorithm) error {
	shown := time.Now()
	f.bounds.OnProgress = func(states, depth int) {
		if time.Since(shown) >= 2*time.Second {
			shown = time.Now()
			a.notef("%d states, %d steps deep", states, depth)
		}
	}
	result, err := check.Search(ctx, algorithm, f.options, f.bounds)
	if err != nil {
		return err
	}
	var text strings.Builder
	covered, size := "aimed at:   ", fmt.Sprintf("%d states, up to %d steps deep", result.States, result.Depth)
	switch {
	case result.Failure != nil:
		fmt.Fprintf(&text, "%s failed the exhaustive search, after %s\n", algorithm.Name, size)
	case result.Incomplete != "":
		fmt.Fprintf(&text, "the search of %s is incomplete, after %s: %s\n", algorithm.Name, size, result.Incomplete)
		err = fmt.Errorf("the search of %s is incomplete, and proves nothing", algorithm.Name)
	default:
		covered = "covered:    "
		fmt.Fprintf(&text, "%s passed the exhaustive search: %s\n", algorithm.Name, size)
	}
	const nextLine = "\n               "
	fmt.Fprintf(&text, "  %s %s\n  not covered: %s\n  demanded:    %s\n", covered,
		strings.Join(result.Covered, nextLine), strings.Join(result.NotCovered, nextLine), result.Demanded)
	if failure := result.Failure; failure != nil {
		path, unsaved := f.save(algorithm.Name, "exhaustive", *failure)
		if unsaved != nil {
			printScenario(&text, path, *failure)
		}
		fmt.Fprintf(&text, "\nThe counterexample, %s:\n", path)
		printSteps(&text, failure.Steps)
		fmt.Fprintf(&text, "From there the run goes on with ordinary delays.\nIt breaks the rule %q: %s\n",
			failure.Rule, failure.Why)
		err = checkFailed(algorithm.Name, unsaved)
	}
	if result.Endless != nil {
		text.WriteString("\nOne such run begins:\n")
		printSteps(&text, result.Endless)
	}
	_, unprinted := fmt.Fprint(a.stdout, text.String())
	return cmp.Or(unprinted, err)
}

func printSteps(text *strings.Builder, steps []scenario.Step) {
	for _, step := range steps {
		fmt.Fprintf(text, "  %8.3fs  %s\n", step.At.Std().Seconds(), step.What)
	}
}

func checkFailed(algorithm string, unsaved error) error {
	if unsaved != nil {
		return fmt.Errorf("%s failed its check, and the scenario above could not be saved: %w", algorithm, unsaved)
	}
	return fmt.Errorf("%s failed its check; `electsim run` on a file above repeats the failure, "+
		"and `electsim live` on it shows why", algorithm)
}

func (f *checkFlags) save(algorithm, suffix string, failure check.Failure) (path string, err error) {
	path = filepath.Join(f.out, fmt.Sprintf("%s-%s-%s.yaml", filepath.Base(algorithm), failure.Rule, suffix))
	return store.Save(path, failure.Scenario)
}

// printScenario prints all of a failure's run, so that nothing is lost if its file cannot be written.
func printScenario(text *strings.Builder, path string, failure check.Failure) {
	fmt.Fprintf(text, "\n%s:\n", path)
	run, _, _ := strings.Cut(string(failure.Scenario), "\ncounterexample:")
	for line := range strings.Lines(run + "\n") {
		if !strings.HasPrefix(line, "#") {
			text.WriteString("  " + line)
		}
	}
}
