package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/internal/table"
)

// entry is one result, placed by its value in each dimension.
type entry struct {
	group  *estimate.Group
	metric metrics.Metric
	// finishLine, if set, makes the entry count the runs that crossed the metric's finish line.
	finishLine *table.Label
}

// pivot arranges a study's results by its dimensions: the swept keys, algorithm and metric. Each value of a
// dimension that is in neither rows nor columns gets a table of its own.
type pivot struct {
	*study
	rows    []string
	columns string
}

// layout returns the user's layout. Rows left open are the swept keys and the algorithm.
func (s *study) layout() pivot {
	if len(s.Rows) > 0 {
		return pivot{s, s.Rows, s.Columns}
	}
	rows := slices.Concat(s.Table.SweptKeys, []string{options.AlgorithmKey})
	if len(estimate.ByAlgorithm(s.Groups)) == 1 || s.Compare != options.AlgorithmKey {
		rows = slices.Concat([]string{options.AlgorithmKey}, s.Table.SweptKeys)
	}
	rows = lists.Filter(s.shownKeys(rows), func(key string) bool {
		return key != s.Columns && s.Table.Linked[key] != s.Columns
	})
	if rows == nil {
		rows = []string{options.MetricKey}
	}
	return pivot{s, rows, s.Columns}
}

// others are the dimensions that get a table for each value.
func (p pivot) others() []string {
	return lists.Filter(append([]string{options.MetricKey}, p.shownKeys(p.Dimensions())...), func(key string) bool {
		return key != p.columns && !slices.Contains(p.rows, key)
	})
}

func (s *study) entryLabel(e entry, dimension string) table.Label {
	switch {
	case dimension != options.MetricKey:
		return table.Label{Raw: e.group.Labels[dimension], Text: s.label(e.group, dimension)}
	case e.finishLine != nil:
		return *e.finishLine
	}
	return table.Label{Raw: e.metric.Name, Text: s.heading(e.metric)}
}

func (s *study) entryLabels(e entry, dimensions []string) []table.Label {
	return lists.Map(dimensions, func(dimension string) table.Label { return s.entryLabel(e, dimension) })
}

func (s *study) keys(dimensions []string) []table.Key {
	return lists.Map(dimensions, func(key string) table.Key { return table.Key{Name: key, Heading: s.keyHeading(key)} })
}

// partition splits entries by the first dimension, each part by the next, and so on.
func (p pivot) partition(entries []entry, dimensions ...string) [][]entry {
	if len(dimensions) == 0 {
		return [][]entry{entries}
	}
	var parts [][]entry
	for _, part := range lists.GroupBy(entries, func(e entry) string { return p.entryLabel(e, dimensions[0]).Raw }) {
		parts = append(parts, p.partition(part, dimensions[1:]...)...)
	}
	return parts
}

// tables shows each of the columns, which are entries without a group, for every group.
func (p pivot) tables(name, title string, columns []entry) []*table.Table {
	var entries []entry
	for _, group := range p.Groups {
		for _, column := range columns {
			column.group = group
			entries = append(entries, column)
		}
	}
	return lists.Map(p.partition(entries, p.others()...), func(part []entry) *table.Table {
		t := p.table(part)
		t.Name, t.Title = p.fileName(name), title
		var fixed []string
		for _, dimension := range p.others() {
			label := p.entryLabel(part[0], dimension)
			t.Name += "-" + label.Raw
			if dimension == options.MetricKey {
				t.Title = p.titled(label.Text)
			} else {
				fixed = append(fixed, p.setting(dimension, label.Text))
			}
		}
		t.Title = withUnit(t.Title, strings.Join(fixed, p.Lang.Semicolon()))
		return t
	})
}

// cellFields end the CSV headings of a cell's data. The first is the value that the cell shows.
var cellFields = []string{
	"", "ci_low", "ci_high", "n", "runs", "ratio", "p_holm", "median", "median_low", "median_high", "unfinished",
}

func (p pivot) table(entries []entry) *table.Table {
	t := &table.Table{Lang: p.Lang, Keys: p.keys(p.rows)}
	columnOf := map[string]int{}
	for c, part := range p.partition(entries, p.columns) {
		label := p.entryLabel(part[0], p.columns)
		column := table.Column{Heading: label.Text, Fields: lists.Map(cellFields, func(field string) string {
			return strings.TrimSuffix(label.Raw+"_"+field, "_")
		})}
		if p.columns != options.MetricKey && p.columns != options.AlgorithmKey {
			column.Heading = p.setting(p.columns, label.Text)
		}
		columnOf[label.Raw], t.Columns = c, append(t.Columns, column)
	}
	for _, part := range p.partition(entries, p.rows...) {
		row := table.Row{Labels: p.entryLabels(part[0], p.rows), Cells: make([]table.Cell, len(t.Columns))}
		for _, e := range part {
			row.Cells[columnOf[p.entryLabel(e, p.columns).Raw]] = p.cell(e)
		}
		t.Rows = append(t.Rows, row)
	}
	p.annotate(t, entries)
	return t
}

// anchor names the place in the page that lists a group's runs.
func (s *study) anchor(group *estimate.Group) string {
	return s.fileName(fmt.Sprint("runs-", slices.Index(s.Groups, group)+1))
}

func (s *study) cell(e entry) table.Cell {
	result, done := e.group.Results[e.metric.Name], float64(len(e.group.Runs))
	cell := table.Cell{Anchor: s.anchor(e.group)}
	if e.finishLine != nil {
		share := result.FinishedShare()
		cell.Value, cell.Data = finished(result), data(share.Value, share.Low, share.High, float64(share.N), done)
		return cell
	}
	cell.Value, cell.Spread = s.written(e.group, e.metric)
	if planned := e.group.Planned(); 0 < result.N && result.N < planned && !e.metric.Flag {
		cell.Spread = words(cell.Spread, fmt.Sprintf("(%d/%d)", result.N, planned))
	}
	ratio, holm := math.NaN(), math.NaN()
	if c := e.group.Versus(e.metric.Name); c != nil {
		ratio, holm = c.Ratio, c.Holm
	}
	cell.Best = result.Best
	cell.Data = data(result.Value, result.Low, result.High, float64(result.N), done, ratio, holm,
		result.Median.Value, result.Median.Low, result.Median.High, float64(result.Unfinished))
	return cell
}

// annotate gives a table the caption, notes and warnings that its entries call for.
func (s *study) annotate(t *table.Table, entries []entry) {
	l := s.Lang
	groups := lists.Distinct(entries, func(e entry) *estimate.Group { return e.group })
	shown := metrics.Union(nil, lists.Map(entries, func(e entry) metrics.Metric { return e.metric })...)
	t.Caption = words(s.budgetCaption(), s.statisticCaption(groups))
	if !slices.ContainsFunc(shown, func(metric metrics.Metric) bool { return !metric.Flag }) {
		t.Caption = l.Say("Runs in which it held, out of those done.")
	}
	var marks []string
	for _, mark := range []struct{ sign, meaning string }{
		{">", l.Say(">: not within the run.")},
		{never, l.Say("∞: the finish line was not reached.")},
		{"(", l.Say("In parentheses: the runs that gave a value, of those planned.")},
		{table.Blank, l.Say("–: the metric does not apply, or no run gave a value.")},
	} {
		if t.Any(func(c table.Cell) bool { return strings.Contains(c.Text(), mark.sign) }) {
			marks = append(marks, mark.meaning)
		}
	}
	t.Notes, t.Warnings = lists.Filter([]string{words(marks...)}, nonEmpty), s.warnings(groups, shown, false)
}
