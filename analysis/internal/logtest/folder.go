package logtest

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"electsim/analysis/internal/metrics"
	"electsim/internal/eventlog"
	"electsim/internal/results"
)

// WriteRun fills a run's folder with a log, and with the record completed as a campaign would.
func WriteRun(t testing.TB, runDir string, record results.Record, events []eventlog.Event) {
	t.Helper()
	var log bytes.Buffer
	var collector metrics.Collector
	writer := eventlog.NewWriter(&log)
	Feed(writer, events)
	Feed(&collector, events)
	var err error
	record.Digest, record.FileDigest, err = writer.Close()
	Must(t, err)
	values, details := collector.Result()
	encoded, err := json.Marshal(details)
	Must(t, err)
	record.Format, record.Status, record.Outcome = results.Format, results.OK, eventlog.Complete
	record.Analysis = &results.Analysis{Version: metrics.Version, Digest: record.Digest, Metrics: values, Details: encoded}
	Must(t, os.MkdirAll(runDir, 0o777))
	Must(t, os.WriteFile(filepath.Join(runDir, results.LogFile), log.Bytes(), 0o666))
	WriteRecord(t, runDir, &record)
}

// WritePlan stores a results folder's plan.
func WritePlan(t testing.TB, dir string, plan *results.Plan) {
	t.Helper()
	writeJSON(t, filepath.Join(dir, results.PlanFile), plan)
}

// WriteRecord stores the record in a run's folder.
func WriteRecord(t testing.TB, runDir string, record *results.Record) {
	t.Helper()
	writeJSON(t, filepath.Join(runDir, results.RecordFile), record)
}

func writeJSON(t testing.TB, path string, value any) {
	t.Helper()
	data, err := json.Marshal(value)
	Must(t, err)
	Must(t, os.WriteFile(path, data, 0o666))
}

// Must ends the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
