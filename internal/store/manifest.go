package store

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// The manifests of a results folder and of a report. One folder may be both.
const (
	folderManifest = ".electsim-files.json"
	ReportManifest = ".electsim-report.json"
)

const manifestFormat = 1

// manifest has the digest of each file that electsim wrote, by its slash-separated path. While a file is being
// replaced it has two. A file from a release that kept no digests has none.
type manifest map[string][]string

type storedManifest struct {
	Format  int      `json:"format"`
	Files   []string `json:"files"`
	Digests manifest `json:"digests"`
}

var errDamagedManifest = errors.New("is damaged")

// readManifest returns nil if there is none.
func readManifest(path string) (manifest, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, badinput.Mark(err)
	}
	var stored storedManifest
	err = json.Unmarshal(data, &stored)
	switch {
	case stored.Format > manifestFormat:
		return nil, badinput.Errorf("%s has format %d: %w", path, stored.Format, results.ErrNewerFormat)
	case err != nil || slices.ContainsFunc(stored.Files, func(name string) bool { return !filepath.IsLocal(name) }):
		return nil, badinput.Errorf("%s %w; move that folder away, or give --out another", path, errDamagedManifest)
	}
	m := manifest{}
	for _, name := range stored.Files {
		m[name] = stored.Digests[name]
	}
	return m, nil
}

func (m manifest) names() []string { return slices.Sorted(maps.Keys(m)) }

func (m manifest) encode() []byte {
	data, _ := json.MarshalIndent(storedManifest{manifestFormat, m.names(), m}, "", " ") // Strings always encode.
	return append(data, '\n')
}

// with returns a manifest that accepts the files of both.
func (m manifest) with(other manifest) manifest {
	both := manifest{}
	maps.Copy(both, m)
	for name, digests := range other {
		both[name] = slices.Compact(slices.Concat(both[name], digests))
	}
	return both
}
