package mobility

import (
	"encoding/csv"
	"fmt"
	"maps"
	"slices"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/units"
)

// Spec is a scenario's mobility block: a built-in model or a trace.
type Spec struct {
	Label string `json:"label,omitempty"`

	Model string    `json:"model,omitempty"`
	Area  []float64 `json:"area,omitempty"`
	// Speed is a pointer because 0 is a speed that people ask for.
	Speed *units.Interval `json:"speed,omitempty"`
	Pause units.Duration  `json:"pause,omitempty"`
	// Connected draws the world again until it is one component when the algorithms start.
	Connected bool        `json:"connected,omitempty"`
	Positions [][]float64 `json:"positions,omitempty"`
	// Placement is random or grid.
	Placement string `json:"placement,omitempty"`
	// Step is the time between changes of course.
	Step units.Duration `json:"step,omitempty"`
	// Alpha is how much of its course a Gauss-Markov node keeps at each step.
	Alpha *float64 `json:"alpha,omitempty"`
	// Blocks counts a Manhattan grid's blocks along x and y.
	Blocks      []int   `json:"blocks,omitempty"`
	Groups      int     `json:"groups,omitempty"`
	GroupRadius float64 `json:"group_radius,omitempty"`

	// Trace is a file, a folder or several files that make one trace.
	// The keys after it settle what those files cannot; unset, each is worked out from them.
	Trace units.List `json:"trace,omitempty"`
	// Traces, in place of Trace, are several that the repetitions take in turn.
	Traces []units.List `json:"traces,omitempty"`
	// Offset is the trace's time that becomes time 0, or the interval from which each repetition draws that.
	Offset Offset `json:"offset,omitzero"`
	Format string `json:"format,omitempty"`
	// Columns gives a table's column, by its heading or its number from 1, for a role such as time, node or x.
	Columns Columns `json:"columns,omitempty"`
	Degrees *bool   `json:"degrees,omitempty"`
	// Dimensions is 2 or 3.
	Dimensions int `json:"dimensions,omitempty"`
	// Dates is DayFirst or MonthFirst.
	Dates string `json:"dates,omitempty"`
	// TimeUnit is that of a table's numeric times, such as ms or 30fps, and LengthUnit that of its coordinates.
	TimeUnit   string `json:"time_unit,omitempty"`
	LengthUnit string `json:"length_unit,omitempty"`
	// ContactStep is how long one sighting in a contact list lasts.
	ContactStep units.Duration `json:"contact_step,omitempty"`
	// MaxGap is the longest time between two samples that a node is taken to be present for.
	MaxGap units.Duration `json:"max_gap,omitempty"`
	// Presence is PresentAuto, PresentAlways or PresentSampled.
	Presence string `json:"presence,omitempty"`
	// Align moves each node's first sample to time 0.
	Align bool `json:"align,omitempty"`
	// Stored marks the trace of runs that are already done. It is read as it was then, and not checked for mistakes.
	Stored bool `json:"-"`
	// Only keeps the nodes with these names, in which * and ? are wildcards.
	Only units.List `json:"only,omitempty"`
}

// Values of a trace's keys.
const (
	DayFirst   = "day-first"
	MonthFirst = "month-first"

	PresentAuto    = "auto"
	PresentAlways  = "always"
	PresentSampled = "sampled"
)

// Columns maps roles to the headings or numbers of a table's columns.
type Columns map[string]string

// Set adds those of a text such as time=1,node=id or {time: 1, node: id}. With String and Type it makes a flag.
func (c *Columns) Set(text string) error {
	pairs := csv.NewReader(strings.NewReader(strings.Trim(text, "{} ")))
	pairs.TrimLeadingSpace = true
	parts, err := pairs.Read()
	if err != nil {
		return fmt.Errorf("%q is not a list of columns, such as time=1,node=id", text)
	}
	if *c == nil {
		*c = Columns{}
	}
	for _, part := range parts {
		mark := strings.IndexAny(part, "=:")
		if mark < 0 {
			return fmt.Errorf("%q is not a role and its column, such as time=1 or node=id", part)
		}
		(*c)[strings.TrimSpace(part[:mark])] = strings.TrimSpace(part[mark+1:])
	}
	return nil
}

func (c *Columns) String() string {
	var parts []string
	for _, role := range slices.Sorted(maps.Keys(*c)) {
		parts = append(parts, role+"="+(*c)[role])
	}
	return strings.Join(parts, ",")
}

// Type names a flag's value.
func (c *Columns) Type() string { return "columns" }

// KeyError is a fault in one key of a Spec.
type KeyError struct {
	Key, Problem string
}

func (e *KeyError) Error() string { return "mobility." + e.Key + ": " + e.Problem }

func keyErrorf(key, format string, args ...any) error {
	return badinput.Mark(&KeyError{key, fmt.Sprintf(format, args...)})
}
