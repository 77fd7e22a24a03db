package table

import (
	"encoding/csv"
	"math"
	"slices"
	"strings"

	"electsim/internal/spreadsheet"
)

// CSV renders the table's data: at full precision, and the same in every language.
func (t *Table) CSV() string { return CSV(t.Records()) }

// Records returns the table's data under its head.
func (t *Table) Records() [][]string {
	var head []string
	for _, key := range t.Keys {
		head = append(head, key.Name)
	}
	for _, column := range t.Columns {
		head = append(head, column.Fields...)
	}
	records := [][]string{head}
	for _, row := range t.Rows {
		var record []string
		for _, label := range row.Labels {
			record = append(record, label.Raw)
		}
		for c, cell := range row.Cells {
			fields := make([]string, len(t.Columns[c].Fields))
			copy(fields, cell.Data)
			record = append(record, fields...)
		}
		records = append(records, record)
	}
	return records
}

// Stack joins lists of records, each with a head, into one that has all their columns after a new first one.
// That column holds the label of each record's list.
func Stack(column string, labels []string, lists [][][]string) [][]string {
	head := []string{column}
	for _, records := range lists {
		// A column that earlier lists lack goes before the one that it precedes here.
		next := len(head)
		for _, name := range slices.Backward(records[0]) {
			if known := slices.Index(head[1:], name); known >= 0 {
				next = known + 1
			} else {
				head = slices.Insert(head, next, name)
			}
		}
	}
	stacked := [][]string{head}
	for i, records := range lists {
		var places []int
		for _, name := range records[0] {
			places = append(places, 1+slices.Index(head[1:], name))
		}
		for _, record := range records[1:] {
			row := make([]string, len(head))
			row[0] = labels[i]
			for c, cell := range record {
				row[places[c]] = cell
			}
			stacked = append(stacked, row)
		}
	}
	return stacked
}

// CSV writes records so that a spreadsheet takes none of their cells for a formula.
func CSV(records [][]string) string {
	var out strings.Builder
	writer := csv.NewWriter(&out)
	for _, record := range records {
		cells := make([]string, len(record))
		for i, cell := range record {
			cells[i] = spreadsheet.Text(cell)
		}
		_ = writer.Write(cells) // a Builder takes every write
	}
	writer.Flush()
	return out.String()
}

// Data spells numbers for CSV. NaN is an empty cell, and infinity is inf.
func Data(values ...float64) []string {
	cells := make([]string, len(values))
	for i, value := range values {
		switch {
		case math.IsInf(value, 1):
			cells[i] = "inf"
		case !math.IsNaN(value):
			cells[i] = spreadsheet.Number(value)
		}
	}
	return cells
}
