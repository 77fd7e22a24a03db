package cli

import (
	"github.com/spf13/cobra"

	"electsim/internal/interrupt"
)

// stoppable has Ctrl-C end a command, and those under it, at once. It is for commands that start no other program.
func stoppable(command *cobra.Command) *cobra.Command {
	if run := command.RunE; run != nil {
		command.RunE = func(cmd *cobra.Command, args []string) error {
			_, err := interrupt.Abandon(cmd.Context(), func() (any, error) { return nil, run(cmd, args) })
			return err
		}
	}
	for _, inner := range command.Commands() {
		stoppable(inner)
	}
	return command
}
