package scenariofile

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"electsim/internal/scenario"
)

// These bytes name every stored run that uses the defaults. A new key must not appear in them.
func TestDefaultsKeepTheirSpelling(t *testing.T) {
	sc := parse(t, lined)
	expectJSON(t, sc.Points[0].Settings,
		`{"duration":"300s","start":"5s","warmup":"0s","seed":1,"nodes":20,"values":"id","initiators":"all",`+
			`"topology":{"shape":"line"},"radio":{"model":"802.11b","range":250,"loss":0,`+
			`"propagation":"two-ray","fading":"none","rate":2},`+
			`"link":{"hello":"1s","max_missed":3,"reliable":true,"jitter":"10ms","fifo":true,"notices":true},`+
			`"energy":{"transmit_w":1.14,"receive_w":0.939,"idle_w":0.819,"battery_j":[300,600]},`+
			`"limits":{"messages":20000000,"in_flight":200000}}`)
	if sc.Name != "s" || sc.Repetitions != 10 || sc.Warnings != nil {
		t.Errorf("name %q, %d repetitions, warnings %q", sc.Name, sc.Repetitions, sc.Warnings)
	}
	expectJSON(t, parse(t, lined+"radio: {model: ideal}").Points[0].Settings.Radio,
		`{"model":"ideal","range":250,"loss":0,"delay":["2ms","10ms"],"fading":"none"}`)
	expectJSON(t, parse(t, moving+"radio: {model: 802.11g, propagation: log-distance}").Points[0].Settings.Radio,
		`{"model":"802.11g","range":250,"loss":0,"propagation":"log-distance","exponent":3,"fading":"none","rate":6}`)
}

const everyKey = `name: all
duration: 2000000.000000001s
start: 6
warmup: 1m
seed: -9007199254740993
nodes: 3
values: [1.5, 7, -2]
initiators: [2, 0]
algorithms:
  [alpha,
   {use: alpha, label: slow, params: {heartbeat: 20s, max_missed: 6, share: 0.25, announce: true, elect: smallest}}]
baseline: slow
mobility: {model: random-waypoint, area: [500, 400], speed: [1, 9], pause: 10s, connected: true}
radio:
  {model: 802.11a, range: 100, loss: 0.07, propagation: log-distance, exponent: 2.7, shadowing: 4,
   fading: nakagami, nakagami_m: 1.5,
   rate: 12, rts_cts: true, background: {rate: 2, bytes: 500}, attributes: {"ns3::WifiPhy::RxGain": 1}}
link: {hello: off, reliable: false, jitter: 0}
energy: {transmit_w: 2, receive_w: 1, idle_w: 0}
limits: {messages: 1e6, in_flight: 1_000}
faults:
  - {at: 10s, crash: leader, restart_after: 30s}
  - {at: [20s, 25s], restart: 1}
  - {at: 30s, cut: [leader, 1], for: 1s}
  - {at: 40s, join: [0, 1]}
  - {at: 50s, partition: {area: [100, 0, 0, 50]}}
  - {at: 60s, loss: 0.5, for: 5s}
  - {at: 70s, churn: {uptime: 10s, downtime: 1s}}
  - {at: 80s, value: {node: 2, to: 0}}
`

func TestSettingsReadBackUnchanged(t *testing.T) {
	for _, text := range []string{
		strings.ReplaceAll(everyKey, "alpha,\n   {use: alpha, label: slow, params: {heartbeat: 20s, max_missed: 6, "+
			"share: 0.25, announce: true, elect: smallest}}", "{use: beta, label: slow}"),
		moving, lined + "values: battery\ninitiators: one\nfaults: []",
		"algorithms: beta\ntopology: {shape: ring, order: [1, 0, 2]}\nradio: {model: ideal, delay: 1s}\n" +
			"link: {fifo: false, notices: false}",
		"algorithms: beta\ntopology: {shape: random, order: random, degree: 3}",
		"algorithms: beta\ntopology: {edges: [[0, 1]]}", "algorithms: beta\ntopology: {edges: []}",
	} {
		settings := parse(t, text).Points[0].Settings
		var stored scenario.Settings
		if err := json.Unmarshal([]byte(asJSON(t, settings)), &stored); err != nil {
			t.Fatal(err)
		}
		point, err := NewPoint(stored, ".")
		if err != nil {
			t.Fatal(err)
		}
		// The JSON is a scenario too.
		again := parse(t, `{"algorithms": "beta", `+asJSON(t, settings)[1:]).Points[0].Settings
		for _, got := range []scenario.Settings{stored, point.Settings, again} {
			if !reflect.DeepEqual(got, settings) {
				t.Errorf("\n got %+v\nwant %+v", got, settings)
			}
		}
	}
}

