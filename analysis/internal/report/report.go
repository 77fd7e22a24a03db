// Package report is the third stage of a report. It chooses which of the values of package estimate to show, and
// words them in one language. It works nothing out, and knows no format.
//
// A chapter has an introduction, the algorithms, the method, a section for each study, a table of what to choose and
// the threats to validity. A lone experiment is a chapter of one study that has no name.
package report

import (
	"cmp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// Input is what a chapter is made of. At least one part has a Study.
type Input struct {
	Lang        lang.Lang
	Name, Title string
	// Question is that of a chapter of several studies, or empty.
	Question string
	Parts    []Part
}

// Part is one study of a chapter.
type Part struct {
	// Name starts the names of its tables, figures and macros. A lone experiment has none.
	Name, Title string
	// Study is nil if there are no runs to report.
	Study        *estimate.Study
	Presentation options.Presentation
	// Failure, if not empty, says why some or all of the runs are lacking.
	Failure lang.Message
}

// chapter is a document in the making.
type chapter struct {
	*document.Document
	studies []*study
	// groups are those of all the studies.
	groups []*estimate.Group
	// common holds the settings of the table of parameters.
	common []setting
}

// Compose makes the document of a report.
func Compose(in Input) *document.Document {
	l := in.Lang
	c := &chapter{Document: &document.Document{Lang: l, Prefix: markup.Slug(in.Name)}}
	c.Title = cmp.Or(l.Translate(in.Title), l.Say("Evaluation"))
	c.Heading = cmp.Or(l.Translate(in.Title), l.Say("%s: %s", c.Title, in.Name))
	for _, part := range in.Parts {
		if part.Study != nil {
			c.studies, c.groups = append(c.studies, newStudy(l, part)), append(c.groups, part.Study.Groups...)
		}
	}
	for _, s := range c.studies {
		s.styles = lists.Distinct(c.groups, func(group *estimate.Group) string { return group.Label })
	}
	c.AppendixApart, c.common = !c.lone(), commonSettings(c.studies)
	c.TwoColumns = c.studies[0].TwoColumns
	c.add(c.introduction(l.Translate(in.Question)), c.algorithms(), c.method())
	studies := c.studies
	for _, part := range in.Parts {
		section := document.Section{Title: cmp.Or(l.Translate(part.Title), part.Name, l.Say("Results"))}
		section.Name = markup.Slug(cmp.Or(part.Name, "results"))
		if !part.Failure.IsZero() {
			text := l.Say("The study “%s” is not complete: %s", section.Title, part.Failure)
			c.Warnings = append(c.Warnings, document.Warning{Code: "study-failed", Text: text})
			section.Blocks = append(section.Blocks, document.Plain(text))
			c.print(nil, text)
		}
		if part.Study != nil {
			section.Blocks, studies = append(section.Blocks, c.results(studies[0])...), studies[1:]
		}
		c.add(section)
	}
	c.add(c.choices(), c.threats())
	for _, s := range c.studies {
		c.add(c.appendix(s)...)
		c.addNumbers(s)
	}
	c.KeyPattern, c.Replays = keyPattern(c.studies[0]), c.studies[0].replays()
	c.addRecords()
	c.makeNamesUnique()
	return c.Document
}

func (c *chapter) lone() bool { return c.studies[0].name == "" }

// titles lists some studies for a sentence.
func (c *chapter) titles(studies []*study) string {
	return c.Lang.List(lists.Map(studies, func(s *study) string { return c.Lang.Say("“%s”", s.title) }))
}

func (c *chapter) add(sections ...document.Section) {
	c.Sections = append(c.Sections, lists.Filter(sections, func(s document.Section) bool { return len(s.Blocks) > 0 })...)
}

// introduction states the questions, each with the section that answers it.
func (c *chapter) introduction(question string) document.Section {
	l := c.Lang
	names := lists.Distinct(c.groups, (*estimate.Group).Name)
	text := words(question, l.Say("This evaluation covers %s.", l.List(names)), l.Say("It asks:"))
	questions := lists.Map(c.studies, func(s *study) document.Paragraph {
		return document.Paragraph{{Text: s.question(), Section: markup.Slug(cmp.Or(s.name, "results"))}}
	})
	blocks := []document.Block{document.Plain(text), {Items: questions}}
	return document.Section{Title: l.Say("Introduction"), Blocks: blocks}
}

// results gives a study's question, its figures, the answer and the main table.
func (c *chapter) results(s *study) []document.Block {
	figures, tables := s.mainFigures(), s.mainTables()
	if design := c.design(s); design != "" && figures != nil {
		figures[0].Caption = words(design, figures[0].Caption)
	} else {
		tables[0].Caption = words(design, tables[0].Caption)
	}
	answer := s.answer()
	if c.lone() {
		tables = append(tables, s.tunedTables()...)
	}
	blocks := []document.Block{
		document.Prose(slices.Concat(
			[]document.Span{{Text: s.question(), Italic: true}, {Text: " "}},
			document.Referring(strings.TrimSuffix(answer[0], "."), figures, tables...),
			[]document.Span{{Text: " " + words(answer[1:]...)}})...),
	}
	c.print(tables, words(answer...))
	return slices.Concat(blocks, c.claimBlocks(s), document.Floats(figures, tables))
}

// print adds to what the command prints. Its tables of text show the algorithms' labels, which are what flags take.
func (c *chapter) print(tables []*table.Table, text string) {
	labelled := lists.Map(tables, func(t *table.Table) *table.Table { return t.WithRawLabels(options.AlgorithmKey) })
	c.Terminal = append(slices.Concat(c.Terminal, document.Floats(nil, labelled)), document.Plain(text))
	c.Excerpt = append(slices.Concat(c.Excerpt, document.Floats(nil, tables)), document.Plain(text))
}

// appendix has a study's tests and its further figures. A study among others leaves most of those to its own report.
func (c *chapter) appendix(s *study) []document.Section {
	l := c.Lang
	section := document.Section{Title: s.titled(l.Say("Tests and further results")), Place: document.Appendix}
	page := document.Section{Title: l.Say("All metrics"), Place: document.ScreenOnly}
	figures, tests := s.furtherFigures(), s.testTables()
	var tuned []*table.Table
	if !c.lone() {
		tuned = s.tunedTables()
	}
	var text document.Paragraph
	refer := func(sentence string, figures []*figure.Figure, tables []*table.Table) {
		if len(figures)+len(tables) > 0 {
			text = slices.Concat(text, document.Referring(sentence, figures, tables...), document.Paragraph{{Text: " "}})
		}
	}
	refer(l.Say("Each comparison in the text rests on a paired test"), nil, tests)
	refer(l.Say("Tuning chose the settings for each budget"), nil, tuned)
	refer(l.Say("The further figures show the same runs"), figures, nil)
	if text != nil {
		section.Blocks = slices.Concat([]document.Block{document.Prose(text...)},
			document.Floats(nil, slices.Concat(tests, tuned)), document.Floats(figures, nil))
	}
	if c.lone() {
		page.Blocks = document.Floats(nil, s.themeTables())
	}
	return []document.Section{section, page}
}

// addNumbers gives the document a study's macros, its warnings, and the lists of runs that its cells lead to.
func (c *chapter) addNumbers(s *study) {
	c.Quotes = append(c.Quotes, s.quotes(c.Prefix)...)
	c.RunLists = append(c.RunLists, s.runLists()...)
	for _, caveat := range s.Caveats {
		if caveat.Concerns(s.Groups, s.shownMetrics()) {
			c.warn(s, cmp.Or(caveat.Code, "warning"), s.caveatText(caveat))
		}
	}
	if s.figuresLeftOut > 0 {
		c.Warnings = append(c.Warnings, document.Warning{Code: "figures-left-out", Text: c.Lang.Say(
			"The sweep is too large to draw whole: %d figures are left out. Choose among them with --metrics and --filter.",
			s.figuresLeftOut)})
	}
}

func (c *chapter) warn(s *study, code, text string) {
	if !c.lone() {
		text = c.Lang.Say("%s: %s", s.title, text)
	}
	c.Warnings = append(c.Warnings, document.Warning{Code: code, Text: text})
}

// makeNamesUnique makes the names of tables and figures fit for files and labels.
func (c *chapter) makeNamesUnique() {
	figures, tables := document.Contents(c.Sections)
	tableNames, figureNames := markup.Slugs{}, markup.Slugs{}
	for _, t := range tables {
		t.Name = tableNames.New(t.Name)
	}
	for _, f := range figures {
		f.Name, f.Narrow = figureNames.New(f.Name), c.TwoColumns
	}
}
