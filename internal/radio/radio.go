// Package radio is the vocabulary between the link layer and whatever carries its frames: ns-3 or a real network.
// What a radio model can do is known before one starts, and is declared in package scenario.
package radio

import (
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/mobility"
)

// Everyone addresses a broadcast.
const Everyone = eventlog.Everyone

// MaxFrameBytes is the most data that one frame carries.
const MaxFrameBytes = 1500

// Class separates frames in the counters.
type Class uint8

const (
	MessageFrame Class = iota
	HelloFrame
	BackgroundFrame
	// RoutedFrame is for the radio's routing protocol to carry to any node. It gets no verdict. It is
	// Received with its first sender as Peer, and its first hop is Transmitted as a MessageFrame.
	RoutedFrame
	// RoutingFrame is only ever Transmitted: a frame of the routing protocol's own, or a forwarded one.
	RoutingFrame
	// TrafficFrame is a packet of the scenario's `traffic`. It travels as a RoutedFrame does, but keeps its class. Its
	// hops are Transmitted with this class, and so are the frames with which AODV finds its route.
	TrafficFrame
)

// Frame is one frame for a node's MAC.
type Frame struct {
	At       time.Duration
	From, To int
	Class    Class
	// Tag comes back in the frame's reports and takes no room on the air.
	Tag int64
	// Data has 1 to MaxFrameBytes bytes.
	Data []byte
}

// ReportKind says what happened. Node is where it happened.
type ReportKind uint8

const (
	// Received: Node got Data and Tag from Peer. Background frames are not reported.
	Received ReportKind = iota
	// Acknowledged: Node's unicast of Data to Peer arrived and got its 802.11 ACK.
	Acknowledged
	// Abandoned: Node's MAC gave up that unicast, which may have arrived all the same. Every unicast
	// ends in one of these two, unless its sender is switched off first.
	Abandoned
	// Transmitted: Node put a data frame of Class and Bytes on the air, perhaps as a retry.
	// Bytes includes the 802.11 headers. It is the only kind that needs no answer.
	Transmitted
)

// Report is one event of the radio.
type Report struct {
	At         time.Duration
	Kind       ReportKind
	Node, Peer int
	Class      Class
	Bytes      int
	Tag        int64
	// Signal is the strength of a reception in dBm, from a radio that was asked to measure it.
	Signal float64
	Data   []byte
}

// Sample is the radio's totals from time 0 to its current time.
type Sample struct {
	Losses eventlog.LossTotals
	Nodes  []NodeSample
}

// NodeSample is one node's position in the radio, and its PHY's time in each state while switched on.
type NodeSample struct {
	Position            mobility.Point
	Transmit, Receiving time.Duration
}

// Radio carries the frames of all nodes. Commands take effect at their time, which must not be before the
// time that Advance last reached; those of one instant act in the order given. In a
// simulated radio, nothing depends on where Advance stops or on how early a command was given.
type Radio interface {
	// Send queues a frame at the MAC. It is dropped if its sender is off then, or was in between.
	Send(frame Frame)
	// SetPower switches a node on or off. All start off. Switching off empties the node's queue.
	SetPower(at time.Duration, node int, on bool)
	// SetLink opens or blocks a pair. Pairs start open where nodes have positions. Where links are
	// given they start blocked, and an open pair always hears each other.
	SetLink(at time.Duration, a, b int, open bool)
	// SetLoss replaces the probability that a reception is dropped.
	SetLoss(at time.Duration, probability float64)
	// Advance runs everything before the time that it returns: the deadline, or Lookahead after
	// the first report that needs an answer if that is sooner. Reports are in time order. The slice
	// is reused by the next call; each Data is the caller's to keep but not to change.
	Advance(deadline time.Duration) (reached time.Duration, reports []Report, err error)
	// Sample is only asked of a radio that measures energy.
	Sample() (Sample, error)
	// Close ends the radio and completes its capture.
	Close() error
}
