package runs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

func TestUnfinishedRunsAreToldFromMissingValues(t *testing.T) {
	c, dir := small(), t.TempDir()
	c.nodes, c.labels, c.repetitions = []int{2}, []string{"a"}, 6
	runDirs := c.write(t, dir)
	rewrite := func(run int, promise election.Promise, transcript string) {
		header := logtest.Header(2)
		header.Promise = promise
		record, err := results.ReadRecord(runDirs[run])
		logtest.Must(t, err)
		logtest.WriteRun(t, runDirs[run], *record, logtest.Parse(t, header, "0 enter 0; enter 1; link 0 1 up\n"+transcript))
	}
	rewrite(0, election.Uniqueness, "11 leader 0 0; leader 1 0")
	rewrite(1, election.Best, "")
	rewrite(2, election.Best, "12 leader 0 1; leader 1 1\n15 crash 1")
	editRecord(t, runDirs[3], func(r *results.Record) { r.Status, r.Outcome = results.Failed, eventlog.MessageLimit })
	editRecord(t, runDirs[4], func(r *results.Record) { r.Status, r.Outcome = results.Failed, results.PartFailed })
	set := load(t, dir)
	for name, want := range map[string]string{
		"agreed_s":      "- +Inf 2 +Inf - 6",
		"unique_s":      "1 +Inf 2 +Inf - 6",
		"recovery_s":    "- - +Inf +Inf - -",
		"first_death_s": "- - - - - -",
		"messages":      "0 0 0 - - 1",
		"converged":     "1 0 1 0 - 1",
	} {
		var got []string
		for _, run := range set.Runs {
			value, ok := run.Values[name]
			got = append(got, map[bool]string{true: fmt.Sprint(value), false: "-"}[ok])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	recovery, _ := metrics.Lookup("recovery_s")
	if horizon := set.Runs[2].Horizon(recovery); horizon != 5 {
		t.Errorf("the crash at 15 s of 20 leaves %v s", horizon)
	}
}

func TestDataHasPlainNumbersInSIUnits(t *testing.T) {
	c, dir := small(), t.TempDir()
	c.params = election.Params{"heartbeat": 0.25, "announce": true}
	c.adjust = func(s *scenario.Settings) {
		s.Mobility = &mobility.Spec{Model: "random-waypoint", Area: []float64{400, 900}}
		logtest.Must(t, s.Mobility.Resolve())
		s.Radio.Model, s.Radio.Rate, s.Link.Hello = "802.11b", 2, 0
		s.Faults = []scenario.Fault{{At: units.Duration(time.Minute), Latest: units.Duration(2 * time.Minute), Loss: 0.5}}
	}
	c.write(t, dir)
	rows := load(t, dir).DataRecords()
	for column, want := range map[string]string{
		"nodes": "2", "mobility.area": "600", "mobility.area.height": "900", "radio.rate": "2000000", "link.hello": "0",
		"faults.0.at": "90", "faults.0.at.low": "60", "faults.0.loss": "0.5",
		"params.heartbeat": "0.25", "params.announce": "true", "agreed_s": "1", "recovery_s": "",
	} {
		if place := slices.Index(rows[0], column); place < 0 || rows[1][place] != want {
			t.Errorf("%s is not %q in\n%q\n%q", column, want, rows[0], rows[1])
		}
	}
	if len(slices.Compact(slices.Sorted(slices.Values(rows[0])))) != len(rows[0]) {
		t.Errorf("a column comes twice: %q", rows[0])
	}
}
