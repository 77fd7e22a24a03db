package scenario

import (
	"electsim/internal/lang"
	"electsim/internal/units"
)

// Energy is the radio's draw in watts, and the range of initial charge where batteries drain.
type Energy struct {
	TransmitW float64        `json:"transmit_w"`
	ReceiveW  float64        `json:"receive_w"`
	IdleW     float64        `json:"idle_w"`
	BatteryJ  units.Interval `json:"battery_j"`
	Drain     bool           `json:"drain,omitzero"`
	// LeaderW is drawn, beside the radio's watts, while a node names itself.
	LeaderW float64 `json:"leader_w,omitzero"`
}

// Batteries reports whether nodes run on batteries, and stop when those are flat.
func (s *Settings) Batteries() bool { return s.Values.Battery() || s.Energy.Drain }

var (
	usingEnergy = condition{
		func(d *Description) bool { return d.Settings.Radio.Can().Energy },
		"only the 802.11 radios of ns-3 use energy",
	}
	onBatteries = condition{
		func(d *Description) bool { return d.Settings.Batteries() },
		"it is for `values: battery` or `energy.drain`",
	}
	withLeaderDraw = condition{holds: func(d *Description) bool { return d.Settings.Energy.LeaderW != 0 }}
)

func (e Energy) notBelowIdle(key string, draw float64) error {
	return Require(draw >= e.IdleW, key, "%v W is less than the idle draw of %v W", draw, e.IdleW)
}

var energyKeys = block{name: "energy", title: lang.Text("Energy"), sentence: lang.Text("Each node %s."), keys: []key{
	{
		name: "energy.transmit_w", title: lang.Text("Transmit draw"), unit: "W", quantity: units.Power,
		usual: 1.14, above: 0, max: 1e6, when: []condition{usingEnergy},
		check: func(d *Description) error {
			return d.Settings.Energy.notBelowIdle("energy.transmit_w", d.Settings.Energy.TransmitW)
		},
		doc: "The radio's draw while it sends",
	},
	{
		name: "energy.receive_w", title: lang.Text("Receive draw"), unit: "W", quantity: units.Power,
		usual: 0.939, min: 0, max: 1e6, when: []condition{usingEnergy},
		check: func(d *Description) error {
			return d.Settings.Energy.notBelowIdle("energy.receive_w", d.Settings.Energy.ReceiveW)
		},
		doc: "While it receives",
	},
	{
		name: "energy.idle_w", title: lang.Text("Idle draw"), unit: "W", quantity: units.Power,
		usual: 0.819, min: 0, when: []condition{usingEnergy},
		doc: "While it listens; no more than the other two",
	},
	{
		name: "energy.drain", title: lang.Text("Batteries drain"), when: []condition{usingEnergy},
		inEffect: func(s *Settings) any { return s.Batteries() },
		words:    map[string]word{"true": {clause: lang.Text("stops when its battery is flat")}},
		doc: "Batteries drain whatever `values` is, and each node's energy is logged. " +
			"The first charges are those of `values: battery`",
	},
	{
		name: "energy.battery_j", title: lang.Text("Initial charge"), unit: "J", quantity: units.Energy,
		usual: units.Interval{300, 600}, above: 0, max: 1e12, when: []condition{usingEnergy, onBatteries},
		clause: lang.Text("starts with a charge of %s"),
		doc:    "Where batteries drain, the first charge, fixed or drawn uniformly",
	},
	{
		name: "energy.leader_w", title: lang.Text("Leader's further draw"), unit: "W", quantity: units.Power,
		min: 0, max: 1e6, when: []condition{usingEnergy, onBatteries, withLeaderDraw},
		clause: lang.Text("draws a further %s while it names itself leader"),
		doc:    "Where batteries drain, a further draw while a node names itself. At 0, leading costs only its messages",
	},
}}
