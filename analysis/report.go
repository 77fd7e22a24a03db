package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"electsim/analysis/internal/chapter"
	"electsim/analysis/internal/document"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/markup"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
	"electsim/internal/table"
	"electsim/internal/units"
)

// ReportOptions are the flags of `electsim report`. One left empty takes its value from the
// scenario's report block.
type ReportOptions struct {
	// Out is the report's folder; by default, report inside the first results folder.
	Out string
	// Format is that of standard output: text, markdown, csv or latex.
	Format string
	// Lang is en or fr.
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
}

// Report prints the comparison table of these results folders, and writes their report.
func Report(dirs []string, options ReportOptions, stdout, stderr io.Writer) error {
	format := strings.ToLower(cmp.Or(options.Format, "text"))
	if !slices.Contains(formats, format) {
		return badinput.Errorf("--format: there is no %q; %s", options.Format, badinput.Suggest(format, formats))
	}
	set, err := load(dirs...)
	if err != nil {
		return err
	}
	resolved, err := options.resolve(set)
	if err != nil {
		return err
	}
	s := &wording.Study{Study: study.New(set, resolved)}
	d, notices := chapter.Compose(s)
	if err := printComparison(s, d, notices, format, stdout, stderr); err != nil {
		return err
	}
	out := cmp.Or(options.Out, filepath.Join(dirs[0], results.ReportDir))
	if err := writeReport(s.Study, d, out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stderr, "The report is in %s; open %s\n", out, filepath.Join(out, render.PageFile))
	return err
}

var formats = []string{"text", "markdown", "csv", "latex"}

// printComparison prints the main table, and on stderr the warnings that its format has no place for.
func printComparison(s *wording.Study, d *document.Document, warnings []string, format string, stdout, stderr io.Writer) error {
	tables := slices.DeleteFunc(d.Tables(), func(t *table.Table) bool { return !strings.HasPrefix(t.Name, "comparison") })
	write := (*table.Table).Text
	switch format {
	case "markdown":
		write = (*table.Table).Markdown
	case "latex":
		write = func(t *table.Table) string { return render.TableLaTeX(d, t) }
	case "csv":
		// CSV has no way to hold several tables.
		write, tables = (*table.Table).CSV, tabulate.Comparison(s, tabulate.Chosen(s).Whole(s))
		for _, warning := range tables[0].Warnings {
			warnings = study.AppendNew(warnings, warning)
		}
	}
	for _, warning := range warnings {
		if _, err := fmt.Fprintln(stderr, "warning:", markup.Plain(warning)); err != nil {
			return err
		}
	}
	var texts []string
	for _, t := range tables {
		texts = append(texts, write(t))
	}
	_, err := io.WriteString(stdout, strings.Join(texts, "\n"))
	return err
}

// resolve lays the options over the set's report block. A fault in an option is named by its flag.
func (o ReportOptions) resolve(set *runs.Set) (study.Options, error) {
	block := set.Report
	given := map[string]bool{
		"lang": o.Lang != "", "baseline": o.Baseline != "", "statistic": o.Statistic != "", "metrics": len(o.Metrics) > 0,
		"rows": len(o.Rows) > 0, "columns": o.Columns != "", "filter": len(o.Filter) > 0,
	}
	block.Lang, block.Name = cmp.Or(o.Lang, block.Lang), cmp.Or(o.Name, block.Name)
	block.Baseline, block.Statistic = cmp.Or(o.Baseline, block.Baseline), cmp.Or(o.Statistic, block.Statistic)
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
	resolved, err := study.Resolve(set, block)
	if fault, ok := errors.AsType[*study.OptionError](err); ok && given[fault.Key] {
		err = badinput.Errorf("--%s: %s", fault.Key, fault.Problem)
	}
	return resolved, err
}

// CheckReport refuses a scenario's report block before anything runs, as Report would afterwards.
func CheckReport(sc *scenariofile.Scenario, algorithms []election.Algorithm) error {
	set := &runs.Set{Baseline: sc.Baseline, SweptKeys: sc.SweptKeys}
	for _, point := range sc.Points {
		set.Points = append(set.Points, results.Point{Labels: point.Labels, Algorithms: point.Algorithms})
		for _, choice := range point.Algorithms {
			i := slices.IndexFunc(algorithms, func(a election.Algorithm) bool { return a.Name == choice.Use })
			if i < 0 {
				return fmt.Errorf("the scenario uses %s, which is not among the algorithms", choice.Use)
			}
			for _, kind := range algorithms[i].Declared(choice.Params).Kinds {
				set.Kinds = study.AppendNew(set.Kinds, kind.Name)
			}
		}
	}
	_, err := study.Resolve(set, sc.Report)
	if fault, ok := errors.AsType[*study.OptionError](err); ok {
		return sc.ReportError(fault.Key, err)
	}
	return err
}
