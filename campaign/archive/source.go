package archive

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/results"
)

const electsimModule = "electsim"

// source is the Go module that builds the program: electsim itself, or a user's that builds on it.
type source struct {
	dir    string
	module *modfile.File
}

func readSource(dir string) (*source, error) {
	path := filepath.Join(dir, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	module, err := modfile.Parse(path, text, nil)
	if err != nil {
		return nil, err
	}
	s := &source{dir, module}
	buildsOnElectsim := slices.ContainsFunc(module.Replace, func(r *modfile.Replace) bool {
		return r.Old.Path == electsimModule && r.New.Version == ""
	})
	if module.Module == nil || !s.isElectsim() && !buildsOnElectsim {
		return nil, errors.New(path + " is neither electsim's nor that of a module which builds on it")
	}
	return s, nil
}

func (s *source) isElectsim() bool { return s.module.Module.Mod.Path == electsimModule }

// findSource looks in the folders above the program, the results and the working folder. A user's module goes
// before electsim's own, since its program can do all that electsim can.
func findSource(given, resultsDir string) (*source, error) {
	if given != "" {
		s, err := readSource(given)
		if err != nil {
			return nil, badinput.Errorf("--source must name the folder with the program's go.mod: %w", err)
		}
		return s, nil
	}
	program, _ := os.Executable() // Without it there are two places to start from.
	var checkout *source
	for _, start := range []string{filepath.Dir(program), resultsDir, "."} {
		for dir, _ := filepath.Abs(start); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if s, err := readSource(dir); err == nil && !s.isElectsim() {
				return s, nil
			} else if err == nil && checkout == nil {
				checkout = s
			}
		}
	}
	if checkout == nil {
		return nil, badinput.Errorf("the program's source was not found; give --source the checkout of electsim, " +
			"or your own module")
	}
	return checkout, nil
}

// mainPackage is the program's package, relative to its module.
func (s *source) mainPackage() string {
	if s.isElectsim() {
		return "./cmd/electsim"
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Path == s.module.Module.Mod.Path {
		return "." + strings.TrimPrefix(info.Path, info.Main.Path)
	}
	return "."
}

// folder is the module's in the archive.
func (s *source) folder() string {
	if s.isElectsim() {
		return electsimDir
	}
	return moduleDir
}

// addTo adds the module, and those that it takes from other folders. Its go.mod then names their places in the archive.
func (s *source) addTo(files *listing) error {
	if s.isElectsim() {
		return files.addTree(electsimDir, s.dir, checkoutFilter(s.dir))
	}
	for i, r := range slices.Clone(s.module.Replace) {
		if r.New.Version != "" {
			continue
		}
		dir, name, filter := r.New.Path, fmt.Sprint(moduleDir, "-", i+1), sourceFilter
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(s.dir, dir)
		}
		if r.Old.Path == electsimModule {
			name, filter = electsimDir, checkoutFilter
		}
		if err := files.addTree(name, dir, filter(dir)); err != nil {
			return fmt.Errorf("%w (%s is to have the module %s)", err, dir, r.Old.Path)
		}
		if err := s.module.AddReplace(r.Old.Path, r.Old.Version, "../"+name, ""); err != nil {
			return err
		}
	}
	files.addText(path.Join(moduleDir, "go.mod"), modfile.Format(s.module.Syntax), 0o644)
	own := sourceFilter(s.dir)
	return files.addTree(moduleDir, s.dir, func(name string, entry fs.DirEntry) bool {
		// A module inside this one, such as the checkout, has its own place. Go fetches what vendor/ has.
		_, err := os.Stat(filepath.Join(s.dir, name, "go.mod"))
		return name != "go.mod" && name != "vendor" && err != nil && own(name, entry)
	})
}

// A filter picks files and folders by their slash-separated paths.
type filter func(name string, entry fs.DirEntry) bool

