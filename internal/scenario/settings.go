package scenario

import (
	"cmp"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/units"
)

// Settings is one combination of a sweep with every default filled in. Its JSON has the
// scenario's keys, reads back unchanged, and goes into run.json and the run's name.
// Each field has a row in the table of its block. A field added later must be `omitzero`, with its default stored as
// zero, or every stored run would change its name.
type Settings struct {
	// Duration is when the run ends, counted from time 0.
	Duration     units.Duration `json:"duration"`
	Start        units.Duration `json:"start"`
	Warmup       units.Duration `json:"warmup"`
	Seed         int64          `json:"seed"`
	Nodes        int            `json:"nodes"`
	SpareNodes   int            `json:"spare_nodes,omitzero"`
	Values       Values         `json:"values"`
	Merit        string         `json:"merit,omitzero"`
	Initiators   Initiators     `json:"initiators"`
	Mobility     *mobility.Spec `json:"mobility,omitempty"`
	Topology     *Topology      `json:"topology,omitempty"`
	Radio        Radio          `json:"radio"`
	Link         Link           `json:"link"`
	Energy       Energy         `json:"energy"`
	Sensors      Sensors        `json:"sensors,omitzero"`
	Traffic      Traffic        `json:"traffic,omitzero"`
	Faults       []Fault        `json:"faults,omitempty"`
	Limits       Limits         `json:"limits"`
	MeasureState bool           `json:"measure_state,omitzero"`
}

// Choice is one entry of `algorithms`, with every parameter filled in.
type Choice struct {
	Use    string          `json:"use"`
	Label  string          `json:"label"`
	Params election.Params `json:"params"`
	// Name is what readers see in place of the label, or empty. It is no part of a run's name.
	Name string `json:"name,omitempty"`
	// Link replaces the point's link settings. It is nil where they are the same.
	Link *Link `json:"link,omitempty"`
	// HelloGiven means that the scenario wrote the period of this algorithm's hellos. It is not stored.
	HelloGiven bool `json:"-"`
}

// For returns the settings under which an algorithm runs.
func (s Settings) For(choice Choice) Settings {
	if choice.Link != nil {
		s.Link = *choice.Link
	}
	return s
}

// Lossy reports whether the settings drop receptions on purpose.
func (s *Settings) Lossy() bool {
	return s.Radio.Loss > 0 || slices.ContainsFunc(s.Faults, func(f Fault) bool { return f.kind().loses })
}

// Values is written id, random, battery, merit or as a list.
type Values struct {
	Rule string
	List []float64
}

// Battery reports whether a node's value is its remaining charge in joules.
func (v Values) Battery() bool { return v.Rule == "battery" }

// Merit reports whether a node's value follows the scenario's merit.
func (v Values) Merit() bool { return v.Rule == "merit" }

// Initiators is written all, one or as a list of nodes.
type Initiators struct {
	Rule string
	List []NodeRef
}

// NodeRef is a node's name or id as the user wrote it.
type NodeRef string

// LeaderRef stands for whoever leads when a fault strikes.
const LeaderRef NodeRef = "leader"

// never marks a key that only names something.
var never = []condition{{holds: func(*Description) bool { return false }}}

