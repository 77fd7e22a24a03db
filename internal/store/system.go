package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"electsim/internal/badinput"
)

const pollInterval = 50 * time.Millisecond

// Tests replace these two.
var (
	systemRename = os.Rename
	// renamePatience is how long a rename that is denied is tried again.
	renamePatience = 5 * time.Second
)

// rename tries again for a while: a Windows folder denies it as long as a virus scanner or an indexer reads the file.
func rename(from, to string) error {
	for giveUp := time.Now().Add(renamePatience); ; time.Sleep(pollInterval) {
		err := systemRename(from, to)
		if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EBUSY) {
			return err
		}
		if time.Now().After(giveUp) {
			return fmt.Errorf("%w; close any program that has it open", err)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// freeName numbers a name, between its stem and its extension, until nothing in the folder has it.
func freeName(dir, stem, extension string) string {
	name := stem + extension
	for n := 2; exists(filepath.Join(dir, name)); n++ {
		name = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return name
}

// labelled puts a word before a name's extension: chapter.tex becomes chapter.edited.tex.
func labelled(dir, name, word string) string {
	extension := filepath.Ext(name)
	return freeName(dir, strings.TrimSuffix(name, extension)+"."+word, extension)
}

// create writes a new file and waits until it is on the disk.
func create(path string, content io.Reader) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	return create(to, source)
}

// linkOrCopy copies where the file system has no hard links.
func linkOrCopy(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if os.Link(from, to) == nil {
		return nil
	}
	return copyFile(from, to)
}

// inode identifies a file's data, and counts the names that it has.
func inode(info fs.FileInfo) (id [2]uint64, names uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return [2]uint64{uint64(stat.Dev), stat.Ino}, uint64(stat.Nlink)
}

func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

func hasNoLocks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK)
}

// lockError explains a failure to lock a folder.
func lockError(dir string, err error) error {
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		return err
	case hasNoLocks(err):
		return badinput.Errorf("the file system of %s has no file locks (%w), which keep two commands from "+
			"spoiling each other's results; give --out a folder on another file system and move it afterwards, "+
			"or have this one mounted with locks (on Lustre: -o flock)", dir, err)
	}
	return badinput.Errorf("cannot use %s as the results folder: %w", dir, err)
}
