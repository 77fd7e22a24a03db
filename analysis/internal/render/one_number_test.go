package render

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/tabletest"
	"electsim/internal/scenario"
)

// naive works a statistic out with no help from the product.
func naive(statistic string, values []float64) float64 {
	values = slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(values), func(v float64) bool {
		return math.IsNaN(v) || statistic == "mean" && math.IsInf(v, 1)
	})))
	if len(values) == 0 {
		return math.NaN()
	}
	if statistic == "median" {
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

// field finds the number under a heading, in the record that starts as given.
func field(t *rapid.T, records [][]string, heading string, skip int, start ...string) float64 {
	for _, record := range records[1:] {
		if slices.Equal(record[skip:skip+len(start)], start) {
			value, err := strconv.ParseFloat(record[slices.Index(records[0], heading)], 64)
			if err != nil {
				return math.NaN()
			}
			return value
		}
	}
	t.Fatalf("no record starts with %q in %q", start, records)
	return 0
}

func same(a, b float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) < 1e-9*math.Abs(a)
}

// roundsTo reports whether a cell's text is a value to the digits that it has.
func roundsTo(value float64, text string) bool {
	shown, err := strconv.ParseFloat(strings.ReplaceAll(text, "\u202f", ""), 64)
	switch {
	case math.IsNaN(value):
		return text == "–"
	case math.IsInf(value, 1):
		return text == "∞" || strings.HasPrefix(text, ">")
	}
	_, decimals, _ := strings.Cut(text, ".")
	return err == nil && math.Abs(shown-value) <= 0.5001*math.Pow10(-len(decimals))
}

func TestANumberIsTheSameInTheCellTheMacroAndBothCSVFiles(t *testing.T) {
	rapid.Check(t, func(t2 *rapid.T) {
		names := rapid.SampledFrom([]string{"agreed_s", "agreed_messages", "steady_instability"})
		metric := metrics.Named(names.Draw(t2, "metric"))[0]
		statistic := rapid.SampledFrom([]string{"median", "mean"}).Draw(t2, "statistic")
		most, percent, unit := 5000.0, 1.0, ""
		if metric.Share {
			most, percent, unit = 1, 100, `\,\%`
		}
		value := rapid.OneOf(rapid.Float64Range(0.001, most), rapid.Float64Range(most/2, most),
			rapid.SampledFrom([]float64{tabletest.Never, tabletest.Missing, 0, most}))
		table, want := tabletest.New("nodes"), map[[2]string]float64{}
		repetitions := rapid.IntRange(1, 12).Draw(t2, "repetitions")
		for _, nodes := range []string{"5", "10"} {
			for _, label := range []string{"a", "b", "c"} {
				values := rapid.SliceOfN(value, repetitions, repetitions).Draw(t2, "values")
				if nodes == "5" && label == "a" {
					values[0] = most // so that there is something to draw
				}
				tabletest.Add(table, []string{nodes}, label, metric.Name, values...)
				want[[2]string{nodes, label}] = naive(statistic, values)
			}
		}
		study, presentation := tabletest.Study(t, table,
			scenario.Report{Statistic: statistic, Metrics: []string{metric.Name}})
		d := report.Compose(report.Input{Name: "x", Parts: []report.Part{{Study: study, Presentation: presentation}}})
		figures, tables := document.Contents(d.In(document.Body))
		defined, latex := macros(d), latexTable(d, tables[0])
		for _, row := range tables[0].Rows {
			nodes, label, cell := row.Labels[0].Raw, row.Labels[1].Raw, row.Cells[len(row.Cells)-1]
			number := want[[2]string{nodes, label}]
			inTable := field(t2, tables[0].Records(), metric.Name, 0, nodes, label)
			inFigure := field(t2, figures[0].Records(), "y", 1, label, nodes)
			if !same(number, inTable) || !same(number*percent, inFigure) || !roundsTo(number*percent, cell.Value) {
				t2.Fatalf("%s at %s is %v: %v in the table's CSV, %v in the figure's, and %q in the cell",
					label, nodes, number, inTable, inFigure, cell.Value)
			}
			set := latexNumber(cell.Value)
			key := "{x/" + label + "/" + nodes + "/" + metric.Name + "}"
			inMacro := regexp.QuoteMeta(key+"{{"+set) + "(" + regexp.QuoteMeta(unit) + ")?}"
			if !regexp.MustCompile(inMacro).MatchString(defined) || !strings.Contains(latex, set) {
				t2.Fatalf("the cell %s of %s is not in\n%s\n%s", set, key, defined, latex)
			}
		}
	})
}