// sourceFilter leaves out results, compiled programs, other archives and hidden files.
func sourceFilter(root string) filter {
	return func(name string, entry fs.DirEntry) bool {
		base, file := path.Base(name), filepath.Join(root, name)
		switch {
		case strings.HasPrefix(base, "."):
			return slices.Contains([]string{".gitignore", ".dockerignore", ".env.example"}, base)
		case entry.IsDir():
			return base != "__pycache__" && !results.IsFolder(file)
		}
		return !strings.HasSuffix(base, ".tar.gz") && !strings.HasSuffix(base, ".tgz") && !isCompiled(file)
	}
}

func isCompiled(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	// ELF, and Mach-O.
	return bytes.Equal(start, []byte("\x7fELF")) || bytes.Equal(start, []byte("\xcf\xfa\xed\xfe"))
}

// checkoutFiles are what an archive takes from the top of electsim's checkout, beside the folders with Go code.
// Users keep their own traces and notes there too.
var checkoutFiles = []string{
	"go.mod", "go.sum", "README.md", "CHANGELOG.md", "CITATION.cff", "Makefile", "docs", "scripts",
	"Dockerfile", "docker-compose.yml", "docker", ".dockerignore", ".env.example",
}

func checkoutFilter(root string) filter {
	source := sourceFilter(root)
	return func(name string, entry fs.DirEntry) bool {
		switch {
		case !source(name, entry) || entry.Name() == "testdata" || strings.HasSuffix(name, "_test.go"):
			return false
		case strings.Contains(name, "/") || slices.Contains(checkoutFiles, name):
			return true
		}
		_, err := os.Stat(filepath.Join(root, name, "go.mod"))
		return err != nil && holdsGoCode(filepath.Join(root, name))
	}
}

func holdsGoCode(dir string) (found bool) {
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error {
		if found = filepath.Ext(path) == ".go"; found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}

// checkedRuns is how many runs of each algorithm are done again, where the source builds another program than theirs.
const checkedRuns = 2

// check refuses a source that does not give the runs, as when the algorithm was edited after them.
func (s *source) check(ctx context.Context, runs *survey, options Options) error {
	if _, err := exec.LookPath("go"); err != nil {
		options.Notify("warning: Go is not installed, so it is not known whether the source in " + s.dir +
			" still gives these runs; the archive's repeat.sh will tell")
		return nil
	}
	temp, err := os.MkdirTemp("", "electsim-archive-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	options.Notify("building the source in " + s.dir + ", to see that it gives these runs")
	program := filepath.Join(temp, "program")
	build := exec.CommandContext(ctx, "go", "build", "-o", program, s.mainPackage())
	build.Dir = s.dir
	if output, err := build.CombinedOutput(); err != nil {
		return errors.Join(ctx.Err(), badinput.Errorf("the source in %s does not build: %w\n%s", s.dir, err, output))
	}
	built, err := digest.File(program)
	if err != nil || slices.Equal(runs.executables, []string{built}) || runs.external != nil {
		return err
	}
	args := append(runs.verifyFlags(options.NS3Program), "--sample", strconv.Itoa(checkedRuns*len(runs.algorithms)))
	verify := exec.CommandContext(ctx, program, slices.Concat([]string{"verify"}, args, []string{"--", options.Dir})...)
	// verify accepts the runs of an algorithm that has since been corrected, which this source cannot repeat.
	if output, err := verify.CombinedOutput(); err != nil || bytes.Contains(output, []byte("\nolder ")) {
		return errors.Join(ctx.Err(), badinput.Errorf("%s\nthe source in %s does not give the runs in %s. Give "+
			"--source the code that made them, or run the experiment again; --no-check packs them as they are",
			bytes.TrimSpace(output), s.dir, options.Dir))
	}
	return nil
}

// verifyFlags are those that `electsim verify` needs for these runs.
func (s *survey) verifyFlags(ns3Program string) (flags []string) {
	if ns3Program != "" {
		flags = append(flags, "--ns3-program="+ns3Program)
	}
	if len(s.ns3) == 1 && strings.HasSuffix(s.ns3[0], "(stock)") {
		flags = append(flags, "--stock-ns3")
	}
	return flags
}
