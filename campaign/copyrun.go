package campaign

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"electsim/internal/results"
)

// findInOtherFolders looks for a job's run elsewhere in the suite. It returns that run's folder and record, or nil.
func (c *Campaign) findInOtherFolders(j job) (string, *results.Record) {
	whole, captured := c.wholeRun(j)
	for _, folder := range c.otherFolders {
		dir := results.RunDir(folder, j.Run)
		verdict, record, err := c.judgeRun(dir, j)
		if verdict != keep || err != nil {
			continue
		}
		// The copy replaces this folder's run, so it must have a whole log and a capture if that one has.
		if (!whole || record.FileDigest != "") && (!captured || exists(filepath.Join(dir, results.CaptureFile))) {
			return dir, record
		}
	}
	return "", nil
}

// copyRun copies a run from another folder into this one, so that each folder is complete by itself.
func (c *Campaign) copyRun(j job, from string, record *results.Record) error {
	work := filepath.Join(c.workspace, j.Run)
	if err := emptyDir(work); err != nil {
		return err
	}
	for _, name := range []string{results.LogFile, results.CaptureFile} {
		if !exists(filepath.Join(from, name)) {
			continue
		}
		if err := linkOrCopy(filepath.Join(from, name), filepath.Join(work, name)); err != nil {
			return err
		}
	}
	// Labels and the paths of traces are this folder's own.
	record.Algorithm, record.Settings = j.choice, c.runSettings(j, record.Settings.Nodes)
	if err := results.WriteRecord(work, record); err != nil {
		return err
	}
	return c.install(work, j.Run)
}

// linkOrCopy copies where the file system has no hard links.
func linkOrCopy(from, to string) error {
	if os.Link(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
