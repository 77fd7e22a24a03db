// Package folder replaces one set of generated files by another, in a folder that may also hold
// files of the user's.
package folder

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// Manifest lists the files that were generated. Only those are ever replaced or removed.
const Manifest = ".electsim-report.json"

// format is the version of the manifest that this program writes.
const format = 1

type manifest struct {
	Format int      `json:"format"`
	Files  []string `json:"files"`
}

// Replace writes files, by their slash-separated paths, and removes the others of an earlier call.
// If it does replace an earlier set, the derived files go too: the user made those from that set.
func Replace(dir string, files map[string][]byte, derived ...string) error {
	earlier, err := readManifest(dir)
	if err != nil {
		return err
	}
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !slices.Contains(earlier, name) {
			return badinput.Errorf("%s is not from an earlier report, and would be lost; move it, or give --out another folder",
				filepath.Join(dir, name))
		}
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return badinput.Errorf("the report's folder: %w", err)
	}
	// Wherever this is interrupted, the manifest covers every file, and the files are of one report.
	if err := remove(dir, earlier, derived); err != nil {
		return err
	}
	if err := writeManifest(dir, names); err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, files[name], 0o644); err != nil {
			return errors.Join(err, remove(dir, names, nil))
		}
	}
	return nil
}

func remove(dir string, generated, derived []string) error {
	if len(generated) == 0 {
		return nil
	}
	for _, name := range slices.Concat(generated, derived) {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		if parent := filepath.Dir(name); parent != "." {
			_ = os.Remove(filepath.Join(dir, parent)) // fails until it is empty
		}
	}
	return nil
}

func readManifest(dir string) ([]string, error) {
	path := filepath.Join(dir, Manifest)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, badinput.Errorf("the report's folder: %w", err)
	}
	var m manifest
	err = json.Unmarshal(data, &m)
	switch {
	case m.Format > format:
		return nil, badinput.Errorf("%s has format %d: %w", path, m.Format, results.ErrNewerFormat)
	case err != nil || slices.ContainsFunc(m.Files, func(name string) bool { return !filepath.IsLocal(name) }):
		return nil, badinput.Errorf("%s is damaged; remove the old report, or give --out another folder", path)
	}
	return m.Files, nil
}

func writeManifest(dir string, names []string) error {
	data, err := json.MarshalIndent(manifest{format, names}, "", " ")
	if err != nil {
		return fmt.Errorf("%s: %w", Manifest, err)
	}
	return results.WriteFile(filepath.Join(dir, Manifest), append(data, '\n'))
}
