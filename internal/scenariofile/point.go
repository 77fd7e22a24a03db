package scenariofile

import (
	"errors"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/trace"
)

// NewPoint checks settings that were stored or made by a program, and reads their trace.
// Paths are relative to baseDir. The caller adds the labels and the algorithms.
func NewPoint(settings scenario.Settings, baseDir string) (*Point, error) {
	return NewPointWith(new(trace.Cache), settings, baseDir)
}

// NewPointWith is NewPoint for points that share their traces.
func NewPointWith(traces *trace.Cache, settings scenario.Settings, baseDir string) (*Point, error) {
	p := &Point{Setup: scenario.Setup{Settings: settings}, worldPlace: place{source: "settings"}}
	if settings.Mobility != nil {
		p.Settings.Mobility = relativeTo(baseDir, *settings.Mobility)
		p.Settings.Mobility.Stored = settings.Mobility.Recordings() != nil
	}
	if err := p.loadWorld(traces); err != nil {
		return nil, badinput.Mark(err)
	}
	if err := p.Check(); err != nil {
		return nil, badinput.Mark(err)
	}
	return p, nil
}

// loadWorld resolves the mobility block and reads its trace. Without a cache, it refuses a trace.
func (p *Point) loadWorld(traces *trace.Cache) error {
	spec, topology := p.Settings.Mobility, p.Settings.Topology
	switch {
	case spec == nil && topology == nil:
		return &scenario.Problem{
			Key:  "mobility",
			Text: "give `mobility`, such as {model: random-waypoint, area: [500, 500]}, or `topology`, such as {shape: ring}",
		}
	case spec != nil && topology != nil:
		return &scenario.Problem{Key: "topology", Text: "give `mobility` or `topology`, not both"}
	case spec == nil:
		return nil
	case traces == nil && spec.Recordings() != nil:
		return &scenario.Problem{
			Key: "mobility.trace", Text: "a scenario opened on the page cannot name a file; " +
				"give it to `electsim live` instead",
		}
	}
	err := spec.Resolve()
	if err == nil {
		err = p.loadTraces(traces)
	}
	if keyed, ok := errors.AsType[*mobility.KeyError](err); ok {
		return &scenario.Problem{Key: subkey("mobility", keyed.Key), Text: keyed.Problem}
	} else if err != nil {
		return &scenario.Problem{Key: "mobility", Text: err.Error()}
	}
	return nil
}

// locate adds to a problem the place where its key was written.
func locate(err error, tree *value) error {
	if found, ok := errors.AsType[*scenario.Problem](err); ok {
		return tree.placeOf(found.Key).errorf("%v", found)
	}
	return err
}
