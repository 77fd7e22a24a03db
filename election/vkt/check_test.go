package vkt_test

import (
	"slices"
	"testing"

	"electsim/campaign/check"
	"electsim/election"
	"electsim/election/vkt"
)

func brokenRules(t *testing.T, algorithm election.Algorithm, options check.Options) (rules []string) {
	t.Helper()
	report, err := check.Run(t.Context(), algorithm, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range report.Failures {
		t.Logf("%s, %s: %s\n%s", algorithm.Name, failure.Rule, failure.Why, failure.Scenario)
		rules = append(rules, failure.Rule)
	}
	return rules
}

func TestCheckCatchesPlantedFaults(t *testing.T) {
	options := check.Options{Runs: 100, Seed: 1}
	if rules := brokenRules(t, vkt.Algorithms()[0], options); len(rules) > 0 {
		t.Fatalf("vkt itself breaks %v", rules)
	}
	// Merges repair an early result in the end, so only the first leader named gives this one away.
	static := check.Options{Runs: 100, Seed: 1, Changes: "static"}
	if rules := brokenRules(t, vkt.WithOrForAnd(), static); !slices.Contains(rules, string(election.FirstLeaderStays)) {
		t.Errorf("OR for AND broke only %v", rules)
	}
	if rules := brokenRules(t, vkt.WithoutProbeTimeout(), options); !slices.Contains(rules, "promise") {
		t.Errorf("no probe time-out broke only %v", rules)
	}
}

// The paper assumes FIFO links. Ours need not, since every message names its computation.
func TestTheFamilyKeepsItsPromiseWhenLinksReorder(t *testing.T) {
	for _, algorithm := range vkt.Algorithms() {
		rules := brokenRules(t, algorithm, check.Options{Runs: 100, Seed: 2, Sets: []string{"link.fifo=false"}})
		if len(rules) > 0 {
			t.Errorf("%s breaks %v", algorithm.Name, rules)
		}
	}
}

func TestEachSettingKeepsThePromise(t *testing.T) {
	for i, sets := range [][]string{
		{"params.restart=elect", "params.leader_via=tree"},
		{"params.restart=elect"},
		{"params.restart=elect"},
		{"params.restart=elect", "params.overhear=false"},
		{"params.retries=2", "params.leader_via=broadcast", "params.answer_worse=false"},
		{"params.answer_worse=false", "params.merge_by=heartbeats"},
		{"params.answer_worse=false", "params.merge_by=heartbeats", "params.stay_out=newer-heartbeat"},
	} {
		algorithm := vkt.Algorithms()[i%4]
		rules := brokenRules(t, algorithm, check.Options{Runs: 50, Seed: 3, Changes: "lossy", Sets: sets})
		if len(rules) > 0 {
			t.Errorf("%s with %v breaks %v", algorithm.Name, sets, rules)
		}
	}
}
