// Package document is a report's content: sentences, tables and figures, worded but in no format.
// Package chapter makes one from studies, and package render writes it out without seeing them.
package document

import (
	"slices"

	"electsim/analysis/internal/figure"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// Document is one report.
type Document struct {
	Lang lang.Lang
	// Prefix starts the labels and macro keys, so that a thesis can hold several chapters.
	Prefix string
	// Title is the chapter's, and Heading that of the report as a page of its own.
	Title, Heading string
	Sections       []Section
	// MainFigure, if any, is shown again beside the section that opens the page.
	MainFigure *figure.Figure
	// AppendixApart keeps the appendix out of the chapter, for the thesis to place.
	AppendixApart bool
	// Sources are the BibTeX entries that the text cites.
	Sources []Source
	// KeyPattern says how the keys of the Quotes are made.
	KeyPattern string
	Quotes     []Quotes
	// RunLists are where cells lead. Each is named by its anchor.
	RunLists []*table.Table
	Replays  []Replay
	// Briefs are what the terminal shows of each study.
	Briefs []Brief
}

// Brief is a study's main tables, and then its findings in words.
type Brief struct {
	Tables   []*table.Table
	Findings []string
}

// Place says where a section is shown.
type Place int

const (
	Body Place = iota
	// Opening is in its turn in the chapter, and first on a screen.
	Opening
	Appendix
	// ScreenOnly is left out of LaTeX.
	ScreenOnly
)

// Section has prose, a list, figures and tables.
type Section struct {
	Title string
	// Name, if set, is the end of its LaTeX label.
	Name       string
	Place      Place
	Paragraphs []Paragraph
	Items      []Item
	Figures    []*figure.Figure
	Tables     []*table.Table
	// NewPage keeps earlier tables and figures from drifting into the section.
	NewPage bool
}

// Empty reports whether the section has nothing under its title.
func (s Section) Empty() bool {
	return len(s.Paragraphs)+len(s.Items)+len(s.Tables)+len(s.Figures) == 0
}

// Paragraph is plain text in pieces.
type Paragraph []Span

// Span is text, which LaTeX follows with a citation or with the numbers of a figure and a table.
type Span struct {
	Text   string
	Cite   string
	Figure *figure.Figure
	Table  *table.Table
}

// Item is an entry of a list. It need not have a term.
type Item struct {
	Term string
	Text Paragraph
}

// Source is a BibTeX entry.
type Source struct{ Key, Entry string }

// Quotes are the numbers of one algorithm under one setting.
type Quotes struct {
	About string
	List  []Quote
}

// Quote is what the macros print for one key.
type Quote struct {
	Key, Value, Interval, Runs, Ratio, Test string
	Percent                                 bool
}

// Replay is a run that is worth watching.
type Replay struct {
	Title, RunDir string
	// Page is its file in the report's folder. When there is none, Remark says why.
	Page, Remark string
}

// Plain makes a paragraph of one piece.
func Plain(text string) Paragraph { return Paragraph{{Text: text}} }

// String returns the paragraph without citations and numbers.
func (p Paragraph) String() string {
	var text string
	for _, span := range p {
		text += span.Text
	}
	return text
}

// In returns the sections of these places, in their order.
func (d *Document) In(places ...Place) []Section {
	return slices.DeleteFunc(slices.Clone(d.Sections), func(s Section) bool { return !slices.Contains(places, s.Place) })
}

// OnScreen returns the sections in the order of the page.
func (d *Document) OnScreen() []Section {
	return slices.Concat(d.In(Opening), d.In(Body), d.In(Appendix, ScreenOnly))
}

// Tables returns the tables of all sections.
func (d *Document) Tables() []*table.Table {
	var tables []*table.Table
	for _, section := range d.Sections {
		tables = append(tables, section.Tables...)
	}
	return tables
}

// Figures returns the figures of all sections.
func (d *Document) Figures() []*figure.Figure {
	var figures []*figure.Figure
	for _, section := range d.Sections {
		figures = append(figures, section.Figures...)
	}
	return figures
}
