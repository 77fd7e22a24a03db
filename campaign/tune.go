package campaign

// Tuning comes before a suite's own runs, in stages:
//
//  1. Each algorithm at each training point is a search (search.go).
//  2. The searches go through their rounds together. Each round is an ordinary campaign (round.go).
//  3. Each part takes the best trial for each budget, and plans its runs with those settings (tuned.go).
//
// Nothing is kept between commands but the runs. A later command proposes the same rounds, finds their runs done,
// and so comes to where the last one stopped.

import (
	"context"
	"errors"
	"fmt"

	"electsim/internal/scenariofile"
	"electsim/internal/tuning"
)

// planTuning finds how far the stored trials take the searches.
func (s *Suite) planTuning(ctx context.Context) error {
	if err := s.planSearches(); err != nil || s.searches == nil {
		return err
	}
	for _, part := range s.Parts {
		if err := part.tryPoints(ctx, trainingPoints(part.scenario)); err != nil {
			return part.blame(fmt.Errorf("%w (in the training worlds)", err))
		}
	}
	var err error
	if s.round, err = s.planRound(ctx, 1); err != nil {
		return err
	}
	return s.advance(ctx, false)
}

// trainingPoints lists each of an experiment's once.
func trainingPoints(sc *scenariofile.Scenario) (points []*scenariofile.Point) {
	listed := map[*scenariofile.Training]bool{nil: true}
	for _, point := range sc.Points {
		if !listed[point.Training] && !sc.Held {
			listed[point.Training], points = true, append(points, point.Training.Point)
		}
	}
	return points
}

// advance passes the rounds whose runs are all done. After the last, it plans the parts with the chosen settings.
func (s *Suite) advance(ctx context.Context, tell bool) error {
	for s.round != nil {
		whole, notices, err := s.round.collect()
		if !whole {
			return err
		}
		for _, notice := range notices {
			if tell {
				s.round.notef("%s", notice)
			}
		}
		s.trialRuns += len(s.round.jobs)
		if s.round.number == tuning.Rounds {
			s.round = nil
		} else if s.round, err = s.planRound(ctx, s.round.number+1); err != nil {
			return err
		}
	}
	for _, part := range s.Parts {
		if err := part.takeBestTrials(); err != nil {
			return part.blame(err)
		}
	}
	assignTurns(s.Parts)
	return nil
}

// Stages counts the stages that are left: the rounds of trials, and then the runs that are reported. No shard can
// begin a stage until all have ended the one before.
func (s *Suite) Stages() int {
	if s.round == nil {
		return 1
	}
	return tuning.Rounds - s.round.number + 2
}

// tune does the rounds that are left, or a shard's share of the next one. It returns the number of trials' runs that
// the folder then has, or that the share has.
func (s *Suite) tune(ctx context.Context) (done int, err error) {
	if s.round == nil {
		return 0, nil
	}
	for s.round != nil {
		r := s.round
		r.tally = newTally(s.progressOfRound())
		err := r.run(ctx)
		summary := r.tally.summary
		if err != nil {
			return s.trialRuns + summary.Done, err
		}
		if s.Shard.Count > 1 {
			r.notef("this shard has done its share of round %d of %d of the trials; once all have, "+
				"the same commands do the next stage", r.number, tuning.Rounds)
			return summary.Done, nil
		}
		if err := s.advance(ctx, true); err != nil {
			return 0, err
		}
		if s.round == r {
			return s.trialRuns + summary.Done - len(summary.Failures),
				errors.New("tuning cannot go on without the runs that failed above, which says nothing of their settings")
		}
		if err := s.storeNextStage(ctx); err != nil {
			return s.trialRuns, err
		}
	}
	return s.trialRuns, nil
}

// progressOfRound shows a round's progress as that of all the runs, of which there may turn out to be fewer.
func (s *Suite) progressOfRound() func(done, total int) {
	if s.Progress == nil || s.Shard.Count > 1 {
		return s.Progress
	}
	most := s.Runs()
	for _, search := range s.searches {
		most += search.mostTrials() * search.tune.Worlds
	}
	return func(done, _ int) { s.Progress(s.trialRuns+done, most) }
}

// trialGroups has a group for each search. Until the searches end, it counts the most runs that they can have.
func (s *Suite) trialGroups() ([]Group, error) {
	stored := map[*search]int{}
	if r := s.round; r != nil {
		for _, j := range r.jobs {
			verdict, _, err := r.judge(j)
			if err != nil {
				return nil, err
			}
			if verdict == keep {
				stored[r.trials[j.Point].search]++
			}
		}
	}
	var groups []Group
	for _, search := range s.searches {
		algorithm, err := s.Parts[0].algorithm(search.choice.Use)
		if err != nil {
			return nil, err
		}
		// The algorithm's defaults stand in for settings that are not known yet.
		pilot := job{point: search.point.For(search.choice), choice: search.choice, algorithm: algorithm}
		pilot.Repetition = 1
		group := Group{Algorithm: search.title, Runs: len(search.Trials) * search.tune.Worlds, job: pilot}
		if s.round != nil {
			most := search.mostTrials() * search.tune.Worlds
			group.Runs, group.Missing = most, most-group.Runs-stored[search]
		}
		groups = append(groups, group)
	}
	return groups, nil
}
