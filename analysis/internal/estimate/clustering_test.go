package estimate_test

import (
	"testing"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/tabletest"
	"electsim/election"
	"electsim/internal/scenario"
)

func TestClusterMetricsAreTheDefaultOnlyAmongClusteringAlgorithms(t *testing.T) {
	for rival, want := range map[election.Promise]bool{election.WithinHops: true, election.Agreement: false} {
		table := tabletest.New()
		table.Algorithms = []election.Declaration{{Name: "a", Promise: election.WithinHops}, {Name: "b", Promise: rival}}
		for _, algorithm := range []string{"a", "b"} {
			tabletest.Add(table, nil, algorithm, "heads", 3, 4)
		}
		study, _ := tabletest.Study(t, table, scenario.Report{})
		if got := metrics.Among(study.Main, "head_tenure_s"); got != want {
			t.Errorf("against %s the main metrics are %v", rival, study.Main)
		}
	}
}
