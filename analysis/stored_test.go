package analysis_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/analysis/internal/logtest"
	"electsim/internal/results"
)

// These stand for the folders that users keep, one for each release. Never make them again: add another.
func TestTheFoldersOfEachReleaseOpenWhole(t *testing.T) {
	for release, experiments := range map[string][]string{
		"format-1":        {"."},
		"release-501fd9e": {"crash", "crash/robustness/slow", "walk"},
		"release-0.3.0":   {".", "trials/round-1"},
	} {
		dir := t.TempDir()
		logtest.Must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", release))))
		for _, experiment := range experiments {
			expectSameValues(t, filepath.Join(dir, experiment))
		}
		var table, warnings strings.Builder
		logtest.Must(t, analysis.Report([]string{dir}, analysis.ReportOptions{Lang: "fr"}, &table, &warnings))
		warned := strings.Contains(strings.Join(strings.Fields(table.String()), " "), "aucun nœud ne se disait")
		if !strings.Contains(table.String(), "hatzis") || warned != (release == "release-501fd9e") ||
			strings.Count(warnings.String(), "warning") != strings.Count(warnings.String(), "Le scénario affirme") {
			t.Errorf("the report of %s is\n%s%s", release, &table, &warnings)
		}
	}
}

// expectSameValues measures each run again from its log, and compares runs.csv with the stored one.
func expectSameValues(t *testing.T, dir string) {
	stored := readColumns(t, dir)
	for _, run := range stored["run"] {
		replay := filepath.Join(t.TempDir(), "replay.html")
		logtest.Must(t, analysis.WriteReplay(results.RunDir(dir, run), replay, analysis.ReplayOptions{}))
		var chain strings.Builder
		logtest.Must(t, analysis.Explain(&chain, results.RunDir(dir, run), analysis.RunPick{}, "recovery_s"))
		if text := chain.String(); strings.HasPrefix(text, "vkt,") && strings.Contains(text, "crashes at") &&
			!strings.Contains(text, "timer:(unnamed)") {
			t.Errorf("VKT waited for heartbeats, and the explanation is\n%s", text)
		}
	}
	table, err := analysis.RunsTable(dir)
	logtest.Must(t, err)
	logtest.Must(t, os.WriteFile(filepath.Join(dir, results.TableFile), table, 0o666))
	now := readColumns(t, dir)
	for name, want := range stored {
		// The first two releases left the cell of an unfinished run empty.
		if !slices.EqualFunc(now[name], want, func(is, was string) bool { return is == was || is == "inf" && was == "" }) {
			t.Errorf("%s is %q, and was %q; a released column keeps its meaning", name, now[name], want)
		}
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
