package check

import (
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/units"
)

// terms follows who leads in which term, for the invariant OneLeaderPerTerm.
type terms struct {
	// latest has each node's last note of its term.
	latest  []float64
	leaders map[float64]int
	// clash is the first time that a term got a second leader, or nil.
	clash *clash
}

type clash struct {
	at            units.Duration
	term          float64
	first, second int
}

func newTerms(nodes int) terms {
	return terms{latest: make([]float64, nodes), leaders: map[float64]int{}}
}

func (t *terms) record(event *eventlog.Event) {
	switch {
	case event.Type == eventlog.Note && event.Text == election.TermNote:
		t.latest[event.Node] = event.Value
	case event.Type == eventlog.Leader && event.Peer == event.Node && t.clash == nil:
		term := t.latest[event.Node]
		if first, led := t.leaders[term]; led && first != event.Node {
			t.clash = &clash{units.Duration(event.T), term, first, event.Node}
		}
		t.leaders[term] = event.Node
	}
}
