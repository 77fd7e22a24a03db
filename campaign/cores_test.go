package campaign

import (
	"testing"

	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

func TestRunsInFlightAreBounded(t *testing.T) {
	for _, test := range []struct {
		model               string
		nodes, cores, extra int
		broker              bool
	}{
		{model: "802.11b", nodes: 20, cores: 2, broker: true, extra: 22},
		{model: "802.11b", nodes: 20, cores: 64, broker: true, extra: 64},
		{model: "802.11b", nodes: 120, cores: 2, broker: true, extra: 6},
		{model: "802.11b", nodes: 1000, cores: 2, broker: true, extra: 0},
		{model: "802.11b", nodes: 20, cores: 2, extra: 2},
		{model: "802.11b", nodes: 1000, cores: 2, extra: 0},
		{model: "ideal", nodes: 20, cores: 2, broker: true, extra: 22},
		{model: "ideal", nodes: 20, cores: 2, extra: 0},
		{model: "udp", nodes: 20, cores: 2, broker: true, extra: 0},
	} {
		var small, largest scenariofile.Point
		small.Settings = scenario.Settings{Nodes: 5, Radio: scenario.Radio{Model: "802.11b"}}
		largest.Settings = scenario.Settings{Nodes: test.nodes, Radio: scenario.Radio{Model: test.model}}
		if got := extraJobs([]*scenariofile.Point{&largest, &small}, test.cores, test.broker); got != test.extra {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
