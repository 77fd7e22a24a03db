package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"electsim/campaign/archive"
	"electsim/internal/interrupt"
)

func archiveCommand(a *app) *cobra.Command {
	options := archive.Options{Notify: func(text string) { a.notef("%s", text) }}
	cmd := &cobra.Command{
		Use:   "archive DIR --out FILE.tar.gz",
		Short: "Pack a results folder with all that it takes to repeat it elsewhere",
		Long: "Write one file with the results, their scenario and traces, your own code, electsim's source and the\n" +
			"versions of Go and ns-3. Its repeat.sh builds the program and verifies the runs on another machine.",
		Example: "  electsim archive results/thesis --out thesis.tar.gz\n" +
			"  ./mysim archive results/mine --out mine.tar.gz --no-logs",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Dir = args[0]
			size, err := archive.Write(cmd.Context(), options)
			if err != nil && cmd.Context().Err() != nil {
				return interrupt.ErrStopped
			}
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(a.stdout, "wrote %s (%s); its repeat.sh builds the program and verifies the runs\n",
				options.Out, roughSize(size))
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Out, "out", "", "write the archive to `FILE.tar.gz`")
	flags.BoolVar(&options.NoLogs, "no-logs", false, "leave out logs, captures and replays, but keep the logs' digests")
	flags.StringVar(&options.Source, "source", "",
		"the `MODULE` that builds the program: yours, or electsim's checkout (default the one that holds the program or DIR)")
	flags.StringVar(&options.NS3Program, "ns3-program", "", "add the ns-3 program that made the runs, `FILE.cc`")
	flags.StringArrayVar(&options.Include, "include", nil, "add the file or folder `PATH`, such as an external agent")
	flags.BoolVar(&options.NoCheck, "no-check", false, "do not build the source to see that it gives the runs")
	_ = cmd.MarkFlagRequired("out") // It fails only for an unknown flag.
	return cmd
}
