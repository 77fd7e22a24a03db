package runs

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// Load reads results folders and merges them. A run that is damaged or not yet done goes into Gaps. It fails only
// if a folder has no readable plan, holds anything in a newer format, or belongs to another experiment.
func Load(dirs ...string) (*Table, error) {
	if len(dirs) == 0 {
		return nil, badinput.Errorf("no results folder was given")
	}
	var folders []folder
	for _, dir := range dirs {
		plan, err := results.ReadPlan(dir)
		if err != nil {
			return nil, err
		}
		misfits := func(point results.Point) bool { return len(point.Labels) != len(plan.SweptKeys) }
		if slices.ContainsFunc(plan.Points, misfits) {
			return nil, badinput.Errorf("%s in %s is damaged: its points do not fit its swept keys",
				results.PlanFile, dir)
		}
		if err := checkTuned(dir, plan); err != nil {
			return nil, err
		}
		folders = append(folders, folder{dir, plan})
	}
	return load(folders)
}

// LoadPlan reads the runs of a plan from a folder, whatever plan the folder itself holds.
func LoadPlan(dir string, plan *results.Plan) (*Table, error) { return load([]folder{{dir, plan}}) }

func load(folders []folder) (*Table, error) {
	t, slots, err := merge(folders)
	if err != nil {
		return nil, err
	}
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
			t.Gaps = append(t.Gaps, s.PlannedRun)
			continue
		}
		t.Runs = append(t.Runs, s.run)
		description := &t.Points[s.Point].Description
		description.LinksGiven = description.LinksGiven || s.run.Details.LinksGiven
		description.OwnRadio = description.OwnRadio || s.run.Record.Versions.NS3Program != ""
	}
	t.listMetrics()
	t.completeValues()
	t.warnOfGaps(slots)
	t.warnOfVersions(slots)
	return t, nil
}

// LoadVariations reads the variations' folders. One that cannot be read whole counts as skipped, so that the
// experiment itself is still reported.
func (t *Table) LoadVariations() {
	for i := range t.Variations {
		variation := &t.Variations[i]
		if variation.Skipped != nil {
			continue
		}
		switch loaded, err := Load(variation.dirs...); {
		case err != nil:
			variation.Skipped = new(lang.Verbatim(err.Error()))
		case len(loaded.Gaps) > 0:
			variation.Skipped = new(lang.Text("%d of its runs are missing or damaged.", len(loaded.Gaps)))
		default:
			variation.Table = loaded
		}
	}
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
	// conflicting is a finished copy whose log is not the same as run's.
	conflicting *Run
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
			s.conflicting = run
		}
	}
	return nil
}

// describe names a run as people know it, such as "vkt, nodes=20, repetition 3".
func (t *Table) describe(run results.PlannedRun) lang.Message {
	parts := []string{run.Algorithm}
	for i, key := range t.SweptKeys {
		parts = append(parts, key+"="+t.Points[run.Point].Labels[i])
	}
	return lang.Text("%s, repetition %d", strings.Join(parts, ", "), run.Repetition)
}