var runKeys = block{name: "run", sentence: lang.Text("A run %s."), keys: []key{
	{
		name: "duration", title: lang.Text("Duration"), usual: 300 * time.Second, max: maxDuration,
		check: func(d *Description) error {
			s := &d.Settings
			return Require(s.Start < s.Duration, "duration",
				"the run ends at %v, but the algorithms only start at %v", s.Duration, s.Start)
		},
		clause: lang.Text("lasts %s"),
		doc:    "Simulated time, from 0", docDefault: "`300s`, or the trace's length",
	},
	{
		name: "start", title: lang.Text("Start of the algorithms"), usual: 5 * time.Second, min: 0,
		clause: lang.Text("starts the algorithms at %s"),
		doc:    "When the algorithms start; hellos find the neighbours before then",
	},
	{
		name: "warmup", title: lang.Text("Warm-up"), min: 0,
		check: func(d *Description) error {
			s := &d.Settings
			return Require(s.Warmup < s.Duration, "warmup", "%v leaves nothing to measure in a run of %v", s.Warmup, s.Duration)
		},
		clause: lang.Text("leaves its first %s out of time averages"),
		doc:    "Time averages begin at the later of `start` and `warmup`",
	},
	{
		name: "seed", title: lang.Text("Seed"), usual: 1,
		doc: "With the repetition, decides motion, links, values, initiators, churn and the times of faults. " +
			"All algorithms meet the same worlds",
	},
	{
		name: "nodes", title: lang.Text("Nodes"), usual: 20, min: 1, max: maxNodes,
		clause: lang.Text("has %s nodes"),
		words:  map[string]word{"1": {clause: lang.Text("has one node")}},
		doc: "Ids are 0 to n-1. By default a trace, `positions`, `order`, `edges` or a list of values gives the count. " +
			"With a trace, a smaller number keeps its first nodes",
	},
	{
		name: "spare_nodes", title: lang.Text("Spare nodes"), min: 0, max: maxNodes,
		check: func(d *Description) error {
			s := &d.Settings
			return cmp.Or(
				Require(s.SpareNodes == 0 || !d.LinksGiven, "spare_nodes", "these nodes have links but no positions to add one at"),
				Require(s.Nodes+s.SpareNodes <= maxNodes, "spare_nodes", "with `nodes` they are over the limit of %d", maxNodes),
			)
		},
		clause: lang.Text("keeps further nodes (%s) out of the network until they are added"),
		doc: "Further nodes, with the next ids, that are absent until an `add` fault. " +
			"Under a list of `values`, each has its id as its value",
	},
	{
		name: "values", title: lang.Text("Node values"), usual: Values{Rule: "id"},
		check: func(d *Description) error {
			s := &d.Settings
			return cmp.Or(
				Require(s.Values.Rule != "" || len(s.Values.List) == s.Nodes, "values",
					"%d values are listed for %d nodes", len(s.Values.List), s.Nodes),
				Require(!s.Values.Battery() || s.Radio.Can().Energy, "values",
					"a battery needs an 802.11 radio, since the %s one uses no energy", s.Radio.Model),
				Require(!s.Values.Merit() || s.Merit != "", "values",
					"there is no formula to take them from; add one, such as `merit: degree`"),
			)
		},
		clause: lang.Text("gives the nodes the values %s"),
		words: map[string]word{
			"id":      {lang.Text("id"), lang.Text("ranks the nodes by their ids")},
			"random":  {lang.Text("at random"), lang.Text("ranks the nodes by random values")},
			"battery": {lang.Text("battery"), lang.Text("ranks the nodes by their remaining charge")},
			"merit":   {lang.Text("merit"), lang.Text("tells each node its merit every second, as its value")},
		},
		doc: "What algorithms elect by: `id`, `random` (whole numbers from 0 to 999), `battery` (remaining joules), " +
			"[`merit`](merit.md), or a list. The best node has the largest (value, id)",
	},
	meritKey,
	{
		name: "initiators", title: lang.Text("Initiators"), usual: Initiators{Rule: "all"},
		clause: lang.Text("has the election begun by the listed nodes (%s)"),
		words: map[string]word{
			"all": {lang.Text("all nodes"), lang.Text("has every node begin the election")},
			"one": {lang.Text("one node"), lang.Text("has one node, drawn at random, begin the election")},
		},
		doc: "Who starts the election: `all`, `one` (drawn among the nodes that are on at `start`), or a list of nodes",
	},
	{
		name: "measure_state", title: lang.Text("State of the nodes measured"),
		when: []condition{{holds: func(d *Description) bool { return d.Settings.MeasureState }}},
		doc:  "Measure the [metric](metrics.md) `state_bytes` of Go algorithms after each event, which slows a run",
	},
}}
