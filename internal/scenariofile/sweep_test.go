package scenariofile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func labels(p *Point) string { return strings.Join(p.Labels, "|") }

func TestSweepTakesEveryCombinationInTheFilesOrder(t *testing.T) {
	sc := parse(t, moving+"sweep: {radio: {range: [200, 0.25km]}, nodes: [5, 10]}")
	expectJSON(t, sc.SweptKeys, `["radio.range","nodes"]`)
	expectJSON(t, each(sc, labels), `["200|5","200|10","250|5","250|10"]`)
	expectJSON(t, each(sc, func(p *Point) float64 { return p.Settings.Radio.Range + float64(p.Settings.Nodes) }),
		`[205,210,255,260]`)
}

func TestSweptBlocksComeBeforeTheirKeys(t *testing.T) {
	sc := parse(t, `algorithms: [beta]
sweep:
  mobility.speed: [2, [1, 3]]
  mobility: [{label: walkers, model: random-waypoint, area: [50, 50]}, {model: random-waypoint, area: [9, 9]}]`,
		"mobility.area=[7, 7]")
	expectJSON(t, each(sc, labels),
		`["2|walkers","2|random-waypoint area=[7, 7]","[1, 3]|walkers","[1, 3]|random-waypoint area=[7, 7]"]`)
	expectJSON(t, each(sc, func(p *Point) any { return []any{p.Settings.Mobility.Speed, p.Settings.Mobility.Area[0]} }),
		`[[[2,2],7],[[2,2],7],[[1,3],7],[[1,3],7]]`)
}

func TestParametersAndFaultsCanBeSwept(t *testing.T) {
	const two = "algorithms: [alpha, beta, {use: beta, label: own, params: {heartbeat: 9}}]\ntopology: {shape: line}\n"
	heartbeats := func(p *Point) (seconds []any) {
		for _, choice := range p.Algorithms {
			seconds = append(seconds, choice.Params["heartbeat"])
		}
		return seconds
	}
	for _, key := range []string{"algorithms.beta.params.heartbeat", "algorithms.beta.heartbeat",
		"algorithms.1.params.heartbeat"} {
		text := two + "sweep: {" + key + ": [3s, 4s]}"
		expectJSON(t, each(parse(t, text), heartbeats), `[[2,3,9],[2,4,9]]`)
		expectJSON(t, each(parse(t, text, "algorithms.beta.heartbeat=7"), heartbeats), `[[2,7,9]]`)
	}
	expectJSON(t, each(parse(t, two+"sweep: {params.heartbeat: [3s, 4s]}"), heartbeats), `[[3,3,9],[4,4,9]]`)
	sc := parse(t, two+"faults: [{at: 9s, loss: 1}]\nsweep: {faults.0.loss: [0, 50%]}")
	expectJSON(t, each(sc, func(p *Point) any { return p.Settings.Faults }), `[[{"at":"9s"}],[{"at":"9s","loss":0.5}]]`)
}

func TestSet(t *testing.T) {
	const swept = moving + "sweep: {nodes: [5, 10], radio.range: [100, 200]}"
	for set, want := range map[string]string{
		"nodes=7":                  `["100","200"]`,
		"Radio.Range=7":            `["5","10"]`,
		"radio={range: 7}":         `["5","10"]`,
		"radio={loss: 0.1}":        `["5|100","5|200","10|100","10|200"]`,
		"sweep.nodes=[3]":          `["3|100","3|200"]`,
		"sweep.radio.range=null":   `["5","10"]`,
		"sweep={seed: [1, 2]}":     `["1","2"]`,
		"sweep=null":               `[""]`,
		"mobility.pause=null":      `["5|100","5|200","10|100","10|200"]`,
		"topology.shape.deep=null": `["5|100","5|200","10|100","10|200"]`,
	} {
		expectJSON(t, each(parse(t, swept, set), labels), want)
	}
	s := parse(t, moving, "topology.shape=ring", "nodes=3", "nodes=4").Points[0].Settings
	if s.Mobility != nil || s.Nodes != 4 {
		t.Errorf("got %+v", s)
	}
	for set, want := range map[string]string{
		"nodes": "KEY=VALUE", "nodes=": "KEY=VALUE", "radio..range=1": "KEY=VALUE", "nodez=1": `did you mean "nodes"`,
		"radio.loss=0,2": "comma", "nodes=[1": "not valid YAML", "mobility.area.2=1": "count from 0",
		"mobility.model.x=1": "single value",
	} {
		refused(t, moving, "--set "+set+": ", want, set)
	}
	if sc := parse(t, moving+"baseline: alpha", "algorithms=[beta]"); sc.Baseline != "" || len(sc.Warnings) != 1 {
		t.Errorf("baseline %q, warnings %q", sc.Baseline, sc.Warnings)
	}
}

