package analysis_test

import (
	"encoding/csv"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/analysis/internal/logtest"
	"electsim/internal/results"
)

// testdata/format-1 stands for the folders that users keep. Never make it again: add another for a new format.
func TestStoredFormat1Opens(t *testing.T) {
	dir := t.TempDir()
	logtest.Must(t, os.CopyFS(dir, os.DirFS("testdata/format-1")))
	stored := readColumns(t, dir)
	for _, run := range stored["run"] {
		runDir := results.RunDir(dir, run)
		record, err := results.ReadRecord(runDir)
		logtest.Must(t, err)
		// Without its cache, a run is measured from its log.
		record.Analysis = nil
		logtest.Must(t, results.WriteRecord(runDir, record))
		logtest.Must(t, analysis.WriteReplay(runDir, filepath.Join(dir, "replay.html"), analysis.ReplayOptions{}))
	}
	logtest.Must(t, analysis.WriteRunsTable(dir))
	now := readColumns(t, dir)
	for name, want := range stored {
		if !slices.Equal(now[name], want) {
			t.Errorf("%s is %q, and was %q; a released column keeps its meaning", name, now[name], want)
		}
	}
	var table strings.Builder
	logtest.Must(t, analysis.Report([]string{dir}, analysis.ReportOptions{}, &table, io.Discard))
	if !strings.Contains(table.String(), "hatzis") {
		t.Errorf("the report is\n%s", &table)
	}
}

func readColumns(t *testing.T, dir string) map[string][]string {
	text, err := os.ReadFile(filepath.Join(dir, results.TableFile))
	logtest.Must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	logtest.Must(t, err)
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}
