package analysis

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"electsim/analysis/internal/discussion"
	"electsim/analysis/internal/document"
	"electsim/analysis/internal/report"
)

// discuss adds the author's files to a chapter: that of the whole, and those that single studies name.
func (s *sources) discuss(chapter *document.Document, input report.Input, dir string, flags ReportOptions) error {
	whole := ""
	if s.discussion != "" {
		whole = findDiscussion(dir, s.discussion)
	}
	for i, part := range input.Parts {
		if part.Study == nil || part.Study.Table.Report.Discussion == "" {
			continue
		}
		stored := part.Study.Table.Report.Discussion
		switch path := findDiscussion(s.studies[i].dirs[0], stored); {
		case part.Name == "":
			whole = path
		case filepath.Join(dir, s.discussion) == filepath.Join(s.studies[i].dirs[0], stored):
			// The study has only inherited the chapter's key.
		default:
			if err := addDiscussion(chapter, part.Name, path); err != nil {
				return err
			}
		}
	}
	if flags.Discussion != "" {
		text, err := discussion.Read(flags.Discussion, chapter)
		report.Discuss(chapter, "", text)
		return err
	}
	if whole == "" {
		return nil
	}
	return addDiscussion(chapter, "", whole)
}

// findDiscussion takes the path that a results folder stores. A folder that was moved alone may hold the file itself.
func findDiscussion(dir, stored string) string {
	path, inside := filepath.Join(dir, stored), filepath.Join(dir, filepath.Base(stored))
	if _, err := os.Stat(path); err != nil {
		if _, err := os.Stat(inside); err == nil {
			return inside
		}
	}
	return path
}

// noDiscussion is the code of the warning about a file that is not there. The results are still reported.
const noDiscussion = "no-discussion"

func addDiscussion(chapter *document.Document, study, path string) error {
	text, err := discussion.Read(path, chapter)
	if errors.Is(err, fs.ErrNotExist) {
		chapter.Warnings = append(chapter.Warnings, document.Warning{Code: noDiscussion, Text: chapter.Lang.Say(
			"There is no file %s, so the report lacks that discussion. --discussion names another.", path)})
		return nil
	}
	report.Discuss(chapter, study, text)
	return err
}
