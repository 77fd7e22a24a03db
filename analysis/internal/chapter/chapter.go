// Package chapter writes a study up as an evaluation chapter, in LaTeX and in Markdown.
package chapter

import (
	"slices"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/illustrate"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// Chapter is a report's content, before any format.
type Chapter struct {
	*study.Study
	Title    string
	Sections []Section
	// Comparison is the main table, or one for each value of a dimension that it leaves out.
	Comparison []*table.Table
	// Shown lists the metrics of all the tables.
	Shown []metrics.Metric
	// sources are the works that the text cites.
	sources        []source
	figuresLeftOut int
}

// Section has prose, then a list, then tables, then figures.
type Section struct {
	Title      string
	Paragraphs []Paragraph
	Items      []Item
	Tables     []*table.Table
	Figures    []*figure.Figure
	// Supplement marks a section that the printed chapter leaves out.
	Supplement bool
	// EndsPage keeps the section's tables and figures from drifting into the next.
	EndsPage bool
}

// Paragraph is plain text in pieces.
type Paragraph []Span

// Span is text, which LaTeX follows with a citation or with the number of a table.
type Span struct {
	Text  string
	cite  string
	table *table.Table
}

// Item is an entry of a list.
type Item struct {
	Term string
	Text Paragraph
}

func plain(text string) Paragraph { return Paragraph{{Text: text}} }

// String returns the paragraph without citations and numbers.
func (p Paragraph) String() string {
	var text string
	for _, span := range p {
		text += span.Text
	}
	return text
}

// New composes a study's chapter.
func New(s *study.Study) (*Chapter, error) {
	parameters, err := tabulate.Parameters(s)
	if err != nil {
		return nil, err
	}
	comparison := tabulate.Comparison(s, tabulate.Chosen(s))
	furtherTables, further := tabulate.Further(s)
	album := illustrate.Draw(s, further)
	var tests []*table.Table
	if t := tabulate.Tests(s); t != nil {
		tests = append(tests, t)
	}
	c := &Chapter{Study: s, Title: s.Lang.Say("Evaluation"), Shown: slices.Concat(tabulate.Compared(s), further)}
	c.Comparison, c.figuresLeftOut = comparison, album.LeftOut
	findings, leads := c.findings(comparison[0])
	c.Sections = slices.DeleteFunc([]Section{
		{Title: s.Lang.Say("Method"), Paragraphs: c.method(parameters), Tables: []*table.Table{parameters}},
		{Title: s.Lang.Say("Algorithms"), Items: c.algorithms(), Tables: []*table.Table{tabulate.Algorithms(s)}, EndsPage: true},
		{Title: s.Lang.Say("Results"), Paragraphs: findings, Items: leads, Tables: comparison, EndsPage: true},
		{Title: "Figures", Figures: album.Main, EndsPage: true},
		{Title: s.Lang.Say("Statistical tests"), Tables: tests, EndsPage: true},
		{Title: s.Lang.Say("Further results"), Tables: furtherTables, EndsPage: true},
		{Title: s.Lang.Say("Further figures"), Figures: album.Further, Supplement: true},
		{Title: s.Lang.Say("Metrics"), Paragraphs: []Paragraph{plain(metrics.Terms.In(s.Lang))}, Items: c.definitions()},
		{Title: s.Lang.Say("Warnings"), Paragraphs: c.warnings(), Supplement: true},
	}, Section.empty)
	c.settleNames()
	return c, nil
}

func (s Section) empty() bool {
	return len(s.Paragraphs)+len(s.Items)+len(s.Tables)+len(s.Figures) == 0
}

// settleNames makes the names of tables and figures fit for files and labels, and all different.
func (c *Chapter) settleNames() {
	tables, figures := markup.Slugs{}, markup.Slugs{}
	for _, t := range c.Tables() {
		t.Name = tables.New(t.Name)
	}
	for _, f := range c.Figures() {
		f.Name = figures.New(f.Name)
	}
}

// Tables returns the tables of all sections.
func (c *Chapter) Tables() []*table.Table {
	var tables []*table.Table
	for _, section := range c.Sections {
		tables = append(tables, section.Tables...)
	}
	return tables
}

// Figures returns the figures of all sections.
func (c *Chapter) Figures() []*figure.Figure {
	var figures []*figure.Figure
	for _, section := range c.Sections {
		figures = append(figures, section.Figures...)
	}
	return figures
}

func (c *Chapter) definitions() []Item {
	var items []Item
	for _, metric := range c.Shown {
		items = append(items, Item{c.Study.Title(metric), plain(metric.Definition.In(c.Lang))})
	}
	return items
}

// Notices are what the user must hear about the report as a whole.
func (c *Chapter) Notices() []string {
	notices := c.SetWarnings()
	if c.figuresLeftOut > 0 {
		notices = append(notices, c.Lang.Say(
			"The sweep is too large to draw whole: %d figures are left out. Choose among them with --metrics and --filter.", c.figuresLeftOut))
	}
	return notices
}

func (c *Chapter) warnings() []Paragraph {
	var paragraphs []Paragraph
	for _, notice := range c.Notices() {
		paragraphs = append(paragraphs, plain(notice))
	}
	return paragraphs
}

// Caption returns all that stands under a figure after its title.
func Caption(f *figure.Figure) string {
	caption := f.Caption
	for _, warning := range f.Warnings {
		caption += " " + warning
	}
	return caption
}
