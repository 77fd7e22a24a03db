package scenario

import "electsim/internal/units"

// Report is a scenario's `report` block. `electsim report` has a flag for each key.
type Report struct {
	// Lang is en or fr.
	Lang string `json:"lang,omitempty"`
	// Name starts the chapter's labels and macro keys, in place of the scenario's name.
	Name    string     `json:"name,omitempty"`
	Metrics units.List `json:"metrics,omitempty"`
	// Compare is a swept key whose values are tested against each other, in place of the algorithms.
	Compare string `json:"compare,omitempty"`
	// Against is what the main curves are drawn against: a swept key, degree or density.
	Against string `json:"against,omitempty"`
	// Tradeoff names the metrics along the horizontal and the vertical axis of a figure.
	Tradeoff units.List `json:"tradeoff,omitempty"`
	// Baseline is a label that replaces the scenario's baseline, or a value of Compare.
	Baseline string `json:"baseline,omitempty"`
	// Statistic is mean or median.
	Statistic string `json:"statistic,omitempty"`
	// Rows and Columns name swept keys, algorithm or metric. One that is in neither gets a table per value.
	Rows    units.List `json:"rows,omitempty"`
	Columns string     `json:"columns,omitempty"`
	// Filter keeps the listed values of a swept key, or of algorithm.
	Filter map[string]units.List `json:"filter,omitempty"`
}
