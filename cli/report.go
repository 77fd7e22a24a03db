package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"electsim/analysis"
	"electsim/internal/badinput"
)

func reportCommand(a *app) *cobra.Command {
	var options analysis.ReportOptions
	var filters []string
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Turn results into tables, figures, a LaTeX chapter and a web page",
		Long: "Print the main table and the answer of one or several results folders, and write their report.\n" +
			"Several folders are merged into one experiment, or with --bind become the studies of one chapter.\n" +
			"A flag replaces the key of the same name in the scenario's report block.",
		Example: "  electsim report results/thesis --lang fr\n" +
			"  electsim report results/thesis --metrics agreed_messages --columns algorithm --format latex\n" +
			"  electsim report shard1 shard2 shard3 --out merged\n" +
			"  electsim report results/speed results/density --bind --out chapter",
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			options.Filter = map[string][]string{}
			for _, filter := range filters {
				key, values, ok := strings.Cut(filter, "=")
				if !ok {
					return badinput.Errorf("--filter %s: write KEY=VALUE,VALUE, such as nodes=10,20", filter)
				}
				options.Filter[key] = append(options.Filter[key], values)
			}
			return analysis.Report(dirs, options, a.stdout, a.stderr)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Out, "out", "", "write the report to `DIR` (default report in the first results folder)")
	flags.StringVar(&options.Format, "format", "text", "print the table in this `FORMAT`: text, markdown, csv or latex")
	flags.StringVar(&options.Lang, "lang", "", "write in this `LANGUAGE`: en or fr (default en)")
	flags.StringVar(&options.Baseline, "baseline", "",
		"compare with the algorithm that has this `LABEL`, or this value of --compare")
	flags.StringSliceVar(&options.Metrics, "metrics", nil, "show the metrics `A,B`; electsim metrics lists them")
	flags.StringVar(&options.Statistic, "statistic", "", "show this `STATISTIC`: mean or median (default median)")
	flags.StringSliceVar(&options.Rows, "rows", nil, "make rows of `KEYS`: swept keys, algorithm or metric")
	flags.StringVar(&options.Columns, "columns", "",
		"make columns of `KEY`: a swept key, algorithm or metric (default metric)")
	flags.StringArrayVar(&filters, "filter", nil,
		"keep only `KEY=A,B` of a swept key or of algorithm; repeat it for several keys")
	flags.StringVar(&options.Name, "name", "",
		"start the chapter's labels and macro keys with `NAME` (default the scenario's)")
	flags.StringVar(&options.Compare, "compare", "",
		"test the values of this swept `KEY` against each other, in place of the algorithms")
	flags.StringVar(&options.Against, "against", "", "draw the main curves against `X`: a swept key, degree or density")
	flags.StringSliceVar(&options.Tradeoff, "tradeoff", nil,
		"draw the metrics `X,Y` against each other, and mark what nothing beats on both")
	flags.StringVar(&options.Layout, "layout", "", "set the LaTeX in this `LAYOUT`: one-column, or two-column for a paper")
	flags.StringVar(&options.Discussion, "discussion", "", "add your own text from this Markdown `FILE`")
	flags.BoolVar(&options.Docx, "docx", false, "also write report.docx for Word, through pandoc")
	flags.BoolVar(&options.Bind, "bind", false, "make each folder a study of one chapter")
	flags.StringVar(&options.Title, "title", "", "head the chapter with this `TEXT` (default the scenario's title)")
	return cmd
}
