package scenario

import (
	"cmp"
	"slices"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/units"
)

// Delay sets how long one event takes to reach a node. Exactly one of MessageFrom, NoticeOf and Timer is set.
type Delay struct {
	Node        NodeRef `json:"node"`
	MessageFrom NodeRef `json:"message_from,omitempty"`
	NoticeOf    NodeRef `json:"notice_of,omitempty"`
	Timer       string  `json:"timer,omitempty"`
	// Takes runs from the event's cause.
	Takes units.Duration `json:"takes"`
}

var delayKind = faultKind{
	name: "delay", required: []string{"node", "takes"},
	nodes: func(f *Fault) []NodeRef { return f.Delay.nodes() },
	check: func(p *Setup, key string, f *Fault) error { return f.Delay.check(key+".delay", p) },
	words: func(l lang.Lang, f *Fault) string { return f.Delay.words(l) },
	docs: [][2]string{
		{
			"delay: {node: 1, message_from: 0, takes: 2s}",
			"On the ideal radio, the next message from 0 to 1 takes that long. On a FIFO link later ones wait for it",
		},
		{"delay: {node: 1, notice_of: 0, takes: 2s}", "Node 1 learns that late of the next change of its link to 0"},
		{
			"delay: {node: 1, timer: beat, takes: 2s}", "The next time that node 1 sets this timer, it lasts at least that long",
		},
	},
}

func (d *Delay) nodes() []NodeRef {
	if peer := cmp.Or(d.MessageFrom, d.NoticeOf); peer != "" {
		return []NodeRef{d.Node, peer}
	}
	return []NodeRef{d.Node}
}

func (d *Delay) check(key string, p *Setup) error {
	given := slices.DeleteFunc([]string{string(d.MessageFrom), string(d.NoticeOf), d.Timer},
		func(event string) bool { return event == "" })
	ids, err := p.resolveRefs(key, withoutLeader(d.nodes()))
	return cmp.Or(
		Require(!p.Settings.Radio.Can().Frames, key, "only the ideal radio can follow it; set `radio.model: ideal`"),
		Require(len(given) == 1, key, "give one of `message_from`, `notice_of` and `timer`"),
		Require(!slices.Contains(d.nodes(), LeaderRef), key, "give nodes by name, and not as `leader`"),
		err,
		Require(len(ids) < 2 || ids[0] != ids[1], key, "give two different nodes"),
		between(key+".takes", d.Takes, units.Duration(election.ProcessingDelay), units.Duration(maxDuration)),
	)
}

func (d *Delay) words(l lang.Lang) string {
	node, takes := d.Node.words(l), spellTime(l, d.Takes)
	switch {
	case d.MessageFrom != "":
		return l.Say("the next message that %s sends to %s takes %s", d.MessageFrom.words(l), node, takes)
	case d.NoticeOf != "":
		return l.Say("%s learns of the next change of its link with %s after %s", node, d.NoticeOf.words(l), takes)
	}
	return l.Say("%s next sets its timer %s, which lasts at least %s", node, d.Timer, takes)
}
