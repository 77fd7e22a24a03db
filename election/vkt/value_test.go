package vkt_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestALeaderThatWeakensWhileApartIsReplaced(t *testing.T) {
	for name, apart := range map[string]string{
		"cut":     "{at: 20s, cut: [2, 3], for: 2s}",
		"crashed": "{at: 20s, crash: 3, restart_after: 2s}",
	} {
		for _, algorithm := range family {
			run := runOnce(t, fmt.Sprintf(`
algorithms: [%s]
params: {threshold: 5}
duration: 40s
values: [6, 8, 7, 9]
topology: {shape: line}
radio: {model: ideal}
faults: [%s, {at: 21s, value: {node: 3, to: 1}}]`, algorithm, apart))
			if want := []int{1, 1, 1, 1}; !slices.Equal(run.Leaders, want) {
				t.Errorf("%s, %s: the nodes name %v, want %v", algorithm, name, run.Leaders, want)
			}
		}
	}
}

// Node 0 is cut off from its leader 1, whose value then falls. Node 2 hears of that and takes 3 as its leader.
// When 0 and 2 meet, each holds the other's leader to be the worse.
func TestNodesThatKnowALeaderByDifferentValuesDoNotArgue(t *testing.T) {
	for _, algorithm := range family {
		run := runOnce(t, `
algorithms: [{use: `+algorithm+`, params: {max_missed: 8}}]
duration: 30s
values: [1, 9, 2, 5, 0]
initiators: [1, 3]
topology: {edges: [[0, 1], [1, 2], [0, 4]]}
radio: {model: ideal, delay: 10ms}
faults:
  - {at: 20s, cut: [0, 1]}
  - {at: 20s, value: {node: 1, to: 3}}
  - {at: 23s, join: [2, 3]}
  - {at: 24s, join: [0, 2]}`)
		if leader, count := run.Agreed(t), sent(run, "leader"); leader != 3 || count > 30 {
			t.Errorf("%s: the nodes name %d after %d Leaders", algorithm, leader, count)
		}
	}
}

// Values only fall here, so a leader below the threshold is right only if no node is left above it.
func TestNoWeakLeaderOutlastsCutsAndCrashes(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		net := drawNetwork(rt)
		values := make([]int, len(net.values))
		for id, value := range net.values {
			values[id] = 10 + value
		}
		text := fmt.Sprintf(`
algorithms: [{use: %s, params: {threshold: 10}}]
duration: 50s
seed: %d
values: %s
topology: {edges: %s}
radio: {model: ideal, delay: [1ms, 90ms]}
faults:`, rapid.SampledFrom(family).Draw(rt, "algorithm"), net.seed, asYAML(values), asYAML(net.edges))
		at := 10000
		for range rapid.IntRange(1, 4).Draw(rt, "falls") {
			at += rapid.IntRange(1, 3000).Draw(rt, "pause")
			leader, lasts := network{values: values}.best(), rapid.IntRange(10, 7000).Draw(rt, "apart for")
			if rapid.Bool().Draw(rt, "crash") {
				text += fmt.Sprintf("\n  - {at: %dms, crash: %d, restart_after: %dms}", at, leader, lasts)
			} else {
				edge := rapid.SampledFrom(net.edges).Draw(rt, "cut")
				text += fmt.Sprintf("\n  - {at: %dms, cut: %s, for: %dms}", at, asYAML(edge), lasts)
			}
			values[leader] = rapid.IntRange(0, min(9, values[leader])).Draw(rt, "value")
			at += rapid.IntRange(1, 1000).Draw(rt, "falls after")
			text += fmt.Sprintf("\n  - {at: %dms, value: {node: %d, to: %d}}", at, leader, values[leader])
		}
		run := runOnce(t, text)
		leader := run.Leaders[0]
		if slices.Min(run.Leaders) != slices.Max(run.Leaders) || values[leader] < 10 && slices.Max(values) >= 10 {
			rt.Fatalf("with the values %v the nodes name %v:%s", values, run.Leaders, text)
		}
	})
}

func asYAML(list any) string { return strings.ReplaceAll(fmt.Sprint(list), " ", ", ") }
