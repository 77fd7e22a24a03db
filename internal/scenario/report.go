package scenario

import (
	"path/filepath"

	"electsim/internal/units"
)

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
	// Layout is one-column or two-column.
	Layout string `json:"layout,omitempty"`
	// Discussion is the path of a Markdown file of the author's. A results folder stores it relative to itself.
	Discussion string `json:"discussion,omitempty"`
}

// StoredIn returns the block as a results folder stores it, so that the folder and the discussion can move together.
func (r Report) StoredIn(dir string) Report {
	if absolute, err := filepath.Abs(dir); err == nil && r.Discussion != "" {
		if relative, err := filepath.Rel(absolute, r.Discussion); err == nil {
			r.Discussion = filepath.ToSlash(relative)
		}
	}
	return r
}

// Argument is what the author asks of an experiment, and says that it shows.
type Argument struct {
	Question string  `json:"question,omitempty"`
	Claims   []Claim `json:"claims,omitempty"`
}

// Claim says that a metric is significantly lower for one contender than for another.
type Claim struct {
	Metric string `json:"metric"`
	Lower  string `json:"lower"`
	Than   string `json:"than"`
	// Where keeps the claim to the listed values of swept keys. Without it, the claim is about every setting.
	Where map[string]units.List `json:"where,omitempty"`
}
