package analysis

import (
	"path/filepath"

	"electsim/analysis/internal/runs"
	"electsim/internal/results"
	"electsim/internal/spreadsheet"
)

// WriteRunsTable writes a results folder's runs.csv, with a row for each whole run that it holds.
func WriteRunsTable(dir string) error {
	table, err := runs.Load(dir)
	if err != nil {
		return err
	}
	return results.WriteFile(filepath.Join(dir, results.TableFile), spreadsheet.CSV(table.Records()))
}
