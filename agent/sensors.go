package agent

import (
	"electsim/election"
	"electsim/internal/wire"
)

// This file has the methods of election.Env that an algorithm must declare in its Needs, since the bridge sends their
// data only then.

func (n *node) Position() election.Vector { return n.motion("Position").Position }
func (n *node) Velocity() election.Vector { return n.motion("Velocity").Velocity }

func (n *node) motion(method string) *wire.Motion {
	if !n.host.needs.Position {
		refuse("it read %s without declaring Needs.Position", method)
	}
	return n.host.input.Motion
}

func (n *node) Signal() float64 {
	switch {
	case !n.host.needs.Signal:
		refuse("it read Signal without declaring Needs.Signal")
	case n.host.input.Signal == nil:
		refuse("it read Signal at a %s event; only a message that is being received has one", n.host.input.Type)
	}
	return *n.host.input.Signal
}

func (n *node) Save(data []byte) {
	n.boot.Saved = copyOf(data)
	n.act(wire.Action{Type: wire.Save, Data: n.boot.Saved})
}

func (n *node) Saved() []byte {
	if !n.host.needs.Storage {
		refuse("it read Saved without declaring Needs.Storage")
	}
	return copyOf(n.boot.Saved)
}
