package campaign

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"electsim/bridge/fleet"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
	"electsim/internal/store"
)

// Suite is all that a scenario file asks for: a campaign for each study and for each variation of it, each in a
// results folder of its own. A run that several of them plan is done once.
type Suite struct {
	Options
	scenario *scenariofile.Scenario
	// Parts are in the order in which they run.
	Parts []*Part
	// store is nil until the folders are opened.
	store *store.Store

	// searches are those of all the tuned parts. round is their next, or nil once they have ended, and trialRuns
	// counts the runs of the rounds before it.
	searches  []*search
	round     *round
	trialRuns int
}

// Part is one campaign of a suite.
type Part struct {
	*Campaign
	// Name is its folder inside the suite's, with forward slashes, or "" if that is the suite's own.
	Name string
	// study is the index of the study that it is or varies.
	study     int
	variation bool
	// searches has, under `tune`, one for each point and algorithm.
	searches [][]*search
}

// NewSuite plans a scenario file's runs, and finds what would stop them before any has begun. It writes no result.
func NewSuite(ctx context.Context, sc *scenariofile.Scenario, options Options) (*Suite, error) {
	s := &Suite{Options: options, scenario: sc}
	for index, experiment := range sc.Experiments() {
		name := ""
		if sc.Studies != nil {
			name = experiment.Name
		}
		s.add(experiment, Part{Name: name, study: index})
		for _, v := range experiment.Variations {
			if v.Scenario != nil {
				s.add(v.Scenario, Part{Name: path.Join(name, variationDir(v)), study: index, variation: true})
			}
		}
	}
	var points []*scenariofile.Point
	for _, part := range s.Parts {
		points = append(append(points, part.scenario.Points...), trainingPoints(part.scenario)...)
	}
	tools := &Campaign{Options: options}
	if err := tools.prepare(ctx, points); err != nil {
		return nil, err
	}
	for _, part := range s.Parts {
		part.executable, part.program = tools.executable, tools.program
		if err := part.planRuns(ctx); err != nil {
			return nil, part.blame(err)
		}
	}
	assignTurns(s.Parts)
	return s, s.planTuning(ctx)
}

func variationDir(v scenariofile.Variation) string { return path.Join(results.RobustnessDir, v.Label) }

func (s *Suite) add(sc *scenariofile.Scenario, part Part) {
	options := s.Options
	if part.Name != "" {
		options.Out = filepath.Join(s.Out, filepath.FromSlash(part.Name))
	}
	if part.Name != "" && s.Notify != nil {
		options.Notify = func(text string) { s.Notify(part.Name + ": " + text) }
	}
	part.Campaign = &Campaign{Options: options, scenario: sc}
	s.Parts = append(s.Parts, &part)
}

func (p *Part) blame(err error) error {
	if err == nil || p.Name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", p.Name, err)
}

// assignTurns gives a run the same turn in every part that plans it, so that one shard does it.
func assignTurns(parts []*Part) {
	turns := map[string]int{}
	for _, part := range parts {
		for i, j := range part.jobs {
			if _, dealt := turns[j.Run]; !dealt {
				turns[j.Run] = len(turns)
			}
			part.jobs[i].turn = turns[j.Run]
		}
	}
}

// Adaptive reports whether results decide how many runs there are, so that they cannot be sharded beforehand.
func (s *Suite) Adaptive() bool {
	return slices.ContainsFunc(s.Parts, func(part *Part) bool { return part.scenario.Until != nil })
}

// Run does the runs that the folders lack, and then calls report unless that is nil. A shard does only its share of
// the next stage.
func (s *Suite) Run(ctx context.Context, report func() error) (Summary, error) {
	if err := s.open(ctx); err != nil {
		return Summary{}, err
	}
	defer s.store.Close()
	trialRuns, err := s.tune(ctx)
	if err != nil || s.round != nil {
		return Summary{Done: trialRuns}, err
	}
	s.warnOfOutcomes()
	summary, err := s.runParts(ctx, trialRuns, report)
	summary.Done += trialRuns
	return summary, err
}

// runParts goes on after an error in one part: it is printed, and the summary names the part.
func (s *Suite) runParts(ctx context.Context, trialRuns int, report func() error) (Summary, error) {
	counts := newTally(func(done, total int) { s.Parts[0].progress(trialRuns+done, trialRuns+total) })
	for _, part := range s.Parts {
		part.tally = counts
		counts.plan(part.Campaign)
	}
	stopped := map[int]error{}
	for _, part := range s.Parts {
		if part.variation && stopped[part.study] != nil {
			continue
		}
		err := part.run(ctx)
		if err == nil {
			continue
		}
		if ctx.Err() != nil || part.Name == "" || errors.Is(err, fleet.ErrGone) || errors.As(err, new(storageError)) {
			return counts.summary, part.blame(err)
		}
		part.notef("stopped, and the rest goes on: %v", err)
		counts.summary.Stopped = append(counts.summary.Stopped, part.Name)
		if !part.variation {
			stopped[part.study] = err
		}
	}
	return counts.summary, s.finish(ctx, stopped, report)
}

func (s *Suite) finish(ctx context.Context, stopped map[int]error, report func() error) error {
	folder := s.store.Folder(s.Out)
	if len(stopped) > 0 {
		if err := writeJSON(ctx, folder, results.StudiesFile, s.studies(stopped)); err != nil {
			return err
		}
	}
	if report == nil {
		return nil
	}
	release, err := folder.Claim(ctx, tablesClaim, true)
	if err != nil {
		return err
	}
	defer release()
	return report()
}

// Runs counts the runs of this command's shard, without trials. One that several folders or points share counts once.
func (s *Suite) Runs() int {
	runs := map[string]bool{}
	for _, part := range s.Parts {
		for _, position := range part.share() {
			runs[part.countedAs(part.jobs[position])] = true
		}
	}
	return len(runs)
}

// Gaps counts the runs that the next stage lacks, and lists the shards that have work in it if there are count shards.
func (s *Suite) Gaps(ctx context.Context, count int) (runs int, shards []int, err error) {
	turns, parts := map[int]bool{}, s.Parts
	if s.round != nil {
		parts = []*Part{&s.round.Part}
	}
	for _, part := range parts {
		missing, _, err := part.missingRuns(ctx)
		if err != nil {
			return 0, nil, part.blame(err)
		}
		for _, position := range missing {
			turn := part.jobs[position].turn
			turns[turn] = true
			shards = append(shards, shardOf(turn, count))
		}
	}
	slices.Sort(shards)
	return len(turns), slices.Compact(shards), nil
}
