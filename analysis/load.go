package analysis

import (
	"electsim/analysis/internal/runs"
	"electsim/internal/eventlog"
)

// load reads results folders as one set. The plans of the first release do not say whether a trace gives links or
// positions, so that is taken from a log.
func load(dirs ...string) (*runs.Set, error) {
	set, err := runs.Load(dirs...)
	if err != nil {
		return nil, err
	}
	settled := map[int]bool{}
	for _, run := range set.Runs {
		point := &set.Points[run.Point]
		motion := point.Settings.Mobility
		if settled[run.Point] || point.LinksGiven || !run.OK() || motion == nil || len(motion.Trace) == 0 {
			continue
		}
		var found rangeFinder
		if err := runs.ReadLog(run.Dir, run.Record, &found); err != nil {
			return nil, err
		}
		point.LinksGiven, settled[run.Point] = found.metres == 0, true
	}
	return set, nil
}

// rangeFinder keeps the range in a log's first line.
type rangeFinder struct{ metres float64 }

func (f *rangeFinder) Record(event *eventlog.Event) {
	if event.Type == eventlog.Begin {
		f.metres = event.Header.Range
	}
}
