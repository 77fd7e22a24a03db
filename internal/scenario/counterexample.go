package scenario

import "electsim/internal/units"

// Counterexample is what `electsim check` says about the failing run that it has written as a scenario.
// It is for the reader, and changes nothing in the run.
type Counterexample struct {
	// Rule names the rule that the run breaks, and Why says how.
	Rule string `json:"rule"`
	Why  string `json:"why"`
	// At is the time from which the rule is broken.
	At units.Duration `json:"at"`
	// Steps lead up to the failure. Only the exhaustive search writes them.
	Steps []Step `json:"steps,omitempty"`
}

// Step is one event of a counterexample, in words.
type Step struct {
	At   units.Duration `json:"at"`
	What string         `json:"what"`
}
