package scenariofile

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
)

func declare(name string, needs election.Needs, params ...election.Param) election.Algorithm {
	return election.Algorithm{Declaration: election.Declaration{Name: name, Needs: needs, Params: params}}
}

var testAlgorithms = []election.Algorithm{
	declare("alpha", election.Needs{Neighbours: true},
		election.DurationParam("heartbeat", 2*time.Second, ""),
		election.IntParam("max_missed", 3, "").AtLeast(1).AtMost(100),
		election.FloatParam("share", 0.5, ""),
		election.BoolParam("announce", false, ""),
		election.ChoiceParam("elect", []string{"largest", "smallest"}, "")),
	declare("beta", election.Needs{}, election.DurationParam("heartbeat", time.Second, "")),
	declare("on-ring", election.Needs{Topology: election.Ring}),
	declare("on-complete", election.Needs{Topology: election.Complete}),
	declare("on-static", election.Needs{Topology: election.Static}),
	declare("walking", election.Needs{Mobility: "random-walk"}),
	{Declaration: election.Declaration{Name: "quiet", NoHellos: true}},
	declare("rooted", election.Needs{OneInitiator: true}),
}

const (
	moving = "algorithms: [alpha]\nmobility: {model: random-waypoint, area: [500, 500]}\n"
	lined  = "algorithms: [alpha]\ntopology: {shape: line}\n"
)

func parse(t testing.TB, text string, sets ...string) *Scenario {
	t.Helper()
	sc, err := Parse("s.yaml", []byte(text), Overrides{Sets: sets}, testAlgorithms)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return sc
}

func instance(t testing.TB, p *Point, repetition int) *scenario.Instance {
	t.Helper()
	in, err := p.Instance(repetition)
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// refused wants a bad-input message that begins with one text and contains the other.
func refused(t *testing.T, text, begins, contains string, sets ...string) {
	t.Helper()
	_, err := Parse("s.yaml", []byte(text), Overrides{Sets: sets}, testAlgorithms)
	if err == nil || !badinput.Is(err) || !strings.HasPrefix(err.Error(), begins) ||
		!strings.Contains(err.Error(), contains) {
		t.Errorf("%.200q %v:\n got %.300v\nwant %s...%s", text, sets, err, begins, contains)
	}
}

func asJSON(t testing.TB, v any) string {
	t.Helper()
	data, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func expectJSON(t testing.TB, got any, want string) {
	t.Helper()
	if text := asJSON(t, got); text != want {
		t.Errorf("\n got %s\nwant %s", text, want)
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func each[T any](sc *Scenario, pick func(*Point) T) []T {
	var picked []T
	for _, p := range sc.Points {
		picked = append(picked, pick(p))
	}
	return picked
}

// oneTo lists 1 to count, with commas.
func oneTo(count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = strconv.Itoa(i + 1)
	}
	return strings.Join(words, ", ")
}
