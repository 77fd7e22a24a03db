package scenario

import (
	"time"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/units"
)

// Link is the help that the link layer gives.
type Link struct {
	Hello     Period         `json:"hello"`
	MaxMissed int            `json:"max_missed"`
	Reliable  bool           `json:"reliable"`
	Jitter    units.Duration `json:"jitter"`
	// FIFO false lets the ideal radio reorder a link's messages.
	FIFO bool `json:"fifo"`
	// Notices false makes the ideal radio keep quiet about lost links.
	Notices bool `json:"notices"`

	Feedback bool `json:"feedback,omitzero"`
	// UpAfter is 0 for its default of 1.
	UpAfter int `json:"up_after,omitzero"`
	// SensingRange is 0 where it is the radio's range.
	SensingRange float64 `json:"sensing_range,omitzero"`
	// Routing is empty for none.
	Routing string `json:"routing,omitzero"`
}

// Routed reports whether unicasts reach nodes that are not neighbours.
func (l *Link) Routed() bool { return l.Routing != "" }

// Period is a time, or off, which is 0.
type Period units.Duration

const usualHello = time.Second

// DefaultHello is the period of an algorithm's hellos where the scenario gives none. The ideal radio sends no hellos,
// and keeps the key at its usual value for every algorithm.
func (s *Settings) DefaultHello(declared election.Declaration) Period {
	if declared.NoHellos && s.Radio.Can().Frames {
		return 0
	}
	return Period(usualHello)
}

// HasUsualHello reports whether hellos have the period that a scenario need not write.
func (l *Link) HasUsualHello() bool { return l.Hello == Period(usualHello) }

var (
	overFrames = condition{
		func(d *Description) bool { return d.Settings.Radio.Can().Frames },
		"the ideal radio has no link layer, and knows its links without hellos",
	}
	withHellos = condition{
		func(d *Description) bool { return d.Settings.Link.Hello != 0 },
		"hellos are off",
	}
	withSensingRange = condition{holds: func(d *Description) bool { return d.Settings.Link.SensingRange != 0 }}
	withRouting      = condition{holds: func(d *Description) bool { return d.Settings.Link.Routed() }}
	withLoss         = condition{
		holds: func(d *Description) bool { return d.Settings.Radio.Can().Frames || d.Settings.Lossy() },
	}
)

var linkKeys = block{
	name: "link", title: lang.Text("Link layer"), sentence: lang.Text("The link layer %s."), keys: linkRows,
}

var linkRows = []key{
	{
		name: "link.hello", title: lang.Text("Hello period"),
		usual: usualHello, min: 10 * time.Millisecond, max: time.Hour, when: []condition{overFrames},
		clause: lang.Text("sends a hello every %s"),
		words:  map[string]word{"off": {lang.Text("no hellos"), lang.Text("sends no hellos")}},
		doc:    "Period of hellos, or `off`",

		docDefault: "`1s`, or `off` for an algorithm that [needs none](link-layer.md#hellos)",
	},
	{
		name: "link.max_missed", title: lang.Text("Hellos missed at most"),
		usual: 3, min: 1, max: 10_000, when: []condition{overFrames, withHellos},
		clause: lang.Text("takes a link down after %s missed hellos"),
		words:  map[string]word{"1": {clause: lang.Text("takes a link down after one missed hello")}},
		doc:    "Hellos missed before a link is down",
	},
	{
		name: "link.up_after", title: lang.Text("Hellos in a row to raise a link"),
		zeroMeans: 1, min: 1, max: 10_000, when: []condition{overFrames, withHellos},
		clause: lang.Text("takes a link up only after %s hellos in a row"),
		doc:    "Hellos in a row before a link is up",
	},
	{
		name: "link.feedback", title: lang.Text("Failed unicast breaks the link"), when: []condition{overFrames, withHellos},
		words: map[string]word{"true": {clause: lang.Text("takes a link down as soon as a unicast fails")}},
		doc:   "A unicast that the MAC gives up breaks the link",
	},
	{
		name: "link.sensing_range", title: lang.Text("Sensing range"), unit: "m", quantity: units.Length,
		min: 0, when: []condition{withDistances, withHellos, withSensingRange},
		check: func(d *Description) error {
			reach := d.Settings.Radio.Range
			return Require(d.Settings.Link.SensingRange <= reach, "link.sensing_range",
				"a node cannot sense farther than it hears, and radio.range is %v m", reach)
		},
		clause:     lang.Text("reports only the neighbours within %s"),
		doc:        "Distance within which a neighbour is reported; frames still travel `radio.range`",
		docDefault: "`radio.range`",
	},
	{
		name: "link.reliable", title: lang.Text("Reliable unicast"), usual: true, when: []condition{withLoss},
		words: map[string]word{
			"true":  {clause: lang.Text("makes unicasts to neighbours reliable")},
			"false": {clause: lang.Text("does not make good a lost unicast")},
		},
		doc: "Unicasts to neighbours arrive, in order, while the link stays up",
	},
	{
		name: "link.routing", title: lang.Text("Routing"), zeroMeans: "none", choices: []string{"none", "aodv", "olsr"},
		check: func(d *Description) error {
			return Require(!d.Settings.Link.Routed() || d.Settings.Radio.Can().NS3, "link.routing",
				"AODV and OLSR are ns-3's, and need one of its 802.11 radios; this one is %s", d.Settings.Radio.Model)
		},
		when: []condition{withRouting},
		words: map[string]word{
			"aodv": {lang.Verbatim("AODV"), lang.Text("reaches other nodes than neighbours by AODV")},
			"olsr": {lang.Verbatim("OLSR"), lang.Text("reaches other nodes than neighbours by OLSR")},
		},
		doc: "`aodv` or `olsr` carries unicasts to nodes that are not neighbours; see [routing](routing.md)",
	},
	{
		name: "link.jitter", title: lang.Text("Broadcast jitter"),
		usual: 10 * time.Millisecond, min: 0, max: time.Minute, when: []condition{overFrames},
		doc: "Longest random wait before a broadcast",
	},
	{
		name: "link.fifo", title: lang.Text("FIFO links"), usual: true, when: []condition{onIdealRadio},
		words: map[string]word{"false": {clause: lang.Text("lets messages overtake each other")}},
		doc:   "Ideal radio: false lets messages on a link overtake each other",
	},
	{
		name: "link.notices", title: lang.Text("Notice of lost links"), usual: true, when: []condition{onIdealRadio},
		words: map[string]word{"false": {clause: lang.Text("never reports a lost link")}},
		doc:   "Ideal radio: false never tells a node that a link is lost",
	},
}
