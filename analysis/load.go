package analysis

import (
	"path/filepath"

	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// loadStudy reads results folders as one study, with its variations.
func loadStudy(dirs []string, options ReportOptions) (*wording.Study, error) {
	set, err := load(dirs...)
	if err != nil {
		return nil, err
	}
	resolved, err := options.resolve(set)
	if err != nil {
		return nil, err
	}
	var variants []study.Variant
	for _, variation := range set.Robustness {
		variants = append(variants, loadVariant(dirs, variation, resolved))
	}
	return wording.New(study.New(set, resolved), variants...), nil
}

// loadVariant counts a variation that cannot be read as skipped, so that the study itself is still reported.
func loadVariant(dirs []string, variation results.Variation, options study.Options) study.Variant {
	variant := study.Variant{Variation: variation}
	if variation.Skipped != nil {
		return variant
	}
	set, err := runs.Load(inside(dirs, variation.Dir)...)
	switch {
	case err != nil:
		variant.Skipped = new(lang.Verbatim(err.Error()))
	case len(set.Gaps) > 0:
		variant.Skipped = new(lang.Text("%d of its runs are missing or damaged.", len(set.Gaps)))
	default:
		variant.Study = study.New(set, options)
	}
	return variant
}

// inside returns the folder of this name in each of several.
func inside(dirs []string, name string) []string {
	var paths []string
	for _, dir := range dirs {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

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
