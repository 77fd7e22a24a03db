package scenariofile

import (
	"cmp"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxQuestionLength = 500

// takeHeading reads the keys that only the report uses.
func (r *reader) takeHeading(s *Scenario, doc *document, tree *value) error {
	s.Name, s.Title, s.Report, s.written = cmp.Or(doc.Name, s.Name), doc.Title, doc.Report, tree
	s.Counterexample, s.Argument = doc.Counterexample, doc.Argument
	if utf8.RuneCountInString(doc.Title) > maxTitleLength || strings.ContainsFunc(doc.Title, unicode.IsControl) {
		return tree.placeOf("title").errorf("a title is one line of at most %d characters", maxTitleLength)
	}
	// YAML lets a long question be written over several lines.
	s.Question = strings.Join(strings.Fields(s.Question), " ")
	if utf8.RuneCountInString(s.Question) > maxQuestionLength {
		return tree.placeOf("question").errorf("a question has at most %d characters; the rest belongs in "+
			"`report.discussion`", maxQuestionLength)
	}
	return cmp.Or(checkLabel(doc.Name, tree.placeOf("name")), r.findDiscussion(s))
}

// findDiscussion makes the file's path absolute. Only a report reads the file, so it need not be there yet.
func (r *reader) findDiscussion(s *Scenario) error {
	path := s.Report.Discussion
	if path == "" || filepath.IsAbs(path) {
		return nil
	}
	folder, err := r.folder()
	if err != nil {
		return err
	}
	if filepath.IsAbs(r.discussionFrom) {
		folder = ""
	}
	from, err := filepath.Abs(filepath.Join(folder, r.discussionFrom))
	r.origin.stored.DiscussionFrom, s.Report.Discussion = from, filepath.Join(from, path)
	return err
}
