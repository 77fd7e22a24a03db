package campaign

import (
	"path"
	"slices"

	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/seed"
	"electsim/internal/store"
	"electsim/internal/trace"
	"electsim/internal/units"
)

// traces lists the traces of the campaign's points and training points. Its folder keeps copies of them.
func (c *Campaign) traces() []*trace.Trace {
	var traces []*trace.Trace
	for _, point := range slices.Concat(c.scenario.Points, trainingPoints(c.scenario)) {
		for _, t := range point.Traces {
			if !slices.Contains(traces, t) {
				traces = append(traces, t)
			}
		}
	}
	return traces
}

func (c *Campaign) traceFiles() []store.Copy {
	var files []store.Copy
	for _, t := range c.traces() {
		for _, file := range t.Copies() {
			name := path.Join(results.TracesDir, file.Name)
			files = append(files, store.Copy{Name: name, Source: file.Source, Digest: file.Digest})
		}
	}
	return files
}

// keptPaths name the copy of a trace in a results folder.
func keptPaths(folder string, t *trace.Trace) (paths units.List) {
	for _, file := range t.Copies() {
		if !file.Companion {
			paths = append(paths, path.Join(folder, results.TracesDir, file.Name))
		}
	}
	return paths
}

// keptSettings are a point's settings with the paths of its traces' copies, relative to the results folder.
func keptSettings(point *scenariofile.Point) scenario.Settings {
	settings := point.Settings
	if point.Traces == nil {
		return settings
	}
	var copies []units.List
	for _, t := range point.Traces {
		copies = append(copies, keptPaths("", t))
	}
	kept := *settings.Mobility
	if kept.Traces == nil {
		kept.Trace = copies[0]
	} else {
		kept.Traces = copies
	}
	settings.Mobility = &kept
	return settings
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
