package campaign

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// writeStudies makes the suite's folder list its studies, if it has any, with the errors that stopped some.
func (s *Suite) writeStudies(ctx context.Context, stopped map[int]error) error {
	sc := s.scenario
	if sc.Studies == nil {
		return nil
	}
	index := &results.Studies{
		Format: results.Format, Name: sc.Name, Title: sc.Title, Question: sc.Question, Report: sc.Report.StoredIn(s.Out),
	}
	for i, study := range sc.Studies {
		index.Studies = append(index.Studies, results.Study{Name: study.Name, Title: study.Title})
		if stopped[i] != nil {
			index.Studies[i].Error = stopped[i].Error()
		}
	}
	if err := refuseToOverwrite(s.Out, sc.Text); err != nil {
		return err
	}
	if err := os.MkdirAll(s.Out, 0o777); err != nil {
		return badinput.Errorf("cannot use %s as the results folder: %w", s.Out, err)
	}
	return s.exclusively(ctx, func() error {
		_, planErr := results.ReadPlan(s.Out)
		_, studiesErr := results.ReadStudies(s.Out)
		if err := errors.Join(planErr, studiesErr); errors.Is(err, results.ErrNewerFormat) {
			return err
		}
		if planErr == nil && s.Notify != nil {
			s.Notify("the runs of an earlier scenario without studies stay in " + s.Out + ", and are used where they fit")
		}
		return errors.Join(
			results.WriteFile(filepath.Join(s.Out, results.ScenarioFile), sc.Text),
			results.WriteStudies(s.Out, index),
			removeIfThere(filepath.Join(s.Out, results.PlanFile)),
			removeIfThere(filepath.Join(s.Out, results.TableFile)),
		)
	})
}

// exclusively calls do while no other command can change the files in the suite's own folder.
func (s *Suite) exclusively(ctx context.Context, do func() error) error {
	lock := newLock(filepath.Join(s.Out, lockFile))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	return errors.Join(do(), lock.Close())
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
