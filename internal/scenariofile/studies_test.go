package scenariofile

import (
	"path/filepath"
	"strings"
	"testing"
)

const chapter = `title: All of it
algorithms: [alpha, beta]
baseline: alpha
params: {share: 0.1}
mobility: {model: random-waypoint, area: 400, pause: 5s}
faults: [{at: 9s, crash: 1}, {at: 20s, restart: 1}]
sweep: {nodes: [5, 10]}
studies:
  - {name: size, title: By size}
  - {name: speed, sweep: {mobility.speed: [1, [5, 10]]}, mobility: {area: 700}, faults: [{at: 7s, crash: 2}]}
  - {name: ring, algorithms: [beta], topology: {shape: ring}, nodes: 3, faults: null, repetitions: {until: agreed_s}}
`

func studyLabels(sc *Scenario) map[string][]string {
	all := map[string][]string{}
	for _, study := range sc.Studies {
		all[study.Name] = each(study, labels)
	}
	return all
}

func TestAStudyMergesBlocksAndReplacesListsAndTheSweep(t *testing.T) {
	sc := parse(t, chapter)
	expectJSON(t, studyLabels(sc), `{"ring":[""],"size":["5","10"],"speed":["1","[5, 10]"]}`)
	size, speed, ring := sc.Studies[0], sc.Studies[1], sc.Studies[2]
	expectJSON(t, []string{sc.Name, sc.Title, size.Title, speed.Title, speed.Baseline, ring.Baseline},
		`["s","All of it","By size","","alpha",""]`)
	expectJSON(t, speed.Points[0].Settings.Mobility,
		`{"model":"random-waypoint","area":[700,700],"speed":[1,1],"pause":"5s"}`)
	expectJSON(t, speed.Points[0].Settings.Faults, `[{"at":"7s","crash":"2"}]`)
	s := ring.Points[0].Settings
	expectJSON(t, []any{s.Mobility, s.Faults, s.Nodes, ring.Warnings, ring.Until},
		`[null,null,3,null,{"until":"agreed_s","within":0.1,"min":10,"max":200}]`)
}

func TestAStudysTraceReplacesTheModel(t *testing.T) {
	cars := write(t, filepath.Join(t.TempDir(), "cars.csv"), twoCars)
	sc := parse(t, moving+"studies: [{name: cars, mobility: {trace: "+cars+"}}]")
	if s := sc.Studies[0].Points[0].Settings; s.Nodes != 2 || s.Mobility.Model != "" {
		t.Errorf("got %+v", s)
	}
}

func TestFlagsReachEveryStudyOrOne(t *testing.T) {
	sc := parse(t, chapter, "studies.Speed.repetitions=3", "repetitions=2", "name=mine", "title=Mine", "report.lang=fr",
		"studies.size=null")
	var got []any
	for _, study := range sc.Studies {
		got = append(got, study.Name, study.Title, study.Repetitions, study.Until, study.Report.Lang)
	}
	expectJSON(t, got, `["speed","",3,null,"fr","ring","",2,null,"fr"]`)
	expectJSON(t, []string{sc.Name, sc.Title, sc.Report.Lang}, `["mine","Mine","fr"]`)
	warnings := parse(t, chapter, "nodes=4").Studies[0].Warnings
	if len(warnings) != 1 || !strings.Contains(warnings[0], "nothing to sweep") {
		t.Errorf("a study without its sweep has the warnings %q", warnings)
	}
	expectJSON(t, each(parse(t, chapter, "studies=null"), labels), `["5","10"]`)
	refused(t, chapter, "--set studies.sped.nodes=3: ", `did you mean "speed"`, "studies.sped.nodes=3")
	refused(t, moving, "--set ", "has no studies", "studies.speed.nodes=3")
}

