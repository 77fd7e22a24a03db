package scenariofile

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"electsim/scenarios"
)

// Builtins names the scenarios that need no file.
func Builtins() []string {
	var names []string
	for _, pattern := range []string{"*.yaml", "*/*.yaml"} {
		paths, _ := fs.Glob(scenarios.Files, pattern) // Only a malformed pattern fails.
		for _, path := range paths {
			names = append(names, strings.TrimSuffix(path, ".yaml"))
		}
	}
	return names
}

// unpackedFolder returns a built-in scenario's folder in the user's cache, where its traces are real files.
func unpackedFolder(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the traces of %s: %w", name, err)
	}
	version, err := builtinsDigest()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "electsim", "scenarios-"+version)
	if _, err := os.Stat(folder); err != nil {
		if err := unpack(folder); err != nil {
			return "", fmt.Errorf("unpacking the traces of %s: %w", name, err)
		}
	}
	return filepath.Join(folder, filepath.Dir(name)), nil
}

func builtinsDigest() (string, error) {
	hash := sha256.New()
	err := fs.WalkDir(scenarios.Files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := scenarios.Files.ReadFile(path)
		hash.Write(append([]byte(path), content...))
		return err
	})
	return fmt.Sprintf("%.8x", hash.Sum(nil)), err
}

// unpack writes aside and renames, so that commands which start together each see a whole folder.
func unpack(folder string) error {
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return err
	}
	aside, err := os.MkdirTemp(filepath.Dir(folder), "unpacking-")
	if err != nil {
		return err
	}
	if err = os.CopyFS(aside, scenarios.Files); err == nil {
		if err = os.Rename(aside, folder); errors.Is(err, fs.ErrExist) {
			err = nil
		}
	}
	return errors.Join(err, os.RemoveAll(aside))
}
