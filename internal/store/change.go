package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/digest"
)

// upgradeDir takes the files of a release that kept no digests, since nothing tells whether they were edited.
const upgradeDir = "before-upgrade"

// Files are contents by their slash-separated paths.
type Files map[string][]byte

// Copy is a file to be copied into a folder.
type Copy struct {
	// Name is its slash-separated path there.
	Name           string
	Source, Digest string
}

// change is what it takes to give one folder new files. Planning one writes nothing.
type change struct {
	dir, manifestName string
	before, after     manifest

	// In the order in which they are committed: files that get another name, that go, and that come.
	kept    []move
	removed []string
	written Files
	copied  []Copy

	notices []string
	// upgrade is this change's upgradeDir, once it needs one.
	upgrade string
	// staging is the folder in which the new files wait, relative to dir.
	staging string
}

type move struct{ from, to string }

func newChange(dir, manifestName string, before manifest) *change {
	return &change{dir: dir, manifestName: manifestName, before: before, after: before.with(nil), written: Files{}}
}

// origin says whose the file under some name is.
type origin int

const (
	absent origin = iota
	generated
	edited
	// unknown is a generated file with no digest on record.
	unknown
	users
)

func (c *change) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

// inspect also returns the file's digest, which is empty for a folder or a broken link.
func (c *change) inspect(name string) (origin, string, error) {
	info, err := os.Lstat(c.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return absent, "", nil
	}
	if err != nil {
		return 0, "", badinput.Mark(err)
	}
	found := ""
	if target, err := os.Stat(c.path(name)); err == nil && target.Mode().IsRegular() {
		if found, err = digest.File(c.path(name)); err != nil {
			return 0, "", badinput.Mark(err)
		}
	}
	digests, listed := c.before[name]
	switch {
	case !listed:
		return users, found, nil
	case len(digests) == 0:
		return unknown, found, nil
	case info.Mode().IsRegular() && slices.Contains(digests, found):
		return generated, found, nil
	}
	return edited, found, nil
}

// write plans to give files these contents.
func (c *change) write(files Files) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		origin, found, err := c.inspect(name)
		wanted := digest.Bytes(files[name])
		switch {
		case err != nil:
			return err
		case found == wanted && (origin == users || origin == edited):
			// It is right as it is, and stays the user's.
			continue
		case origin == users:
			return c.inTheWay(name)
		case found != wanted:
			c.keepIfEdited(name, origin)
			c.written[name] = files[name]
		}
		c.after[name] = []string{wanted}
	}
	return nil
}

func (c *change) inTheWay(name string) error {
	return badinput.Errorf("%s would be lost, and electsim did not write it; move it, or give --out another folder",
		c.path(name))
}

// copy plans to add files whose names hold their digests, so that the manifest need not list them.
func (c *change) copy(copies []Copy) error {
	for _, file := range copies {
		if slices.ContainsFunc(c.copied, func(other Copy) bool { return other.Name == file.Name }) {
			continue
		}
		origin, found, err := c.inspect(file.Name)
		if err != nil {
			return err
		}
		if found == file.Digest {
			continue
		}
		if origin != absent {
			c.keepIfEdited(file.Name, edited)
		}
		c.copied = append(c.copied, file)
	}
	return nil
}

// remove plans to take generated files away.
func (c *change) remove(names ...string) error {
	for _, name := range names {
		origin, _, err := c.inspect(name)
		if err != nil {
			return err
		}
		if origin == generated {
			c.removed = append(c.removed, name)
		}
		c.keepIfEdited(name, origin)
		delete(c.after, name)
	}
	return nil
}

func (c *change) keepIfEdited(name string, origin origin) {
	switch origin {
	case edited:
		to := labelled(c.dir, name, "edited")
		c.kept = append(c.kept, move{name, to})
		c.notef("%s was edited; your version is kept as %s", c.path(name), c.path(to))
	case unknown:
		if c.upgrade == "" {
			c.upgrade = freeName(c.dir, upgradeDir, "")
			c.notef("an earlier release wrote files in %s; they are kept in %s, in case you edited them",
				c.dir, c.path(c.upgrade))
		}
		c.kept = append(c.kept, move{name, c.upgrade + "/" + name})
	}
}

func (c *change) notef(format string, args ...any) {
	c.notices = append(c.notices, fmt.Sprintf(format, args...))
}

func (c *change) changesFiles() bool {
	return len(c.kept)+len(c.removed)+len(c.written)+len(c.copied) > 0
}

func (c *change) isEmpty() bool {
	return !c.changesFiles() && maps.EqualFunc(c.before, c.after, slices.Equal)
}
