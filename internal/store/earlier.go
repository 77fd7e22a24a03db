package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/digest"
	"electsim/internal/results"
)

// storedRun is a run in one of a store's folders.
type storedRun struct {
	folder, run string
	// executable is the digest of the program that made it.
	executable string
}

func outdatedRuns(contents []Contents) ([]storedRun, error) {
	var outdated []storedRun
	for _, want := range contents {
		for _, run := range results.RunNames(want.Dir) {
			record, err := results.ReadRecord(results.RunDir(want.Dir, run))
			if errors.Is(err, results.ErrNewerFormat) {
				return nil, err
			}
			if err == nil && want.Outdated != nil && want.Outdated(record) {
				outdated = append(outdated, storedRun{want.Dir, run, record.Versions.Executable})
			}
		}
	}
	return outdated, nil
}

// keepEarlier makes sure that earlier-runs/ has these runs, and returns the folder that does. That is a copy of the
// results folder as it is now, made of hard links, so it can be reported and verified as this one could.
func (s *Store) keepEarlier(ctx context.Context, runs []storedRun) (string, error) {
	if len(runs) == 0 {
		return "", nil
	}
	// Another shard may have made the copy, or a command that was killed before it had removed these runs.
	earlier := results.EarlierFolders(s.dir)
	for _, dir := range earlier {
		if !slices.ContainsFunc(runs, func(run storedRun) bool { return !s.isKeptIn(dir, run) }) {
			return dir, nil
		}
	}
	workspace, err := s.Folder(s.dir).workspace()
	if err != nil {
		return "", err
	}
	draft := filepath.Join(workspace, results.EarlierDir)
	for _, dir := range results.Folders(s.dir) {
		name, err := filepath.Rel(s.dir, dir)
		if err == nil {
			err = linkFolder(ctx, dir, filepath.Join(draft, name))
		}
		if err != nil {
			return "", fmt.Errorf("keeping the earlier runs of %s: %w", dir, err)
		}
	}
	final := results.NextEarlierFolder(s.dir, runs[0].executable)
	if err := os.MkdirAll(filepath.Dir(final), 0o777); err != nil {
		return "", err
	}
	return final, rename(draft, final)
}

func (s *Store) isKeptIn(earlier string, run storedRun) bool {
	runDir := results.RunDir(run.folder, run.run)
	name, err := filepath.Rel(s.dir, runDir)
	return err == nil && !slices.ContainsFunc(runFiles, func(file string) bool {
		path := filepath.Join(runDir, file)
		return exists(path) && !sameContent(path, filepath.Join(earlier, name, file))
	})
}

func sameContent(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	if firstErr != nil || secondErr != nil || first.Size() != second.Size() {
		return false
	}
	if os.SameFile(first, second) {
		return true
	}
	firstDigest, firstErr := digest.File(a)
	secondDigest, secondErr := digest.File(b)
	return firstErr == nil && secondErr == nil && firstDigest == secondDigest
}

// linkFolder copies one results folder, without its report, the folders inside it and the user's files.
func linkFolder(ctx context.Context, from, to string) error {
	generated, err := readFolderManifest(from)
	if err != nil {
		return err
	}
	// These are real copies, since an editor may change a file in place.
	copied := manifest{}
	for _, name := range generated.with(manifest{results.ScenarioFile: nil}).names() {
		data, err := os.ReadFile(filepath.Join(from, name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = create(filepath.Join(to, name), bytes.NewReader(data))
		}
		if err != nil {
			return err
		}
		copied[name] = []string{digest.Bytes(data)}
	}
	// The plan's path to the discussion does not lead there from the copy.
	if file := results.Discussion(from); file != "" && copied[filepath.Base(file)] == nil {
		found, err := digest.File(file)
		if err := errors.Join(err, copyFile(file, filepath.Join(to, filepath.Base(file)))); err != nil {
			return err
		}
		copied[filepath.Base(file)] = []string{found}
	}
	if err := create(filepath.Join(to, folderManifest), bytes.NewReader(copied.encode())); err != nil {
		return err
	}
	for _, name := range results.TraceCopies(from) {
		if err := linkOrCopy(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	for _, run := range results.RunNames(from) {
		err := linkRunFiles(results.RunDir(from, run), results.RunDir(to, run), runFiles...)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) removeOutdated(runs []storedRun, keptIn string) error {
	if len(runs) == 0 {
		return nil
	}
	distinct := map[string]bool{}
	for _, run := range runs {
		if err := s.Folder(run.folder).removeRun(run.run); err != nil {
			return err
		}
		distinct[run.run] = true
	}
	s.notify(fmt.Sprintf("another build of electsim, ns-3 or an agent made %d of the stored runs, so they leave the "+
		"tables and are kept in %s. `electsim report` reads that folder, --reuse spares doing them again, "+
		"and `electsim clean %s` removes them", len(distinct), keptIn, s.dir))
	return nil
}
