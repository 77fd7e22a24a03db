package scenariofile

import (
	"fmt"
	"strings"
	"testing"
)

// outcomes gives each variation's settings, or why it is skipped.
func outcomes(sc *Scenario) map[string]string {
	all := map[string]string{}
	for _, v := range sc.Variations {
		all[v.Label] = fmt.Sprint(v.Set)
		if v.Scenario == nil {
			all[v.Label] = v.Skipped.String()
		}
	}
	return all
}

func TestDefaultVariationsFollowTheExperiment(t *testing.T) {
	for text, want := range map[string]map[string]string{
		moving + "initiators: one": {
			"all-initiate": "initiators:all", "faster-hellos": "link.hello:250ms", "loss": "radio.loss:0.1",
			"fading": "radio.fading:nakagami", "lower-density": "radio.range:177", "higher-density": "radio.range:354",
			"feedback": "link.feedback:true", "hysteresis": "link.up_after:3", "shorter-sensing": "link.sensing_range:200",
		},
		moving + "radio: {loss: 0.2, fading: nakagami}": {
			"one-initiator": "initiators:one", "no-loss": "radio.loss:0", "no-fading": "radio.fading:none",
		},
		moving + "link: {feedback: true, up_after: 2, sensing_range: 240}": {
			"no-feedback": "link.feedback:false", "no-hysteresis": "link.up_after:1", "full-sensing": "link.sensing_range:0",
			"lower-density": "impossible here",
		},
		lined + "radio: {model: ideal}": {
			"faster-hellos": "no effect", "fading": "no effect", "lower-density": "no effect",
		},
		moving + "sweep: {radio.loss: [0, 0.2], radio.range: [100]}": {
			"loss": "itself varies", "lower-density": "itself varies",
		},
		moving + "sweep: {radio: [{range: 99}, {range: 150}]}": {
			"lower-density": "itself varies", "loss": "radio.loss:0.1",
		},
		"algorithms: rooted\ninitiators: one\ntopology: {shape: line}": {
			"all-initiate": "impossible here (rooted must be started",
		},
	} {
		got := outcomes(parse(t, text+"\nrobustness: default"))
		for label, outcome := range want {
			if !strings.Contains(got[label], outcome) {
				t.Errorf("%s gives %q, not %q, in:\n%s", label, got[label], outcome, text)
			}
		}
	}
}

func TestAVariationChangesItsKeysAndKeepsTheSweep(t *testing.T) {
	sc := parse(t, moving+"radio: {range: 99}\nsweep: {nodes: [5, 10]}\nrobustness:\n"+
		"- {label: mine, set: {radio: {loss: 5%}, algorithms.alpha.heartbeat: 7s}}\n- default")
	mine := sc.Variations[0].Scenario
	p := mine.Points[1]
	expectJSON(t, []any{each(mine, labels), p.Settings.Radio.Range, p.Settings.Radio.Loss,
		p.Algorithms[0].Params["heartbeat"]}, `[["5","10"],99,0.05,7]`)
	expectJSON(t, []any{sc.Points[1].Settings.Radio.Loss, len(sc.Variations), mine.Variations},
		fmt.Sprintf(`[0,%d,null]`, 1+len(assumptions)))
}

func TestBadVariationsAreRefusedAtTheirLine(t *testing.T) {
	for variation, want := range map[string]string{
		"{label: x, set: {initiators: all}}":    "change nothing",
		"{label: x, set: {radio.delay: 5s}}":    "change nothing",
		"{label: x, set: {repetitions: 3}}":     "change nothing",
		"{label: x, set: {mobility.label: x}}":  "change nothing",
		"{label: x, set: {}}":                   "change nothing",
		"{label: x, set: {nodes: 7}}":           "itself varies",
		"{label: x, set: {algorithms: [beta]}}": "algorithms' labels",
		"{label: x, set: {baseline: alpha}}":    "cannot change baseline",
		"{label: x, set: {radio.los: 1}}":       `did you mean "loss"? (in the variation x)`,
		"{label: x, set: fast}":                 "keys with values",
		"{label: FIRST, set: {seed: 3}}":        "two have the label",
		"{label: ../x, set: {seed: 3}}":         "names a folder",
		"{label: x, sett: {seed: 3}}":           `did you mean "set"`,
		"{set: {seed: 3}}":                      "is written like",
		"defaults":                              "write `default`",
	} {
		refused(t, moving+"sweep: {nodes: [5, 10]}\nrobustness:\n- {label: first, set: {seed: 2}}\n- "+variation,
			"s.yaml:6: ", want)
	}
}

func TestASharedVariationNeedOnlyActInOneStudy(t *testing.T) {
	sc := parse(t, moving+"robustness: [{label: lossy, set: {radio.loss: 0.1}}]\n"+
		"studies: [{name: a}, {name: b, sweep: {radio.loss: [0, 0.2]}}, {name: c, robustness: none}]")
	var got []map[string]string
	for _, study := range sc.Studies {
		got = append(got, outcomes(study))
	}
	expectJSON(t, got,
		`[{"lossy":"map[radio.loss:0.1]"},{"lossy":"“Extra loss” is what the experiment itself varies"},{}]`)
}
