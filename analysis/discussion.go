package analysis

import (
	"errors"
	"io/fs"
	"path/filepath"

	"electsim/analysis/internal/discussion"
	"electsim/analysis/internal/document"
	"electsim/analysis/internal/report"
	"electsim/internal/results"
)

// discuss adds the author's files to a chapter: that of the whole, and those that single studies name.
func (s *sources) discuss(chapter *document.Document, input report.Input, dir string, flags ReportOptions) error {
	whole := ""
	if s.discussion != "" {
		whole = results.FindDiscussion(dir, s.discussion)
	}
	for i, part := range input.Parts {
		if part.Study == nil || part.Study.Table.Report.Discussion == "" {
			continue
		}
		stored := part.Study.Table.Report.Discussion
		switch path := results.FindDiscussion(s.studies[i].dirs[0], stored); {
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
