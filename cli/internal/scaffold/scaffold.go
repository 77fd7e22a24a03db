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
	files, err := moduleFiles(checkout)
	if err != nil {
		return badinput.Errorf("--source must name the folder with electsim's source and its go.mod: %w", err)
	}
	entries, err := examples.ReadDir("files")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if files[strings.TrimSuffix(entry.Name(), suffix)], err = examples.ReadFile("files/" + entry.Name()); err != nil {
			return err
		}
	}
	if err := makeEmptyDir(dir); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// moduleFiles starts from the checkout's own requirements and sums, so that the new module builds
// with what is already downloaded.
func moduleFiles(checkout string) (map[string][]byte, error) {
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
	if err := errors.Join(module.AddModuleStmt(userModule), module.AddRequire(electsimModule, "v0.0.0"), module.AddReplace(electsimModule, "", checkout, "")); err != nil {
		return nil, err
	}
	module.SetRequireSeparateIndirect(module.Require)
	module.Cleanup()
	sums, err := os.ReadFile(filepath.Join(checkout, "go.sum"))
	return map[string][]byte{"go.mod": modfile.Format(module.Syntax), "go.sum": sums}, err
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
