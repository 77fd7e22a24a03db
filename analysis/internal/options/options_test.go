package options_test

import (
	"reflect"
	"strings"
	"testing"

	"electsim/analysis/internal/options"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/tabletest"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

func threeAlgorithms() *runs.Table {
	table := tabletest.New("link.hello")
	for _, label := range []string{"a", "b", "c"} {
		tabletest.Add(table, []string{"2s"}, label, "agreed_s", 1)
	}
	return table
}

func TestOptionsAsPeopleTypeThem(t *testing.T) {
	o, err := options.Resolve(threeAlgorithms(), scenario.Report{
		Lang: "FR", Statistic: "Mean", Metrics: units.List{"Agreed_s, frames,", "frames"},
		Filter: map[string]units.List{"link.hello": {"2.0"}, "Algorithm": {"c, B"}},
	})
	filter := map[string][]string{"link.hello": {"2s"}, "algorithm": {"c", "b"}}
	if err != nil || o.Lang != "fr" || o.Statistic != options.Mean || len(o.Chosen) != 2 || o.Baseline != "b" ||
		!reflect.DeepEqual(o.Filter, filter) {
		t.Errorf("got %+v, %v", o, err)
	}
}

func TestBadOptions(t *testing.T) {
	for want, block := range map[string]scenario.Report{
		`report.lang: there is no "german"; choose from en, fr`: {Lang: "german"},
		`did you mean "agreed_s"`:                               {Metrics: units.List{"agred_s"}},
		`report.metrics: there is no "messages_ack"`:            {Metrics: units.List{"messages_ack"}},
		`report.columns: there is no "nodes"`:                   {Columns: "nodes"},
		`report.compare: there is no "nodes"`:                   {Compare: "nodes"},
		`report.baseline: there is no "3s"`:                     {Compare: "link.hello", Baseline: "3s"},
		"density needs a mobility model":                        {Against: "density"},
		"name two metrics":                                      {Tradeoff: units.List{"links", "agreed_s"}},
		"algorithm makes the columns":                           {Rows: units.List{"algorithm"}, Columns: "algorithm"},
		`report.filter: there is no "3s"`: {
			Filter: map[string]units.List{"link.hello": {"3s"}},
		},
		`report.baseline: there is no "a"`: {
			Baseline: "a", Filter: map[string]units.List{"algorithm": {"b"}},
		},
	} {
		_, err := options.Resolve(threeAlgorithms(), block)
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
