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
}

// Chosen returns the user's layout. Rows left open are the swept keys and the algorithm, with a
// table for each metric unless metrics make the columns.
func Chosen(s *wording.Study) Layout {
	if len(s.Rows) > 0 {
		return Layout{s.Rows, s.Columns}
	}
	rows := slices.Concat(s.Set.SweptKeys, []string{study.AlgorithmKey})
	if len(s.Algorithms) == 1 {
		rows = slices.Concat([]string{study.AlgorithmKey}, s.Set.SweptKeys)
	}
	if rows = slices.DeleteFunc(rows, func(key string) bool { return key == s.Columns }); len(rows) == 0 {
		rows = []string{study.MetricKey}
	}
	return Layout{rows, s.Columns}
}

// Whole returns the layout with every other dimension before its rows, which makes a single table.
func (l Layout) Whole(s *wording.Study) Layout {
	return Layout{slices.Concat(pivot{s, l}.others(), l.Rows), l.Columns}
}

func (p pivot) others() []string {
	return slices.DeleteFunc(slices.Concat([]string{study.MetricKey}, p.Set.SweptKeys, []string{study.AlgorithmKey}),
		func(key string) bool { return key == p.Columns || slices.Contains(p.Rows, key) })
}

func (p pivot) label(e entry, dimension string) table.Label {
	switch dimension {
	case study.AlgorithmKey:
		return table.Label{Raw: e.group.Label, Text: e.group.Label}
	case study.MetricKey:
		if study.IsVerdict(e.metric) {
			return table.Label{Raw: e.metric.Name, Text: p.Title(e.metric)}
		}
		return table.Label{Raw: e.metric.Name, Text: p.Heading(e.metric)}
	}
	raw := e.group.Point.Labels[slices.Index(p.Set.SweptKeys, dimension)]
	return table.Label{Raw: raw, Text: p.Label(raw)}
}

func (p pivot) labels(e entry, dimensions []string) []table.Label {
	var labels []table.Label
	for _, dimension := range dimensions {
		labels = append(labels, p.label(e, dimension))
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
	var order []string
	byValue := map[string][]entry{}
	for _, e := range entries {
		value := p.label(e, dimensions[0]).Raw
		if byValue[value] == nil {
			order = append(order, value)
		}
		byValue[value] = append(byValue[value], e)
	}
	var parts [][]entry
	for _, value := range order {
		parts = append(parts, p.partition(byValue[value], dimensions[1:])...)
	}
	return parts
}

func entriesOf(groups []*study.Group, shown []metrics.Metric) []entry {
	var entries []entry
	for _, group := range groups {
		for _, metric := range shown {
			entries = append(entries, entry{group, metric})
		}
	}
	return entries
}

// Results tabulates these metrics: in one table, or in one for each value of what the layout leaves out.
func Results(s *wording.Study, layout Layout, name, title string, shown []metrics.Metric) []*table.Table {
	p := pivot{s, layout}
	var tables []*table.Table
	for _, part := range p.partition(entriesOf(s.Groups, shown), p.others()) {
		t := p.table(part)
		t.Name, t.Title = name, title
		var fixed []string
		for _, dimension := range p.others() {
			label := p.label(part[0], dimension)
			t.Name += "-" + label.Raw
			if dimension == study.MetricKey {
				t.Title = label.Text
			} else {
				fixed = append(fixed, s.Setting(dimension, label.Text))
			}
		}
		if fixed != nil {
			t.Title += " (" + strings.Join(fixed, s.Lang.Semicolon()) + ")"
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
		t.Columns = append(t.Columns, p.column(label))
	}
	for _, part := range p.partition(entries, p.Rows) {
		row := table.Row{Labels: p.labels(part[0], p.Rows), Cells: make([]table.Cell, len(t.Columns))}
		for _, e := range part {
			row.Cells[columnOf[p.label(e, p.Columns).Raw]] = Cell(p.Study, e.group, e.metric)
		}
		t.Rows = append(t.Rows, row)
	}
	p.annotate(t, entries)
	return t
}

func (p pivot) column(label table.Label) table.Column {
	column := table.Column{Heading: label.Text}
	if p.Columns != study.MetricKey && p.Columns != study.AlgorithmKey {
		column.Heading = p.Setting(p.Columns, label.Text)
	}
	for _, field := range cellFields {
		column.Fields = append(column.Fields, strings.TrimSuffix(label.Raw+"_"+field, "_"))
	}
	return column
}
