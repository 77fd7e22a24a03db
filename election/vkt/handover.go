package vkt

import (
	"time"

	"electsim/election"
)

// This file is our own addition, and off by default. The paper's leader stays until it departs, however the values
// change. With a hand-over, a follower that has become clearly better names itself. That is an ordinary merge (V7): its
// Leader message wins everywhere, and no node is without a leader meanwhile.

var (
	handoverParam = election.BoolParam("handover", false,
		"a node whose value has become better than its leader's takes the lead").AddedLater()
	handoverMarginParam = election.FloatParam("handover_margin", 0,
		"with handover, by how much its value must exceed the leader's").AtLeast(0).AddedLater()
	handoverHoldParam = election.DurationParam("handover_hold", 4*time.Second,
		"with handover, for how long without a break").AtLeast(0).AtMost(day).AddedLater()
)

// Handover is the hysteresis that keeps two nodes of nearly equal value from taking turns. A node takes the lead once
// its value has exceeded its leader's by more than Margin, for Hold.
type Handover struct {
	Margin float64
	Hold   time.Duration
}

// readHandover returns nil if the hand-over is off.
func readHandover(params election.Params) *Handover {
	if !params.Bool(handoverParam.Name) {
		return nil
	}
	return &Handover{Margin: params.Float(handoverMarginParam.Name), Hold: params.Duration(handoverHoldParam.Name)}
}

// becomeDefaults switches the hand-over on in an algorithm's parameters. A scenario can still set each of them.
func (h Handover) becomeDefaults(params []election.Param) {
	defaults := election.Params{
		handoverParam.Name: true, handoverMarginParam.Name: h.Margin, handoverHoldParam.Name: h.Hold.Seconds(),
	}
	for i := range params {
		if value, ok := defaults[params[i].Name]; ok {
			params[i].Default, params[i].OmitDefault = value, false
		}
	}
}

// challenge is a follower's time of being better than its leader.
type challenge struct {
	running bool
	since   time.Duration
}

// considerHandover compares a follower's value with the latest that it has from its leader. It is called when either
// changes, and reports whether the node took the lead.
func (n *node) considerHandover() bool {
	if n.handover == nil || n.leader == election.None || n.leads() {
		return false
	}
	if n.env.Value() <= n.newest[n.leader].value+n.handover.Margin {
		n.challenge = challenge{}
		return false
	}
	if !n.challenge.running {
		n.challenge = challenge{running: true, since: n.env.Now()}
	}
	if n.env.Now()-n.challenge.since < n.handover.Hold {
		return false
	}
	n.renewCandidacy()
	n.adopt(n.env.ID(), election.None)
	return true
}
