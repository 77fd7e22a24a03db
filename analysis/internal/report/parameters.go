package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// parameterTable gives the settings that the studies share, and how often each was repeated.
func (c *chapter) parameterTable() *table.Table {
	const mostListed = 16
	l := c.Lang
	t := &table.Table{
		Lang: l, Name: "parameters", Title: l.Say("Simulation parameters"),
		Keys:    []table.Key{{Name: "key", Heading: l.Say("Parameter"), Share: 0.4}},
		Columns: []table.Column{{Heading: l.Say("Value"), Fields: []string{"value"}, Prose: true, Share: 0.45}},
	}
	for _, setting := range c.common {
		label := table.Label{Raw: setting.key, Text: withUnit(setting.title, setting.unit)}
		t.Rows = append(t.Rows, proseRow(label, l.Some(setting.values, mostListed)))
		if len(setting.values) > 1 {
			t.Caption = l.Say("Semicolons separate the values of a parameter that varies.")
		}
	}
	t.Rows = append(t.Rows, proseRow(table.Label{Raw: "repetitions", Text: l.Say("Runs")}, repetitions(l, c.groups)))
	return t
}

func proseRow(label table.Label, texts ...string) table.Row {
	return table.Row{Labels: []table.Label{label}, Cells: lists.Map(texts, func(text string) table.Cell {
		return table.Cell{Value: text, Data: []string{plainSpaces(text)}}
	})}
}

// plainSpaces is for CSV, where no line is broken.
func plainSpaces(text string) string { return strings.ReplaceAll(text, "\u00a0", " ") }

// algorithmTable gives what each label runs, with every parameter and any link settings of its own.
func (c *chapter) algorithmTable() *table.Table {
	l := c.Lang
	t := &table.Table{
		Lang: l, Name: "algorithms", Title: l.Say("Algorithms and their parameters"),
		Keys: []table.Key{{Name: "label", Heading: l.Say("Name"), Share: 0.2}},
		Columns: []table.Column{
			{Heading: l.Say("Algorithm"), Fields: []string{"use"}, Prose: true, Share: 0.18},
			{Heading: l.Say("Parameters"), Fields: []string{"params"}, Prose: true, Share: 0.62},
		},
	}
	for _, own := range estimate.ByAlgorithm(c.groups) {
		values := map[string][]string{}
		for _, group := range own {
			settings := settingsOf(l, group)
			for i := 0; group.Tuned != nil && i < len(group.Tuned.Search.Ranges); i++ {
				r := group.Tuned.Search.Ranges[i]
				settings[settingName(r)] = l.Say("tuned from %s to %s", spellTuned(l, r, r.Low), spellTuned(l, r, r.High))
			}
			for name, value := range settings {
				values[name] = lists.AppendNew(values[name], value)
			}
		}
		spelt := map[string]string{}
		for name, all := range values {
			spelt[name] = l.Alternatives(all)
		}
		uses := lists.Distinct(own, func(group *estimate.Group) string { return group.Use })
		t.Rows = append(t.Rows, proseRow(table.Label{Raw: own[0].Label, Text: own[0].Name()},
			strings.Join(uses, ", "), cmp.Or(assignments(l, spelt), table.Blank)))
	}
	return t
}

// settingsOf spells a group's parameters, and the link settings in which it departs from its point.
func settingsOf(l lang.Lang, group *estimate.Group) map[string]string {
	own := map[string]string{}
	for name, value := range group.Params {
		own[name] = spellParameter(l, group.Declared, name, value)
	}
	if group.Link != nil {
		common := shared(group.Point).Acting(l)
		for _, stated := range group.Point.Description.For(group.Choice).Acting(l) {
			if !slices.Contains(common, stated) {
				own[stated.Key] = followedBy(stated.Value, stated.Unit)
			}
		}
	}
	return own
}

// ownSettings spells what tuning chose, or else those of settingsOf that are not the algorithm's defaults.
func (s *study) ownSettings(group *estimate.Group) string {
	if group.Tuned != nil {
		return tunedSettings(s.Lang, group.Tuned, "")
	}
	own := settingsOf(s.Lang, group)
	if group.Declared.NoHellos && group.Point.Settings.For(group.Choice).Link.Hello == 0 {
		delete(own, "link.hello")
	}
	for _, param := range group.Declared.Params {
		if group.Params[param.Name] == param.Default {
			delete(own, param.Name)
		}
	}
	return assignments(s.Lang, own)
}

func assignments(l lang.Lang, values map[string]string) string {
	return strings.Join(lists.Map(slices.Sorted(maps.Keys(values)), func(name string) string {
		return name + "\u00a0=\u00a0" + values[name]
	}), l.Say(", "))
}

func spellParameter(l lang.Lang, declared election.Declaration, name string, value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return l.Say("yes")
		}
		return l.Say("no")
	case float64:
		isTime := func(p election.Param) bool { return p.Name == name && p.Type == election.DurationType }
		if slices.ContainsFunc(declared.Params, isTime) {
			return followedBy(l.Exact(value), "s")
		}
		return l.Exact(value)
	}
	return fmt.Sprint(value)
}
