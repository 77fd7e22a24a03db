package results

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// EarlierDir holds a copy of the results folder for each build whose runs another build has done again.
	EarlierDir = "earlier-runs"
	// ResolvedScenarioFile repeats the experiment where the folder's ScenarioFile is the user's own.
	ResolvedScenarioFile = "scenario.resolved.yaml"
)

func exists(path ...string) bool {
	_, err := os.Lstat(filepath.Join(path...))
	return err == nil
}

// subfolders lists the names of the folders in one, without the hidden ones. One that cannot be read has none.
func subfolders(dir string) []string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if (entry.IsDir() || entry.Type() == fs.ModeSymlink) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

// IsFolder reports whether dir is a results folder.
func IsFolder(dir string) bool { return exists(dir, PlanFile) || exists(dir, StudiesFile) }

// HasRun is false for a run's folder that is missing, or that holds only files of the user's.
func HasRun(runDir string) bool { return exists(runDir, RecordFile) || exists(runDir, LogFile) }

// RunNames lists the folders in a results folder's runs/, whether its plan has them or not.
func RunNames(dir string) []string { return subfolders(filepath.Join(dir, RunsDir)) }

// Folders lists a results folder and those inside it, such as its studies and their variations, whether its plan
// still has them or not. It leaves out earlier-runs/.
func Folders(dir string) []string {
	// The bound keeps a symbolic link from leading round in a circle.
	const deepest = 4
	return foldersWithin(dir, deepest)
}

func foldersWithin(dir string, depth int) []string {
	folders := []string{dir}
	if depth == 0 {
		return folders
	}
	for _, name := range subfolders(dir) {
		path := filepath.Join(dir, name)
		switch {
		case IsFolder(path):
			folders = append(folders, foldersWithin(path, depth-1)...)
		case !slices.Contains([]string{EarlierDir, RunsDir, TracesDir, ReportDir}, name):
			// A folder such as robustness/ groups results folders.
			for _, inner := range subfolders(path) {
				if inner = filepath.Join(path, inner); IsFolder(inner) {
					folders = append(folders, foldersWithin(inner, depth-1)...)
				}
			}
		}
	}
	return folders
}

// earlierNumber is the number that begins the name of a folder in earlier-runs/, or 0.
func earlierNumber(name string) int {
	first, _, _ := strings.Cut(filepath.Base(name), "-")
	number, _ := strconv.Atoi(first)
	return number
}

// EarlierFolders lists the copies of a results folder in its earlier-runs/, the latest first.
func EarlierFolders(dir string) []string {
	var folders []string
	for _, name := range subfolders(filepath.Join(dir, EarlierDir)) {
		if path := filepath.Join(dir, EarlierDir, name); IsFolder(path) {
			folders = append(folders, path)
		}
	}
	slices.SortStableFunc(folders, func(a, b string) int { return earlierNumber(b) - earlierNumber(a) })
	return folders
}

var hexPrefix = regexp.MustCompile(`^[0-9a-f]{0,8}`)

// NextEarlierFolder names a new copy by its number, and by the digest of the program that made its runs.
func NextEarlierFolder(dir, executable string) string {
	last := 0
	for _, name := range subfolders(filepath.Join(dir, EarlierDir)) {
		last = max(last, earlierNumber(name))
	}
	name := fmt.Sprint(last+1, "-", hexPrefix.FindString(executable))
	return filepath.Join(dir, EarlierDir, strings.TrimSuffix(name, "-"))
}

// traceFolder matches the folders in traces/ that hold copies. They are named by a digest of their content.
var traceFolder = regexp.MustCompile(`^[0-9a-f]{16}$`)

// TraceCopies lists the files of a results folder's copies of traces, by their paths inside it.
func TraceCopies(dir string) []string {
	var names []string
	for _, folder := range subfolders(filepath.Join(dir, TracesDir)) {
		if !traceFolder.MatchString(folder) {
			continue
		}
		_ = fs.WalkDir(os.DirFS(dir), TracesDir+"/"+folder, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				names = append(names, name)
			}
			return nil
		})
	}
	return names
}

// FindDiscussion takes the path of a discussion as a results folder stores it. A folder that was moved alone may hold
// the file itself.
func FindDiscussion(dir, stored string) string {
	if !exists(dir, stored) && exists(dir, filepath.Base(stored)) {
		return filepath.Join(dir, filepath.Base(stored))
	}
	return filepath.Join(dir, stored)
}

// Discussion returns the file of a results folder's discussion, or "" if there is none.
func Discussion(dir string) string {
	stored := ""
	if studies, _ := ReadStudies(dir); studies != nil {
		stored = studies.Report.Discussion
	} else if plan, _ := ReadPlan(dir); plan != nil {
		stored = plan.Report.Discussion
	}
	if path := FindDiscussion(dir, stored); stored != "" && exists(path) {
		return path
	}
	return ""
}
