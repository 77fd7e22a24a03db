// Package scenariofile reads scenario files and expands them into the settings of single runs.
package scenariofile

import (
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/trace"
	"electsim/internal/tuning"
)

// Scenario is a checked file with its overrides applied and its sweep expanded.
type Scenario struct {
	Name, Title string
	// Text is the file as it was read.
	Text []byte
	// Studies are the file's experiments, if it has several. This Scenario then has only a name, a title and a report.
	Studies []*Scenario
	// Repetitions are those of every point. Until, unless it is nil, may add more.
	Repetitions int
	Until       *scenario.Until
	// Tune is nil unless the algorithms are tuned. The last swept key is then the budget, and the points have the
	// algorithms' defaults in place of the settings that tuning will choose.
	Tune *scenario.Tune
	// Held marks a variation that keeps the settings chosen for the experiment that it varies.
	Held bool
	// Baseline is an algorithm's label, or empty.
	Baseline string
	Report   scenario.Report
	scenario.Argument
	// Counterexample is nil unless `electsim check` wrote the file.
	Counterexample *scenario.Counterexample
	// SweptKeys are in the file's order.
	SweptKeys []string
	// Linked maps a swept key to the one that it moves with.
	Linked     map[string]string
	Points     []*Point
	Variations []Variation
	// Notes say how traces were read; Warnings say what looks unintended.
	Notes, Warnings []string
	// Caveats are the warnings that a reader of the results needs too.
	Caveats []lang.Message

	// written is the file with its overrides, for messages that point into it.
	written *value
	origin  *origin
}

// Point is one combination of the sweep.
type Point struct {
	// Labels spell this point's value of each swept key.
	Labels []string
	scenario.Setup
	Algorithms []scenario.Choice
	// Traces are those that the repetitions take in turn, each at the earliest offset. They are nil unless the nodes
	// follow a trace. Points that read a trace alike share it.
	Traces []*trace.Trace
	// Caveats say what a reader of the results should know of the point, such as what is odd in its trace.
	Caveats []lang.Message
	// Ranges has those in which each algorithm would be tuned. Budget and Training are set under `tune`.
	Ranges   [][]tuning.Range
	Budget   float64
	Training *Training

	// extremes are the traces at the earliest offset and at the latest, where they have the fewest nodes and least time.
	extremes []*trace.Trace
	// worldPlace says where the mobility block was written, for what only drawing a world can find.
	worldPlace place
	// runInputs has an entry for each algorithm.
	runInputs []runInputs
}

// Experiments returns the studies or, if there are none, the scenario itself.
func (s *Scenario) Experiments() []*Scenario {
	if s.Studies != nil {
		return s.Studies
	}
	return []*Scenario{s}
}

func (s *Scenario) link(follower, leader string) {
	if s.Linked == nil {
		s.Linked = map[string]string{}
	}
	s.Linked[follower] = leader
}

// KeyError puts before a problem with a dotted key the line or the flag that gave it.
func (s *Scenario) KeyError(key string, problem error) error {
	return s.written.placeOf(key).errorf("%s: %w", key, problem)
}

// ReportError puts before a problem in a key of the report block the line or the flag that gave it.
func (s *Scenario) ReportError(key string, problem error) error {
	return s.written.placeOf("report."+key).errorf("%w", problem)
}

// Instance draws a repetition, counted from 1.
func (p *Point) Instance(repetition int) (*scenario.Instance, error) {
	in, err := p.Draw(repetition)
	if err != nil {
		return nil, p.worldPlace.errorf("%w", err)
	}
	return in, nil
}

// For returns the point as one of its algorithms meets it, with that algorithm's own link settings.
func (p *Point) For(choice scenario.Choice) *Point {
	if choice.Link == nil {
		return p
	}
	own := *p
	own.Settings = p.Settings.For(choice)
	return &own
}
