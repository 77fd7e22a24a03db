// Package chapter writes studies up as one document: method, algorithms and metrics once, a section for each study,
// a summary, and the threats to validity.
package chapter

import (
	"cmp"
	"slices"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/illustrate"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/tabulate"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
	"electsim/internal/markup"
	"electsim/internal/table"
)

// Part is one study of a chapter.
type Part struct {
	Name, Title string
	// Study is nil if there are no runs to report.
	Study *wording.Study
	// Failure, if not empty, says why some or all of the runs are lacking.
	Failure lang.Message
}

type chapter struct {
	*document.Document
	name    string
	studies []*wording.Study
	// groups are those of all the studies.
	groups []*study.Group
	// common holds the settings of the parameter table.
	common []wording.Setting
}

func newChapter(l lang.Lang, name, title string, studies ...*wording.Study) *chapter {
	c := &chapter{Document: &document.Document{Lang: l, Prefix: markup.Slug(name)}, name: name, studies: studies}
	c.Title = cmp.Or(l.Translate(title), l.Say("Evaluation"))
	c.Heading = cmp.Or(l.Translate(title), l.Say("%s: %s", c.Title, name))
	for _, s := range studies {
		c.groups = append(c.groups, s.Groups...)
	}
	c.common = commonSettings(studies)
	c.KeyPattern, c.Replays = keyPattern(studies[0]), replays(studies[0])
	c.add(c.method(), c.algorithms(), c.mainMetrics())
	return c
}

// Alone composes the document of one study. It also returns every caveat.
func Alone(s *wording.Study) (*document.Document, []lang.Message) {
	c := newChapter(s.Lang, s.Name, s.Set.Title, s)
	l, further := s.Lang, tabulate.Themes(s)
	album := illustrate.DrawAll(s, tabulate.Standing(s), further.Drawn)
	results, spare := c.results(s, album)
	results.Title = l.Say("Results")
	c.add(results, document.Section{Title: l.Say("Robustness"), Items: robustness(s), Tables: tabulate.Robustness(s)})
	c.conclude(nil)

	shown := study.Union(tabulate.Compared(s), slices.Concat(tabulate.Standing(s), further.Metrics)...)
	caveats := s.Caveats(s.Groups, shown)
	if album.LeftOut > 0 {
		caveats = append(caveats, lang.Warning(FiguresLeftOut,
			"The sweep is too large to draw whole: %d figures are left out. Choose among them with --metrics and --filter.", album.LeftOut))
	}
	c.add(
		document.Section{Title: l.Say("Appendix: statistical tests"), Place: document.Appendix, Tables: tabulate.Tests(s)},
		document.Section{
			Title: l.Say("Appendix: further results"), Place: document.Appendix, NewPage: true,
			Figures: album.Appendix, Tables: slices.Concat(spare, further.Tables), Items: c.definitions(shown[len(tabulate.Compared(s)):]),
		},
		document.Section{Title: l.Say("Further figures"), Place: document.ScreenOnly, Figures: album.Further},
		document.Section{Title: l.Say("Warnings"), Place: document.ScreenOnly, Items: c.listed(caveats)},
	)
	c.addNumbers(s, c.Prefix, shown)
	return c.finished(), caveats
}

// FiguresLeftOut is the code of the caveat that a report could not draw everything.
const FiguresLeftOut = "figures-left-out"

// Bind composes one document of several studies, of which at least one has runs. It also returns every caveat.
func Bind(l lang.Lang, name, title string, parts []Part) (*document.Document, []lang.Message) {
	var studies []*wording.Study
	var cast []string
	for _, part := range parts {
		if part.Study != nil {
			studies = append(studies, part.Study)
			for _, label := range part.Study.Algorithms {
				cast = study.AppendNew(cast, label)
			}
		}
	}
	c := newChapter(l, name, title, studies...)
	c.AppendixApart = true
	var caveats, failures []lang.Message
	tests := document.Section{Title: l.Say("Appendix: statistical tests"), Place: document.Appendix}
	further := document.Section{Title: l.Say("Further figures"), Place: document.ScreenOnly}
	for _, part := range parts {
		var section document.Section
		partTitle := cmp.Or(l.Translate(part.Title), part.Name)
		if s := part.Study; s != nil {
			album := illustrate.DrawMain(s, cast)
			section, _ = c.results(s, album)
			section.Tables = append(section.Tables, tabulate.Robustness(s)...)
			section.Items = append(section.Items, robustness(s)...)
			own := tabulate.Tests(s)
			prefixNames(s, slices.Concat(section.Tables, own), slices.Concat(album.Main, album.Further))
			tests.Tables, further.Figures = append(tests.Tables, own...), append(further.Figures, album.Further...)
			c.addNumbers(s, c.Prefix+"/"+markup.Slug(s.Part), tabulate.Compared(s))
			for _, caveat := range s.Caveats(s.Groups, s.Main) {
				caveats = append(caveats, lang.Warning(caveat.Code, "%s: %s", partTitle, caveat))
			}
		}
		if !part.Failure.IsZero() {
			failure := lang.Warning("study-failed", "The study “%s” is not complete: %s", partTitle, part.Failure)
			failures = append(failures, failure)
			section.Paragraphs = slices.Insert(section.Paragraphs, 0, document.Plain(failure.In(l)))
			c.Briefs = append(c.Briefs, document.Brief{Findings: []string{failure.In(l)}})
		}
		section.Title, section.Name = partTitle, markup.Slug(part.Name)
		c.add(section)
	}
	c.conclude(failures)
	c.add(tests, further)
	return c.finished(), slices.Concat(failures, caveats)
}

