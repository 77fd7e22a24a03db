package runs_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
	"electsim/internal/eventlog"
	"electsim/internal/results"
)

// BenchmarkLoad reads 1,000 runs of 20 nodes and 300 s from their cached metrics, checking each log's digest.
func BenchmarkLoad(b *testing.B) {
	c, dir, model := small(), b.TempDir(), b.TempDir()
	c.nodes, c.repetitions = []int{20}, 500
	plan := c.plan(b)
	logtest.WritePlan(b, dir, plan)
	logtest.WriteRun(b, model, results.Record{Settings: plan.Points[0].Settings}, logtest.Crowd(20, 500, 300*time.Second))
	record, err := results.ReadRecord(model)
	logtest.Must(b, err)
	for _, run := range plan.Runs {
		runDir := results.RunDir(dir, run.Run)
		record.Run = run.Run
		logtest.Must(b, os.MkdirAll(runDir, 0o777))
		logtest.Must(b, os.Link(filepath.Join(model, results.LogFile), filepath.Join(runDir, results.LogFile)))
		logtest.WriteRecord(b, runDir, record)
	}
	for b.Loop() {
		if set := load(b, dir); len(set.Runs) != 1000 || len(set.Records()) == 0 {
			b.Fatal(set.Warnings)
		}
	}
}

// BenchmarkLog writes the log of 120 nodes for 300 s, and reads it back through every metric.
func BenchmarkLog(b *testing.B) {
	dir, events := b.TempDir(), logtest.Crowd(120, 2000, 300*time.Second)
	logtest.WriteRun(b, dir, results.Record{}, events)
	for _, job := range []struct {
		name string
		do   func() error
	}{
		{"write", func() error {
			writer := eventlog.NewWriter(io.Discard)
			logtest.Feed(writer, events)
			_, _, err := writer.Close()
			return err
		}},
		{"read", func() error {
			var collector metrics.Collector
			_, err := eventlog.Read(filepath.Join(dir, results.LogFile), &collector)
			collector.Result()
			return err
		}},
	} {
		b.Run(job.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				logtest.Must(b, job.do())
			}
			b.ReportMetric(float64(b.N*len(events))/b.Elapsed().Seconds(), "events/s")
		})
	}
}
