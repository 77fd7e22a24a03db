package scenariofile

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/trace"
)

// NewPoint checks settings that were stored or made by a program, and reads their trace.
// Paths are relative to baseDir. The caller adds the labels and the algorithms.
func NewPoint(settings scenario.Settings, baseDir string) (*Point, error) {
	p := &Point{Setup: scenario.Setup{Settings: settings}, worldPlace: place{source: "settings"}}
	if settings.Mobility != nil {
		p.Settings.Mobility = relativeTo(baseDir, *settings.Mobility)
	}
	if err := p.loadWorld(traceCache{}); err != nil {
		return nil, badinput.Mark(err)
	}
	if err := p.Check(); err != nil {
		return nil, badinput.Mark(err)
	}
	return p, nil
}

func relativeTo(dir string, spec mobility.Spec) *mobility.Spec {
	spec.Trace = slices.Clone(spec.Trace)
	for i, path := range spec.Trace {
		if !filepath.IsAbs(path) {
			spec.Trace[i] = filepath.Join(dir, path)
		}
	}
	return &spec
}

// traceCache lets the points of a sweep share one reading of a trace.
type traceCache map[string]*trace.Trace

func (c traceCache) load(spec mobility.Spec) (*trace.Trace, error) {
	spec.Label = ""
	key, err := json.Marshal(spec)
	if err == nil && c[string(key)] == nil {
		c[string(key)], err = trace.Load(spec)
	}
	return c[string(key)], err
}

// loadWorld resolves the mobility block and reads its trace.
func (p *Point) loadWorld(traces traceCache) error {
	spec, topology := p.Settings.Mobility, p.Settings.Topology
	switch {
	case spec == nil && topology == nil:
		return &scenario.Problem{Key: "mobility", Text: "give `mobility`, such as {model: random-waypoint, area: [500, 500]}, or `topology`, such as {shape: ring}"}
	case spec != nil && topology != nil:
		return &scenario.Problem{Key: "topology", Text: "give `mobility` or `topology`, not both"}
	case spec == nil:
		return nil
	}
	err := spec.Resolve()
	if err == nil && len(spec.Trace) > 0 {
		p.Trace, err = traces.load(*spec)
	}
	if p.Trace != nil {
		p.Recorded = p.Trace.World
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
