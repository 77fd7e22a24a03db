package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"electsim/cli/internal/catalogue"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
)

func algorithmsCommand(a *app) *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:     "algorithms [NAME]",
		Short:   "List the algorithms, or describe one with its parameters",
		Example: "  electsim algorithms\n  electsim algorithms vkt\n  electsim algorithms --format markdown",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			text, err := describeAlgorithms(a.algorithms, args, format)
			if err == nil {
				_, err = fmt.Fprint(a.stdout, text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "text or markdown")
	return cmd
}

func describeAlgorithms(algorithms []election.Algorithm, names []string, format string) (string, error) {
	if len(names) > 0 {
		named, err := scenario.FindAlgorithm(names[0], algorithms)
		if err != nil {
			return "", err
		}
		algorithms = []election.Algorithm{named}
	}
	switch {
	case format == "markdown":
		return catalogue.Markdown(algorithms), nil
	case format != "text":
		return "", badinput.Errorf("unknown format %q; %s", format, badinput.Suggest(format, []string{"text", "markdown"}))
	case len(names) > 0:
		return catalogue.Page(algorithms[0]), nil
	}
	return catalogue.List(algorithms) +
		"\n`electsim algorithms NAME` gives assumptions, cost, parameters, source and known failures.\n", nil
}
