package report

import (
	"cmp"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/internal/lang"
	"electsim/internal/markup"
)

// study is a study's values with the words of one language.
type study struct {
	*estimate.Study
	options.Presentation
	// name is empty for a lone experiment.
	name, title string
	// labelWords has the words for each label of each swept key.
	labelWords map[string]map[string]string
	// styles lists the algorithms of the whole chapter, so that each is drawn the same way throughout.
	styles []string
	// drawn has the names of the figures so far, and figuresLeftOut counts those beyond the limit.
	drawn          []string
	figuresLeftOut int
}

func newStudy(l lang.Lang, part Part) *study {
	s := &study{Study: part.Study, Presentation: part.Presentation, name: part.Name}
	s.Lang, s.title, s.labelWords = l, cmp.Or(l.Translate(part.Title), part.Name), map[string]map[string]string{}
	for _, key := range s.Table.SweptKeys {
		s.labelWords[key] = s.wordLabels(key)
	}
	return s
}

// fileName starts the name of a table, a figure or an anchor with the study's.
func (s *study) fileName(name string) string {
	if s.name == "" {
		return name
	}
	return markup.Slug(s.name) + "-" + name
}

// titled puts the study's title before another, in a chapter of several studies.
func (s *study) titled(title string) string {
	if s.name == "" {
		return title
	}
	return s.Lang.Say("%s: %s", s.title, s.Lang.Uncapitalised(title))
}

// shownMetrics are those of the study's tables.
func (s *study) shownMetrics() []metrics.Metric {
	if s.name != "" || len(s.Chosen) > 0 {
		return s.Main
	}
	return metrics.Union(s.Main, s.themeMetrics()...)
}

// warnings words the caveats on some groups and metrics, for the room under a table or a figure. Of many with one
// code, it counts the later ones.
func (s *study) warnings(groups []*estimate.Group, shown []metrics.Metric, inFigure bool) []string {
	const most = 3
	caveats := lists.Filter(s.Caveats, func(c estimate.Caveat) bool {
		return c.Concerns(groups, shown) && (c.InFigures || !inFigure)
	})
	var texts []string
	for _, alike := range lists.GroupBy(caveats, func(c estimate.Caveat) string { return c.Code }) {
		own := lists.Map(alike, s.caveatText)
		if len(own) > most+1 {
			own = append(own[:most], s.Lang.Say("%d more warnings are listed in warnings.csv.", len(own)-most))
		}
		texts = append(texts, own...)
	}
	return texts
}

// caveatText says where a caveat holds, unless that is everywhere.
func (s *study) caveatText(caveat estimate.Caveat) string {
	if caveat.Points == nil || len(caveat.Points) == len(s.Points) {
		return caveat.In(s.Lang)
	}
	return s.Lang.Say("%s This holds %s.", caveat.Message, s.at(estimate.GroupsAt(caveat.Points), options.AlgorithmKey))
}

// Caveats words all of a study's caveats on its main metrics.
func Caveats(l lang.Lang, values *estimate.Study) []string {
	return newStudy(l, Part{Study: values}).warnings(values.Groups, values.Main, true)
}

// replays picks each algorithm's typical and worst run, in its largest network that has a log.
func (s *study) replays() []document.Replay {
	var picked []document.Replay
	names := markup.Slugs{}
	for _, own := range estimate.ByAlgorithm(s.Groups) {
		logged := lists.Filter(own, func(group *estimate.Group) bool { return s.RankedRuns(group) != nil })
		if logged == nil {
			continue
		}
		slices.SortStableFunc(logged, func(a, b *estimate.Group) int {
			return a.Point.Settings.Nodes - b.Point.Settings.Nodes
		})
		group := logged[len(logged)-1]
		ranked, name := s.RankedRuns(group), names.New(group.Label)
		add := func(run *runs.Run, file, kind string) {
			picked = append(picked, document.Replay{
				RunDir: run.Dir, Page: "replays/" + name + "." + file + ".html",
				Title: s.Lang.Say("%s: %s, repetition %d", s.describe(group), kind, run.Repetition),
			})
		}
		add(ranked[(len(ranked)-1)/2], "typical", s.Lang.Say("typical run"))
		if len(ranked) > 1 {
			add(ranked[len(ranked)-1], "worst", s.Lang.Say("worst run"))
		}
	}
	return picked
}

// words joins the parts of a sentence that are not empty.
func words(parts ...string) string { return joined(" ", parts...) }

func joined(separator string, parts ...string) string {
	return strings.Join(lists.Filter(parts, nonEmpty), separator)
}

func nonEmpty(text string) bool { return text != "" }

// withUnit puts a unit or a remark, if there is one, in parentheses after a title.
func withUnit(title, unit string) string {
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}

// followedBy puts a unit after a number, on the same line.
func followedBy(value, unit string) string { return strings.TrimSuffix(value+"\u00a0"+unit, "\u00a0") }

// span writes "a to b", or the one value.
func span(l lang.Lang, low, high string) string {
	if low == high {
		return low
	}
	return l.Say("%s to %s", low, high)
}
