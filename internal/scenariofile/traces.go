package scenariofile

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/seed"
	"electsim/internal/trace"
	"electsim/internal/units"
)

// relativeTo returns the spec with the paths of its traces taken from a folder.
func relativeTo(dir string, spec mobility.Spec) *mobility.Spec {
	join := func(files units.List) units.List {
		files = slices.Clone(files)
		for i, path := range files {
			if !filepath.IsAbs(path) {
				files[i] = filepath.Join(dir, path)
			}
		}
		return files
	}
	spec.Trace, spec.Traces = join(spec.Trace), slices.Clone(spec.Traces)
	for i, files := range spec.Traces {
		spec.Traces[i] = join(files)
	}
	return &spec
}

// loadTraces reads the point's traces, if it has any. Its nodes are those of the trace that has the most.
func (p *Point) loadTraces(cache *trace.Cache) error {
	spec := p.Settings.Mobility
	presence := spec.Presence
	for i := range spec.Recordings() {
		for end, offset := range slices.Compact(slices.Clone(spec.Offset[:])) {
			t, err := cache.Load(spec.With(i, offset))
			if err != nil {
				return err
			}
			if p.extremes = append(p.extremes, t); end == 0 {
				p.Traces = append(p.Traces, t)
			}
		}
		first, t := p.Traces[0], p.Traces[i]
		if t.Format != first.Format {
			return &mobility.KeyError{Key: "traces", Problem: fmt.Sprintf("%s is read as %s, but %s as %s; "+
				"they need one format", t.Spec.Trace[0], t.Format, first.Spec.Trace[0], first.Format)}
		}
		if p.Recorded == nil || len(t.Outline.Tracks) > len(p.Recorded.Tracks) {
			p.Recorded = t.Outline
		}
		if t.Spec.Presence != spec.Presence {
			presence = t.Spec.Presence
		}
	}
	spec.Presence = presence
	return nil
}

// shortestTrace is the time for which every repetition's trace lasts.
func (p *Point) shortestTrace() time.Duration {
	shortest := mobility.Forever
	for _, t := range p.extremes {
		shortest = min(shortest, t.Length)
	}
	return shortest
}

// on returns the point's setup in one trace's world, which may have fewer nodes than another's.
func (p *Point) on(spec mobility.Spec, world *mobility.World) scenario.Setup {
	setup := scenario.Setup{Settings: p.Settings, Recorded: world}
	setup.Settings.Mobility, setup.Settings.Nodes = &spec, min(p.Settings.Nodes, len(world.Tracks))
	return setup
}

// checkEveryTrace refuses settings that some repetition could not run, such as a fault in a node that its trace lacks.
func (p *Point) checkEveryTrace() error {
	for _, t := range p.extremes {
		setup := p.on(t.Spec, t.Outline)
		err := setup.Check()
		if problem, ok := errors.AsType[*scenario.Problem](err); ok {
			problem.Text += fmt.Sprintf(" (in %s, from %v)", t.Spec.Trace[0], t.Spec.Offset[0])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// SetupOf returns a repetition's setup, with the one trace and offset that it takes, and that trace's world.
// Between calls a point holds only its traces' outlines, so that a sweep holds one world.
func (p *Point) SetupOf(repetition int) (scenario.Setup, error) {
	if p.Traces == nil {
		return p.Setup, nil
	}
	recording, offset := p.Settings.Mobility.Draw(seed.Source{Seed: p.Settings.Seed, Repetition: repetition})
	world, err := p.Traces[recording].WorldAt(offset)
	if err != nil {
		return p.Setup, err
	}
	return p.on(p.Settings.Mobility.With(recording, offset), world), nil
}

// Draw draws a repetition.
func (p *Point) Draw(repetition int) (*scenario.Instance, error) {
	setup, err := p.SetupOf(repetition)
	if err != nil {
		return nil, err
	}
	return setup.Draw(repetition)
}