const (
	twoCars   = "time,node,x,y\n0,veh10,0,0\n40,veh10,100,0\n0,veh2,5,5\n40,veh2,5,90\n"
	threeCars = twoCars + "20,veh30,0,0\n40,veh30,9,9\n"
)

func TestTraceFlagReplacesTheWorld(t *testing.T) {
	t.Chdir(t.TempDir())
	file := write(t, "elsewhere/s.yaml", moving+"nodes: 9\nsweep: {nodes: [5, 10], mobility.pause: [0, 5]}")
	load := func(overrides Overrides) *Scenario {
		sc, err := Load(file, overrides, testAlgorithms)
		if err != nil {
			t.Fatal(err)
		}
		return sc
	}
	summary := func(p *Point) any { return []any{labels(p), p.Settings.Nodes, p.Settings.Duration} }
	two, three := write(t, "two.csv", twoCars), write(t, "more/three.csv", threeCars)
	expectJSON(t, each(load(Overrides{Traces: []string{two}}), summary), `[["",2,"40s"]]`)
	sc := load(Overrides{Traces: []string{two, three}, Sets: []string{"mobility.offset=10s"}})
	expectJSON(t, sc.SweptKeys, `["mobility"]`)
	expectJSON(t, each(sc, summary), `[["two.csv",2,"30s"],["three.csv",3,"30s"]]`)
}

func TestTraceBesideTheFile(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "traces/cars.csv"), threeCars)
	file := write(t, filepath.Join(dir, "s.yaml"), "algorithms: [beta]\n"+
		"mobility: {trace: traces/cars.csv, presence: sampled}\nduration: 60s\ninitiators: one\n"+
		"sweep: {radio.range: [100, 200]}")
	sc, err := Load(file, Overrides{}, testAlgorithms)
	if err != nil {
		t.Fatal(err)
	}
	if sc.Points[0].Traces[0] != sc.Points[1].Traces[0] || len(sc.Warnings) == 0 {
		t.Errorf("the trace was read twice, or nothing says that the run outlasts it: %q", sc.Warnings)
	}
	for repetition := 1; repetition <= 20; repetition++ {
		if in := instance(t, sc.Points[0], repetition); len(in.Initiators) != 1 || in.Initiators[0] == 2 {
			t.Errorf("initiators %v, although node 2 has not entered", in.Initiators)
		}
	}
	if id, err := instance(t, sc.Points[0], 1).Node("veh10"); id != 1 || err != nil {
		t.Errorf("veh10 is %d, %v", id, err)
	}
	for set, want := range map[string]string{"initiators=[veh3]": `no node "veh3"; did you mean`,
		"sweep.nodes=[2, 4]": "only 3 nodes", "mobility.trace=absent.csv": "absent.csv"} {
		if _, err := Load(file, Overrides{Sets: []string{set}}, testAlgorithms); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", set, err)
		}
	}
	if err := os.Remove(file); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(file, Overrides{}, testAlgorithms); err == nil ||
		!strings.Contains(err.Error(), "neither a file nor a built-in") {
		t.Error(err)
	}
}