func TestBadStudiesAreRefusedAtTheirLine(t *testing.T) {
	for study, want := range map[string]string{
		"{name: SIZE}":    `two have the name "SIZE"`,
		"{name: Report}":  "another use",
		"{name: a/b}":     "names a folder",
		"{name: ..}":      "dot",
		"{name: 'why?'}":  "names a folder",
		"{name: nul.txt}": "Windows device",
		"{name: [a]}":     "one word",
		"{name: " + strings.Repeat("é", 51) + "}": "100 bytes",
		"{title: Speed}":                  "needs a name",
		"speed":                           "needs a name",
		"{name: x, studies: [{name: y}]}": "of its own",
		"{name: x, nodez: 3}":             `did you mean "nodes"? (in the study x)`,
		"{name: x, radio: {range: 0}}":    "above 0",
		"{name: x, repetitions: 49990}":   "limit of 200000",
	} {
		refused(t, chapter+"  - "+study, "s.yaml:12: ", want)
	}
	refused(t, moving+"studies: []", "s.yaml:3: ", "expected a list")
}

func TestKeysMoveTogether(t *testing.T) {
	const linked = moving +
		"sweep:\n  mobility.area: {with: nodes, values: [500, 707, 707]}\n  seed: [1, 2]\n  nodes: [20, 40, 80]\n"
	sc := parse(t, linked)
	expectJSON(t, each(sc, labels), `["500|1|20","707|1|40","707|1|80","500|2|20","707|2|40","707|2|80"]`)
	expectJSON(t, []any{sc.Linked, sc.Points[1].Settings.Mobility.Area, sc.Warnings},
		`[{"mobility.area":"nodes"},[707,707],null]`)
	refused(t, linked, "s.yaml:4: ", "has 3 values, but moves with nodes, which has 2", "sweep.nodes=[1, 2]")
	refused(t, linked, "s.yaml:4: ", "no list of its own", "nodes=5")
	for sweep, want := range map[string]string{
		"{nodes: {with: nodes, values: [1]}}":          "no list of its own",
		"{seed: [1], nodes: {with: seed}}":             "write it like",
		"{seed: [1], nodes: {with: seed, value: [1]}}": `did you mean "values"`,
	} {
		refused(t, moving+"sweep: "+sweep, "s.yaml:3: ", want)
	}
}

func TestLabelsOfSweptBlocksAreThoseThatRun(t *testing.T) {
	const blocks = "algorithms: [beta]\nsweep:\n" +
		"  mobility: [{model: random-waypoint, speed: 1}, {model: random-waypoint, speed: 20}]\n"
	for set, want := range map[string]string{
		"mobility.speed=5":            `["random-waypoint speed=5"]`,
		"sweep.mobility.speed=[2, 3]": `["random-waypoint|2","random-waypoint|3"]`,
	} {
		sc := parse(t, blocks, set)
		expectJSON(t, each(sc, labels), want)
		if len(sc.Warnings) != 2 {
			t.Errorf("%s: warnings %q", set, sc.Warnings)
		}
	}
}

func TestASweepThatLosesAKeyOrMissesAnAlgorithmIsWarnedOf(t *testing.T) {
	const two = "algorithms: [alpha, {use: beta, params: {heartbeat: 9}, link: {hello: off}}]\ntopology: {shape: line}\n"
	for text, want := range map[string]string{
		moving + "sweep: {mobility: [{model: static}, {model: static, area: " +
			"9}]}": "drops mobility.area (s.yaml:2)",
		two + "sweep: {params.heartbeat: [1, 2], seed: [1, 2]}":                               "does not reach beta",
		two + "sweep: {params.share: [0.1, 0.2]}":                                             "does not reach beta",
		two + "sweep: {link.hello: [1, 2]}":                                                   "does not reach beta",
		two + "sweep: {algorithms.alpha.share: [0.1, 0.2]}":                                   "",
		two + "sweep: {params.share: [0.1, 0.2], seed: {with: params.share, values: [1, 2]}}": "",
	} {
		got := parse(t, text).Warnings
		if len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("%s\n got %q\nwant %s", text, got, want)
		}
	}
}

func TestBadRepetitionsAreRefused(t *testing.T) {
	for rule, want := range map[string]string{
		"{within: 10%}":                       "name a metric",
		"{until: agreed_s, within: 10}":       "such as 0.1 or 10%",
		"{until: agreed_s, within: 0}":        "above 0",
		"{until: agreed_s, min: 20, max: 10}": "below min",
		"{until: agreed_s, min: 0}":           "at least 1",
		"{until: agreed_s, max: 1e9}":         "limit of 200000",
		"{until: agreed_s, whithin: 5%}":      `did you mean "within"`,
	} {
		refused(t, moving+"repetitions: "+rule, "s.yaml:3: ", want)
	}
}
