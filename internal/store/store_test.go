package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/results"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

// visible reads the files under a folder, but for the hidden ones.
func visible(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains("/"+name, "/.") {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func expectFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	if got := visible(t, dir); !maps.Equal(got, want) {
		t.Errorf("the folder holds\n%v, want\n%v", got, want)
	}
}

// beforeEachRename calls a function before each rename. If that returns an error, the rename fails with it.
func beforeEachRename(t *testing.T, call func(count int) error) {
	count, patience := 0, renamePatience
	systemRename = func(from, to string) error {
		count++
		if err := call(count); err != nil {
			return err
		}
		return os.Rename(from, to)
	}
	t.Cleanup(func() { systemRename, renamePatience = os.Rename, patience })
}

// contents is a plan of the runs a and b, from a build.
func contents(dir, name, build string) Contents {
	point := results.Point{}
	point.Algorithms = append(point.Algorithms, results.Record{}.Algorithm)
	plan := &results.Plan{
		Format: results.Format, Name: name, Points: []results.Point{point},
		Runs: []results.PlannedRun{{Run: "a"}, {Run: "b"}},
	}
	return Contents{
		Dir: dir, Plan: plan, Scenario: []byte(name), Original: []byte(name),
		Outdated: func(record *results.Record) bool { return record.Versions.Executable != build },
	}
}

func open(t *testing.T, all ...Contents) (*Store, error) {
	return Open(t.Context(), Request{Contents: func() ([]Contents, error) { return all, nil }})
}

func install(t *testing.T, f *Folder, run, build string) {
	t.Helper()
	draft, err := f.NewDraft(run)
	must(t, err)
	log := "log of " + run + " by " + build
	write(t, draft.Dir, results.LogFile, log)
	must(t, draft.Install(&results.Record{
		Format: results.Format, Run: run, FileDigest: digest.Bytes([]byte(log)),
		Versions: results.Versions{Executable: build},
	}))
}

// run stores the plan, and the runs that the folder lacks.
func run(t *testing.T, dir, name, build string) {
	t.Helper()
	s, err := open(t, contents(dir, name, build))
	must(t, err)
	defer s.Close()
	for _, run := range []string{"a", "b"} {
		if !results.HasRun(results.RunDir(dir, run)) {
			install(t, s.Folder(dir), run, build)
		}
	}
	must(t, s.Folder(dir).Write(t.Context(), Files{results.TableFile: []byte("table of " + build)}))
}

func TestAnotherBuildsRunsAreKeptWithTheirPlanUntilClean(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "first", "aa")
	before := visible(t, dir)
	write(t, dir, "runs/a/notes.txt", "mine")
	run(t, dir, "second", "bb")
	expectFiles(t, filepath.Join(dir, "earlier-runs/1-aa"), before)
	now := visible(t, dir)
	if now["runs/a/notes.txt"] != "mine" || now["runs/a/"+results.LogFile] != "log of a by bb" {
		t.Errorf("the folder holds %v", now)
	}

	write(t, dir, "earlier-runs/1-aa/runs/b/why.txt", "mine too")
	write(t, dir, "earlier-runs/1-aa/runs.csv", "edited")
	planned, err := Clean(dir, true)
	must(t, err)
	cleaned, err := Clean(dir, false)
	must(t, err)
	if fmt.Sprint(planned) != fmt.Sprint(cleaned) || cleaned.Runs != 2 || len(cleaned.Spared) != 2 ||
		cleaned.Bytes < int64(2*len(before["runs/a/run.json"])) {
		t.Errorf("planned %+v, cleaned %+v", planned, cleaned)
	}
	maps.DeleteFunc(now, func(name, _ string) bool { return strings.HasPrefix(name, results.EarlierDir) })
	now["earlier-runs/1-aa/runs/b/why.txt"], now["earlier-runs/1-aa/runs.csv"] = "mine too", "edited"
	expectFiles(t, dir, now)
}

func TestAKillAtAnyRenameLeavesTheEarlierRunsWholeSomewhere(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "first", "aa")
	before := visible(t, dir)
	var killed []string
	beforeEachRename(t, func(int) error {
		killed = append(killed, t.TempDir())
		return os.CopyFS(killed[len(killed)-1], os.DirFS(dir))
	})
	run(t, dir, "second", "bb")
	systemRename = os.Rename
	for _, left := range killed {
		if !maps.Equal(visible(t, left), before) {
			expectFiles(t, filepath.Join(left, "earlier-runs/1-aa"), before)
		}
		run(t, left, "second", "bb")
		expectFiles(t, left, visible(t, dir))
	}
}

func TestAReplacedRunIsKeptUnlessItIsTheSame(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "plan", "aa")
	write(t, dir, "runs/b/run.json", "edited by hand")
	s, err := open(t, contents(dir, "plan", "aa"))
	must(t, err)
	defer s.Close()
	install(t, s.Folder(dir), "a", "aa")
	install(t, s.Folder(dir), "b", "aa")
	expectFiles(t, filepath.Join(dir, results.EarlierDir), map[string]string{
		"replaced/b/run.json": "edited by hand", "replaced/b/" + results.LogFile: "log of b by aa",
	})
}

func TestEditedFilesOfAResultsFolderAreKept(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "first", "aa")
	write(t, dir, results.TableFile, "saved by a spreadsheet")
	// An edited copy that is then run is still the user's.
	write(t, dir, results.ScenarioFile, "second")
	run(t, dir, "second", "aa")
	run(t, dir, "third", "aa")
	files := visible(t, dir)
	if files["runs.edited.csv"] != "saved by a spreadsheet" || files["scenario.edited.yaml"] != "second" ||
		files[results.ScenarioFile] != "third" {
		t.Errorf("the folder holds %v", files)
	}
}

