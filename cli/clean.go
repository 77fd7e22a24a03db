package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"electsim/internal/store"
)

func cleanCommand(a *app) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "clean DIR",
		Short: "Remove the runs that earlier builds left in a results folder",
		Long: "Remove DIR/earlier-runs, where runs go that another build of electsim, ns-3 or an agent has done again.\n" +
			"The present runs stay, and so does any file that you made or edited.",
		Example: "  electsim clean results/thesis --dry-run",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			cleaned, err := store.Clean(args[0], dryRun)
			if err != nil {
				return err
			}
			for _, path := range cleaned.Spared {
				a.notef("%s stays: it is not as electsim wrote it", path)
			}
			format := "removed %d earlier runs, which freed %s\n"
			if dryRun {
				format = "would remove %d earlier runs, and free %s\n"
			}
			_, err = fmt.Fprintf(a.stdout, format, cleaned.Runs, roughSize(cleaned.Bytes))
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "say how much would be freed, and remove nothing")
	return cmd
}
