package campaign

import (
	"errors"
	"io"
	"os"
	"path/filepath"

	"electsim/internal/results"
)

// lender finds a job's run in another folder of the suite. It returns that run's folder and record, or nil.
func (c *Campaign) lender(j job) (string, *results.Record) {
	whole, captured := c.wholeRun(j)
	for _, folder := range c.lenders {
		dir := results.RunDir(folder, j.Run)
		verdict, record, err := c.judgeRun(dir, j)
		if verdict != keep || err != nil {
			continue
		}
		// As when a run is done again, nothing that the folder has may be lost.
		if (!whole || record.FileDigest != "") && (!captured || exists(filepath.Join(dir, results.CaptureFile))) {
			return dir, record
		}
	}
	return "", nil
}

// borrow puts a run that another folder has into this one, so that each folder is whole by itself.
func (c *Campaign) borrow(j job, from string, record *results.Record) error {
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
	record.Algorithm, record.Settings = j.choice, c.plan.Points[j.Point].Settings.For(j.choice)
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
