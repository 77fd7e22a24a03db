package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/digest"
	"electsim/internal/results"
)

// replacedDir, in earlier-runs/, keeps the runs that were replaced one by one, such as damaged ones.
const replacedDir = "replaced"

// runFiles are electsim's own files in a run's folder. The record is last, since it makes the run count.
var runFiles = []string{results.LogFile, results.CaptureFile, results.RecordFile}

// Draft is a run that is being made. Readers of the folder do not see it until Install.
type Draft struct {
	folder *Folder
	run    string
	// Dir is where the caller writes the run's log and capture.
	Dir string
}

// NewDraft begins a run, in place of any earlier draft of it. The caller holds the claim on the run's name.
func (f *Folder) NewDraft(run string) (*Draft, error) {
	workspace, err := f.workspace()
	if err != nil {
		return nil, err
	}
	d := &Draft{f, run, filepath.Join(workspace, run)}
	return d, d.Empty()
}

// Empty removes what was written into the draft.
func (d *Draft) Empty() error { return errors.Join(os.RemoveAll(d.Dir), os.Mkdir(d.Dir, 0o777)) }

// Discard removes the draft, unless it was installed.
func (d *Draft) Discard() { _ = os.RemoveAll(d.Dir) }

// CopyFrom gives the draft the log and the capture of a stored run.
func (d *Draft) CopyFrom(runDir string) error {
	return linkRunFiles(runDir, d.Dir, results.LogFile, results.CaptureFile)
}

func linkRunFiles(from, to string, names ...string) error {
	for _, name := range names {
		if !exists(filepath.Join(from, name)) {
			continue
		}
		if err := linkOrCopy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}

// Install adds the record and renames the run into place. The user's files in its folder stay, and another run that
// was there is kept in earlier-runs/.
func (d *Draft) Install(record *results.Record) error {
	data, err := results.Encode(record)
	if err != nil {
		return err
	}
	final := results.RunDir(d.folder.dir, d.run)
	err = errors.Join(create(filepath.Join(d.Dir, results.RecordFile), bytes.NewReader(data)),
		os.MkdirAll(filepath.Dir(final), 0o777))
	if err != nil {
		return err
	}
	if !exists(final) {
		// It may be there all the same, if it has just come from a machine that does not see our claim.
		if err := rename(d.Dir, final); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if worthKeeping(final, record) {
		if err := d.keepReplaced(final); err != nil {
			return err
		}
	}
	for _, name := range runFiles {
		err := rename(filepath.Join(d.Dir, name), filepath.Join(final, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// worthKeeping is false if a run's folder holds nothing that its new record and log would not.
func worthKeeping(runDir string, next *results.Record) bool {
	if !results.HasRun(runDir) {
		return false
	}
	stored, err := results.ReadRecord(runDir)
	if err != nil {
		return true
	}
	found, err := digest.File(filepath.Join(runDir, results.LogFile))
	if err != nil {
		return stored.Outcome != results.PartFailed
	}
	return found != stored.FileDigest || found != next.FileDigest || stored.Versions != next.Versions
}

func (d *Draft) keepReplaced(runDir string) error {
	s := d.folder.store
	parent := filepath.Join(s.dir, results.EarlierDir, replacedDir)
	kept := filepath.Join(parent, freeName(parent, d.run, ""))
	if err := linkRunFiles(runDir, kept, runFiles...); err != nil {
		return err
	}
	s.notify(fmt.Sprintf("what %s held is kept in %s", runDir, kept))
	return removeRunFiles(runDir)
}

func removeRunFiles(runDir string) error {
	for _, name := range slices.Backward(runFiles) {
		if err := removeIfThere(filepath.Join(runDir, name)); err != nil {
			return err
		}
	}
	return nil
}

// removeRun removes a run that is kept elsewhere: in one step, unless the user has files in its folder.
func (f *Folder) removeRun(run string) error {
	runDir := results.RunDir(f.dir, run)
	entries, err := os.ReadDir(runDir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !slices.Contains(runFiles, entry.Name()) }) {
		return removeRunFiles(runDir)
	}
	workspace, err := f.workspace()
	if err != nil {
		return err
	}
	aside := filepath.Join(workspace, run+".outdated")
	if err := rename(runDir, aside); err != nil {
		return err
	}
	return os.RemoveAll(aside)
}
