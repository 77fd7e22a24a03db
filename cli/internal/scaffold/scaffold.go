// Package scaffold writes the Go module in which a user adds an algorithm to electsim.
package scaffold

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/modfile"

	"electsim/internal/badinput"
)

const (
	electsimModule = "electsim"
	// userModule also names the program that a plain `go build` makes.
	userModule = "mysim"
	// The suffix keeps the example out of this module's own build.
	suffix = ".txt"
)

//go:embed all:files
var examples embed.FS

// Write makes dir, which must be new or empty, into a module that builds on the checkout.
func Write(dir, checkout string) error {
	files, err := moduleFiles(dir, checkout)
	if err != nil {
		return badinput.Errorf("--source must name the folder with electsim's source and its go.mod: %w", err)
	}
	err = fs.WalkDir(examples, "files", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimSuffix(strings.TrimPrefix(path, "files/"), suffix)], err = examples.ReadFile(path)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := makeEmptyDir(dir); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)); err != nil {
			return err
		}
	}
	return nil
}

// moduleFiles starts from the checkout's own requirements and sums, so that the new module builds
// with what is already downloaded.
func moduleFiles(dir, checkout string) (map[string][]byte, error) {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(checkout, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if modfile.ModulePath(text) != electsimModule {
		return nil, errors.New(path + " is another module's")
	}
	module, err := modfile.Parse(path, text, nil)
	if err != nil {
		return nil, err
	}
	for _, requirement := range module.Require {
		requirement.Indirect = true
	}
	err = errors.Join(module.AddModuleStmt(userModule), module.AddRequire(electsimModule, "v0.0.0"),
		module.AddReplace(electsimModule, "", pathFrom(dir, checkout), ""))
	if err != nil {
		return nil, err
	}
	module.SetRequireSeparateIndirect(module.Require)
	module.Cleanup()
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	return map[string][]byte{"go.mod": modfile.Format(module.Syntax), "go.sum": sums}, err
}

// pathFrom returns the checkout's path for the module's go.mod. It is relative, so that the two can move together to
// another machine, unless a symbolic link would make that lead elsewhere.
func pathFrom(dir, checkout string) string {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return checkout
	}
	relative, err := filepath.Rel(dir, checkout)
	if err != nil {
		return checkout
	}
	wanted, wantedErr := os.Stat(checkout)
	found, foundErr := os.Stat(filepath.Join(withoutLinks(dir), relative))
	if wantedErr != nil || foundErr != nil || !os.SameFile(wanted, found) {
		return checkout
	}
	if relative = filepath.ToSlash(relative); !modfile.IsDirectoryPath(relative) {
		return "./" + relative
	}
	return relative
}

// withoutLinks resolves the links in as much of a path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(withoutLinks(parent), filepath.Base(path))
	}
	return path
}

func makeEmptyDir(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.MkdirAll(dir, 0o777)
	}
	if len(entries) > 0 {
		return badinput.Errorf("%s is not empty, and init overwrites nothing; name a new folder", dir)
	}
	return badinput.Mark(err)
}
