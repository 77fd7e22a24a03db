package scenario

import (
	"time"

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
}

// Period is a time, or off, which is 0.
type Period units.Duration

var (
	overFrames = condition{
		func(d *Description) bool { return d.Settings.Radio.Can().Frames },
		"the ideal radio has no link layer, and knows its links without hellos",
	}
	withHellos = condition{
		func(d *Description) bool { return d.Settings.Link.Hello != 0 },
		"hellos are off",
	}
	withLoss = condition{holds: func(d *Description) bool { return d.Settings.Radio.Can().Frames || d.Settings.Lossy() }}
)

var linkKeys = block{name: "link", title: lang.Text("Link layer"), sentence: lang.Text("The link layer %s."), keys: []key{
	{
		name: "link.hello", title: lang.Text("Hello period"),
		usual: time.Second, min: 10 * time.Millisecond, max: time.Hour, when: []condition{overFrames},
		clause: lang.Text("sends a hello every %s"),
		words:  map[string]word{"off": {lang.Text("no hellos"), lang.Text("sends no hellos")}},
		doc:    "Period of hellos, or `off`",
	},
	{
		name: "link.max_missed", title: lang.Text("Hellos missed at most"),
		usual: 3, min: 1, max: 10_000, when: []condition{overFrames, withHellos},
		clause: lang.Text("takes a link down after %s missed hellos"),
		words:  map[string]word{"1": {clause: lang.Text("takes a link down after one missed hello")}},
		doc:    "Hellos missed before a link is down",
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
}}
