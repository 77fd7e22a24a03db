package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/google/renameio/v2"

	"electsim/internal/digest"
	"electsim/internal/mobility"
)

// Keep copies the trace's files into a subfolder of dir that is named by their content, and returns the
// spec that reads the same trace from there. Each file appears whole or not at all, and one that
// is already right is left alone.
func (t *Trace) Keep(dir string) (mobility.Spec, error) {
	names := t.keptNames()
	content := ""
	for i, f := range t.files {
		content += f.digest + filepath.ToSlash(names[i]) + "\n"
	}
	folder := filepath.Join(dir, digest.Bytes([]byte(content))[:16])
	kept := t.Spec
	kept.Trace = nil
	for i, f := range t.files {
		path := filepath.Join(folder, names[i])
		// A copy fails if another command finishes first and clears up, but then the file is there.
		if !f.isAt(path) {
			if err := f.copyTo(path); err != nil && !f.isAt(path) {
				return kept, fmt.Errorf("keeping a copy of %s: %w", f.path, err)
			}
		}
		if !f.companion {
			kept.Trace = append(kept.Trace, path)
		}
	}
	removeHalfCopies(folder, names)
	return kept, nil
}

// removeHalfCopies clears up after commands that were killed. What it cannot remove is only litter.
func removeHalfCopies(folder string, names []string) {
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] == '.' && !slices.Contains(names, filepath.FromSlash(name)) {
			_ = os.Remove(filepath.Join(folder, name))
		}
		return nil
	})
}

// keptNames keeps together the files that lay together, since companions are found by that,
// and apart those that did not, since their names may be the same.
func (t *Trace) keptNames() []string {
	folders := map[string]string{filepath.Dir(t.files[0].path): ""}
	names := make([]string, len(t.files))
	for i, f := range t.files {
		source := filepath.Dir(f.path)
		if _, known := folders[source]; !known {
			folders[source] = "folder-" + strconv.Itoa(len(folders)+1)
		}
		names[i] = filepath.Join(folders[source], filepath.Base(f.path))
	}
	return names
}

func (f file) isAt(path string) bool {
	there, err := digest.File(path)
	return err == nil && there == f.digest
}

func (f file) copyTo(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	source, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer func() { _ = pending.Cleanup() }()
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(pending, hash), source); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != f.digest {
		return errors.New("the file has changed since it was read")
	}
	return pending.CloseAtomicallyReplace()
}
