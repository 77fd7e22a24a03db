package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"electsim/campaign"
	"electsim/internal/badinput"
)

func verifyCommand(a *app) *cobra.Command {
	var m machinery
	var sample int
	var noLogs bool
	cmd := &cobra.Command{
		Use:   "verify DIR",
		Short: "Do a results folder's runs again and compare their logs",
		Long:  "Do the runs of a results folder again, from that folder alone, and say whether each log's digest matches.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if sample < 0 {
				return badinput.Errorf("--sample %d: give a number of runs, or leave it out for all", sample)
			}
			options, err := m.start(cmd.Context(), a)
			if err != nil {
				return err
			}
			defer options.Fleet.Close()
			options.Out, options.NoLogs = args[0], noLogs
			checks, err := campaign.Verify(cmd.Context(), options, sample)
			if err != nil {
				return err
			}
			return printChecks(a, checks)
		},
	}
	m.addFlags(cmd, "none")
	cmd.Flags().IntVar(&sample, "sample", 0, "verify only `N` runs, spread over the algorithms and the plan")
	cmd.Flags().BoolVar(&noLogs, "no-logs", false,
		"compare with the digests and metrics in run.json alone, for a folder without its logs")
	return cmd
}

func printChecks(a *app, checks []campaign.Check) error {
	var text strings.Builder
	matched, differed, intact, older := 0, 0, 0, 0
	for _, check := range checks {
		switch {
		case check.Skipped != "":
			fmt.Fprintf(&text, "skipped   %s  %s: %s\n", check.Run, check.Description, check.Skipped)
		case check.Problem != "":
			differed++
			fmt.Fprintf(&text, "MISMATCH  %s  %s: %s\n", check.Run, check.Description, check.Problem)
		case check.Corrected != "":
			older++
			fmt.Fprintf(&text, "older     %s  %s: %s\n", check.Run, check.Description, check.Corrected)
		case check.StoredOnly:
			intact++
			fmt.Fprintf(&text, "intact    %s  %s\n", check.Run, check.Description)
		default:
			matched++
			fmt.Fprintf(&text, "match     %s  %s\n", check.Run, check.Description)
		}
	}
	if intact > 0 {
		fmt.Fprintf(&text, "%d of %d runs are intact, and were not done again: "+
			"runs on a real network do not repeat byte for byte\n", intact, len(checks))
	}
	if older > 0 {
		fmt.Fprintf(&text, "%d of %d runs are of an algorithm that has since been corrected. Their logs, metrics and "+
			"worlds are intact; only the release that made them can repeat their messages\n", older, len(checks))
	}
	if repeated := len(checks) - intact - older; repeated > 0 {
		fmt.Fprintf(&text, "%d of %d runs match\n", matched, repeated)
	}
	if _, err := fmt.Fprint(a.stdout, text.String()); err != nil {
		return err
	}
	if differed > 0 {
		return fmt.Errorf("%d of %d runs could not be confirmed", differed, len(checks))
	}
	return nil
}
