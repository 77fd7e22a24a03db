// Package builtin lists the algorithms that electsim ships with. Each family has its own package beside this one;
// the command line, the reports and the docs all take their list from [All].
package builtin

import (
	"slices"

	"electsim/election"
	"electsim/election/bully"
	"electsim/election/centrality"
	"electsim/election/cluster"
	"electsim/election/flooding"
	"electsim/election/graph"
	"electsim/election/hatzis"
	"electsim/election/pulse"
	"electsim/election/raft"
	"electsim/election/ring"
	"electsim/election/tora"
	"electsim/election/vkt"
)

// All returns every built-in algorithm. To add one, put its file in this folder and its line here.
func All() []election.Algorithm {
	return slices.Concat(
		vkt.Algorithms(),
		hatzis.Algorithms(),
		tora.Algorithms(),
		flooding.Algorithms(),
		pulse.Algorithms(),
		centrality.Algorithms(),
		cluster.Algorithms(),
		bully.Algorithms(),
		raft.Algorithms(),
		ring.Algorithms(),
		graph.Algorithms(),
	)
}
