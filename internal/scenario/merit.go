package scenario

import (
	"cmp"

	"electsim/internal/lang"
	"electsim/internal/merit"
)

var meritKey = key{
	name: "merit", title: lang.Text("Merit"),
	when:   []condition{{holds: func(d *Description) bool { return d.Settings.Merit != "" }}},
	check:  checkMerit,
	clause: lang.Text("rates a node as a leader by the formula %s"),
	doc: "A [formula](merit.md) over a node's true state, such as `0.7*degree - 0.3*speed`. " +
		"`leader_rank` judges leaders by it",
	docDefault: "the values",
}

func checkMerit(d *Description) error {
	formula, err := merit.Parse(d.Settings.Merit)
	if err != nil {
		return &Problem{"merit", err.Error()}
	}
	motion := formula.Reads("speed", "relative_speed", "x", "y", "z")
	return cmp.Or(
		Require(motion == "" || !d.LinksGiven, "merit",
			"the formula reads %s, and these nodes have links but no positions", motion),
		Require(formula.Reads("battery") == "" || d.Settings.Batteries(), "merit",
			"the formula reads battery, which needs `energy: {drain: true}` on an 802.11 radio"),
	)
}
