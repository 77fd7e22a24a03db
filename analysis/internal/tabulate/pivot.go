// Package tabulate turns a study into tables.
package tabulate

import (
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/table"
)

// entry is one result, placed by its value of each dimension.
type entry struct {
	group  *study.Group
	metric metrics.Metric
	// dataOnly keeps it out of every format but CSV.
	dataOnly bool
}

// Layout says which dimensions make a table's rows and columns. Each value of the others gets a table.
type Layout struct {
	Rows    []string
	Columns string
}

// pivot arranges a study's results by its dimensions: the swept keys, algorithm and metric.
type pivot struct {
	*wording.Study
	Layout
	// counted, if not nil, is the metric whose finished runs are printed in place of those that converged.
	counted *metrics.Metric
}

// Chosen returns the user's layout. Rows left open are the swept keys and the algorithm, with a
// table for each metric unless metrics make the columns.
func Chosen(s *wording.Study) Layout {
	if len(s.Rows) > 0 {
		return Layout{s.Rows, s.Columns}
	}
	rows := slices.Concat(s.Set.SweptKeys, []string{study.AlgorithmKey})
	if len(s.Algorithms) == 1 || s.Compare != study.AlgorithmKey {
		rows = slices.Concat([]string{study.AlgorithmKey}, s.Set.SweptKeys)
	}
	rows = slices.DeleteFunc(rows, func(key string) bool { return key == s.Columns || s.Set.Linked[key] == s.Columns })
	if len(rows) == 0 {
		rows = []string{study.MetricKey}
	}
	return Layout{rows, s.Columns}
}

func (p pivot) others() []string {
	return slices.DeleteFunc(slices.Concat([]string{study.MetricKey}, study.Dimensions(p.Set), []string{study.AlgorithmKey}),
		func(key string) bool { return key == p.Columns || slices.Contains(p.Rows, key) })
}

func (p pivot) label(e entry, dimension string) table.Label {
	switch dimension {
	case study.AlgorithmKey:
		return table.Label{Raw: e.group.Label, Text: e.group.Label}
	case study.MetricKey:
		if e.metric.Name == study.Converged && p.counted != nil {
			return table.Label{Raw: e.metric.Name, Text: finishLineHeadings[p.counted.Finish].In(p.Lang)}
		}
		return table.Label{Raw: e.metric.Name, Text: p.Heading(e.metric)}
	}
	return table.Label{Raw: p.Value(e.group, dimension), Text: p.Label(e.group.Point, dimension)}
}

func (p pivot) labels(e entry, dimensions []string) []table.Label {
	var labels []table.Label
	for _, dimension := range dimensions {
		label := p.label(e, dimension)
		if dimension == p.Compare && label.Raw == p.Baseline {
			label.Text = p.Lang.Say("%s (baseline)", label.Text)
		}
		labels = append(labels, label)
	}
	return labels
}

func (p pivot) keys(dimensions []string) []table.Key {
	var keys []table.Key
	for _, dimension := range dimensions {
		keys = append(keys, table.Key{Name: dimension, Heading: p.KeyHeading(dimension)})
	}
	return keys
}

// partition splits entries by the first dimension, each part by the next, and so on.
// Values keep the order in which they first appear.
func (p pivot) partition(entries []entry, dimensions []string) [][]entry {
	if len(dimensions) == 0 {
		return [][]entry{entries}
	}
	var parts [][]entry
	for _, part := range study.Split(entries, func(e entry) string { return p.label(e, dimensions[0]).Raw }) {
		parts = append(parts, p.partition(part, dimensions[1:])...)
	}
	return parts
}

// entriesOf has the printed metrics, then those that are only data.
func entriesOf(groups []*study.Group, printed, data []metrics.Metric) []entry {
	var entries []entry
	all := study.Union(printed, data...)
	for _, group := range groups {
		for i, metric := range all {
			entries = append(entries, entry{group, metric, i >= len(printed)})
		}
	}
	return entries
}

// tables makes one table, or one for each value of what the layout leaves out.
func (p pivot) tables(name, title string, printed, data []metrics.Metric) []*table.Table {
	if len(printed) == 0 {
		return nil
	}
	var tables []*table.Table
	for _, part := range p.partition(entriesOf(p.Groups, printed, data), p.others()) {
		t := p.table(part)
		t.Name, t.Title = name, title
		var fixed []string
		for _, dimension := range p.others() {
			label := p.label(part[0], dimension)
			t.Name += "-" + label.Raw
			if dimension == study.MetricKey {
				t.Title = p.Titled(label.Text)
			} else {
				fixed = append(fixed, p.Setting(dimension, label.Text))
			}
		}
		if fixed != nil {
			t.Title += " (" + strings.Join(fixed, p.Lang.Semicolon()) + ")"
		}
		tables = append(tables, t)
	}
	return tables
}

func (p pivot) table(entries []entry) *table.Table {
	t := &table.Table{Lang: p.Lang, Keys: p.keys(p.Rows)}
	columnOf := map[string]int{}
	for c, part := range p.partition(entries, []string{p.Columns}) {
		label := p.label(part[0], p.Columns)
		columnOf[label.Raw] = c
		t.Columns = append(t.Columns, p.column(label, p.Columns == study.MetricKey && part[0].dataOnly))
	}
	for _, part := range p.partition(entries, p.Rows) {
		row := table.Row{Labels: p.labels(part[0], p.Rows), Cells: make([]table.Cell, len(t.Columns))}
		row.DataOnly = p.Columns != study.MetricKey && part[0].dataOnly
		for _, e := range part {
			row.Cells[columnOf[p.label(e, p.Columns).Raw]] = p.cell(e)
		}
		t.Rows = append(t.Rows, row)
	}
	p.annotate(t, entries)
	return t
}

func (p pivot) column(label table.Label, dataOnly bool) table.Column {
	column := table.Column{Heading: label.Text, DataOnly: dataOnly}
	if p.Columns != study.MetricKey && p.Columns != study.AlgorithmKey {
		column.Heading = p.Setting(p.Columns, label.Text)
	}
	for _, field := range cellFields {
		column.Fields = append(column.Fields, strings.TrimSuffix(label.Raw+"_"+field, "_"))
	}
	return column
}