func TestEveryKeyArrives(t *testing.T) {
	sc := parse(t, everyKey, "link.hello=2s")
	p := sc.Points[0]
	expectJSON(t, p.Algorithms[1], `{"use":"alpha","label":"slow",`+
		`"params":{"announce":true,"elect":"smallest","heartbeat":20,"max_missed":6,"share":0.25}}`)
	expectJSON(t, p.Settings.Faults[4].Partition, `{"area":[0,0,100,50]}`)
	expectJSON(t, p.Settings.Radio.Attributes, `{"ns3::WifiPhy::RxGain":"1"}`)
	expectJSON(t, []any{sc.Baseline, p.Settings.Duration, p.Settings.Seed, p.Settings.Limits},
		`["slow","2000000.000000001s",-9007199254740993,{"messages":1000000,"in_flight":1000}]`)
	in := instance(t, p, 1)
	expectJSON(t, []any{in.Values, in.Initiators}, `[[1.5,7,-2],[0,2]]`)
}

func TestImpossibleValuesAreRefusedAtTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"duraton: 5s":                                `unknown key "duraton"; did you mean "duration"?`,
		"radio: {rnage: 5}":                          `"radio.rnage"; did you mean "range"?`,
		"range: 5":                                   "belongs under `radio`",
		"radio.range: 5":                             "`radio: {range: ...}`",
		"radio: ideal":                               "expected a block of keys (model,",
		"radio: {model: 802.11n}":                    `unknown "802.11n"`,
		"radio: {range: -1}":                         "radio.range: must be above 0",
		"radio: {range: .inf}":                       "not a number",
		"radio: {range: NaN}":                        "not a number",
		"radio: {range: 5s}":                         "wrong unit",
		"radio: {loss: 20}":                          "0.2 or 20%",
		"radio: {rate: 54}":                          "choose from 1, 2, 5.5, 11",
		"radio: {background: {rate: 2 Mb/s}}":        "not a number",
		"radio: {rate: 0}":                           "above 0",
		"radio: {background: {rate: 1}}":             "background.bytes",
		"radio: {model: ideal, delay: 0}":            "at least 1ms",
		"radio: {model: ideal, delay: [2s, 1s]}":     "smaller value first",
		"radio: {model: ideal, fading: nakagammi}":   `did you mean "nakagami"`,
		"link: {max_missed: 0}":                      "link.max_missed",
		"link: {reliable: maybe}":                    "neither true nor false",
		"link: {hello: -1s}":                         "link.hello",
		"nodes: 0":                                   "at least 1",
		"nodes: 2.5":                                 "not a whole number",
		"nodes: [5, 10]":                             "under `sweep`",
		"nodes: 1000000":                             "limit of 10000",
		"nodes: 99999999999999999999":                "too large",
		"repetitions: 0":                             "at least 1",
		"repetitions: 9223372036854775807":           "limit of 200000",
		"duration: 1000h":                            "limit",
		"duration: 31d":                              "over the limit of 30 days",
		"faults: [{at: [], crash: 1}]":               "not 0 times",
		"faults: [{at: [2s, 2s], crash: 1}]":         "interval is empty",
		"faults: [{at: [2s, 0s], crash: 1}]":         "earlier time first",
		"faults: [{at: [-2s, 0s], crash: 1}]":        "faults.0.at: must be from 0",
		"faults: [{at: [2s, 40d], crash: 1}]":        "faults.0.at: must be from 0",
		"duration: 4s":                               "only start at 5s",
		"duration: soon":                             "not a time",
		"warmup: 300s":                               "nothing to measure",
		"values: randm":                              `did you mean "random"`,
		"initiators: [20]":                           "ids are 0 to 19",
		"initiators: [1, 1]":                         "twice",
		"initiators: []":                             "empty",
		"baseline: alpa":                             `did you mean "alpha"`,
		"params: {hartbeat: 1s}":                     `did you mean "heartbeat"`,
		"params: {heartbeat: 0}":                     "at least 1ms",
		"params: {max_missed: 101}":                  "at most 100",
		"params: {elect: smalest}":                   `did you mean "smallest"`,
		"energy: {idle_w: 5}":                        "less than the idle draw",
		"topology: {shape: ring}":                    "not both",
		"Mobility: {model: static}":                  "given twice",
		"faults: [{crash: 1}]":                       "say when",
		"faults: [{at: 1s}]":                         "say what happens",
		"faults: [{at: -1s, crash: 1}]":              "faults.0.at",
		"faults: [{at: 1s, crash: 20}]":              `no node "20"`,
		"faults: [{at: 1s, crash: 1, loss: 1}]":      "crash and loss",
		"faults: [{at: 1s, crash: 1, for: 1s}]":      "`restart_after` ends a crash",
		"faults: [{at: 1s, cut: [1, 1]}]":            "two different nodes",
		"faults: [{at: 1s, cut: [1]}]":               "two different nodes",
		"faults: [{at: 1s, cut: [0, 1], for: 0}]":    "above 0",
		"faults: [{at: 1s, partition: {area: [1]}}]": "two corners",
		"faults: [{at: 1s, churn: {uptime: 1s}}]":    "downtime",
		"faults: [{at: 1s, value: {node: 1}}]":       "give `to`",
		"sweep: {nodez: [1]}":                        `did you mean "nodes"`,
		"sweep: {nodes: []}":                         "no values",
		"sweep: {nodes: [5, 5]}":                     "twice",
		"sweep: {nodes: [5, 0]}":                     "at least 1",
		"sweep: {repetitions: [1, 2]}":               "cannot be swept",
		"sweep: {radio.delay: [1s, 2s]}":             "would change nothing",
		"sweep: {algorithms.alpa.heartbeat: [1s]}":   `did you mean "alpha"`,
	} {
		refused(t, moving+line, "s.yaml:3: ", want)
	}
}