func prefixNames(s *wording.Study, tables []*table.Table, figures []*figure.Figure) {
	for _, t := range tables {
		t.Name = s.Prefix() + t.Name
	}
	for _, f := range figures {
		f.Name = s.Prefix() + f.Name
	}
}

func (c *chapter) add(sections ...document.Section) {
	c.Sections = append(c.Sections, slices.DeleteFunc(sections, document.Section.Empty)...)
}

// results returns a study's section, still without a title, and the tables that it has no room for.
func (c *chapter) results(s *wording.Study, album illustrate.Album) (document.Section, []*table.Table) {
	main, spare := tabulate.Comparison(s, tabulate.Chosen(s))
	section := document.Section{Figures: album.Main, Tables: main}
	pointer := document.Span{Text: c.Lang.Say("Each finding below rests on the values shown"), Table: main[0]}
	if len(album.Main) > 0 {
		pointer.Figure = album.Main[0]
		c.MainFigure = cmp.Or(c.MainFigure, album.Main[0])
	}
	if design := c.design(s); design != "" {
		pointer.Text = design + " " + pointer.Text
	}
	section.Paragraphs = []document.Paragraph{{pointer, {Text: "."}}}
	brief := document.Brief{Tables: main}
	for _, metric := range s.Main {
		found := findingsOn(s, metric)
		if text := wording.Words(found.comparisons, found.unfinished, found.course); text != "" {
			section.Items = append(section.Items, document.Item{Term: s.Title(metric), Text: document.Plain(text)})
			brief.Findings = append(brief.Findings, found.brief())
		}
	}
	if text := tradeoff(s); text != "" {
		section.Items = append(section.Items, document.Item{Term: c.Lang.Say("Trade-off"), Text: document.Plain(text)})
		brief.Findings = append(brief.Findings, text)
	}
	c.Briefs = append(c.Briefs, brief)
	if len(s.Variants) > 0 {
		fates := document.Brief{Tables: tabulate.Robustness(s), Findings: append([]string{tally(s)}, reversals(s)...)}
		c.Briefs = append(c.Briefs, fates)
	}
	return section, spare
}

// mostRunsInFull keeps the page small enough to open: more runs are listed with the main metrics only.
const mostRunsInFull = 2000

// addNumbers gives the document a study's macros, and the lists of runs that its cells lead to.
func (c *chapter) addNumbers(s *wording.Study, prefix string, shown []metrics.Metric) {
	c.Quotes = append(c.Quotes, quotes(s, prefix, shown)...)
	if len(s.Runs()) > mostRunsInFull {
		shown = tabulate.Compared(s)
	}
	for _, group := range s.Groups {
		c.RunLists = append(c.RunLists, tabulate.Runs(s, group, shown))
	}
}

func (c *chapter) listed(caveats []lang.Message) []document.Item {
	var items []document.Item
	for _, caveat := range caveats {
		items = append(items, document.Item{Text: document.Plain(caveat.In(c.Lang))})
	}
	return items
}

// finished makes the names of tables and figures fit for files and labels, and all different.
func (c *chapter) finished() *document.Document {
	tables, figures := markup.Slugs{}, markup.Slugs{}
	for _, t := range c.Tables() {
		t.Name = tables.New(t.Name)
	}
	for _, f := range c.Figures() {
		f.Name = figures.New(f.Name)
	}
	return c.Document
}
