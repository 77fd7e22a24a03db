package chapter

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
)

// conclude adds the summary, which also opens the page, and the threats to validity.
func (c *chapter) conclude(failures []lang.Message) {
	summary := document.Section{Title: c.Lang.Say("Summary"), Name: "chapter:summary", Place: document.Opening, NewPage: true}
	summary.Items = c.listed(failures)
	for _, s := range c.studies {
		points := summarise(s)
		if c.bound() && len(points) > 0 {
			summary.Items = append(summary.Items, document.Item{Term: s.StudyTitle(), Text: document.Plain(wording.Words(points...))})
			continue
		}
		for _, point := range points {
			summary.Items = append(summary.Items, document.Item{Text: document.Plain(point)})
		}
	}
	c.add(summary, document.Section{Title: c.Lang.Say("Threats to validity"), Name: "chapter:threats", Items: c.threats()})
}

// summarise gives a study's first metric in full, the others in brief, and whatever overturns them.
func summarise(s *wording.Study) []string {
	points := s.Brief(s.Voiding())
	if found := findingsOn(s, s.Main[0]); found.comparisons != "" || found.course != "" {
		points = append(points, found.brief())
	}
	points = append(points, balance(s, s.Main[1:]), tradeoff(s), wording.Words(reversals(s)...), fading(s))
	return slices.DeleteFunc(points, func(point string) bool { return point == "" })
}

// balance says on which of these metrics each contender did better and worse than the baseline.
func balance(s *wording.Study, others []metrics.Metric) string {
	l := s.Lang
	standing := func(own []*study.Group) []string {
		var better, worse, mixed []string
		for _, metric := range slices.DeleteFunc(slices.Clone(others), func(m metrics.Metric) bool { return m.Better == metrics.Neither }) {
			// The summary has no room for the doubt that goes with these.
			decided := slices.DeleteFunc(withVerdict(s, own, metric, study.Lower, study.Higher), func(g *study.Group) bool {
				return g.Results[metric.Name].Versus.RestsOnUnfinished()
			})
			favourable := withVerdict(s, decided, metric, study.Favourable(metric))
			title := l.Say("“%s”", s.Title(metric))
			if len(decided) < len(own) {
				title = l.Say("%s in some configurations", title)
			}
			switch {
			case len(decided) == 0:
			case len(favourable) == len(decided):
				better = append(better, title)
			case len(favourable) == 0:
				worse = append(worse, title)
			default:
				mixed = append(mixed, l.Say("“%s”", s.Title(metric)))
			}
		}
		var clauses []string
		if better != nil {
			clauses = append(clauses, l.Say("better on %s", l.List(better)))
		}
		if worse != nil {
			clauses = append(clauses, l.Say("worse on %s", l.List(worse)))
		}
		if mixed != nil {
			clauses = append(clauses, l.Say("better or worse, by configuration, on %s", l.List(mixed)))
		}
		return clauses
	}
	var sentences []string
	for _, alike := range faringAlike(s, s.Groups, func(own []*study.Group) string { return fmt.Sprint(standing(own)) }) {
		contenders := study.Split(alike, s.Contender)
		if clauses := standing(contenders[0]); clauses != nil && len(sentences) < mostPatterns {
			sentences = append(sentences, s.Sentence(l.Say("%[2]s, against %[3]s, did %[4]s.",
				len(contenders), s.Contenders(alike...), s.BaselineName(), strings.Join(clauses, l.Semicolon()))))
		}
	}
	return wording.Words(sentences...)
}

