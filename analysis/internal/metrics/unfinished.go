package metrics

import "electsim/election"

// Finish is a moment that a metric waits for and that may never come. A run in which it should have
// come and did not is unfinished. Where it is not to be expected, the value is missing instead.
type Finish int

const (
	// NoFinish is for metrics that every run has by its end.
	NoFinish Finish = iota
	Uniqueness
	Agreement
	AnyPromise
	SteadyState
	Recovery
	FirstDeath
)

// FinishLine reports whether a run can be unfinished by this metric.
func (m Metric) FinishLine() bool { return m.Finish != NoFinish }

// Expected reports whether the moment is one that a run with these details and metrics should reach.
func (f Finish) Expected(details *Details, values map[string]float64) bool {
	agreement := agreementIsPromised(details.Promise)
	switch f {
	case Uniqueness:
		return agreement || details.Promise == election.Uniqueness
	case Agreement:
		return agreement
	case AnyPromise:
		return details.Promise != election.Nothing
	case SteadyState:
		_, measured := values["instability"]
		return measured
	case Recovery:
		return values["leader_crashes"] > 0 && (agreement || details.Promise == election.WithinHops)
	case FirstDeath:
		return details.Batteries
	}
	return false
}

// Aim returns what an election is run for. An algorithm that promises one leader and is told to announce it,
// as Hatzis can be, aims at agreement too.
func Aim(promise election.Promise, params election.Params) election.Promise {
	if promise == election.Uniqueness && params["announce"] == true {
		return election.Agreement
	}
	return promise
}

// agreementIsPromised includes Majority, so that a run in which a minority is left without a leader counts as
// unfinished, and is not left out of a comparison.
func agreementIsPromised(promise election.Promise) bool {
	return promise == election.Agreement || promise == election.Best || promise == election.Majority
}

// seeksOneLeaderForAll is false where nodes need not know the leader, or may have several.
func seeksOneLeaderForAll(promise election.Promise) bool {
	return promise != election.Nothing && promise != election.Uniqueness && promise != election.WithinHops
}
