package scenario

import (
	"electsim/internal/lang"
	"electsim/internal/units"
)

// Sensors says how well a node knows its own state.
type Sensors struct {
	// PositionError is a standard deviation in metres, along x and along y.
	PositionError float64 `json:"position_error,omitzero"`
}

var withPositionError = condition{holds: func(d *Description) bool { return d.Settings.Sensors.PositionError != 0 }}

var sensorKeys = block{name: "sensors", title: lang.Text("Sensors"), sentence: lang.Text("Each node %s."), keys: []key{
	{
		name: "sensors.position_error", title: lang.Text("Position error"), unit: "m", quantity: units.Length,
		min: 0, max: 1e6, when: []condition{withDistances, withPositionError},
		clause: lang.Text("reads its position with a normal error whose standard deviation is %s"),
		doc: "Standard deviation, along x and along y, of the normal error in `Env.Position`. " +
			"Each node's error is drawn anew every second",
	},
}}
