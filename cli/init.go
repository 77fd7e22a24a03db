package cli

import (
	"github.com/spf13/cobra"

	"electsim/cli/internal/scaffold"
)

func initCommand(a *app) *cobra.Command {
	var source string
	cmd := &cobra.Command{
		Use:   "init DIR",
		Short: "Start a Go module for your own algorithm",
		Long: "Write a small Go module with a working algorithm, a test and a scenario that tunes it against vkt.\n" +
			"Its program is the whole of electsim with that algorithm added.",
		Example: "  electsim init ~/mine --source ~/electsim",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := scaffold.Write(args[0], source); err != nil {
				return err
			}
			a.notef("the example algorithm is maxflood.go in %s; in that folder, try:\n  go build\n"+
				"  ./mysim run scenario.yaml\n  go test", args[0])
			return nil
		},
	}
	cmd.Flags().StringVar(&source, "source", ".", "the `CHECKOUT` of electsim to build on")
	return cmd
}
