package scenario

import (
	"reflect"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/units"
)

// The defaults and bounds of these keys depend on the model, and `electsim trace` needs them without a scenario.
// So mobility.Spec.Resolve has them, and these rows ask it what applies.

// ofModel holds where the nodes follow a built-in model that uses a key.
func ofModel(name string) []condition {
	return []condition{{holds: func(d *Description) bool {
		spec := d.Settings.Mobility
		return spec.Model != "" && spec.Uses(name)
	}}}
}

// ifGiven holds where a key of the mobility block is set.
func ifGiven(name string) []condition {
	return []condition{{holds: func(d *Description) bool {
		return !fieldByTag(reflect.ValueOf(d.Settings.Mobility).Elem(), name).IsZero()
	}}}
}

var mobilityKeys = block{
	name: "mobility", title: lang.Text("Mobility"), sentence: lang.Text("The nodes %s."), keys: mobilityRows,
}

var mobilityRows = []key{
	{
		name: "mobility.model", title: lang.Text("Mobility model"), when: ifGiven("model"),
		words: map[string]word{
			mobility.Static:          {lang.Text("static"), lang.Text("stand still")},
			mobility.RandomWaypoint:  {lang.Text("random waypoint"), lang.Text("move by the random waypoint model")},
			mobility.RandomDirection: {lang.Text("random direction"), lang.Text("move by the random direction model")},
			mobility.RandomWalk:      {lang.Text("random walk"), lang.Text("move by a random walk")},
			mobility.GaussMarkov:     {lang.Verbatim("Gauss-Markov"), lang.Text("move by the Gauss-Markov model")},
			mobility.Manhattan:       {lang.Verbatim("Manhattan"), lang.Text("move along a grid of streets")},
			mobility.Group:           {lang.Text("in groups"), lang.Text("move in groups")},
		},
		doc: "One of the models above",
	},
	{
		name: "mobility.area", title: lang.Text("Area"), unit: "m", quantity: units.Length, when: ofModel("area"),
		clause: lang.Text("are spread over %s"),
		doc:    "Width and height, from the origin. One number is a square's side",
	},
	{
		name: "mobility.speed", title: lang.Text("Speed"), unit: "m/s", quantity: units.Speed, when: ofModel("speed"),
		clause: lang.Text("have a speed of %s"),
		doc:    "Drawn uniformly for each leg. One number fixes it; `0` leaves the nodes where the model places them",
	},
	{
		name: "mobility.pause", title: lang.Text("Pause"), when: ofModel("pause"),
		clause: lang.Text("pause for %s after each leg"),
		doc:    "The wait after each leg",
	},
	{
		name: "mobility.connected", title: lang.Text("Connected at the start"), when: ofModel("connected"),
		words: map[string]word{"true": {clause: lang.Text("are connected when the algorithms start")}},
		doc:   "Draw again until the network is one component at the scenario's `start`",
	},
	{
		name: "mobility.placement", title: lang.Text("Placement"), when: ofModel("placement"),
		words: map[string]word{
			"random": {value: lang.Text("at random")},
			"grid":   {lang.Text("grid"), lang.Text("are placed on a grid")},
		},
		doc: "`grid` cuts the area into near-square cells and fills their centres row by row",
	},
	{
		name: "mobility.positions", title: lang.Text("Positions"), unit: "m", quantity: units.Length,
		when: ifGiven("positions"),
		doc:  "`[[x, y], ...]` or `[[x, y, z], ...]`, in place of `area` and `placement`",
	},
	{
		name: "mobility.step", title: lang.Text("Time between turns"), when: ofModel("step"),
		clause: lang.Text("change course every %s"),
		doc:    "The time between changes of course", docDefault: "`10s`; `1s` for `gauss-markov`; `30s` for `group`",
	},
	{
		name: "mobility.alpha", title: lang.Text("Gauss-Markov memory"), when: ofModel("alpha"),
		doc: "0 forgets the course at each step; 1 keeps it for ever",
	},
	{
		name: "mobility.blocks", title: lang.Text("City blocks"), when: ofModel("blocks"),
		doc: "Blocks along x and y. The area's edges are streets",
	},
	{
		name: "mobility.groups", title: lang.Text("Groups"), when: ofModel("groups"),
		doc: "Node i belongs to group i mod `groups`",
	},
	{
		name: "mobility.group_radius", title: lang.Text("Group radius"), unit: "m", quantity: units.Length,
		when: ofModel("group_radius"),
		doc:  "How far a member strays from its centre",
	},
	{name: "mobility.label", title: lang.Text("Mobility"), when: never, doc: "The name of this block in a sweep's tables"},
}
