// Package chapter writes a study up as a document.
package chapter

import (
	"slices"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/illustrate"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/internal/markup"
	"electsim/internal/table"
)

type chapter struct {
	*wording.Study
	// shown lists the metrics of all the tables.
	shown []metrics.Metric
	// sources are the works that the text cites.
	sources []document.Source
}

// mostRunsInFull keeps the page small enough to open: more runs are listed with the main metrics only.
const mostRunsInFull = 2000

// Compose returns a study's document, and the notices that the user must hear about it as a whole.
func Compose(s *wording.Study) (d *document.Document, notices []string) {
	parameters := tabulate.Parameters(s.Lang, s.Settings(), s.Repetitions(s.Groups))
	comparison := tabulate.Comparison(s, tabulate.Chosen(s))
	furtherTables, further := tabulate.Further(s)
	album := illustrate.Draw(s, further)
	var tests []*table.Table
	if t := tabulate.Tests(s); t != nil {
		tests = append(tests, t)
	}
	c := &chapter{Study: s, shown: slices.Concat(tabulate.Compared(s), further)}
	notices = c.notices(album)
	var warnings []document.Paragraph
	for _, notice := range notices {
		warnings = append(warnings, document.Plain(notice))
	}
	l := s.Lang
	findings, leads := c.findings(comparison[0])
	d = &document.Document{Lang: l, Prefix: markup.Slug(s.Name), Title: l.Say("Evaluation"), Replays: c.replays()}
	d.Heading = l.Say("%s: %s", d.Title, s.Name)
	d.Sections = slices.DeleteFunc([]document.Section{
		{Title: l.Say("Method"), Paragraphs: c.method(parameters), Tables: []*table.Table{parameters}},
		{Title: l.Say("Algorithms"), Items: c.algorithms(), Tables: []*table.Table{tabulate.Algorithms(l, s.Groups)}},
		{Title: l.Say("Metrics"), Paragraphs: []document.Paragraph{document.Plain(metrics.Terms.In(l))}, Items: c.definitions()},
		{Title: l.Say("Results"), Paragraphs: findings, Items: leads, Tables: comparison, NewPage: true},
		{Title: l.Say("Figures"), Figures: album.Main, NewPage: true},
		{Title: l.Say("Statistical tests"), Tables: tests, Place: document.Appendix},
		{Title: l.Say("Further results"), Tables: furtherTables, Place: document.Appendix, NewPage: true},
		{Title: l.Say("Further figures"), Figures: album.Further, Place: document.ScreenOnly},
		{Title: l.Say("Warnings"), Paragraphs: warnings, Place: document.ScreenOnly},
	}, document.Section.Empty)
	d.Sources = c.sources
	c.quote(d)
	c.listRuns(d)
	settleNames(d)
	return d, notices
}

// settleNames makes the names of tables and figures fit for files and labels, and all different.
func settleNames(d *document.Document) {
	tables, figures := markup.Slugs{}, markup.Slugs{}
	for _, t := range d.Tables() {
		t.Name = tables.New(t.Name)
	}
	for _, f := range d.Figures() {
		f.Name = figures.New(f.Name)
	}
}

func (c *chapter) listRuns(d *document.Document) {
	shown := c.shown
	if len(c.Runs()) > mostRunsInFull {
		shown = tabulate.Compared(c.Study)
	}
	for _, group := range c.Groups {
		d.RunLists = append(d.RunLists, tabulate.Runs(c.Study, group, shown))
	}
}

func (c *chapter) definitions() []document.Item {
	var items []document.Item
	for _, metric := range c.shown {
		items = append(items, document.Item{Term: c.Title(metric), Text: document.Plain(metric.Definition.In(c.Lang))})
	}
	return items
}

func (c *chapter) notices(album illustrate.Album) []string {
	notices := c.SetWarnings()
	if album.LeftOut > 0 {
		notices = append(notices, c.Lang.Say(
			"The sweep is too large to draw whole: %d figures are left out. Choose among them with --metrics and --filter.", album.LeftOut))
	}
	return notices
}
