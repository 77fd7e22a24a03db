package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/markup"
	"electsim/internal/results"
	"electsim/internal/store"
	"electsim/internal/units"
)

// ReportOptions are the flags of `electsim report`. One left empty takes its value from the
// scenario's report block.
type ReportOptions struct {
	// Out is the report's folder; by default, report inside the first results folder.
	Out string
	// Format is that of standard output: text, markdown, csv or latex.
	Format string
	// Lang is a language's code, such as en or fr.
	Lang string
	// Name starts the chapter's labels and macro keys.
	Name     string
	Baseline string
	Metrics  []string
	// Statistic is mean or median.
	Statistic string
	// Rows and Columns name swept keys, algorithm or metric.
	Rows    []string
	Columns string
	// Filter keeps the listed values of a swept key, or of algorithm.
	Filter map[string][]string
	// Compare is a swept key whose values are tested against each other, in place of the algorithms.
	Compare string
	// Against is what the main curves are drawn against: a swept key, degree or density.
	Against string
	// Tradeoff names the metrics along the horizontal and the vertical axis of a figure.
	Tradeoff []string
	// Bind makes each folder a study of one chapter, where it would be merged with the others into one experiment.
	Bind bool
	// Title heads the chapter.
	Title string
	// Layout is one-column or two-column.
	Layout string
	// Discussion is a Markdown file of the author's.
	Discussion string
	// Docx also writes the report for Word.
	Docx bool
}

// Report prints the main table and the answer of these results folders, and writes their report.
func Report(dirs []string, flags ReportOptions, stdout, stderr io.Writer) error {
	format := strings.ToLower(cmp.Or(flags.Format, "text"))
	if !slices.Contains(render.Formats, format) {
		return badinput.Errorf("--format: there is no %q; %s", format, badinput.Suggest(format, render.Formats))
	}
	if flags.Docx {
		if err := render.FindPandoc(); err != nil {
			return err
		}
	}
	sources, err := findStudies(dirs, flags.Bind)
	if err != nil {
		return err
	}
	input, err := sources.estimate(flags)
	if err != nil {
		return err
	}
	chapter := report.Compose(input)
	chapter.ForWord = flags.Docx
	if err := sources.discuss(chapter, input, dirs[0], flags); err != nil {
		return err
	}
	if err := printReport(chapter, format, stdout, stderr); err != nil {
		return err
	}
	out := cmp.Or(flags.Out, filepath.Join(dirs[0], results.ReportDir))
	files, err := reportFiles(chapter, out)
	if err != nil {
		return err
	}
	reports := []store.Report{files}
	for i, part := range input.Parts {
		if part.Name == "" || part.Study == nil || flags.Bind || flags.Out != "" {
			continue
		}
		// Each study also gets the fuller report of a lone experiment, in its own folder.
		alone := report.Input{Lang: input.Lang, Name: part.Presentation.Name, Title: part.Title, Parts: []report.Part{
			{Study: part.Study, Presentation: part.Presentation},
		}}
		dir := filepath.Join(sources.studies[i].dirs[0], results.ReportDir)
		if files, err = reportFiles(report.Compose(alone), dir); err != nil {
			return err
		}
		reports = append(reports, files)
	}
	if err := store.WriteReports(reports, func(notice string) { _, _ = fmt.Fprintln(stderr, notice) }); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stderr, "The report is in %s; open %s\n", out, filepath.Join(out, render.PageFile))
	return err
}

// urgent are the codes of the caveats about the folders and the report themselves, which go to standard error too.
var urgent = []string{"damaged-run", "missing-runs", "versions-differ", "logs-differ", "study-failed",
	"figures-left-out", report.UnsupportedClaim, noDiscussion}

func printReport(d *document.Document, format string, stdout, stderr io.Writer) error {
	for _, warning := range d.Warnings {
		// CSV has no place for a caveat.
		if format != "csv" && !slices.Contains(urgent, warning.Code) {
			continue
		}
		if _, err := fmt.Fprintln(stderr, "warning:", markup.Plain(warning.Text)); err != nil {
			return err
		}
	}
	_, err := io.WriteString(stdout, render.Terminal(d, format))
	return err
}

// resolve lays the flags over a table's report block. A fault in an option is named by its flag.
func (o ReportOptions) resolve(table *runs.Table) (options.Options, error) {
	block := table.Report
	given := map[string]bool{
		"lang": o.Lang != "", "baseline": o.Baseline != "", "statistic": o.Statistic != "",
		"metrics": len(o.Metrics) > 0, "rows": len(o.Rows) > 0, "columns": o.Columns != "", "filter": len(o.Filter) > 0,
		"compare": o.Compare != "", "against": o.Against != "", "tradeoff": len(o.Tradeoff) > 0,
		"layout": o.Layout != "",
	}
	block.Lang, block.Against = cmp.Or(o.Lang, block.Lang), cmp.Or(o.Against, block.Against)
	block.Layout = cmp.Or(o.Layout, block.Layout)
	if given["compare"] && o.Compare != block.Compare {
		// The block's baseline is a value of another dimension.
		block.Compare, block.Baseline = o.Compare, ""
	}
	block.Baseline, block.Statistic = cmp.Or(o.Baseline, block.Baseline), cmp.Or(o.Statistic, block.Statistic)
	if given["tradeoff"] {
		block.Tradeoff = o.Tradeoff
	}
	if given["metrics"] {
		block.Metrics = o.Metrics
	}
	// Rows and columns make one layout, so either flag replaces both keys.
	if given["rows"] || given["columns"] {
		block.Rows, block.Columns = o.Rows, o.Columns
	}
	if given["filter"] {
		block.Filter = map[string]units.List{}
		for key, values := range o.Filter {
			block.Filter[key] = values
		}
	}
	resolved, err := options.Resolve(table, block)
	if fault, ok := errors.AsType[*options.Error](err); ok && given[fault.Key] {
		fault.Flag = true
	}
	return resolved, err
}
