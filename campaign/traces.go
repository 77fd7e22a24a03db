package campaign

import (
	"path/filepath"

	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/seed"
	"electsim/internal/trace"
	"electsim/internal/units"
)

// keepTraces copies the traces into the folder, so that `verify` needs nothing else.
func (c *Campaign) keepTraces() error {
	for i, point := range c.scenario.Points {
		if point.Traces == nil {
			continue
		}
		var copies []units.List
		for _, t := range point.Traces {
			files, err := c.keepTrace(t)
			if err != nil {
				return err
			}
			copies = append(copies, files)
		}
		kept := *point.Settings.Mobility
		if kept.Traces == nil {
			kept.Trace = copies[0]
		} else {
			kept.Traces = copies
		}
		c.plan.Points[i].Settings.Mobility = &kept
	}
	return nil
}

// keepTrace returns the paths of the copies, relative to the results folder.
func (c *Campaign) keepTrace(t *trace.Trace) (files units.List, err error) {
	spec, err := t.Keep(filepath.Join(c.Out, results.TracesDir))
	if err != nil {
		return nil, err
	}
	for _, path := range spec.Trace {
		relative, err := filepath.Rel(c.Out, path)
		if err != nil {
			return nil, err
		}
		files = append(files, filepath.ToSlash(relative))
	}
	return files, nil
}

// runSettings are what a job's record stores: its point's settings with the trace, offset and node count of its own
// repetition.
func (c *Campaign) runSettings(j job, nodes int) scenario.Settings {
	settings := c.plan.Points[j.Point].Settings.For(j.choice)
	if spec := settings.Mobility; spec.Recordings() != nil {
		settings.Mobility = new(spec.With(spec.Draw(seed.Source{Seed: settings.Seed, Repetition: j.Repetition})))
		settings.Nodes = nodes
	}
	return settings
}
