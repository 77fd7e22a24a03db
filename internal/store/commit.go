package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"electsim/internal/digest"
	"electsim/internal/interrupt"
)

// The places in a change's staging folder.
const (
	stagedFiles     = "new"
	replacedFiles   = "old"
	interimManifest = "interim.json"
)

// parallelWrites lets the disk sync many small files at once.
const parallelWrites = 16

// apply stages all the changes, and only then commits each. Each must have its staging folder named.
func apply(changes []*change, commit func(*change) error, notify func(string)) error {
	changes = slices.DeleteFunc(slices.Clone(changes), (*change).isEmpty)
	defer func() {
		for _, c := range changes {
			_ = os.RemoveAll(c.path(c.staging)) // The next command removes what is left.
		}
	}()
	for _, c := range changes {
		if err := c.stage(); err != nil {
			return fmt.Errorf("the files in %s stay as they were, since the new ones cannot be written: %w", c.dir, err)
		}
	}
	return interrupt.Finish(func() error {
		for _, c := range changes {
			if err := commit(c); err != nil {
				return fmt.Errorf("replacing the files in %s: %w", c.dir, err)
			}
			for _, notice := range c.notices {
				notify(notice)
			}
		}
		return nil
	})
}

// stage does all that needs room on the disk.
func (c *change) stage() error {
	staging := c.path(c.staging)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(parallelWrites)
	write := func(name string, data []byte) {
		group.Go(func() error { return create(filepath.Join(staging, name), bytes.NewReader(data)) })
	}
	write(interimManifest, c.before.with(c.after).encode())
	write(filepath.Join(stagedFiles, c.manifestName), c.after.encode())
	for name, data := range c.written {
		write(filepath.Join(stagedFiles, name), data)
	}
	for _, file := range c.copied {
		group.Go(func() error { return file.copyTo(filepath.Join(staging, stagedFiles, file.Name)) })
	}
	return group.Wait()
}

func (file Copy) copyTo(path string) error {
	if err := copyFile(file.Source, path); err != nil {
		return err
	}
	found, err := digest.File(path)
	if err == nil && found != file.Digest {
		return fmt.Errorf("%s has changed since it was read", file.Source)
	}
	return err
}

func (c *change) commitInPlace() error { return c.commit(c.dir) }

// commit renames the staged files into place, in the folder that is now at dir. If a rename fails, it takes the
// others back. If the program is killed meanwhile, the manifest covers both the old files and the new.
func (c *change) commit(dir string) error {
	r := &renames{dir: dir, staging: c.staging}
	for _, kept := range c.kept {
		r.move(kept.from, kept.to)
	}
	r.replace(filepath.Join(c.staging, interimManifest), c.manifestName)
	for _, name := range c.removed {
		r.move(name, r.nextBackup())
	}
	// Traces come before the plan that names them.
	var names []string
	for _, file := range c.copied {
		names = append(names, file.Name)
	}
	for _, name := range slices.Concat(names, slices.Sorted(maps.Keys(c.written)), []string{c.manifestName}) {
		r.replace(filepath.Join(c.staging, stagedFiles, name), name)
	}
	if r.err != nil {
		r.undo()
	}
	for _, done := range r.done {
		removeEmptyParents(dir, done.from)
		removeEmptyParents(dir, done.to)
	}
	return r.err
}

func removeEmptyParents(dir, name string) {
	for name = filepath.Dir(name); name != "."; name = filepath.Dir(name) {
		// Remove would also take a symbolic link to a folder that is not empty.
		if info, err := os.Lstat(filepath.Join(dir, name)); err != nil || !info.IsDir() {
			return
		}
		if os.Remove(filepath.Join(dir, name)) != nil {
			return
		}
	}
}

// renames is a sequence of moves inside one folder that can be taken back. It does nothing after its first error.
type renames struct {
	dir, staging string
	done         []move
	err          error
}

func (r *renames) path(name string) string { return filepath.Join(r.dir, name) }

func (r *renames) nextBackup() string {
	return filepath.Join(r.staging, replacedFiles, fmt.Sprint(len(r.done)))
}

func (r *renames) move(from, to string) {
	if r.err == nil {
		r.err = os.MkdirAll(filepath.Dir(r.path(to)), 0o777)
	}
	if r.err == nil {
		r.err = rename(r.path(from), r.path(to))
	}
	if r.err == nil {
		r.done = append(r.done, move{from, to})
	}
}

// replace renames over a file, so that a reader always finds one or the other.
func (r *renames) replace(from, to string) {
	if r.err != nil || !exists(r.path(to)) {
		r.move(from, to)
		return
	}
	backup := r.nextBackup()
	if r.err = linkOrCopy(r.path(to), r.path(backup)); r.err == nil {
		r.err = rename(r.path(from), r.path(to))
	}
	if r.err == nil {
		r.done = append(r.done, move{to, backup})
	}
}

func (r *renames) undo() {
	for _, done := range slices.Backward(r.done) {
		if err := rename(r.path(done.to), r.path(done.from)); err != nil {
			// To go on could put an edited file back under a new one.
			r.err = errors.Join(r.err, err)
			return
		}
	}
}
