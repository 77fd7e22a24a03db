package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"electsim/internal/badinput"
)

const (
	reportLock    = ".electsim-report.lock"
	reportStaging = ".electsim-report.new"
	// standInSuffix follows the report folder's own name, in that of its stand-in.
	standInSuffix = ".electsim-stand-in-"
	// maxOtherFiles is how many files of the user's a folder may have and still get a stand-in.
	maxOtherFiles = 1000
)

// Report is all the files of a report, and the folder that is to hold them beside any of the user's.
type Report struct {
	Dir   string
	Files Files
	// Compiled names what the user's tools make of the files. It would show old numbers beside a new report, so it
	// gets another name. Auxiliary names those tools' own working files, which are removed.
	Compiled, Auxiliary []string
}

// WriteReports replaces earlier reports. If it cannot write one of them, it replaces none.
func WriteReports(reports []Report, notify func(string)) error {
	// A refusal comes before any folder or lock is made.
	if _, err := planReports(reports); err != nil {
		return err
	}
	for _, report := range reports {
		if err := os.MkdirAll(report.Dir, 0o777); err != nil {
			return badinput.Errorf("the report's folder: %w", err)
		}
		lock := newLock(filepath.Join(report.Dir, reportLock))
		// A report can be made again, so it is also written where there are no locks.
		if err := lock.Lock(); err != nil && !hasNoLocks(err) {
			return badinput.Errorf("the report's folder: %w", err)
		}
		defer func() { _ = lock.Close() }()
		removeStandIns(report.Dir)
		_ = os.RemoveAll(filepath.Join(report.Dir, reportStaging)) // It is what a killed command left.
	}
	changes, err := planReports(reports)
	if err != nil {
		return err
	}
	return apply(changes, (*change).commitBehindStandIn, notify)
}

func planReports(reports []Report) ([]*change, error) {
	var changes []*change
	for _, report := range reports {
		c, err := report.plan()
		if err != nil {
			return nil, err
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func (r Report) plan() (*change, error) {
	before, err := readManifest(filepath.Join(r.Dir, ReportManifest))
	if err != nil {
		return nil, err
	}
	c := newChange(r.Dir, ReportManifest, before)
	c.staging = reportStaging
	stale := slices.DeleteFunc(before.names(), func(name string) bool {
		_, stays := r.Files[name]
		return stays
	})
	if err := errors.Join(c.write(r.Files), c.remove(stale...)); err != nil {
		return nil, err
	}
	if len(before) == 0 || !c.changesFiles() {
		return c, nil
	}
	for _, name := range r.Compiled {
		if exists(c.path(name)) {
			to := labelled(c.dir, name, "earlier")
			c.kept = append(c.kept, move{name, to})
			c.notef("%s shows the earlier report, and is kept as %s", c.path(name), c.path(to))
		}
	}
	for _, name := range r.Auxiliary {
		if exists(c.path(name)) {
			c.removed = append(c.removed, name)
		}
	}
	return c, nil
}

// commitBehindStandIn makes many renames look like one. A copy of the folder, made of hard links, takes its place
// while they are done, so a kill leaves the earlier report there whole. The folder itself then comes back, since a
// shell or an editor may have it open. Where folders cannot be exchanged, the renames are done in view.
func (c *change) commitBehindStandIn() error {
	dir, err := realPath(c.dir)
	if err != nil {
		return err
	}
	defer removeStandIns(dir)
	standIn, err := makeStandIn(dir, maxOtherFiles+len(c.before)+len(c.written))
	if err != nil || exchange(dir, standIn) != nil {
		return c.commitInPlace()
	}
	return errors.Join(c.commit(standIn), exchange(dir, standIn))
}

func realPath(dir string) (string, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil || filepath.IsAbs(dir) {
		return dir, err
	}
	here, err := os.Getwd()
	if err == nil {
		here, err = filepath.EvalSymlinks(here)
	}
	return filepath.Join(here, dir), err
}

func standInPrefix(dir string) string { return "." + filepath.Base(dir) + standInSuffix }

func makeStandIn(dir string, mostFiles int) (string, error) {
	standIn, err := os.MkdirTemp(filepath.Dir(dir), standInPrefix(dir))
	if err != nil {
		return "", err
	}
	files := 0
	return standIn, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if files++; err != nil || files > mostFiles {
			return errors.Join(err, errors.ErrUnsupported)
		}
		path := filepath.Join(standIn, name)
		if !entry.IsDir() {
			return os.Link(filepath.Join(dir, name), path)
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return errors.Join(os.MkdirAll(path, 0o700), os.Chmod(path, info.Mode().Perm()|0o700))
	})
}

// removeStandIns removes from a folder's stand-ins each file that has another name too or that electsim wrote.
// Whatever else was saved into one stays.
func removeStandIns(dir string) {
	dir, err := realPath(dir)
	if err != nil {
		return
	}
	siblings, _ := os.ReadDir(filepath.Dir(dir))
	for _, sibling := range siblings {
		if !strings.HasPrefix(sibling.Name(), standInPrefix(dir)) {
			continue
		}
		standIn := filepath.Join(filepath.Dir(dir), sibling.Name())
		_ = os.RemoveAll(filepath.Join(standIn, reportStaging))
		own := generatedFiles(standIn)
		_ = removeWhere(standIn, func(path string, info fs.FileInfo) bool {
			_, names := inode(info)
			return names > 1 || own[path]
		})
	}
}
