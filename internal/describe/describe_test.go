package describe

import (
	"fmt"
	"strings"
	"testing"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/lang"
	"electsim/internal/scenariofile"
)

func TestEveryBuiltInAlgorithmIsDescribedInEveryLanguage(t *testing.T) {
	for _, algorithm := range builtin.All() {
		stored := algorithm.Declaration
		stored.About.Summary = "as an earlier release put it"
		if got := Algorithm(lang.English, stored); got != algorithm.About.Summary {
			t.Errorf("%s is described as %q", algorithm.Name, got)
		}
		for _, l := range lang.All() {
			if l != lang.English && Algorithm(l, stored) == algorithm.About.Summary {
				t.Errorf("catalogue/%s/algorithms.json lacks %q", l, algorithm.About.Summary)
			}
		}
	}
}

func TestAnotherAlgorithmOfTheSameNameKeepsItsOwnWords(t *testing.T) {
	own := election.Declaration{Name: "flooding", About: election.About{Summary: "100% mine."}}
	if got := Algorithm(lang.French, own); got != "100% mine." {
		t.Errorf("got %q", got)
	}
}

// caveat is what a scenario's first algorithm is warned of, after forget has removed parameters.
func caveat(t *testing.T, text string, forget ...string) string {
	t.Helper()
	if !strings.Contains(text, "topology:") {
		text += "\nmobility: {model: random-waypoint, area: 500}"
	}
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, builtin.All())
	if err != nil {
		t.Fatal(err)
	}
	point, choice := sc.Points[0], sc.Points[0].Algorithms[0]
	for _, name := range forget {
		delete(choice.Params, name)
	}
	for _, algorithm := range builtin.All() {
		if algorithm.Name == choice.Use {
			exposure := Exposure{Settings: point.Settings}
			for _, warning := range Caveats(algorithm.Declaration, choice.Label, choice.Params, exposure) {
				_, hazards, _ := strings.Cut(warning.String(), " to ")
				hazards, _, _ = strings.Cut(hazards, ", which")
				return hazards
			}
		}
	}
	return ""
}

func TestCaveatsNameOnlyTheHazardsThatTheRunsMeet(t *testing.T) {
	const crash, ring = "\nfaults: [{at: 20s, crash: leader}]", "\ntopology: {shape: ring}"
	for text, want := range map[string]string{
		"algorithms: [vkt]\nradio: {loss: 0.3}\nlink: {reliable: false}" + crash: "",
		"algorithms: [hatzis]":                                                    "",
		"algorithms: [hatzis]" + crash:                                            "node crashes",
		"algorithms: [hatzis]" + ring + crash:                                     "node crashes and a lack of motion",
		"algorithms: [hatzis]\ntopology: {shape: complete}":                       "",
		"algorithms: [vkt-lean]\nparams: {overhear: false}\nlink: {hello: off}":   "unreported link losses",
		"algorithms: [mwv]":                                                       "links that come and go",
		"algorithms: [lelann]" + ring:                                             "",
		"algorithms: [lelann]\nradio: {loss: 0.2}" + ring:                         "links that come and go",
		"algorithms: [lelann]\nradio: {model: ideal}\nlink: {fifo: false}" + ring: "reordered messages",
		"algorithms: [cel]":                                                       "",
		"algorithms: [cel]\nlink: {reliable: false}":                              "lost unicasts",
		"algorithms: [cel]\nparams: {repair: false}":                              "lost broadcasts",
		"algorithms: [cel]\nparams: {repair: false}\nradio: {model: ideal}":       "",
	} {
		if got := caveat(t, text); got != want {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

func TestRunsStoredBeforeTheRepairGetItsCaveat(t *testing.T) {
	if got := caveat(t, "algorithms: [topology-aware]", "repair", "repair_after"); got != "lost broadcasts" {
		t.Errorf("got %q", got)
	}
}

func TestANodeThatLeavesATraceCountsAsACrash(t *testing.T) {
	for _, algorithm := range builtin.All() {
		for _, departures := range []bool{false, true} {
			exposure := Exposure{Departures: departures}
			exposure.Radio.Model, exposure.Link.FIFO, exposure.Link.Notices = "ideal", true, true
			warnings := fmt.Sprint(Caveats(algorithm.Declaration, "it", nil, exposure))
			if algorithm.Name == "hatzis" && strings.Contains(warnings, "node crashes") != departures {
				t.Errorf("with departures %v: %s", departures, warnings)
			}
		}
	}
}

func TestEveryBuiltInAlgorithmHasAPrintedNameAndAnOrigin(t *testing.T) {
	for _, algorithm := range builtin.All() {
		if algorithm.About.Title == "" || algorithm.About.Origin == "" {
			t.Errorf("%s has the title %q and the origin %q", algorithm.Name, algorithm.About.Title, algorithm.About.Origin)
		}
	}
}
