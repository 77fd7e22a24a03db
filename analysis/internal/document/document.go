// Package document is a report's content: sentences, tables and figures that are worded but in no format.
// Package report makes a document, and package render writes it out.
package document

import (
	"slices"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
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
	// AppendixApart keeps the appendix out of the chapter, for the thesis to place.
	AppendixApart bool
	// TwoColumns sets the LaTeX as a section of a paper.
	TwoColumns bool
	// ForWord asks for a Word file beside the others.
	ForWord bool
	// Sources are the BibTeX entries that the text cites.
	Sources []Source
	// KeyPattern says how the keys of the Quotes are made.
	KeyPattern string
	Quotes     []Quotes
	// RunLists are where the cells of the page lead. Each is named by its anchor.
	RunLists []*table.Table
	Replays  []Replay
	// Terminal is what the command prints as text, Excerpt what it prints for pasting into another document, and
	// MainRecords what it prints as CSV.
	Terminal, Excerpt []Block
	MainRecords       [][]string
	// Data has the records of each CSV file that is no table or figure, by the file's name.
	Data map[string][][]string
	// Warnings are all the caveats.
	Warnings []Warning
}

// Warning is a caveat in words. Code names its kind for programs.
type Warning struct{ Code, Text string }

// Place says where a section is shown.
type Place int

const (
	Body Place = iota
	// Background comes in its turn in the chapter, and after the results on a screen.
	Background
	Appendix
	// ScreenOnly is left out of LaTeX.
	ScreenOnly
)

// Section is a title and what stands under it.
type Section struct {
	Title string
	// Name, if set, is the end of its LaTeX label.
	Name   string
	Place  Place
	Blocks []Block
}

// Block has one of its fields set.
type Block struct {
	Paragraph Paragraph
	// Heading is that of a part of a section.
	Heading Paragraph
	// Items make a list, which may be Numbered.
	Items    []Paragraph
	Numbered bool
	Figure   *figure.Figure
	Table    *table.Table
}

// Paragraph is text in pieces.
type Paragraph []Span

// Span is plain text in one style. A citation follows it, or references in parentheses.
type Span struct {
	Text               string
	Bold, Italic, Code bool
	// Cite is the key of one of the document's Sources.
	Cite    string
	Figures []*figure.Figure
	Tables  []*table.Table
	// Section is a section's Name.
	Section string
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

// Prose makes a block of a paragraph's pieces.
func Prose(spans ...Span) Block { return Block{Paragraph: spans} }

// Plain makes a block of plain text.
func Plain(text string) Block { return Prose(Span{Text: text}) }

// Referring makes a sentence, given without its full stop, that points to figures and tables.
func Referring(text string, figures []*figure.Figure, tables ...*table.Table) []Span {
	return []Span{{Text: text, Figures: figures, Tables: tables}, {Text: "."}}
}

// Headed makes a paragraph that starts with a term in bold.
func Headed(term string, spans ...Span) Block {
	return Prose(append([]Span{{Text: term + ".", Bold: true}, {Text: " "}}, spans...)...)
}

// Floats makes blocks of figures and then of tables.
func Floats(figures []*figure.Figure, tables []*table.Table) []Block {
	return slices.Concat(
		lists.Map(figures, func(f *figure.Figure) Block { return Block{Figure: f} }),
		lists.Map(tables, func(t *table.Table) Block { return Block{Table: t} }))
}

// String returns the paragraph without styles, citations and references.
func (p Paragraph) String() string {
	var text string
	for _, span := range p {
		text += span.Text
	}
	return text
}

// In returns the sections of these places, in their order.
func (d *Document) In(places ...Place) []Section {
	return lists.Filter(d.Sections, func(s Section) bool { return slices.Contains(places, s.Place) })
}

// OnScreen returns the sections in the order of the page.
func (d *Document) OnScreen() []Section {
	return slices.Concat(d.In(Body), d.In(Background), d.In(Appendix, ScreenOnly))
}

// Contents returns the figures and the tables of these sections.
func Contents(sections []Section) (figures []*figure.Figure, tables []*table.Table) {
	for _, section := range sections {
		for _, block := range section.Blocks {
			if block.Figure != nil {
				figures = append(figures, block.Figure)
			}
			if block.Table != nil {
				tables = append(tables, block.Table)
			}
		}
	}
	return figures, tables
}
