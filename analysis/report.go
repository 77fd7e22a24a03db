package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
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
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/results"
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
}

var formats = []string{"text", "markdown", "csv", "latex"}

// Report prints the main table and the findings of these results folders, and writes their report.
func Report(dirs []string, options ReportOptions, stdout, stderr io.Writer) error {
	options.Format = strings.ToLower(cmp.Or(options.Format, "text"))
	if !slices.Contains(formats, options.Format) {
		return badinput.Errorf("--format: there is no %q; %s", options.Format, badinput.Suggest(options.Format, formats))
	}
	volume, err := findStudies(dirs, options.Bind)
	if err != nil {
		return err
	}
	var r *report
	if volume == nil {
		r, err = reportAlone(dirs, options)
	} else {
		r, err = volume.report(options)
	}
	if err != nil {
		return err
	}
	if err := r.print(options.Format, stdout, stderr); err != nil {
		return err
	}
	out := cmp.Or(options.Out, filepath.Join(dirs[0], results.ReportDir))
	if err := r.write(out); err != nil {
		return err
	}
	_, err = fmt.Fprintf(stderr, "The report is in %s; open %s\n", out, filepath.Join(out, render.PageFile))
	return err
}

// report is all that is printed and written, before any format.
type report struct {
	document *document.Document
	caveats  []lang.Message
	// data holds the records of each CSV file by its name, and mainTable those of the main table.
	data      map[string][][]string
	mainTable [][]string
	// beside holds the reports of a chapter's single studies, by their folders.
	beside map[string]*report
}

func reportAlone(dirs []string, options ReportOptions) (*report, error) {
	s, err := loadStudy(dirs, options)
	if err != nil {
		return nil, err
	}
	s.Set.Title = cmp.Or(options.Title, s.Set.Title)
	return reportOn(s), nil
}

func reportOn(s *wording.Study) *report {
	r := &report{data: studyData(s), mainTable: tabulate.Whole(s).Records()}
	r.document, r.caveats = chapter.Alone(s)
	return r
}

// urgent are the codes of the caveats about the folders and the report themselves, which go to standard error too.
var urgent = []string{
	"damaged-run", "missing-runs", "versions-differ", "logs-differ", "settings-differ", "study-failed", chapter.FiguresLeftOut,
}

func (r *report) print(format string, stdout, stderr io.Writer) error {
	for _, caveat := range r.caveats {
		// CSV has no place for a caveat.
		if format != "csv" && !slices.Contains(urgent, caveat.Code) {
			continue
		}
		if _, err := fmt.Fprintln(stderr, "warning:", markup.Plain(caveat.In(r.document.Lang))); err != nil {
			return err
		}
	}
	text := table.CSV(r.mainTable)
	if format != "csv" {
		text = render.Terminal(r.document, format)
	}
	_, err := io.WriteString(stdout, text)
	return err
}

func (r *report) write(out string) error {
	r.data[warningsFile] = warningRecords(r.document.Lang, r.caveats)
	if err := writeReport(r.document, r.data, out); err != nil {
		return err
	}
	for _, dir := range slices.Sorted(maps.Keys(r.beside)) {
		if err := r.beside[dir].write(dir); err != nil {
			return err
		}
	}
	return nil
}

// resolve lays the options over the set's report block. A fault in an option is named by its flag.
func (o ReportOptions) resolve(set *runs.Set) (study.Options, error) {
	block := set.Report
	given := map[string]bool{
		"lang": o.Lang != "", "baseline": o.Baseline != "", "statistic": o.Statistic != "", "metrics": len(o.Metrics) > 0,
		"rows": len(o.Rows) > 0, "columns": o.Columns != "", "filter": len(o.Filter) > 0,
		"compare": o.Compare != "", "against": o.Against != "", "tradeoff": len(o.Tradeoff) > 0,
	}
	block.Lang, block.Name = cmp.Or(o.Lang, block.Lang), cmp.Or(o.Name, block.Name)
	if given["compare"] && o.Compare != block.Compare {
		// The block's baseline is a value of another dimension.
		block.Compare, block.Baseline = o.Compare, ""
	}
	block.Against = cmp.Or(o.Against, block.Against)
	if given["tradeoff"] {
		block.Tradeoff = o.Tradeoff
	}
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
		fault.Flag = true
	}
	return resolved, err
}
