package scenariofile

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/internal/lang"
	"electsim/internal/scenario"
)

func acting(d scenario.Description) map[string]string {
	values := map[string]string{}
	for _, stated := range d.Acting(lang.English) {
		values[stated.Key] = strings.ReplaceAll(stated.Value, "\u00a0", " ")
	}
	return values
}

func method(l lang.Lang, sc *Scenario) string {
	return strings.ReplaceAll(strings.Join(scenario.Method(l, each(sc, (*Point).Describe)), " "), "\u00a0", " ")
}

func TestEverySettingThatActsIsListedAndNoOther(t *testing.T) {
	contacts := write(t, filepath.Join(t.TempDir(), "met.txt"), "0 CONN 0 1 up\n50 CONN 0 1 down\n")
	const ideal = "radio: {model: ideal}\n"
	for text, want := range map[string]map[string]string{
		lined + "radio: {model: ideal, loss: 7%}\nlink: {reliable: false}": {
			"link.reliable": "no", "radio.loss": "7%", "radio.delay": "2 ms to 10 ms", "link.hello": "", "radio.range": "",
		},
		lined + ideal: {"link.reliable": "", "energy.idle_w": "", "topology.order": "ascending", "topology.degree": ""},
		lined + ideal + "faults: {at: 9s, loss: 1}": {"link.reliable": "yes"},
		"algorithms: beta\nmobility: {trace: " + contacts + "}": {
			"mobility.trace": "met.txt", "radio.range": "", "radio.propagation": "", "mobility.pause": "", "radio.rate": "2",
		},
		"algorithms: beta\nmobility: {model: random-waypoint, area: 700}\nlink: {hello: off}": {
			"mobility.area": "700 × 700", "mobility.pause": "0 s", "mobility.step": "", "link.max_missed": "", "link.fifo": "",
		},
	} {
		got := acting(parse(t, text).Points[0].Describe())
		for key, value := range want {
			if got[key] != value {
				t.Errorf("%s is %q, not %q, in:\n%s", key, got[key], value, text)
			}
		}
	}
}

func TestMethodSaysWhatIsFixed(t *testing.T) {
	sc := parse(t, moving+"faults: {at: [50s, 60s], crash: leader}\nsweep: {mobility.speed: [1, 2]}")
	want := "A run lasts 300 s, starts the algorithms at 5 s, has 20 nodes, ranks the nodes by their ids " +
		"and has every node begin the election. " +
		"The nodes move by the random waypoint model and are spread over 500 × 500 m. " +
		"The radio is IEEE 802.11b in ad hoc mode, has a range of 250 m, follows two-ray ground " +
		"propagation and sends at 2 Mb/s. " +
		"The link layer sends a hello every 1 s, takes a link down after 3 missed hellos and makes " +
		"unicasts to neighbours reliable. " +
		"At a time drawn between 50 s and 60 s, the leader crashes."
	if got := method(lang.English, sc); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
	for _, l := range lang.All() {
		if got := method(l, parse(t, everyKey, "link.hello=2s")); strings.Contains(got, "%!") || strings.Contains(got, "%s") {
			t.Errorf("%s: %s", l, got)
		}
	}
}

func TestAnAlgorithmHasItsOwnLink(t *testing.T) {
	const world = "topology: {shape: line}\nlink: {hello: off, max_missed: 5}\nalgorithms:\n- beta\n"
	p := parse(t, world+"- {use: alpha, link: {hello: 2s}}\n- {use: beta, label: same, link: {hello: off}}").Points[0]
	if p.Algorithms[0].Link != nil || p.Algorithms[2].Link != nil {
		t.Errorf("links that are the point's are stored: %+v", p.Algorithms)
	}
	if link := instance(t, p.For(p.Algorithms[1]), 1).Settings.Link; link.Hello.String() != "2s" || link.MaxMissed != 5 {
		t.Errorf("alpha has %+v", link)
	}
	refused(t, world+"- {use: alpha, link: {hello: 1ms}}", "s.yaml:5: ", "at least 10ms")
	refused(t, world+"- {use: alpha, link: {helo: 1s}}", "s.yaml:5: ", `did you mean "hello"`)
	refused(t, moving, "s.yaml:1: ", "needs to know its neighbours", "algorithms.alpha.link.hello=off")
}

func TestAFaultsTimeIsDrawnForEachRepetition(t *testing.T) {
	p := parse(t,
		lined+"faults: [{at: [50s, 60s], crash: 1}, {at: 70s, restart: 1}, {at: [50s, 60s], crash: 2}]").Points[0]
	seconds := map[int]int{}
	for repetition := 1; repetition <= 200; repetition++ {
		faults := instance(t, p, repetition).Settings.Faults
		expectJSON(t, instance(t, p, repetition).Settings.Faults, asJSON(t, faults))
		if faults[0].Drawn() || faults[1].At.String() != "70s" || faults[0].At == faults[2].At {
			t.Fatalf("drew %+v", faults)
		}
		seconds[int(faults[0].At.Std().Seconds())]++
	}
	expectJSON(t, slices.Sorted(maps.Keys(seconds)), "[50,51,52,53,54,55,56,57,58,59]")
	expectJSON(t, p.Settings.Faults[0], `{"at":["50s","60s"],"crash":"1"}`)
}
