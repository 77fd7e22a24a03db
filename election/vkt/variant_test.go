package vkt_test

import (
	"reflect"
	"strings"
	"testing"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/election/vkt"
	"electsim/internal/eventlog"
)

// embedded changes nothing, but hides any method that is not Env's own.
type embedded struct{ election.Env }

func TestAVariantThatChangesNothingRunsAsItsBase(t *testing.T) {
	for _, base := range family {
		same := vkt.Variant{
			Name: "same",
			Base: base,
			New: func(env election.Env, _ election.Params, newBase func(election.Env) vkt.Node) vkt.Node {
				return newBase(embedded{env})
			},
		}.Algorithm()
		runs := simtest.Run(t, "algorithms: [same, "+base+`]
repetitions: 1
duration: 40s
nodes: 8
mobility: {model: random-waypoint, area: 600}
radio: {model: ideal}
faults: [{at: 10s, elect: 2}, {at: 20s, crash: leader}]`, same)
		if !reflect.DeepEqual(runs[0].Events[1:], runs[1].Events[1:]) {
			t.Errorf("a variant of %s has another log", base)
		}
		about := same.About
		if about.BibTeX != "" || about.VariantOf != base || !strings.Contains(about.OriginBibTeX, "Vasudevan") {
			t.Errorf("a variant of %s is credited as %+v", base, about)
		}
	}
}

// eager does not wait out the heartbeats of a leader whose link it has lost.
type eager struct{ vkt.Node }

func (n eager) LinkDown(peer election.ID) {
	n.Node.LinkDown(peer)
	if !n.InElection() && peer == n.Leader() {
		n.Elect()
	}
}

func TestAVariantCanChangeARule(t *testing.T) {
	variant := vkt.Variant{
		Name: "eager",
		New: func(env election.Env, _ election.Params, newBase func(election.Env) vkt.Node) vkt.Node {
			return eager{newBase(env)}
		},
	}.Algorithm()
	runs := simtest.Run(t, `
algorithms: [eager, vkt]
repetitions: 1
duration: 30s
nodes: 4
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 10s, crash: leader}]`, variant)
	if own, base := runs[0].Metrics["recovery_s"], runs[1].Metrics["recovery_s"]; !(own > 0 && own < 0.5 && base > 4) {
		t.Errorf("recovery in %v s, and in %v s for vkt", own, base)
	}
	if want := []int{2, 2, 2, eventlog.None}; !reflect.DeepEqual(runs[0].Leaders, want) {
		t.Errorf("leaders %v, want %v", runs[0].Leaders, want)
	}
}

func TestAnUnknownBaseIsNamed(t *testing.T) {
	defer func() {
		if got, _ := recover().(string); !strings.Contains(got, `"vkt-fast"`) {
			t.Errorf("recovered %q", got)
		}
	}()
	vkt.Variant{Name: "mine", Base: "vkt-fast"}.Algorithm()
}
