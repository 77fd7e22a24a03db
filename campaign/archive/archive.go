// Package archive packs a results folder with all that it takes to repeat it on another machine: electsim's source,
// the user's own code, the versions that were used, and a script that builds the program and verifies the runs.
// docs/archives.md is the user's guide.
package archive

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/results"
	ns3glue "electsim/ns3-glue"
)

// The folders of an archive.
const (
	resultsDir  = "results"
	electsimDir = "electsim"
	moduleDir   = "module"
	radioDir    = "ns3-program"
	includedDir = "included"
)

// Options say what to pack.
type Options struct {
	// Dir is the results folder, and Out the file to write.
	Dir, Out string
	// Source is the Go module that builds the program. If it is empty, it is looked for.
	Source     string
	NS3Program string
	// Include names more files and folders, such as an external agent's code.
	Include []string
	NoLogs  bool
	// NoCheck trusts that the source still gives the runs.
	NoCheck bool
	Notify  func(string)
}

// Write makes the archive, and returns its size in bytes. It writes the whole file or none, and replaces no file.
func Write(ctx context.Context, options Options) (size int64, err error) {
	name, isTar := strings.CutSuffix(filepath.Base(options.Out), ".tar.gz")
	if !isTar {
		name, isTar = strings.CutSuffix(name, ".tgz")
	}
	if !isTar || strings.Trim(name, ".") == "" {
		return 0, badinput.Errorf("--out %s: give a name that ends in .tar.gz", options.Out)
	}
	if _, err := os.Lstat(options.Out); err == nil {
		return 0, badinput.Errorf("%s exists, and an archive replaces nothing; give --out another name", options.Out)
	}
	runs, err := surveyRuns(options.Dir)
	if err != nil {
		return 0, err
	}
	source, err := findSource(options.Source, options.Dir)
	if err != nil {
		return 0, err
	}
	files := &listing{notify: options.Notify}
	program, err := files.addNS3Program(options.NS3Program, runs)
	if err != nil {
		return 0, err
	}
	err = errors.Join(files.addResults(options.Dir, options.NoLogs), source.addTo(files), files.include(options.Include),
		files.addInstructions(source, runs, program, options))
	if err != nil {
		return 0, err
	}
	runs.warn(options)
	if !options.NoCheck {
		if err := source.check(ctx, runs, options); err != nil {
			return 0, err
		}
	}
	return files.pack(ctx, options.Out, name)
}

// addResults adds the results folder with the user's notes in it, but not the runs of earlier builds.
func (l *listing) addResults(dir string, noLogs bool) error {
	for _, folder := range results.Folders(dir) {
		// A report looks for a discussion that is not at its path in the folder itself.
		file := results.Discussion(folder)
		if name, err := filepath.Rel(dir, folder); err == nil && file != "" && !isWithin(dir, file) {
			l.addFile(path.Join(resultsDir, filepath.ToSlash(name), filepath.Base(file)), file)
		}
	}
	return l.addTree(resultsDir, dir, func(name string, entry fs.DirEntry) bool {
		base, inRun := path.Base(name), path.Base(path.Dir(path.Dir(name))) == results.RunsDir
		switch {
		case strings.HasPrefix(base, "."):
			// A trace may have any name, and the manifests tell generated files from edited ones.
			return strings.HasPrefix(base, ".electsim-") && path.Ext(base) == ".json" ||
				!entry.IsDir() && strings.Contains("/"+name, "/"+results.TracesDir+"/")
		case noLogs && strings.HasSuffix("/"+name, "/"+results.ReportDir+"/replays"):
			return false
		case entry.IsDir():
			return base != results.EarlierDir
		case noLogs && inRun && (base == results.LogFile || base == results.CaptureFile):
			return false
		}
		return true
	})
}

// addNS3Program adds the user's C++ file and its headers, and returns the file's path in the archive.
func (l *listing) addNS3Program(program string, runs *survey) (string, error) {
	switch {
	case program == "" && runs.ns3Programs != nil:
		return "", badinput.Errorf("these runs were made with an ns-3 program of your own; give it with --ns3-program")
	case program == "":
		return "", nil
	}
	files, digest, err := ns3glue.ProgramFiles(program)
	if err != nil {
		return "", err
	}
	if !slices.Equal(runs.ns3Programs, []string{digest}) {
		return "", badinput.Errorf("these runs were not made with %s and its headers as they are now", program)
	}
	// The files keep their places among each other, since they include each other by those.
	root := filepath.Dir(files[0])
	for slices.ContainsFunc(files, func(file string) bool { return !isWithin(root, file) }) {
		root = filepath.Dir(root)
	}
	var names []string
	for _, file := range files {
		relative, err := filepath.Rel(root, file)
		if err != nil {
			return "", err
		}
		names = append(names, path.Join(radioDir, filepath.ToSlash(relative)))
		l.addFile(names[len(names)-1], file)
	}
	return names[0], nil
}

func isWithin(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

func (l *listing) include(paths []string) error {
	var names []string
	for _, given := range paths {
		absolute, absErr := filepath.Abs(given)
		info, err := os.Stat(given)
		if err := cmp.Or(err, absErr); err != nil {
			return badinput.Errorf("--include: %w", err)
		}
		name := path.Join(includedDir, filepath.Base(absolute))
		if slices.Contains(names, name) {
			return badinput.Errorf("--include: two have the name %s; give the folder above one", filepath.Base(absolute))
		}
		names = append(names, name)
		if !info.IsDir() {
			l.addFile(name, given)
		} else if err := l.addTree(name, given, sourceFilter(given)); err != nil {
			return err
		}
	}
	return nil
}
