package scenariofile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/tuning"
)

var tunable = []election.Algorithm{declare("beat", election.Needs{},
	election.DurationParam("period", time.Second, "").AtMost(60).Tuned(0.2, 20),
	election.IntParam("max_missed", 3, "").AtLeast(1).Tuned(1, 6),
	election.FloatParam("share", 0.5, ""),
	election.BoolParam("announce", false, ""))}

const tuned = `algorithms: [beat]
mobility: {model: random-waypoint, area: 500}
tune: {budget: {frame_rate: [2, 0.5]}}
`

func parseTuned(t *testing.T, text string, sets ...string) *Scenario {
	t.Helper()
	sc, err := Parse("s.yaml", []byte(text), Overrides{Sets: sets}, tunable)
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func spellRanges(ranges []tuning.Range) string {
	var words []string
	for _, r := range ranges {
		words = append(words, fmt.Sprint(r.Key, " ", r.Low, " ", r.High))
	}
	return strings.Join(words, ", ")
}

func TestTheBudgetIsTheLastAxis(t *testing.T) {
	sc := parseTuned(t, tuned+"sweep: {nodes: [5, 9]}")
	expectJSON(t, sc.Tune, `{"minimize":"outage","cost":"frame_rate","budgets":[0.5,2],"trials":40,"worlds":6,"seed":1}`)
	expectJSON(t, sc.SweptKeys, `["nodes","budget"]`)
	expectJSON(t, each(sc, func(p *Point) []any { return []any{p.Labels, p.Budget, p.Training.Settings.Nodes} }),
		`[[["5","0.5"],0.5,5],[["5","2"],2,5],[["9","0.5"],0.5,9],[["9","2"],2,9]]`)

	only := parseTuned(t, tuned, "tune.only=2")
	expectJSON(t, []any{only.Tune.Budgets, each(only, func(p *Point) []string { return p.Labels })}, `[[0.5,2],[["2"]]]`)
	if off := parseTuned(t, tuned, "tune=off"); off.Tune != nil || len(off.Points) != 1 {
		t.Errorf("tune=off left %+v", off.Tune)
	}
}

func TestWhatIsSetStaysFixed(t *testing.T) {
	const params, hellos = "params.period 0.2 20, params.max_missed 1 6", "link.hello 0.2 20, link.max_missed 1 6"
	for set, want := range map[string]string{
		"seed=1":                                 params + ", " + hellos,
		"link.hello=off":                         params,
		"radio.model=ideal":                      params,
		"algorithms.beat.link.hello=2s":          params + ", link.max_missed 1 6",
		"params.period=1s":                       "params.max_missed 1 6, " + hellos,
		"sweep.params.period=[1s, 2s]":           "params.max_missed 1 6, " + hellos,
		"algorithms.beat.max_missed=3":           "params.period 0.2 20, " + hellos,
		"algorithms.beat.tune=off":               "",
		"algorithms.beat.tune.period=[500ms, 2]": "params.period 0.5 2, params.max_missed 1 6, " + hellos,
		"algorithms.beat.tune.share=[10%, 1]":    params + ", params.share 0.1 1, " + hellos,

		"algorithms.beat.tune.link.hello=[1s, 2s]":    params + ", link.hello 1 2, link.max_missed 1 6",
		"algorithms.beat.tune={link.hello: [1s, 2s]}": params + ", link.hello 1 2, link.max_missed 1 6",
	} {
		if got := spellRanges(parseTuned(t, tuned, set).Points[0].Ranges[0]); got != want {
			t.Errorf("%s:\n got %s\nwant %s", set, got, want)
		}
	}
	both := parseTuned(t, tuned, "algorithms.beat.tune.period=[1s, 2s]", "params.period=3s")
	if !strings.Contains(strings.Join(both.Warnings, "\n"), "params.period of beat is not tuned") {
		t.Errorf("warnings: %q", both.Warnings)
	}
}

func TestTrainingWorldsAreNeverReported(t *testing.T) {
	var first []string
	for _, sets := range [][]string{nil, {"tune.seed=2"}} {
		p := parseTuned(t, tuned, sets...).Points[0]
		if p.Settings.Seed != 1 {
			t.Errorf("%v: the reported worlds have the seed %d", sets, p.Settings.Seed)
		}
		first = append(first, asJSON(t, instance(t, p, 1).World), asJSON(t, instance(t, p.Training.Point, 1).World))
	}
	if slices.Sort(first); len(slices.Compact(first)) != 3 {
		t.Error("two training seeds and the reported one do not give three worlds")
	}
}

func TestAtTunesOnceForTheKeysThatItNames(t *testing.T) {
	const swept = "sweep: {nodes: [5, 9], mobility.area: {with: nodes, values: [200, 300]}, radio.loss: [0, 20%]}\n"
	for at, want := range map[string]string{
		"{radio: {loss: 10%}}": "5 200 0.1 5m0s, 9 300 0.1 5m0s",
		"{nodes: 9}":           "9 300 0 5m0s, 9 300 0.2 5m0s",
		"{nodes: 9, radio.loss: 0.1, duration: 1m}":    "9 300 0.1 1m0s",
		"{nodes: 7, mobility.area: 50, radio.loss: 0}": "7 50 0 5m0s",
	} {
		var trainings []*Training
		var got []string
		for _, p := range parseTuned(t, tuned+swept, "tune.at="+at).Points {
			if s := p.Training.Settings; !slices.Contains(trainings, p.Training) {
				trainings = append(trainings, p.Training)
				got = append(got, fmt.Sprint(s.Nodes, s.Mobility.Area[0], s.Radio.Loss, s.Duration.Std()))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: tuned at %q, want %s", at, got, want)
		}
	}
}

func TestAVariationHoldsTheSettingsUnlessItChangesTheTuning(t *testing.T) {
	sc := parseTuned(t, tuned+"robustness: [{label: a, set: {radio.loss: 0.1}}, {label: b, set: {tune.seed: 2}}, "+
		"{label: c, set: {params.period: 1s}}]")
	for i, held := range []bool{true, false, true} {
		if v := sc.Variations[i]; v.Scenario == nil || v.Scenario.Held != held {
			t.Errorf("the variation %s: %+v", v.Label, v)
		}
	}
}

func TestBadTuningIsRefusedWithItsLine(t *testing.T) {
	const head = "mobility: {model: random-waypoint, area: 500}\n"
	ranges := func(text string) string {
		return "tune: {budget: {frame_rate: 1}}\nalgorithms: [{use: beat, tune: " + text + "}]"
	}
	block := func(text string) string { return "algorithms: [beat]\ntune: " + text }
	more := func(text string) string { return block("{budget: {frame_rate: 1}, " + text + "}") }
	for text, want := range map[string]string{
		ranges("{period: [2s, 2s]}"):        "the range is empty",
		ranges("{period: [2s, 1s]}"):        "the smaller value first",
		ranges("{period: []}"):              "[low, high]",
		ranges("{period: 2s}"):              "to fix a value, set params.period",
		ranges("{period: [0,5, 2]}"):        "decimal comma",
		ranges("{period: [1s, 2m]}"):        "at most",
		ranges("{perod: [1s, 2s]}"):         "period",
		ranges("{max_missed: [0, 3]}"):      "at least 1",
		ranges("{max_missed: [1, 2.5]}"):    "whole",
		ranges("{announce: [false, true]}"): "only numbers and times",
		ranges("{link.hello: [1ms, 1s]}"):   "at least 10ms",
		ranges("{share: [-1e308, 1e308]}"):  "too wide",
		ranges("[1s, 2s]"):                  "write ranges",

		ranges("{period: [1, 2], params.period: [1, 3]}"): "two ranges",

		block("true"):                                    "a block of keys",
		block("{minimize: outage}"):                      "give the cost",
		block("{budget: [1, 2]}"):                        "name a metric",
		block("{budget: {frame_rate: []}}"):              "from 1 to 20 budgets",
		block("{budget: {frame_rate: [1, 0]}}"):          "above 0",
		block("{budget: {frame_rate: [1, 1.0]}}"):        "twice",
		block("{budget: {frame_rate: 1, byte_rate: 9}}"): "one metric",

		more("minimise: outage"):     "minimize",
		more("minimize: frame_rate"): "what the budget bounds",
		more("trials: 0"):            "from 1 to 200",
		more("worlds: 0"):            "from 1 to 1000",
		more("only: 2"):              "among the budgets",
		more("at: 3"):                "keys with values",
		more("at: {radio.los: 0}"):   "under tune.at",
		more("at: {repetitions: 2}"): "whole experiment",
		more("at: {link.hello: 2s}"): "to fix a value",
		more("at: {radio.loss: 2}"):  "under tune.at",

		more("trials: 200, worlds: 1000"): "over the limit",
		more("at: {nodes: 7}") + "\nsweep: {nodes: [5, 9], mobility.area: {with: nodes, values: [2, 3]}}": "a value too",
	} {
		_, err := Parse("s.yaml", []byte(head+text), Overrides{}, tunable)
		if !badinput.Is(err) || !strings.HasPrefix(err.Error(), "s.yaml:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\n got %v\nwant s.yaml:3: ...%s", text, err, want)
		}
	}
}
