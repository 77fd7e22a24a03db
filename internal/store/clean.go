package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// Cleaned says what Clean removed, or would remove.
type Cleaned struct {
	// Runs counts a run once for each folder that held it.
	Runs int
	// Bytes leaves out the data that the present runs share.
	Bytes int64
	// Spared are the user's files in earlier-runs/, and the generated ones that were edited there.
	Spared []string
}

// Clean removes a results folder's earlier runs, or with dryRun only counts them.
func Clean(dir string, dryRun bool) (cleaned Cleaned, err error) {
	if !results.IsFolder(dir) {
		return cleaned, badinput.Errorf("%s is not a results folder: it has no %s", dir, results.PlanFile)
	}
	earlier := filepath.Join(dir, results.EarlierDir)
	if !exists(earlier) {
		return cleaned, nil
	}
	if !dryRun {
		lock := newLock(filepath.Join(dir, lockFile))
		idle, err := lock.TryLock()
		if err != nil {
			return cleaned, lockError(dir, err)
		}
		if !idle {
			return cleaned, badinput.Errorf("another command is running in %s; wait for it", dir)
		}
		defer func() { _ = lock.Close() }()
	}
	own, err := ownFiles(earlier)
	if err != nil {
		return cleaned, err
	}
	namesRemoved := map[[2]uint64]uint64{}
	err = filepath.Walk(earlier, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil || info.IsDir():
			return err
		case !own[path]:
			cleaned.Spared = append(cleaned.Spared, path)
			return nil
		case info.Name() == results.RecordFile:
			cleaned.Runs++
		}
		id, names := inode(info)
		if namesRemoved[id]++; namesRemoved[id] == names {
			cleaned.Bytes += info.Size()
		}
		return nil
	})
	if err != nil || dryRun {
		return cleaned, err
	}
	return cleaned, removeWhere(earlier, func(path string, _ fs.FileInfo) bool { return own[path] })
}

// ownFiles finds the files under a folder that electsim wrote and nobody has edited.
func ownFiles(root string) (map[string]bool, error) {
	own := map[string]bool{}
	return own, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		var names []string
		if parent := filepath.Base(filepath.Dir(path)); parent == results.RunsDir || parent == replacedDir {
			names = runFiles
		}
		for _, name := range slices.Concat(names, results.TraceCopies(path)) {
			own[filepath.Join(path, name)] = true
		}
		for file := range generatedFiles(path) {
			own[file] = true
		}
		return nil
	})
}

// generatedFiles has the paths of a folder's manifests and locks, and of the listed files that nobody has edited.
func generatedFiles(dir string) map[string]bool {
	own := map[string]bool{}
	for manifestName, lockName := range map[string]string{folderManifest: lockFile, ReportManifest: reportLock} {
		listed, _ := readManifest(filepath.Join(dir, manifestName)) // Without one, every file is spared.
		if listed == nil {
			continue
		}
		c := newChange(dir, manifestName, listed)
		own[c.path(manifestName)], own[c.path(lockName)] = true, true
		for name := range listed {
			if origin, _, _ := c.inspect(name); origin == generated {
				own[c.path(name)] = true
			}
		}
	}
	return own
}

// removeWhere removes the chosen files under a folder, and then the folders that are empty. A manifest goes after
// the files that it lists, so that a second attempt still knows them.
func removeWhere(root string, chosen func(path string, info fs.FileInfo) bool) error {
	var files, manifests, dirs []string
	err := filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
		case info.IsDir():
			dirs = append(dirs, path)
		case !chosen(path, info):
		case info.Name() == folderManifest || info.Name() == ReportManifest:
			manifests = append(manifests, path)
		default:
			files = append(files, path)
		}
		return err
	})
	for _, path := range slices.Concat(files, manifests) {
		err = errors.Join(err, removeIfThere(path))
	}
	for _, dir := range slices.Backward(dirs) {
		_ = os.Remove(dir) // It fails unless the folder is empty.
	}
	return err
}
