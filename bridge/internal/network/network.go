// Package network carries the messages of all nodes of a run. The bridge sees one interface, [Network], which has
// two implementations. [Ideal] delivers over the true graph after a seeded delay. [Wireless] gives each node a link
// layer (package link) on a radio that carries frames, such as ns-3.
package network

import (
	"time"

	"electsim/bridge/internal/link"
	"electsim/bridge/internal/world"
	"electsim/internal/eventlog"
)

// Network carries the algorithm's messages and tells nodes about their links. It reports to a User.
type Network interface {
	// Advance runs everything before the time that it returns, which is at most the deadline.
	Advance(deadline time.Duration) (time.Duration, error)
	// Send broadcasts if to is radio.Everyone.
	Send(from, to int, m link.Message)
	// SendPacket takes one packet of the scenario's traffic towards another node, with no promise that it arrives.
	SendPacket(from, to int)
	SetPower(node int, on bool)
	PairChanged(pair world.Pair, before, after world.Status)
	SetLoss(probability float64)
	// Frames counts what has been on the air.
	Frames() eventlog.FrameTotals
	// InFlight counts the frames that are still to be delivered, for limits.in_flight.
	InFlight() int64
}

// User is the layer above.
type User interface {
	link.User
	PacketArrived(node, from int, sent time.Duration)
}

// Clock is the link layer's, which the network also moves forward.
type Clock interface {
	link.Clock
	MoveTo(at time.Duration)
	RunDelayed(before time.Duration)
}

type counters struct {
	frames   eventlog.FrameTotals
	inFlight int64
}

func (c *counters) Frames() eventlog.FrameTotals { return c.frames }

func (c *counters) InFlight() int64 { return c.inFlight }
