package metrics

import (
	"slices"
	"time"

	"electsim/analysis/internal/causes"
	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// The metrics whose causes are worked out.
const (
	AgreedTime   = "agreed_s"
	RecoveryTime = "recovery_s"
)

// maxPending bounds memory where leaders keep crashing and the algorithm does not recover. Past it, the oldest
// crash is left without a chain.
const maxPending = 50

// Explanation is the chain of events behind the first agreement, or behind one recovery.
type Explanation struct {
	Metric string
	// Crashed is the leader whose crash a recovery follows.
	Crashed int
	causes.Chain
}

// Title says what is explained, given the names of the nodes.
func (e Explanation) Title(names []string) lang.Message {
	if e.Metric == RecoveryTime {
		return lang.Text("The leader %s crashes at %.3f s, and the others agree again %.3f s later.",
			names[e.Crashed], seconds(e.From), seconds(e.To-e.From))
	}
	return lang.Text("The election starts at %.3f s, and the nodes agree %.3f s later.",
		seconds(e.From), seconds(e.To-e.From))
}

// explainer adds up what the first agreement and the recoveries waited for.
type explainer struct {
	*causes.Tracer
	// waits has the time of each cause for each metric, over as many chains as counts says.
	waits  map[string]map[string]time.Duration
	counts map[string]int
	// pending has the crashes that are not recovered from yet, the oldest first.
	pending []leaderCrash
	// kept has the chains themselves, if the tracer keeps their steps.
	kept []Explanation
}

type leaderCrash struct {
	node    int
	at      time.Duration
	vacancy *vacancy
}

func newExplainer(tracer *causes.Tracer) explainer {
	return explainer{Tracer: tracer, waits: map[string]map[string]time.Duration{}, counts: map[string]int{}}
}

// agreed is called at the first agreement.
func (e *explainer) agreed(start, now time.Duration) {
	e.add(Explanation{AgreedTime, truth.Nobody, e.Chain(start, now, nil)})
}

// crashed is called at the crash of a leader.
func (e *explainer) crashed(event *eventlog.Event, v *vacancy) {
	e.Watch(event.T)
	e.pending = append(e.pending, leaderCrash{event.Node, event.T, v})
	if len(e.pending) > maxPending {
		e.Release(e.pending[0].at)
		e.pending = slices.Delete(e.pending, 0, 1)
	}
}

// recovered is called as the members of a crashed leader's component agree again.
func (e *explainer) recovered(v *vacancy, now time.Duration) {
	e.pending = slices.DeleteFunc(e.pending, func(crash leaderCrash) bool {
		if crash.vacancy == v {
			e.add(Explanation{RecoveryTime, crash.node, e.Chain(crash.at, now, v.members)})
		}
		return crash.vacancy == v
	})
}

func (e *explainer) add(explanation Explanation) {
	e.Release(explanation.From)
	metric := explanation.Metric
	if e.counts[metric]++; e.waits[metric] == nil {
		e.waits[metric] = map[string]time.Duration{}
	}
	for _, share := range explanation.Shares() {
		e.waits[metric][share.Cause] += share.Time
	}
	if e.KeepSteps {
		e.kept = append(e.kept, explanation)
	}
}

// report returns Details.Causes.
func (e *explainer) report() map[string]map[string]float64 {
	if len(e.waits) == 0 {
		return nil
	}
	means := map[string]map[string]float64{}
	for metric, waits := range e.waits {
		means[metric] = map[string]float64{}
		for cause, wait := range waits {
			means[metric][cause] = seconds(wait) / float64(e.counts[metric])
		}
	}
	return means
}

// Explanations returns the chains of a Collector with KeepChains, in the order in which they ended.
func (c *Collector) Explanations() []Explanation { return c.explainer.kept }
