package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"electsim/analysis"
	"electsim/campaign"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

// The rules that every algorithm is held to. An invariant's rule has the invariant's name.
const (
	ruleError    = "error"
	ruleStorm    = eventlog.MessageLimit
	rulePromise  = "promise"
	ruleUnsteady = "unsteady"
	ruleElecting = "still-electing"
)

// trial is a schedule with its outcome.
type trial struct {
	schedule
	// rule is the first rule that was broken, or empty.
	rule, problem string
	events        int
}

func (c *checker) try(ctx context.Context, s schedule) (trial, error) {
	point, err := scenariofile.NewPoint(c.settings(s), "")
	if err != nil {
		return trial{}, err
	}
	instance, err := point.Instance(1)
	if err != nil {
		return trial{}, err
	}
	w := newWitness(s.nodes)
	err = campaign.Simulate(ctx, instance, c.algorithm, c.params, w)
	t := trial{schedule: s, events: w.events}
	switch {
	case ctx.Err() != nil:
		return trial{}, ctx.Err()
	case err != nil:
		t.rule, t.problem = ruleError, err.Error()
	default:
		t.rule, t.problem = c.judge(s, &instance.Settings, w)
	}
	return t, nil
}

func (c *checker) judge(s schedule, settings *scenario.Settings, w *witness) (rule, problem string) {
	if w.outcome == eventlog.MessageLimit {
		return ruleStorm, fmt.Sprintf("a storm: at %v the messages pass the limit of %d in all or %d in flight",
			w.end, settings.Limits.Messages, settings.Limits.InFlight)
	}
	if c.declared.Promise != election.Nothing {
		rule, problem = c.judgePromise(s, w)
		if rule != "" {
			return rule, problem
		}
	}
	for _, invariant := range c.invariants() {
		if problem := w.breach(invariant, s); problem != "" {
			return string(invariant), problem
		}
	}
	return "", ""
}

func (c *checker) judgePromise(s schedule, w *witness) (rule, problem string) {
	if err := w.collector.Verdict(); err != nil {
		return rulePromise, fmt.Sprintf("%v after the last change, %v", units.Duration(c.Settle), err)
	}
	metrics := w.collector.Result().Metrics
	// A promise that comes and goes could hold at the very end by luck.
	settled := s.start + units.Duration(units.Seconds(metrics["settled_s"]))
	if w.end-settled < units.Duration(c.Settle)/4 {
		return ruleUnsteady, fmt.Sprintf("the promise is still broken just before %v, and the run ends at %v", settled, w.end)
	}
	// Under mere uniqueness, a node need never learn that the election is over.
	if node := slices.Index(w.electing, true); node >= 0 && c.declared.Promise != election.Uniqueness {
		return ruleElecting, fmt.Sprintf("%v after the last change, node %d is still electing", units.Duration(c.Settle), node)
	}
	return "", ""
}

// invariants leaves out first-leader-stays on a real radio, where a lost broadcast can hide the best node.
func (c *checker) invariants() []election.Invariant {
	return slices.DeleteFunc(slices.Clone(c.declared.Invariants), func(invariant election.Invariant) bool {
		return invariant == election.FirstLeaderStays && c.hasLinkLayer()
	})
}

func (c *checker) demanded() string {
	demands := []string{fmt.Sprintf("%s, %v after the last change", Promise(c.declared), units.Duration(c.Settle))}
	if c.declared.Promise == election.Nothing {
		demands = []string{"no error and no storm of messages, since it promises nothing"}
	}
	for _, invariant := range c.invariants() {
		demands = append(demands, string(invariant))
	}
	return strings.Join(demands, "; ")
}

// Promise spells an algorithm's promise with its criterion.
func Promise(declared election.Declaration) string {
	switch declared.Promise {
	case election.Best:
		return fmt.Sprintf("best by %s", declared.Criterion)
	case election.WithinHops:
		return fmt.Sprintf("%d-hop leader", declared.Hops)
	}
	return string(declared.Promise)
}

// witness follows a run's log for what the metrics do not keep.
type witness struct {
	collector *analysis.Collector
	events    int
	end       units.Duration
	outcome   string
	electing  []bool

	// firstNamed and lastNamed are the first and last events that name a leader.
	firstNamed, lastNamed eventlog.Event
	counts                []float64
	total, highestTotal   float64
}

func newWitness(nodes int) *witness {
	return &witness{collector: analysis.NewCollector(), electing: make([]bool, nodes), counts: make([]float64, nodes)}
}

func (w *witness) Record(event *eventlog.Event) {
	w.collector.Record(event)
	w.events++
	switch event.Type {
	case eventlog.End:
		w.end, w.outcome = units.Duration(event.T), event.Text
	case eventlog.State:
		w.electing[event.Node] = event.Text == election.Electing
	case eventlog.Crash:
		w.electing[event.Node] = false
	case eventlog.Leader:
		if event.Peer != eventlog.None {
			w.lastNamed = *event
			if w.firstNamed.Type == "" {
				w.firstNamed = *event
			}
		}
	case eventlog.Note:
		if event.Text == "count" {
			w.total += event.Value - w.counts[event.Node]
			w.counts[event.Node] = event.Value
			w.highestTotal = max(w.highestTotal, w.total)
		}
	}
}

// breach says how an invariant was broken in a run that kept its promise, or returns "".
func (w *witness) breach(invariant election.Invariant, s schedule) string {
	unchanging := len(s.faults) == 0
	switch invariant {
	case election.NeverTwoLeaders:
		most := w.collector.Result().Metrics["most_leaders"]
		if unchanging && most > 1 {
			return fmt.Sprintf("%v nodes name themselves leader at once", most)
		}
	case election.FirstLeaderStays:
		first := w.firstNamed
		if unchanging && len(s.initiators) == 1 && s.connected() && first.Peer != w.lastNamed.Peer {
			return fmt.Sprintf("at %v node %d names %d, but the leader in the end is %d",
				units.Duration(first.T), first.Node, first.Peer, w.lastNamed.Peer)
		}
	case election.CountsAddUp:
		if nodes := float64(s.nodes); w.highestTotal > nodes || w.total != nodes {
			return fmt.Sprintf("the counts of %d nodes sum to %v at most, and to %v in the end", s.nodes, w.highestTotal, w.total)
		}
	default:
		return "there is no such invariant"
	}
	return ""
}
