package table

import (
	"encoding/csv"
	"math"
	"strings"

	"electsim/internal/spreadsheet"
)

// CSV renders the table's data: at full precision, and the same in every language.
func (t *Table) CSV() string {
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
	return CSV(records)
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
