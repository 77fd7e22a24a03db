package report

import (
	"cmp"
	"fmt"
	"slices"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/internal/table"
)

// choices closes the chapter with a table of which algorithm to choose for which need.
func (c *chapter) choices() document.Section {
	l := c.Lang
	t := &table.Table{
		Lang: l, Name: "choices", Title: l.Say("Which algorithm to choose"),
		Caption: l.Say("Each row is the outcome of a study on its first metric. Where it offers a choice, the test " +
			"does not separate them; the settings, the result and the frames per node and second are the first one's."),
		Keys: []table.Key{{Name: "need", Heading: l.Say("Need"), Share: 0.23}},
		Columns: []table.Column{
			{Heading: l.Say("Choose"), Fields: []string{"choose"}, Prose: true, Share: 0.18},
			{Heading: l.Say("Settings"), Fields: []string{"settings"}, Prose: true, Share: 0.34},
			{Heading: l.Say("Result"), Fields: []string{"result"}, Prose: true, Share: 0.14},
			{Heading: l.Say("Frames/s"), Fields: []string{cost.Name}, Prose: true, Share: 0.11},
		},
	}
	for _, s := range c.studies {
		t.Rows = append(t.Rows, s.choiceRows(c.among(s))...)
	}
	if t.Rows == nil {
		return document.Section{}
	}
	text := l.Say("The choice depends on the need and on the network")
	if len(lists.Distinct(t.Rows, func(row table.Row) string { return row.Cells[0].Value })) == 1 {
		text = l.Say("The runs support one choice, within the settings that were tried")
	}
	prose := append(document.Referring(text, nil, t), document.Span{Text: " " + c.overall()})
	return document.Section{Title: l.Say("Which to choose"), Name: "chapter:summary", Blocks: []document.Block{
		document.Prose(prose...), {Table: t},
	}}
}

// overall names, for a metric that several studies ask about, the algorithms that nothing beats in any setting.
func (c *chapter) overall() string {
	l := c.Lang
	var sentences []string
	ofAlgorithms := lists.Filter(c.studies, func(s *study) bool { return s.Compare == options.AlgorithmKey })
	for _, alike := range lists.GroupBy(ofAlgorithms, func(s *study) string { return s.Main[0].Name }) {
		metric := alike[0].Main[0]
		groups := slices.Concat(lists.Map(alike, func(s *study) []*estimate.Group { return s.Groups })...)
		contests := lists.Distinct(groups, func(g *estimate.Group) *estimate.Contest { return g.Contest })
		var unbeaten []string
		for _, own := range estimate.ByAlgorithm(groups) {
			if len(own) == len(contests) && !slices.ContainsFunc(own, func(g *estimate.Group) bool {
				return !slices.Contains(g.Contest.Rankings[metric.Name].Level(), g)
			}) {
				unbeaten = append(unbeaten, own[0].Name())
			}
		}
		if len(alike) > 1 && unbeaten != nil {
			sentences = append(sentences, l.Say("On “%s”, nothing does significantly better than %s in any setting of %s.",
				metric.Title, l.Alternatives(unbeaten), c.titles(alike)))
		}
	}
	return words(sentences...)
}

// among names a study's algorithms, if most of the chapter's studies compare others.
func (c *chapter) among(s *study) string {
	names := func(s *study) string { return c.Lang.List(lists.Distinct(s.Groups, (*estimate.Group).Name)) }
	alike := lists.Filter(c.studies, func(other *study) bool { return names(other) == names(s) })
	if 2*len(alike) > len(c.studies) || s.Compare != options.AlgorithmKey {
		return ""
	}
	return c.Lang.Say("among %s", names(s))
}

var cost = metrics.Named(estimate.CostMetric)[0]

// choiceRows has a row for each different outcome of the study's contests.
func (s *study) choiceRows(among string) []table.Row {
	metric := s.Main[0]
	decided := lists.Filter(s.Contests, func(c *estimate.Contest) bool { return c.Rankings[metric.Name].Leader() != nil })
	var rows []table.Row
	for _, alike := range lists.GroupBy(decided, func(contest *estimate.Contest) string {
		// Who comes first among those that the test leaves level is chance, and makes no row of its own.
		level := s.levelNames(contest, metric)
		return fmt.Sprint(slices.Sorted(slices.Values(level)), s.reservations(contest, metric))
	}) {
		quoted := alike[len(alike)-1]
		if slices.Contains(alike, s.Focus) {
			quoted = s.Focus
		}
		need := joined(", ", s.need(metric), s.place(alike...), among)
		if s.name != "" && (s.place(alike...) == "" || s.Table.Question == "") {
			need = withUnit(need, s.Lang.Uncapitalised(s.title))
		}
		leader := quoted.Rankings[metric.Name].Leader()
		costValue, _ := s.written(leader, cost)
		row := proseRow(table.Label{Raw: plainSpaces(need), Text: need},
			s.advice(quoted, metric), cmp.Or(s.ownSettings(leader), s.Lang.Say("defaults")),
			words(s.amount(leader, metric), s.placeAmong(quoted, alike)), costValue)
		row.Cells[2].Data, row.Cells[3].Data = data(leader.Results[metric.Name].Value), data(leader.Results[cost.Name].Value)
		rows = append(rows, row)
	}
	return rows
}

