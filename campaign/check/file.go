package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

// failure describes a trial that broke a rule. The steps that lead there may be nil.
func (c *checker) failure(t trial, steps []scenario.Step) Failure {
	told := scenario.Counterexample{Rule: t.rule, Why: strings.TrimSpace(t.why), At: t.at, Steps: steps}
	return Failure{Counterexample: told, Nodes: t.nodes, Changes: len(t.changes()), Scenario: c.scenarioFile(t, told)}
}

// scenarioFile writes a failure so that its one run is the very run that failed.
func (c *checker) scenarioFile(t trial, told scenario.Counterexample) []byte {
	s, usual := c.settings(t.schedule), scenario.DefaultSettings()
	usual.Link.Hello = s.DefaultHello(c.declared)
	var file strings.Builder
	line := func(when bool, key string, value any) {
		if when {
			fmt.Fprintf(&file, "%s: %s\n", key, scenariofile.Flow(value))
		}
	}
	fmt.Fprintf(&file, "# Found by `electsim check %s`.\n", c.declared.Name)
	line(true, "algorithms", []string{c.declared.Name})
	params := c.changedParams()
	line(len(params) > 0, "params", params)
	line(true, "repetitions", 1)
	line(true, "seed", s.Seed)
	line(true, "start", s.Start)
	line(true, "duration", s.Duration)
	line(true, "nodes", s.Nodes)
	line(t.values != nil, "values", s.Values)
	line(t.initiators != nil, "initiators", s.Initiators)
	line(s.Mobility != nil, "mobility", s.Mobility)
	line(s.Topology != nil, "topology", s.Topology)
	line(true, "radio", struct {
		Model string                 `json:"model"`
		Delay units.DurationInterval `json:"delay,omitzero"`
		Loss  float64                `json:"loss,omitempty"`
	}{s.Radio.Model, s.Radio.Delay, s.Radio.Loss})
	line(s.Link != usual.Link, "link", changedFields(s.Link, usual.Link))
	line(t.rule == model.RuleStorm, "limits", s.Limits)
	if len(s.Faults) > 0 {
		file.WriteString("faults:\n")
	}
	for _, fault := range s.Faults {
		fmt.Fprintf(&file, "  - %s\n", scenariofile.Flow(fault))
	}
	file.WriteString("counterexample:\n")
	line(true, "  rule", told.Rule)
	line(true, "  at", told.At)
	summary, _, _ := strings.Cut(told.Why, "\n") // without the stack of a panic
	line(true, "  why", summary)
	if len(told.Steps) > 0 {
		file.WriteString("  steps:\n")
	}
	for _, step := range told.Steps {
		fmt.Fprintf(&file, "    - %s\n", scenariofile.Flow(step))
	}
	return []byte(file.String())
}

// changedFields returns the keys in which a block of settings differs from the usual one.
func changedFields(block, usual any) map[string]any {
	fields := func(block any) (values map[string]any) {
		data, _ := json.Marshal(block) // Checked settings hold nothing that JSON cannot.
		_ = json.Unmarshal(data, &values)
		return values
	}
	changed, unchanged := fields(block), fields(usual)
	maps.DeleteFunc(changed, func(key string, value any) bool { return value == unchanged[key] })
	return changed
}

func (c *checker) changedParams() election.Params {
	changed := election.Params{}
	for _, param := range c.declared.Params {
		if value := c.params[param.Name]; value != param.Default {
			changed[param.Name] = scenario.SpellParam(param, value)
		}
	}
	return changed
}
