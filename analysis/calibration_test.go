package analysis_test

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/tabletest"
)

// Hatzis's times have a long tail and many ties, and some runs never finish. With ELECTSIM_LONG=1 the pool has
// 1,000 runs, and else 120.
func TestIntervalsAndTestsKeepTheirWordOnHatzis(t *testing.T) {
	const samples = 2000
	size := "repetitions=120"
	if os.Getenv("ELECTSIM_LONG") == "1" {
		size = "repetitions=1000"
	}
	set, err := runs.Load(campaign(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
nodes: 8
duration: 60s
mobility: {model: random-waypoint, area: 500, speed: [1, 9], connected: true}
radio: {model: ideal}`, "--set", size))
	logtest.Must(t, err)
	s, _ := tabletest.Study(t, set, set.Report)
	agreement := s.Groups[0].Results["agreed_s"]
	if agreement.Unfinished == 0 || math.IsInf(agreement.Median.Value, 1) {
		t.Fatalf("the pool has %d unfinished runs of %d", agreement.Unfinished, len(set.Runs))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for _, metric := range s.Main {
		draw := func() float64 { return set.Runs[random.IntN(len(set.Runs))].Values[metric.Name] }
		truth := s.Groups[0].Results[metric.Name].Median.Value
		for _, n := range []int{10, 30} {
			var held, different float64
			for range samples {
				sample, differences := make([]float64, n), make([]float64, n)
				for i := range sample {
					sample[i] = draw()
					differences[i] = stats.Difference(sample[i], draw())
				}
				if e := stats.Median(sample); e.Low <= truth && truth <= e.High {
					held += 100.0 / samples
				}
				if stats.Wilcoxon(differences).P < stats.Alpha {
					different += 100.0 / samples
				}
			}
			t.Logf("%s (%d unfinished), samples of %d: the interval holds in %.1f%%, and %.1f%% are called different",
				metric.Name, s.Groups[0].Results[metric.Name].Unfinished, n, held, different)
			if held < 93 || different > 6 {
				t.Fail()
			}
		}
	}
}
