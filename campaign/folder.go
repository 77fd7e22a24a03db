package campaign

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

const (
	// lockFile is locked in shared mode by every command that runs the folder's plan, and exclusively to change it.
	lockFile = ".lock"
	// ownScenarioFile marks a folder whose scenario.yaml is the user's original, and not our copy.
	ownScenarioFile = ".own-scenario"
	lockPoll        = 50 * time.Millisecond
	// planLockTimeout is how long to wait for another command that is writing the same plan.
	planLockTimeout = 3 * time.Second
)

// openFolder makes the folder hold this campaign's plan, and keeps it so until release.
func (c *Campaign) openFolder(ctx context.Context) (release func(), err error) {
	if err := refuseToOverwrite(c.Out, c.scenario.Text); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Join(c.Out, results.RunsDir), 0o777); err != nil {
		return nil, badinput.Errorf("cannot use %s as the results folder: %w", c.Out, err)
	}
	if err := c.keepTraces(); err != nil {
		return nil, err
	}
	lock := newLock(filepath.Join(c.Out, lockFile))
	for giveUp := time.Now().Add(planLockTimeout); ; {
		if _, err := lock.TryRLockContext(ctx, lockPoll); err != nil {
			return nil, err
		}
		stored, err := results.ReadPlan(c.Out)
		if err == nil && samePlan(stored, c.plan) {
			return c.openWorkspace(lock)
		}
		if unlockErr := lock.Unlock(); unlockErr != nil || errors.Is(err, results.ErrNewerFormat) {
			return nil, errors.Join(err, unlockErr)
		}
		exclusively, err := lock.TryLock()
		if exclusively {
			err = errors.Join(c.replacePlan(stored), lock.Unlock())
		}
		if err != nil {
			return nil, err
		}
		if exclusively {
			continue
		}
		if time.Now().After(giveUp) {
			return nil, badinput.Errorf("another command is running other settings in %s; "+
				"wait for it, or choose another --out", c.Out)
		}
		time.Sleep(lockPoll)
	}
}

// refuseToOverwrite refuses a folder in which the campaign would overwrite a file that it did not write.
func refuseToOverwrite(out string, scenarioText []byte) error {
	var present []string
	for _, name := range []string{results.PlanFile, results.StudiesFile, results.TableFile, results.ScenarioFile} {
		if exists(filepath.Join(out, name)) {
			present = append(present, name)
		}
	}
	_, err := results.ReadPlan(out)
	ours := err == nil || errors.Is(err, results.ErrNewerFormat) || exists(filepath.Join(out, lockFile))
	marker := filepath.Join(out, ownScenarioFile)
	for _, name := range present {
		path := filepath.Join(out, name)
		if ours && (name != results.ScenarioFile || !exists(marker)) {
			continue
		}
		// The file may be the very scenario that is being run.
		text, err := os.ReadFile(path)
		if err != nil || name != results.ScenarioFile || !bytes.Equal(text, scenarioText) {
			return badinput.Errorf("the results would overwrite %s, which electsim did not write; choose another --out", path)
		}
		return os.WriteFile(marker, nil, 0o666)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

// WritePlan stores the plan without doing a run, so that a report can list what is still to come.
func (c *Campaign) WritePlan(ctx context.Context) error {
	release, err := c.openFolder(ctx)
	if err == nil {
		release()
	}
	return err
}

func samePlan(a, b *results.Plan) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

func (c *Campaign) replacePlan(earlier *results.Plan) error {
	// Under `until` the plan begins small again, and grows until it includes the stored runs.
	if earlier != nil && (earlier.Until == nil || c.plan.Until == nil) {
		planned := map[string]bool{}
		for _, run := range c.plan.Runs {
			planned[run.Run] = true
		}
		dropped := slices.DeleteFunc(earlier.Runs, func(run results.PlannedRun) bool {
			_, err := os.Stat(results.RunDir(c.Out, run.Run))
			return planned[run.Run] || errors.Is(err, fs.ErrNotExist)
		})
		if len(dropped) > 0 {
			c.notef("%d runs of earlier settings stay in %s but leave its tables; the earlier command brings them back",
				len(dropped), c.Out)
		}
	}
	if err := results.WriteFile(filepath.Join(c.Out, results.ScenarioFile), c.scenario.Text); err != nil {
		return err
	}
	return errors.Join(results.WritePlan(c.Out, c.plan), removeIfThere(filepath.Join(c.Out, results.StudiesFile)))
}
