package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"electsim/internal/build"
	"electsim/internal/eventlog"
	"electsim/internal/results"
	"electsim/internal/wire"
)

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of this program, its formats and its protocol",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			executable, err := build.Executable()
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout,
				"electsim %s\nexecutable %s\nlog format %d, results format %d, agent protocol %d\ncommit %s\n",
				build.Version, executable, eventlog.Format, results.Format, wire.Version, build.Commit())
			return err
		},
	}
}
