package scenariofile

import (
	"cmp"

	"electsim/internal/scenario"
	"electsim/internal/units"
)

const defaultRepetitions = 10

// readRepetitions returns the number that is sure to be run, and the rule that may add more.
func readRepetitions(written *value) (count int, until *scenario.Until, err error) {
	if written == nil {
		return defaultRepetitions, nil, nil
	}
	if written.form != mapping {
		err = decode(written, "repetitions", &count)
		return count, nil, cmp.Or(err, scenario.AtLeast("repetitions", count, 1))
	}
	rule := struct {
		Until  string `json:"until"`
		Within *value `json:"within"`
		Min    int    `json:"min"`
		Max    int    `json:"max"`
	}{Min: defaultRepetitions, Max: 200}
	if err := decode(written, "repetitions", &rule); err != nil {
		return 0, nil, err
	}
	// A bound that is left out gives way to the one that is written.
	if !written.has("min") {
		rule.Min = max(min(rule.Min, rule.Max), 1)
	}
	if !written.has("max") {
		rule.Max = max(rule.Min, rule.Max)
	}
	until = &scenario.Until{Metric: rule.Until, Within: 0.1, Min: rule.Min, Max: rule.Max}
	if rule.Within != nil {
		err = decodeScalar(rule.Within, "repetitions.within", func(text string) (err error) {
			until.Within, err = units.Share.Parse(text)
			return err
		})
	}
	return until.Min, until, cmp.Or(err,
		scenario.Require(until.Metric != "", "repetitions",
			"write a number, or name a metric: {until: agreed_s, within: 10%%}"),
		scenario.Require(until.Within > 0 && until.Within < 1, "repetitions.within",
			"must be a share of the median above 0 and below 1, such as 0.1 or 10%%, not %v", until.Within),
		scenario.AtLeast("repetitions.min", until.Min, 1),
		scenario.Require(until.Min <= until.Max, "repetitions.max", "%d is below min, which is %d", until.Max, until.Min),
	)
}

// mostRepetitions bounds those of a point.
func (s *Scenario) mostRepetitions() int {
	if s.Until != nil {
		return s.Until.Max
	}
	return s.Repetitions
}
