// Package scenariofile reads scenario files and expands them into the settings of single runs.
package scenariofile

import (
	"electsim/internal/scenario"
	"electsim/internal/trace"
)

// Scenario is a checked file with its overrides applied and its sweep expanded.
type Scenario struct {
	Name string
	// Text is the file as it was read.
	Text        []byte
	Repetitions int
	// Baseline is an algorithm's label, or empty.
	Baseline string
	Report   scenario.Report
	// SweptKeys are in the file's order.
	SweptKeys []string
	Points    []*Point
	// Notes say how traces were read; Warnings say what looks unintended.
	Notes, Warnings []string

	// written is the file with its overrides, for messages that point into it.
	written *value
}

// Point is one combination of the sweep.
type Point struct {
	// Labels spell this point's value of each swept key.
	Labels []string
	scenario.Setup
	Algorithms []scenario.Choice
	// Trace is nil unless the nodes follow one. Points that read a trace alike share it.
	Trace *trace.Trace

	// worldPlace says where the mobility block was written, for what only drawing a world can find.
	worldPlace place
}

// ReportError puts before a fault in a key of the report block the line or the flag that gave it.
func (s *Scenario) ReportError(key string, fault error) error {
	return s.written.placeOf("report."+key).errorf("%w", fault)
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