func (c *chapter) threats() []document.Item {
	l := c.Lang
	var items []document.Item
	add := func(term string, sentences ...string) {
		if text := wording.Words(sentences...); text != "" {
			items = append(items, document.Item{Term: term, Text: document.Plain(text)})
		}
	}
	add(l.Say("The model"), c.radioThreat(),
		l.Say("Each algorithm is one implementation, with the parameters listed; other choices may rank them otherwise."))
	var tested []string
	for _, s := range c.studies {
		switch {
		case len(s.Tried()) > 0 && c.bound():
			tested = append(tested, l.Say("%s: %s", l.Say("“%s”", s.StudyTitle()), l.Uncapitalised(tally(s))))
		case len(s.Tried()) > 0:
			tested = append(tested, tally(s))
		}
	}
	if tested == nil {
		tested = []string{l.Say("The conclusions were not tried under other assumptions.")}
	} else if len(tested) < len(c.studies) {
		tested = append(tested, l.Say("The other studies were not tried under other assumptions."))
	}
	add(l.Say("Other assumptions"), tested...)
	add(l.Say("Statistics"), l.Say("Holm's correction holds for each metric of each study, not across them. "+
		"A test that does not decide is no proof that two algorithms are equal."), c.precision())
	add(l.Say("Warnings"), c.warnings()...)
	return items
}

// warnings gives each caveat once. A bound chapter leaves those that only count a study's runs under its table.
func (c *chapter) warnings() []string {
	if s := c.studies[0]; !c.bound() {
		return s.Brief(s.Caveats(s.Groups, s.Main))
	}
	var texts []string
	studies := map[string][]string{}
	for _, s := range c.studies {
		counts := func(m lang.Message) bool {
			return slices.Contains([]string{"unfinished", "agreement-touched", "partitioned"}, m.Code)
		}
		for _, text := range s.Brief(slices.DeleteFunc(s.Caveats(s.Groups, s.Main), counts)) {
			texts, studies[text] = study.AppendNew(texts, text), append(studies[text], s.StudyTitle())
		}
	}
	for i, text := range texts {
		if len(studies[text]) < len(c.studies) {
			texts[i] = wording.WithUnit(strings.TrimSuffix(text, "."), strings.Join(studies[text], c.Lang.Semicolon())) + "."
		}
	}
	return append(texts, c.Lang.Say("Each table has the warnings that concern its values."))
}

func (c *chapter) radioThreat() string {
	var sentences []string
	for _, point := range study.PointsOf(c.groups) {
		switch can := point.Settings.Radio.Can(); {
		case can.NS3:
			sentences = study.AppendNew(sentences,
				c.Lang.Say("The radio is simulated, with one propagation model; real links are less regular."))
		case !can.Frames:
			sentences = study.AppendNew(sentences,
				c.Lang.Say("The ideal radio has no collisions and no contention, which favours algorithms that send much."))
		}
	}
	return wording.Words(sentences...)
}

// precision estimates how many repetitions would give every median of a study's first metric the wanted interval.
func (c *chapter) precision() string {
	var estimates, unknown []string
	for _, s := range c.studies {
		metric := s.Main[0]
		needed, applies := 0.0, false
		for _, group := range s.Groups {
			if median := group.Results[metric.Name].Median; median.N > 0 {
				needed, applies = max(needed, median.RunsFor(study.WantedWidth)), true
			}
		}
		name := c.Lang.Say("“%s”", s.Title(metric))
		if c.bound() {
			name = c.Lang.Say("“%s”", s.StudyTitle())
		}
		switch {
		case !applies || metric.Flag || s.Set.Until != nil:
		case math.IsNaN(needed):
			unknown = append(unknown, name)
		default:
			estimates = append(estimates, c.Lang.Say("%s for %s", roughly(c.Lang, needed), name))
		}
	}
	var sentences []string
	if estimates != nil {
		sentences = append(sentences, c.Lang.Say("To know each median of the first metric within ±%.0f%%, the repetitions needed are %s.",
			100*study.WantedWidth, c.Lang.List(estimates)))
	}
	if unknown != nil {
		sentences = append(sentences, c.Lang.Say("The runs do not tell how many repetitions would give ±%.0f%% for %s, "+
			"where a median is 0 or its interval has no end.", 100*study.WantedWidth, c.Lang.List(unknown)))
	}
	return wording.Words(sentences...)
}

// roughly keeps the two digits that an estimate deserves. One far beyond the runs done says only that they are many.
func roughly(l lang.Lang, count float64) string {
	const most = 1000
	if count > most {
		return l.Say("more than %d", most)
	}
	unit := math.Pow10(max(0, int(math.Log10(count))-1))
	return l.Say("about %.0f", math.Ceil(count/unit)*unit)
}
