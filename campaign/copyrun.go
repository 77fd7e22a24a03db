package campaign

import (
	"path/filepath"
	"slices"

	"electsim/internal/results"
)

// findStoredRuns notes, for each run, the folders that have it or are going to. Those of studies that the scenario
// no longer has count too, and last those in earlier-runs/.
func (s *Suite) findStoredRuns(parts []*Part) {
	folders := map[string][]string{}
	add := func(run, folder string) {
		if known := folders[run]; len(known) == 0 || known[len(known)-1] != folder {
			folders[run] = append(known, folder)
		}
	}
	for _, part := range parts {
		part.foldersOfRun = folders
		for _, j := range part.jobs {
			add(j.Run, filepath.Clean(part.Out))
		}
	}
	for _, root := range slices.Concat([]string{s.Out}, results.EarlierFolders(s.Out)) {
		for _, folder := range results.Folders(root) {
			for _, run := range results.RunNames(folder) {
				add(run, filepath.Clean(folder))
			}
		}
	}
}

// findInOtherFolders looks for a job's run elsewhere in the suite. It returns that run's folder and record, or nil.
func (c *Campaign) findInOtherFolders(j job) (string, *results.Record) {
	for _, folder := range c.foldersOfRun[j.Run] {
		if folder == filepath.Clean(c.Out) {
			continue
		}
		dir := results.RunDir(folder, j.Run)
		if verdict, record, err := c.judgeRun(dir, j); verdict == keep && err == nil {
			return dir, record
		}
	}
	return "", nil
}

// copyRun copies a run from another folder into this one, so that each folder is complete by itself.
func (c *Campaign) copyRun(j job, from string, record *results.Record) error {
	draft, err := c.folder.NewDraft(j.Run)
	if err != nil {
		return storageError{err}
	}
	defer draft.Discard()
	// Labels and the paths of traces are this folder's own.
	record.Algorithm, record.Settings = j.choice, c.runSettings(j, record.Settings.Nodes)
	if err = draft.CopyFrom(from); err == nil {
		err = draft.Install(record)
	}
	return asStorageError(err)
}