func TestAlgorithmsAreRefusedAtTheirLine(t *testing.T) {
	const world = "topology: {shape: line}\nalgorithms:\n  - beta\n  - "
	for entry, want := range map[string]string{
		"alpa":                          `unknown algorithm "alpa"; did you mean "alpha"?`,
		"beta":                          "two algorithms have the label",
		"alpha: {heartbeat: 1s}":        "{use: NAME",
		"{use: alpha, params: {hb: 1}}": `alpha has no parameter "hb"`,
		"rooted":                        "initiators: one",
		"on-ring":                       "needs a fixed ring",
		"on-complete":                   "needs a fixed complete graph",
		"walking":                       "random-walk",
	} {
		refused(t, world+entry, "s.yaml:4: ", want)
	}
	refused(t, world+"{use: alpha, params: {announce: true}}", "--set", "sets its own", "params.announce=false")
	refused(t, "nodes: 5", "s.yaml:1: ", "list the algorithms")
	refused(t, "algorithms: [beta]", "s.yaml:1: ", "give `mobility`")
}

func TestNeeds(t *testing.T) {
	refused(t, moving, "--set", "this scenario has random-waypoint mobility", "algorithms=[on-ring]")
	refused(t, moving, "--set", "links that never change", "algorithms=[on-static]")
	refused(t, lined+"link: {hello: off}", "s.yaml:1: ", "link.hello: off")
	refused(t, lined+"faults: [{at: 9s, crash: 1}]", "--set", "the crash at 9s", "algorithms=[on-static]")
	refused(t, lined+"values: battery\nradio: {model: ideal}", "s.yaml:3: ", "802.11")
	parse(t, lined+"faults: [{at: 0s, cut: [0, 1]}, {at: 9s, loss: 0.1}]", "algorithms=[on-static]")
	parse(t, "algorithms: [on-static]\nmobility: {model: static, positions: [[0, 0], [1, 1]]}")
	parse(t, "algorithms: [on-ring, on-complete, on-static, rooted]\ntopology: {shape: complete}\ninitiators: one")
}

func TestIgnoredSettingsAreNamedAndLeaveNoTrace(t *testing.T) {
	for _, c := range []struct{ base, set, want string }{
		{moving, "link.fifo=false", "link.fifo is ignored: it is for `radio.model: ideal`"},
		{moving, "radio.delay=1s", "radio.delay is ignored"},
		{moving, "radio.exponent=4", "radio.exponent is ignored"},
		{moving, "energy.battery_j=4", "energy.battery_j is ignored"},
		{lined, "radio.range=10", "radio.range is ignored"},
		{moving + "radio: {model: ideal}", "radio.fading=nakagami", "radio.fading is ignored"},
		{moving + "radio: {model: ideal}", "link.hello=off", "link.hello is ignored"},
	} {
		sc := parse(t, c.base, c.set)
		if len(sc.Warnings) != 1 || !strings.Contains(sc.Warnings[0], c.want) {
			t.Errorf("%s: warnings %q", c.set, sc.Warnings)
		}
		expectJSON(t, sc.Points[0].Settings, asJSON(t, parse(t, c.base).Points[0].Settings))
	}
	if sc := parse(t, moving+"radio: {model: ideal, fading: none}\nlink: {hello: 1s, jitter: 10ms}"); sc.Warnings != nil {
		t.Errorf("defaults were warned of: %q", sc.Warnings)
	}
	expectJSON(t, parse(t, moving+"faults: [{at: 400s, crash: 1}]").Warnings,
		`["s.yaml:3: the fault at 400s never strikes in a run of 300s"]`)
	expectJSON(t, parse(t, moving+"link: {up_after: 5}").Warnings,
		`["s.yaml:1: the algorithms start at 5s, before hellos every 1s have found all neighbours"]`)
	expectJSON(t, parse(t, moving+"link: {up_after: 4}").Warnings, `null`)
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{everyKey, moving + "sweep: {nodes: [1, 2], algorithms.alpha.heartbeat: [1s]}", plainFile,
		"a: &a {b: 1}\nc: {<<: *a}"} {
		f.Add(text, "radio.range=100")
	}
	f.Fuzz(func(t *testing.T, text, set string) {
		if strings.Contains(strings.ToLower(text+set), "trace") {
			t.Skip("it would read whatever file the fuzzer names")
		}
		sc, err := Parse("s.yaml", []byte(text), Overrides{Sets: []string{set}}, testAlgorithms)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "s.yaml") && !strings.HasPrefix(err.Error(), "--set") {
				t.Fatalf("no place in %q", err)
			}
			return
		}
		if _, err := NewPoint(sc.Points[0].Settings, "."); err != nil {
			t.Fatalf("accepted settings are refused once stored: %v", err)
		}
	})
}
