package scenario

import (
	"cmp"
	"strings"
	"time"

	"electsim/election"
	"electsim/internal/units"
)

const (
	defaultDegree   = 4
	defaultExponent = 3
)

var defaultDelay = units.DurationInterval{units.Duration(2 * time.Millisecond), units.Duration(10 * time.Millisecond)}

// defaultRates are in Mb/s.
var defaultRates = map[string]float64{"802.11b": 2, "802.11g": 6, "802.11a": 6}

// DefaultSettings is what a scenario gets for the keys that it leaves out. It has no mobility or
// topology, and none of the radio's defaults that depend on its model: NewPoint adds those.
func DefaultSettings() Settings {
	return Settings{
		Duration:   units.Duration(300 * time.Second),
		Start:      units.Duration(5 * time.Second),
		Seed:       1,
		Nodes:      20,
		Values:     Values{Rule: "id"},
		Initiators: Initiators{Rule: "all"},
		Radio:      Radio{Model: "802.11b", Range: 250, Fading: "none"},
		Link: Link{
			Hello: Period(time.Second), MaxMissed: 3, Reliable: true,
			Jitter: units.Duration(10 * time.Millisecond), FIFO: true, Notices: true,
		},
		Energy: Energy{TransmitW: 1.14, ReceiveW: 0.939, IdleW: 0.819, BatteryJ: units.Interval{300, 600}},
		Limits: Limits{Messages: 20_000_000, InFlight: 200_000},
	}
}

// DefaultParams gives every declared parameter its default.
func DefaultParams(declaration election.Declaration) election.Params {
	params := election.Params{}
	for _, param := range declaration.Params {
		params[param.Name] = param.Default
	}
	return params
}

// LowerWords lets the words that choose a model be written in any case.
func (s *Settings) LowerWords() {
	words := []*string{&s.Radio.Model, &s.Radio.Propagation, &s.Radio.Fading}
	if s.Topology != nil {
		words = append(words, &s.Topology.Shape)
	}
	if s.Mobility != nil {
		words = append(words, &s.Mobility.Model)
	}
	for _, word := range words {
		*word = strings.ToLower(*word)
	}
}

// FillDefaults adds the defaults that depend on the model.
func (r *Radio) FillDefaults() {
	if r.Ideal() {
		r.Delay = cmp.Or(r.Delay, defaultDelay)
		return
	}
	r.Propagation = cmp.Or(r.Propagation, "two-ray")
	r.Rate = cmp.Or(r.Rate, defaultRates[r.Model])
	if r.Propagation == "log-distance" {
		r.Exponent = cmp.Or(r.Exponent, defaultExponent)
	}
}
