package metrics

import (
	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

var leaderDeathsMetric = Metric{
	Name:       "leader_deaths",
	Title:      lang.Text("Leaders with a flat battery"),
	Definition: lang.Text("Batteries that went flat in a node that named itself, where batteries drain."),
}

type leaderDeaths int

// crash takes the event before the world does, while the node still names its leader.
func (d *leaderDeaths) crash(world *truth.World, event *eventlog.Event) {
	if event.Text == eventlog.FlatBattery && world.Leader(event.Node) == event.Node {
		*d++
	}
}

func (d *leaderDeaths) report(v values, drain bool) {
	if drain {
		v[leaderDeathsMetric.Name] = float64(*d)
	}
}
