package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/results"
)

// ownScenarioMarker is how releases without a manifest marked a scenario.yaml as the user's own.
const ownScenarioMarker = ".own-scenario"

// Contents is what a command wants one results folder to hold, apart from runs.
type Contents struct {
	Dir string
	// A folder has either a Plan or Studies.
	Plan    *results.Plan
	Studies *results.Studies
	// Scenario is the text that repeats the experiment, and Original the file that the user gave.
	Scenario, Original []byte
	Traces             []Copy
	// Outdated picks the stored runs that are to move to earlier-runs/. It may be nil.
	Outdated func(*results.Record) bool
	// Shard says that the command does a share of the runs, and that Outdated picks none of another share.
	Shard bool
}

// readFolderManifest also makes up the manifest of a results folder that has none.
func readFolderManifest(dir string) (manifest, error) {
	m, err := readManifest(filepath.Join(dir, folderManifest))
	if m != nil || err != nil && !errors.Is(err, errDamagedManifest) {
		return m, err
	}
	m = manifest{}
	_, planErr := results.ReadPlan(dir)
	studies, _ := results.ReadStudies(dir)
	if planErr != nil && studies == nil &&
		(!exists(filepath.Join(dir, lockFile)) || !exists(filepath.Join(dir, results.PlanFile))) {
		return m, nil
	}
	for _, name := range []string{results.PlanFile, results.StudiesFile} {
		if found, err := digest.File(filepath.Join(dir, name)); err == nil {
			m[name] = []string{found}
		}
	}
	m[results.TableFile] = nil
	if !exists(filepath.Join(dir, ownScenarioMarker)) {
		m[results.ScenarioFile] = nil
	}
	return m, nil
}

func newFolderChange(dir string) (*change, error) {
	before, err := readFolderManifest(dir)
	if err != nil {
		return nil, err
	}
	return newChange(dir, folderManifest, before), nil
}

// plan works out how the folder must change, and whether its plan does. It refuses what would lose a file.
func (want Contents) plan() (c *change, otherPlan bool, err error) {
	if info, err := os.Stat(want.Dir); err == nil && !info.IsDir() {
		return nil, false, badinput.Errorf("cannot use %s as the results folder: it is a file", want.Dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, false, lockError(want.Dir, err)
	}
	plan, planErr := results.ReadPlan(want.Dir)
	studies, studiesErr := results.ReadStudies(want.Dir)
	if err := errors.Join(planErr, studiesErr); errors.Is(err, results.ErrNewerFormat) {
		return nil, false, err
	}
	if c, err = newFolderChange(want.Dir); err != nil {
		return nil, false, err
	}
	files := Files{want.scenarioName(c): want.Scenario}
	if want.Plan != nil {
		otherPlan = studies != nil || !sameJSON(plan, want.Plan)
		files[results.PlanFile], err = results.Encode(want.Plan)
		err = errors.Join(err, c.remove(results.StudiesFile))
		want.noteDroppedRuns(c, plan)
	} else {
		otherPlan = plan != nil || !sameJSON(withoutErrors(studies), want.Studies)
		files[results.StudiesFile], err = results.Encode(want.Studies)
		err = errors.Join(err, c.remove(results.PlanFile, results.TableFile))
		if plan != nil {
			c.notef("the runs of an earlier scenario without studies stay in %s, and are used where they fit", want.Dir)
		}
	}
	if _, beside := files[results.ResolvedScenarioFile]; !beside {
		err = errors.Join(err, c.remove(results.ResolvedScenarioFile))
	}
	return c, otherPlan, errors.Join(err, c.write(files), c.copy(want.Traces), refuseUsersFiles(c))
}

// scenarioName leaves the name scenario.yaml to the user's own file, if that is the one being run. A shard may be
// running a copy of it that was made before an edit.
func (want Contents) scenarioName(c *change) string {
	origin, found, _ := c.inspect(results.ScenarioFile) // Writing it meets the same error.
	isRun := found == digest.Bytes(want.Original) || want.Shard && results.IsFolder(want.Dir)
	if origin == users && isRun && found != digest.Bytes(want.Scenario) {
		return results.ResolvedScenarioFile
	}
	return results.ScenarioFile
}

// refuseUsersFiles finds a file of the user's under a name that the command needs later, or that readers would trust.
func refuseUsersFiles(c *change) error {
	for _, name := range []string{results.TableFile, results.StudiesFile} {
		if origin, _, _ := c.inspect(name); origin == users {
			return c.inTheWay(name)
		}
	}
	return nil
}

func (want Contents) noteDroppedRuns(c *change, earlier *results.Plan) {
	// Under `until` a changed plan begins small again, and grows until it includes the stored runs.
	if earlier == nil || earlier.Until != nil && want.Plan.Until != nil {
		return
	}
	seen, dropped := map[string]bool{}, 0
	for _, run := range want.Plan.Runs {
		seen[run.Run] = true
	}
	for _, run := range earlier.Runs {
		if seen[run.Run] {
			continue
		}
		seen[run.Run] = true
		record, err := results.ReadRecord(results.RunDir(want.Dir, run.Run))
		if err == nil && (want.Outdated == nil || !want.Outdated(record)) {
			dropped++
		}
	}
	if dropped > 0 {
		c.notef("%d runs of earlier settings stay in %s but leave its tables; the earlier command brings them back",
			dropped, want.Dir)
	}
}

func withoutErrors(studies *results.Studies) *results.Studies {
	if studies == nil {
		return nil
	}
	clean := *studies
	clean.Studies = slices.Clone(studies.Studies)
	for i := range clean.Studies {
		clean.Studies[i].Error = ""
	}
	return &clean
}

func sameJSON(a, b any) bool {
	first, firstErr := results.Encode(a)
	second, secondErr := results.Encode(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}
