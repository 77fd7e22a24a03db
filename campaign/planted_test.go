package campaign

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"slices"
	"testing"

	"electsim/analysis"
	"electsim/internal/results"
)

// The two algorithms are one, but for default periods of 1 s and 4 s.
const planted = `algorithms: [flooding, slow]
baseline: slow
repetitions: 8
duration: 60s
warmup: 15s
nodes: 6
mobility: {model: random-waypoint, area: 400, speed: 5}
radio: {model: ideal}
faults: [{at: [20s, 30s], crash: leader}]
tune: {budget: {frame_rate: 0.5}, trials: 10, worlds: 2}
`

// outageComparison runs the planted case, and returns the verdict on the outage and whether that is a trade-off.
func outageComparison(t *testing.T, sets ...string) (verdict, tradeOff string) {
	out := t.TempDir()
	finishSuite(t, tunedSuite(t, planted, Options{Out: out}, sets...))
	must(t, analysis.Report([]string{out}, analysis.ReportOptions{}, io.Discard, io.Discard))
	rows, err := csv.NewReader(bytes.NewReader(read(t, out, results.ReportDir, "comparisons.csv"))).ReadAll()
	must(t, err)
	cell := func(row []string, column string) string { return row[slices.Index(rows[0], column)] }
	row := rows[slices.IndexFunc(rows, func(row []string) bool { return cell(row, "metric") == "outage" })]
	return cell(row, "verdict"), cell(row, "trade_off")
}

func TestADifferenceOfDefaultsIsATradeOffUntunedAndGoneTuned(t *testing.T) {
	if os.Getenv("ELECTSIM_LONG") != "1" {
		t.Skip("ten seeds take a while; set ELECTSIM_LONG=1")
	}
	for seed := 1; seed <= 10; seed++ {
		set := fmt.Sprint("seed=", seed)
		if verdict, tradeOff := outageComparison(t, set, "tune=off"); verdict != "lower" || tradeOff != "1" {
			t.Errorf("%s, untuned: the verdict is %q, and trade_off %q", set, verdict, tradeOff)
		}
		if verdict, _ := outageComparison(t, set); verdict == "lower" || verdict == "higher" {
			t.Errorf("%s, tuned: the verdict is %q", set, verdict)
		}
	}
}
