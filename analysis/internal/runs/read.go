package runs

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"electsim/analysis/internal/metrics"
	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/eventlog"
	"electsim/internal/results"
)

// readRun reads a planned run from one results folder. It returns nil if the run is not there.
func readRun(dir string, planned results.PlannedRun) (*Run, error) {
	run := &Run{PlannedRun: planned, Dir: results.RunDir(dir, planned.Run)}
	if !results.HasRun(run.Dir) {
		return nil, nil
	}
	var err error
	if run.Record, err = results.ReadRecord(run.Dir); err != nil {
		return nil, err
	}
	recordPath := filepath.Join(run.Dir, results.RecordFile)
	switch record := run.Record; {
	case record.Run != planned.Run:
		return nil, fmt.Errorf("%s belongs to another run, %q", recordPath, record.Run)
	case record.Status == results.Failed:
		return run, nil
	case record.Status != results.OK:
		return nil, fmt.Errorf("%s has the unknown status %q", recordPath, record.Status)
	case run.useCache():
		return run, nil
	}
	var collector metrics.Collector
	if err := ReadLog(run.Dir, run.Record, &collector); err != nil {
		return nil, err
	}
	run.Values, run.Details = collector.Result()
	return run, nil
}

// useCache takes the metrics in the record, if this analysis made them of the log that is there now.
func (r *Run) useCache() bool {
	cache := r.Record.Analysis
	if cache == nil || cache.Version != metrics.Version || cache.Digest != r.Record.Digest || cache.Metrics == nil {
		return false
	}
	found, err := digest.File(filepath.Join(r.Dir, results.LogFile))
	r.Values = cache.Metrics
	return err == nil && found == r.Record.FileDigest && json.Unmarshal(cache.Details, &r.Details) == nil
}

// ReadLog hands a run's events to a sink, and fails unless they are the ones whose digest its record holds.
func ReadLog(runDir string, record *results.Record, sink eventlog.Sink) error {
	path := filepath.Join(runDir, results.LogFile)
	found, err := eventlog.Read(path, sink)
	if err == nil && found != record.Digest {
		return badinput.Errorf("%s was altered: it does not have the digest in %s", path, results.RecordFile)
	}
	return err
}
