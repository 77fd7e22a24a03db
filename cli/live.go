package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/live"
)

func liveCommand(a *app) *cobra.Command {
	var options live.Options
	var language string
	var m machinery
	cmd := &cobra.Command{
		Use:   "live [SCENARIO]",
		Short: "Serve a page on which to start an election, drag nodes and crash the leader",
		Long: "Serve a page on which a run is watched and changed by hand, and print its address.\n" +
			"With no scenario it opens on a small network. Ctrl-C ends it.",
		Example: "  electsim live\n" +
			"  electsim live --set radio.model=ideal --lang fr\n" +
			"  electsim live thesis --set nodes=20",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				options.Scenario = args[0]
			}
			if options.Lang, err = languageFlag(language); err != nil {
				return err
			}
			if options.Machinery, err = m.startWatched(cmd.Context(), a); err != nil {
				return err
			}
			defer options.Fleet.Close()
			options.Ready = func(address string) {
				_, _ = fmt.Fprintln(a.stdout, address) // the page is served all the same
				a.notef("Open that address in a browser. Ctrl-C ends the server.")
			}
			return live.Serve(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:0", "listen on `HOST:PORT`; port 0 takes a free one")
	flags.StringVar(&language, "lang", "",
		"show the page in this `LANGUAGE`: en or fr (default the scenario's, or the browser's)")
	flags.StringArrayVar(&options.Overrides.Sets, "set", nil,
		"replace a setting, as `KEY=VALUE` with a dotted key and a YAML value")
	flags.StringArrayVar(&options.Overrides.Traces, "trace", nil, "take motion and the node count from `FILE`")
	flags.StringVar(&options.Study, "study", "", "show the scenario's study with this `NAME` (default its first)")
	m.addWatchedFlags(cmd)
	return cmd
}

// addWatchedFlags is addFlags for the commands that make one run at a time, with their own algorithms in-process.
func (m *machinery) addWatchedFlags(cmd *cobra.Command) {
	m.addFlags(cmd, "none")
	_ = cmd.Flags().MarkHidden("jobs") // the flag exists
}

// startWatched brings up the agents. The caller closes the Fleet.
func (m *machinery) startWatched(ctx context.Context, a *app) (live.Machinery, error) {
	options, err := m.start(ctx, a)
	return live.Machinery{
		Fleet: options.Fleet, NS3Program: options.NS3Program, StockNS3: options.StockNS3, Notify: options.Notify,
	}, err
}

// languageFlag reads --lang, which may be left out.
func languageFlag(code string) (lang.Lang, error) {
	chosen := lang.Lang(strings.ToLower(code))
	if code != "" && !slices.Contains(lang.All(), chosen) {
		return "", badinput.Errorf("--lang %s: %s", code, badinput.Suggest(code, lang.Codes()))
	}
	return chosen, nil
}
