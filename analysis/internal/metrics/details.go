package metrics

import "electsim/election"

// Details is what figures need beyond the metrics. Its size does not depend on the log's length.
type Details struct {
	// Promise and Criterion are what the run was held to, which under `values: battery` or `merit` is at most agreement.
	Promise   election.Promise   `json:"promise"`
	Criterion election.Criterion `json:"criterion,omitempty"`
	Hops      int                `json:"hops,omitempty"`
	// Batteries means that they drain.
	Batteries bool `json:"batteries,omitempty"`
	// LinksGiven means that a topology or a trace gave links in place of positions.
	LinksGiven bool `json:"links_given,omitempty"`
	// Departures means that a node left after the start, which to an algorithm is the same as a crash.
	Departures bool `json:"departures,omitempty"`
	// Unrecovered is what recovery_s is known to exceed, in a run that did not recover from every crash.
	Unrecovered float64 `json:"unrecovered,omitempty"`
	// Notes are the keys of the algorithm's notes, ascending.
	Notes []string `json:"notes,omitempty"`
	// Kinds are the kinds of message that the algorithm declared.
	Kinds []election.Kind `json:"kinds"`
	// ElectionTimes is the histogram behind election_time_s, ascending, without empty bins.
	// All runs share the same bounds, ten to a decade, so their bins can be added up.
	ElectionTimes []Bin    `json:"election_times,omitempty"`
	Timeline      Timeline `json:"timeline"`
	// Prediction is the algorithm's formula, if it has one and the network was connected at the start.
	// Counted is the run's count of the kinds that the formula is about.
	Prediction *election.Prediction `json:"prediction,omitempty"`
	Counted    int64                `json:"counted,omitempty"`
	// Causes has, for agreed_s and recovery_s, the seconds of each cause, as in Causes["agreed_s"]["timer:child"].
	// Those of agreed_s add up to it, and those of recovery_s to the mean of the crashes that were recovered from.
	// A metric is absent if its moment never came.
	Causes map[string]map[string]float64 `json:"causes,omitempty"`
}

// Bin counts the times above the previous bound, up to and including UpTo seconds.
type Bin struct {
	UpTo  float64 `json:"up_to"`
	Count int64   `json:"count"`
}

// Timeline samples a run at even steps from the start to the end, both included.
// Sample i is at From + i*Step seconds of simulated time.
type Timeline struct {
	From float64 `json:"from"`
	Step float64 `json:"step"`
	// Leaders counts the nodes that name themselves; it should equal Components.
	Leaders    []int `json:"leaders"`
	Components []int `json:"components"`
}
