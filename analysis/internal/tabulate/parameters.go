package tabulate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/table"
)

// Parameters tabulates settings, and how often each was repeated.
func Parameters(l lang.Lang, settings []wording.Setting, repetitions string) *table.Table {
	t := &table.Table{
		Lang: l, Name: "parameters", Title: l.Say("Simulation parameters"),
		Keys:    []table.Key{{Name: "key", Heading: l.Say("Parameter")}},
		Columns: []table.Column{{Heading: l.Say("Value"), Fields: []string{"value"}, Prose: true}},
	}
	for _, setting := range settings {
		label := table.Label{Raw: setting.Key, Text: wording.WithUnit(setting.Title, setting.Unit)}
		t.Rows = append(t.Rows, proseRow(label, l.Some(setting.Values, wording.MostListed)))
		if len(setting.Values) > 1 {
			t.Caption = l.Say("Semicolons separate the values of a parameter that varies.")
		}
	}
	t.Rows = append(t.Rows, proseRow(table.Label{Raw: "repetitions", Text: l.Say("Runs")}, repetitions))
	return t
}

func proseRow(label table.Label, texts ...string) table.Row {
	row := table.Row{Labels: []table.Label{label}}
	for _, text := range texts {
		row.Cells = append(row.Cells, table.Cell{Value: text, Data: []string{strings.ReplaceAll(text, "\u00a0", " ")}})
	}
	return row
}

// Algorithms tabulates what each label runs, with every parameter and any link settings of its own.
func Algorithms(l lang.Lang, groups []*study.Group) *table.Table {
	t := &table.Table{
		Lang: l, Name: "algorithms", Title: l.Say("Algorithms and their parameters"),
		Keys: []table.Key{{Name: "label", Heading: l.Say("Label")}},
		Columns: []table.Column{
			{Heading: l.Say("Algorithm"), Fields: []string{"use"}, Prose: true},
			{Heading: l.Say("Parameters"), Fields: []string{"params"}, Prose: true},
		},
	}
	for _, own := range study.ByLabel(groups) {
		var uses, params []string
		values := map[string][]string{}
		for _, group := range own {
			uses = study.AppendNew(uses, group.Use)
			for name, value := range group.Params {
				values[name] = study.AppendNew(values[name], spellParam(l, group.Declared, name, value))
			}
			for name, value := range wording.OwnLink(l, group) {
				values[name] = study.AppendNew(values[name], value)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			params = append(params, name+"\u00a0=\u00a0"+strings.Join(values[name], l.Say(" or ")))
		}
		if params == nil {
			params = []string{table.Blank}
		}
		label := table.Label{Raw: own[0].Label, Text: own[0].Label}
		t.Rows = append(t.Rows, proseRow(label, strings.Join(uses, ", "), strings.Join(params, l.Say(", "))))
	}
	return t
}

func spellParam(l lang.Lang, declared election.Declaration, name string, value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return l.Say("yes")
		}
		return l.Say("no")
	case float64:
		isTime := func(p election.Param) bool { return p.Name == name && p.Type == election.DurationType }
		if slices.ContainsFunc(declared.Params, isTime) {
			return l.Exact(value) + "\u00a0s"
		}
		return l.Exact(value)
	}
	return fmt.Sprint(value)
}
