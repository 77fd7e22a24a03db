package analysis

import (
	"electsim/analysis/internal/runs"
	"electsim/internal/spreadsheet"
)

// RunsTable returns a results folder's runs.csv, with a row for each whole run that it holds.
func RunsTable(dir string) ([]byte, error) {
	table, err := runs.Load(dir)
	if err != nil {
		return nil, err
	}
	return spreadsheet.CSV(table.Records()), nil
}