// placeAmong says where a contest is, if it stands for several.
func (s *study) placeAmong(quoted *estimate.Contest, alike []*estimate.Contest) string {
	if len(alike) == 1 {
		return ""
	}
	return s.place(quoted)
}

// advice names the leaders of a contest, and those that the test does not tell from them.
func (s *study) advice(contest *estimate.Contest, metric metrics.Metric) string {
	return s.Lang.Alternatives(s.levelNames(contest, metric)) + s.reservations(contest, metric)
}

func (s *study) levelNames(contest *estimate.Contest, metric metrics.Metric) []string {
	return lists.Map(contest.Rankings[metric.Name].Level(), func(g *estimate.Group) string { return s.contenders(g) })
}

// reservations name those that lose a contest but cost less, or win it under another assumption.
func (s *study) reservations(contest *estimate.Contest, metric metrics.Metric) (text string) {
	l, ranking := s.Lang, contest.Rankings[metric.Name]
	name := func(g *estimate.Group) string { return s.contenders(g) }
	cheaper := lists.Filter(ranking.Behind, func(g *estimate.Group) bool { return ranking.Leader().PaysToBeat(g, metric) })
	switch {
	case cheaper == nil:
	case s.Tuned != nil:
		text += l.Say(", though over its budget")
	default:
		text += l.Say("; for fewer frames, %s", l.Alternatives(lists.Map(cheaper, name)))
	}
	reversed := lists.Filter(s.Exceptions(metric), func(e estimate.Exception) bool {
		return e.Reversed && e.Leader.Contest == contest
	})
	for _, same := range lists.GroupBy(reversed, func(e estimate.Exception) *estimate.Group { return e.Rival }) {
		text += l.Say("; under %s, %s", s.variations(same), name(same[0].Rival))
	}
	return text
}

// threats says what the runs cannot show.
func (c *chapter) threats() document.Section {
	l := c.Lang
	var model []string
	for _, point := range estimate.PointsOf(c.groups) {
		switch can := point.Settings.Radio.Can(); {
		case can.NS3:
			model = lists.AppendNew(model,
				l.Say("The radio is simulated, with one propagation model; real links are less regular."))
		case !can.Frames:
			model = lists.AppendNew(model,
				l.Say("The ideal radio has no collisions and no contention, which favours algorithms that send much."))
		}
	}
	model = append(model,
		l.Say("Each algorithm is one implementation, with the parameters listed; other choices may rank them otherwise."))
	if slices.ContainsFunc(c.studies, func(s *study) bool { return s.Tuned != nil }) {
		model = append(model, l.Say("Tuning finds good settings, not surely the best, and the intervals leave out "+
			"the chance in that search."))
	}
	paragraph := func(term string, sentences ...string) document.Block {
		return document.Headed(term, document.Span{Text: words(sentences...)})
	}
	return document.Section{Title: l.Say("Threats to validity"), Name: threatsSection, Blocks: []document.Block{
		paragraph(l.Say("The model"), model...),
		paragraph(l.Say("Other assumptions"), c.assumptions()...),
		paragraph(l.Say("Statistics"), l.Say("Holm's correction holds for each metric of each study, not across them. "+
			"A test that does not decide is no proof that two algorithms are equal.")),
	}}
}

// assumptions says which studies were run again under variations, and which variations were left out.
func (c *chapter) assumptions() []string {
	l := c.Lang
	var sentences []string
	varied := lists.Filter(c.studies, func(s *study) bool { return s.Tried() != nil })
	switch {
	case varied == nil:
		sentences = append(sentences, l.Say("The conclusions were not tried under other assumptions."))
	case len(varied) == len(c.studies):
		sentences = append(sentences, l.Say("The conclusions were tried under other assumptions, one at a time."))
	default:
		sentences = append(sentences, l.Say("Only the conclusions of %s were tried under other assumptions, one at a time.",
			c.titles(varied)))
	}
	for _, s := range c.studies {
		for _, variant := range s.Variants {
			if variant.Skipped != nil {
				reason := withFullStop(variant.Skipped.In(l))
				sentences = lists.AppendNew(sentences, l.Say("“%s” was left out: %s", s.variation(variant), reason))
			}
		}
	}
	return sentences
}
