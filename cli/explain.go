package cli

import (
	"github.com/spf13/cobra"

	"electsim/analysis"
)

func explainCommand(a *app) *cobra.Command {
	var pick analysis.RunPick
	var metric string
	cmd := &cobra.Command{
		Use:   "explain RUN",
		Short: "Say what a run's time to agree or to recover was spent on",
		Long: "Print the chain of events that decided when the nodes agreed, with what each wait was for: a timer,\n" +
			"the air, processing, a stale neighbour table or motion.\n" +
			"RUN is a results folder, in which the flags pick a run, or one run's folder in its runs/.",
		Example: "  electsim explain results/thesis --algorithm vkt --filter nodes=20\n" +
			"  electsim explain results/faults --algorithm vkt --metric recovery_s",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := checkPick(cmd, pick); err != nil {
				return err
			}
			return analysis.Explain(a.stdout, args[0], pick, metric)
		},
	}
	cmd.Flags().StringVar(&metric, "metric", "agreed_s", "explain this `METRIC`: agreed_s or recovery_s")
	addPickFlags(cmd, &pick)
	return cmd
}
