package cli

import (
	"time"

	"github.com/spf13/cobra"

	"electsim/analysis"
	"electsim/internal/badinput"
	"electsim/internal/units"
)

func replayCommand(a *app) *cobra.Command {
	var out, from, to string
	var options analysis.ReplayOptions
	var logOnly bool
	var m machinery
	cmd := &cobra.Command{
		Use:   "replay DIR",
		Short: "Write an offline page that plays a run",
		Long: "Write one offline HTML page that plays a run: motion, links, the spanning tree, messages and leaders.\n" +
			"DIR is a results folder, in which the flags pick a run, or one run's folder in its runs/.",
		Example: "  electsim replay results/thesis --algorithm vkt --filter nodes=20 --repetition 3 --lang fr",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			options.Notify = func(notice string) { a.notef("warning: %s", notice) }
			if _, err := languageFlag(options.Lang); err != nil {
				return err
			}
			if err := checkPick(cmd, options.Pick); err != nil {
				return err
			}
			if options.From, err = momentFlag("--from", from); err != nil {
				return err
			}
			if options.To, err = momentFlag("--to", to); err != nil {
				return err
			}
			if to != "" && options.To <= options.From {
				return badinput.Errorf("--to %s: the replay must end after it begins", to)
			}
			if !logOnly {
				watched, err := m.startWatched(cmd.Context(), a)
				if err != nil {
					return err
				}
				defer watched.Fleet.Close()
				options.Rerun = watched.Rerun(cmd.Context())
			}
			if err := analysis.WriteReplay(args[0], out, options); err != nil {
				return err
			}
			a.notef("wrote %s", out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "replay.html", "write the page to `FILE.html`")
	cmd.Flags().StringVar(&from, "from", "", "begin at this simulated `TIME` (default 0s)")
	cmd.Flags().StringVar(&to, "to", "", "end at this simulated `TIME` (default the run's end)")
	cmd.Flags().StringVar(&options.Lang, "lang", "",
		"write in this `LANGUAGE`: en or fr (default that of the scenario's report)")
	addPickFlags(cmd, &options.Pick)
	cmd.Flags().BoolVar(&logOnly, "log-only", false, "do not make the run again for its fields, variables and timers")
	m.addWatchedFlags(cmd)
	return cmd
}

// addPickFlags adds the flags that pick one run of a results folder.
func addPickFlags(cmd *cobra.Command, pick *analysis.RunPick) {
	flags := cmd.Flags()
	flags.StringVar(&pick.Algorithm, "algorithm", "", "pick a run of the algorithm with this `LABEL`")
	flags.IntVar(&pick.Repetition, "repetition", 0, "pick repetition `N` (default 1, once another flag picks)")
	flags.StringArrayVar(&pick.Values, "filter", nil,
		"pick a run by a swept key, as `KEY=VALUE`; repeat it for several keys")
}

func checkPick(cmd *cobra.Command, pick analysis.RunPick) error {
	if cmd.Flags().Changed("repetition") && pick.Repetition < 1 {
		return badinput.Errorf("--repetition %d: repetitions count from 1", pick.Repetition)
	}
	return nil
}

// momentFlag reads a simulated time, which is 0 if the flag was left out.
func momentFlag(flag, text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	moment, err := units.ParseDuration(text)
	if err != nil {
		return 0, badinput.Errorf("%s: %w", flag, err)
	}
	if moment < 0 {
		return 0, badinput.Errorf("%s %s: a run begins at time 0", flag, text)
	}
	return moment, nil
}
