package runs

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/metrics"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// Load reads results folders and merges them. A run that is damaged or not yet done goes into Gaps.
// It fails only if a folder has no readable plan, or holds anything in a newer format.
func Load(dirs ...string) (*Set, error) {
	if len(dirs) == 0 {
		return nil, badinput.Errorf("no results folder was given")
	}
	var folders []folder
	for _, dir := range dirs {
		plan, err := results.ReadPlan(dir)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(plan.Points, func(p results.Point) bool { return len(p.Labels) != len(plan.SweptKeys) }) {
			return nil, badinput.Errorf("%s in %s is damaged: its points do not fit its swept keys", results.PlanFile, dir)
		}
		folders = append(folders, folder{dir, plan})
	}
	set, slots := merge(folders)

	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range slots {
		group.Go(s.read)
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, s := range slots {
		if s.run == nil {
			set.Gaps = append(set.Gaps, s.PlannedRun)
		} else {
			set.Runs = append(set.Runs, s.run)
		}
	}
	set.completeKinds()
	set.listNotes()
	set.describeFailures()
	set.warnOfGaps(slots)
	set.warnOfVersions(slots)
	return set, nil
}

type folder struct {
	dir  string
	plan *results.Plan
}

// slot is a row of the merged plan, and what the folders hold for it.
type slot struct {
	results.PlannedRun
	dirs []string
	// run is the first whole copy; a finished one is preferred to a failed one.
	run *Run
	// damage is what is wrong with the first damaged copy.
	damage error
	// rival is a finished copy with another log than run's.
	rival *Run
}

func (s *slot) read() error {
	for _, dir := range s.dirs {
		run, err := readRun(dir, s.PlannedRun)
		switch {
		case errors.Is(err, results.ErrNewerFormat):
			return err
		case err != nil && s.damage == nil:
			s.damage = err
		case run == nil:
		case s.run == nil || !s.run.OK() && run.OK():
			s.run = run
		case run.OK() && run.Record.Digest != s.run.Record.Digest:
			s.rival = run
		}
	}
	return nil
}

// completeKinds lists the kinds of message, and gives each finished run a count for all of them.
func (s *Set) completeKinds() {
	add := func(kind string) {
		if !slices.Contains(s.Kinds, kind) {
			s.Kinds = append(s.Kinds, kind)
		}
	}
	for _, algorithm := range s.Algorithms {
		for _, kind := range algorithm.Kinds {
			add(kind.Name)
		}
	}
	// An algorithm's parameters can give it more kinds than the plan declares.
	for _, run := range s.Runs {
		for _, kind := range run.Details.Kinds {
			add(kind.Name)
		}
	}
	for _, kind := range s.Kinds {
		name := metrics.KindName(kind)
		for _, run := range s.Runs {
			if _, counted := run.Metrics[name]; run.OK() && !counted {
				run.Metrics[name] = 0
			}
		}
	}
}

// describe names a run as people know it, such as "vkt, nodes=20, repetition 3", given that last word.
func (s *Set) describe(run results.PlannedRun) lang.Message {
	parts := []string{run.Algorithm}
	for i, key := range s.SweptKeys {
		parts = append(parts, key+"="+s.Points[run.Point].Labels[i])
	}
	return lang.Text("%s, repetition %d", strings.Join(parts, ", "), run.Repetition)
}
