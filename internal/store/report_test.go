package store

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

var (
	oldReport = map[string]string{"main.tex": "old", "same.csv": "same", "figures/old.pdf": "old", "tables/a.tex": "old"}
	newReport = map[string]string{"main.tex": "new", "same.csv": "same", "figures/new.pdf": "new"}
)

func report(dir string, texts map[string]string) Report {
	r := Report{Dir: dir, Files: Files{}, Compiled: []string{"main.pdf"}, Auxiliary: []string{"main.aux"}}
	for name, text := range texts {
		r.Files[name] = []byte(text)
	}
	return r
}

func writeReport(dir string, texts map[string]string) (notices string, err error) {
	err = WriteReports([]Report{report(dir, texts)}, func(notice string) { notices += notice + "\n" })
	return notices, err
}

func withOldReport(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "report")
	_, err := writeReport(dir, oldReport)
	must(t, err)
	return dir
}

func plus(files map[string]string, more ...string) map[string]string {
	files = maps.Clone(files)
	for i := 0; i < len(more); i += 2 {
		files[more[i]] = more[i+1]
	}
	return files
}

func TestStaleFilesGoAndWhatTheUserMadeOrEditedStays(t *testing.T) {
	dir := withOldReport(t)
	for _, name := range []string{"figures/mine.pdf", "main.tex", "figures/old.pdf", "main.pdf", "main.aux"} {
		write(t, dir, name, "my "+name)
	}
	folder, err := os.Stat(dir)
	must(t, err)
	notices, err := writeReport(dir, newReport)
	must(t, err)
	want := plus(newReport, "figures/mine.pdf", "my figures/mine.pdf", "main.edited.tex", "my main.tex",
		"figures/old.edited.pdf", "my figures/old.pdf", "main.earlier.pdf", "my main.pdf")
	expectFiles(t, dir, want)
	if strings.Count(notices, "kept as") != 3 || exists(filepath.Join(dir, "tables")) {
		t.Errorf("the empty folder stays, or the notices are wrong:\n%s", notices)
	}

	write(t, dir, "main.tex", "again")
	_, err = writeReport(dir, newReport)
	must(t, err)
	expectFiles(t, dir, plus(want, "main.edited-2.tex", "again"))
	beside, err := os.ReadDir(filepath.Dir(dir))
	must(t, err)
	if now, err := os.Stat(dir); err != nil || !os.SameFile(folder, now) || len(beside) != 1 {
		t.Errorf("a shell in the folder would have lost it, or more is left beside it: %v, %v", beside, err)
	}
}

func TestTheSameReportTouchesNothing(t *testing.T) {
	dir := withOldReport(t)
	write(t, dir, "main.pdf", "compiled")
	notices, err := writeReport(dir, oldReport)
	must(t, err)
	if expectFiles(t, dir, plus(oldReport, "main.pdf", "compiled")); notices != "" {
		t.Error(notices)
	}
}

func TestAReportWithoutDigestsIsKept(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, ReportManifest, `{"format": 1, "files": ["main.tex", "same.csv", "figures/old.pdf"]}`)
	for _, name := range []string{"main.tex", "same.csv", "figures/old.pdf"} {
		write(t, dir, name, oldReport[name])
	}
	_, err := writeReport(dir, newReport)
	must(t, err)
	expectFiles(t, dir, plus(newReport, "before-upgrade/main.tex", "old", "before-upgrade/figures/old.pdf", "old"))
}

func TestAFileOfTheUsersStopsEveryReport(t *testing.T) {
	chapter, study := withOldReport(t), t.TempDir()
	write(t, study, "main.tex", "my thesis")
	err := WriteReports([]Report{report(chapter, newReport), report(study, newReport)}, nil)
	if entries, _ := os.ReadDir(study); !badinput.Is(err) || len(entries) != 1 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
	expectFiles(t, chapter, oldReport)
}

func TestAFileThatCannotBeWrittenLeavesTheEarlierReport(t *testing.T) {
	dir := withOldReport(t)
	// A name cannot be both a file and a folder.
	_, err := writeReport(dir, plus(newReport, "clash", "", "clash/inside", ""))
	if err == nil || !strings.Contains(err.Error(), "stay as they were") {
		t.Errorf("got %v", err)
	}
	expectFiles(t, dir, oldReport)
}

func TestAKillOrAFailureAtAnyRenameLeavesTheEarlierReport(t *testing.T) {
	dir := withOldReport(t)
	write(t, dir, "main.tex", "edited")
	before, failing := visible(t, dir), 0
	for err := errors.New("not tried"); err != nil; {
		failing++
		beforeEachRename(t, func(count int) error {
			if runtime.GOOS == "linux" {
				expectFiles(t, dir, before)
			}
			if count == failing {
				return syscall.EIO
			}
			return nil
		})
		if _, err = writeReport(dir, newReport); err != nil {
			expectFiles(t, dir, before)
		}
	}
	if expectFiles(t, dir, plus(newReport, "main.edited.tex", "edited")); failing < 7 {
		t.Errorf("only %d renames were tried", failing)
	}
}

func TestBadManifestsAreRefused(t *testing.T) {
	dir := t.TempDir()
	for _, text := range []string{"{", `{"format": 1, "files": ["../outside"]}`, `{"format": 2}`} {
		write(t, dir, ReportManifest, text)
		_, err := writeReport(dir, nil)
		if !badinput.Is(err) || errors.Is(err, results.ErrNewerFormat) != strings.Contains(text, "2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