func TestAFolderWithoutAManifestLosesNothing(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "first", "aa")
	must(t, os.Remove(filepath.Join(dir, folderManifest)))
	write(t, dir, results.ScenarioFile, "perhaps edited")
	run(t, dir, "second", "aa")
	expectFiles(t, filepath.Join(dir, upgradeDir), map[string]string{results.ScenarioFile: "perhaps edited"})
}

func TestTheUsersOwnScenarioStaysBesideTheResolvedOne(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, results.ScenarioFile, "mine")
	want := contents(dir, "mine", "aa")
	want.Scenario = []byte("mine, with flags")
	s, err := open(t, want)
	must(t, err)
	s.Close()
	// A task that was queued before an edit still runs.
	write(t, dir, results.ScenarioFile, "mine, edited")
	want.Shard = true
	s, err = open(t, want)
	must(t, err)
	s.Close()
	files := visible(t, dir)
	if files[results.ScenarioFile] != "mine, edited" || files[results.ResolvedScenarioFile] != "mine, with flags" {
		t.Errorf("the folder holds %v", files)
	}
}

func TestARefusalOrAFailureInOneFolderChangesNoOther(t *testing.T) {
	dir, study := t.TempDir(), t.TempDir()
	run(t, dir, "first", "aa")
	before := visible(t, dir)

	changedTrace := contents(study, "second", "aa")
	write(t, study, "walk.csv", "changed since it was read")
	changedTrace.Traces = []Copy{{Name: "traces/walk.csv", Source: filepath.Join(study, "walk.csv"), Digest: "0"}}
	if _, err := open(t, contents(dir, "second", "aa"), changedTrace); err == nil ||
		!strings.Contains(err.Error(), "has changed") {
		t.Errorf("with a changed trace: %v", err)
	}
	expectFiles(t, dir, before)

	write(t, study, results.TableFile, "mine")
	if _, err := open(t, contents(dir, "second", "bb"), contents(study, "second", "bb")); !badinput.Is(err) {
		t.Errorf("beside the user's table: %v", err)
	}
	expectFiles(t, dir, before)
}

func TestOnlyTheSamePlanAndBuildShareAFolder(t *testing.T) {
	dir := t.TempDir()
	run(t, dir, "first", "aa")
	first, err := open(t, contents(dir, "first", "aa"))
	must(t, err)
	defer first.Close()
	run(t, dir, "first", "aa")
	before, patience := visible(t, dir), lockPatience
	lockPatience = 0
	defer func() { lockPatience = patience }()
	newStudy := contents(filepath.Join(dir, "new"), "study", "aa")
	for _, other := range [][]Contents{
		{contents(dir, "second", "aa")}, {contents(dir, "first", "bb")}, {contents(dir, "second", "aa"), newStudy},
	} {
		if _, err := open(t, other...); !badinput.Is(err) || !strings.Contains(err.Error(), "another command") {
			t.Errorf("got %v", err)
		}
	}
	expectFiles(t, dir, before)
	if exists(newStudy.Dir) {
		t.Error("a refused command made a folder")
	}
}

func TestACommandRemovesOnlyItsOwnMachinesWork(t *testing.T) {
	dir := t.TempDir()
	killedHere := filepath.Join(dir, workDir, workspacePrefix()+"1")
	busyElsewhere := filepath.Join(dir, workDir, "other-machine+1")
	must(t, errors.Join(os.MkdirAll(killedHere, 0o777), os.MkdirAll(busyElsewhere, 0o777)))
	run(t, dir, "plan", "aa")
	if exists(killedHere) || !exists(busyElsewhere) {
		t.Errorf("this machine's leftovers stay: %v; the other's work stays: %v", exists(killedHere), exists(busyElsewhere))
	}
}

func TestADeniedRenameIsTriedAgain(t *testing.T) {
	whole, denied := t.TempDir(), t.TempDir()
	run(t, whole, "plan", "aa")
	beforeEachRename(t, func(count int) error {
		if slices.Contains([]int{2, 6, 7}, count) {
			return syscall.EACCES
		}
		return nil
	})
	run(t, denied, "plan", "aa")
	expectFiles(t, denied, visible(t, whole))

	systemRename = func(_, _ string) error { return syscall.EACCES }
	renamePatience = time.Millisecond
	if _, err := open(t, contents(denied, "other", "aa")); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("a rename that is always denied gives %v", err)
	}
}

func TestAFileSystemWithoutLocksIsNamed(t *testing.T) {
	for _, cause := range []error{syscall.ENOSYS, syscall.ENOLCK, syscall.EOPNOTSUPP} {
		err := lockError("/lustre/out", cause)
		if !badinput.Is(err) || !strings.Contains(err.Error(), "of /lustre/out has no file locks") {
			t.Errorf("%v gives %v", cause, err)
		}
	}
}

func TestASavedFileReplacesNoOther(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "case.yaml", "edited")
	for range 2 {
		if path, err := Save(filepath.Join(dir, "case.yaml"), []byte("new")); filepath.Base(path) != "case-2.yaml" {
			t.Errorf("saved as %s: %v", path, err)
		}
	}
	expectFiles(t, dir, map[string]string{"case.yaml": "edited", "case-2.yaml": "new"})
}
