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
	"regexp"
	"slices"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/trace/internal/scan"
)

// file is one file that a trace was read from.
type file struct {
	path, digest string
	// companion means that it was found beside another by its name, and not asked for.
	companion bool
}

var (
	parameterFile = regexp.MustCompile(`(?i)\.(ns_)?params$`)
	gpxFile       = regexp.MustCompile(`(?i)\.gpx(\.gz)?$`)
	document      = regexp.MustCompile(`(?i)^(readme|licen[cs]e)\b|\.(md|pdf|png|jpe?g|svg|ya?ml|db|ini)$`)
)

// listFiles replaces each folder of the spec with the traces in it.
func (r *reading) listFiles() ([]string, error) {
	var paths []string
	for _, path := range r.spec.Trace {
		info, err := os.Stat(path)
		if err != nil {
			return nil, pathError(path, err)
		}
		inside := []string{path}
		if info.IsDir() {
			if inside, err = r.listFolder(path); err != nil {
				return nil, err
			}
		}
		if paths = append(paths, inside...); len(paths) > maxFiles {
			return nil, r.errorf("the trace has more than the limit of %d files", maxFiles)
		}
	}
	seen := map[string]bool{}
	for _, path := range paths {
		if seen[filepath.Clean(path)] {
			return nil, fmt.Errorf("%s: the file is given twice", path)
		}
		seen[filepath.Clean(path)] = true
	}
	return paths, nil
}

func (r *reading) listFolder(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, pathError(folder, err)
	}
	onlyGPX := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return gpxFile.MatchString(entry.Name()) })
	var paths []string
	var skipped tally
	for _, entry := range entries {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, ".") || parameterFile.MatchString(name):
		case entry.IsDir() || document.MatchString(name) || onlyGPX && !gpxFile.MatchString(name):
			skipped.add(lang.Verbatim(name))
		default:
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: the folder holds no trace files", folder)
	}
	r.warnOf(skipped, lang.Text("left out of the trace: %v"))
	slices.SortFunc(paths, naturalCompare)
	return paths, nil
}

// readCompanion reads the file of a name beside another, if there is one that has not been read.
func (r *reading) readCompanion(beside, name string, read func(*scan.Input) error) error {
	path := filepath.Join(filepath.Dir(beside), name)
	if !exists(path) || slices.ContainsFunc(r.files, func(f file) bool { return filepath.Clean(f.path) == path }) {
		return nil
	}
	r.notef("also read %s, which lies beside it", name)
	return r.withFile(path, true, read)
}

func exists(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func stem(path string) string {
	return strings.TrimSuffix(scan.BaseName(path), filepath.Ext(scan.BaseName(path)))
}

// newNode returns a node that the files do not name themselves, numbering it if the name is taken.
func (r *reading) newNode(name string) (*node, error) {
	unique := name
	if r.nodes[unique] != nil {
		unique = fmt.Sprintf("%s-%d", name, len(r.nodes)+1)
	}
	for r.nodes[unique] != nil {
		unique += "+"
	}
	return r.node(unique)
}

// Includes reports whether a file is one of those that the trace was read from.
func (t *Trace) Includes(other os.FileInfo) bool {
	return slices.ContainsFunc(t.files, func(f file) bool {
		info, err := os.Stat(f.path)
		return err == nil && os.SameFile(info, other)
	})
}

// withFile hands a file to read, and adds it to the trace's files.
func (r *reading) withFile(path string, companion bool, read func(*scan.Input) error) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return pathError(path, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: a trace must be an ordinary file, since a copy is kept with the results", path)
	case info.Size() > scan.MaxFileBytes:
		return fmt.Errorf("%s: %w", path, scan.ErrTooLarge)
	}
	raw, err := os.Open(path)
	if err != nil {
		return pathError(path, err)
	}
	defer func() { _ = raw.Close() }()
	hash := sha256.New()
	in, err := scan.NewInput(path, io.TeeReader(raw, hash), info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	index := len(r.files)
	r.files = append(r.files, file{path: path, companion: companion})
	if err := read(in); err != nil {
		return err
	}
	r.files[index].digest = hex.EncodeToString(hash.Sum(nil))
	return nil
}

func pathError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: there is no such trace file", path)
	}
	return fmt.Errorf("cannot read the trace: %w", err)
}
