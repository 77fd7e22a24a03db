// Package eventlog defines, writes and reads a run's log, the only source of results.
package eventlog

import (
	"time"

	"electsim/election"
)

// Format is the version of the log that this program writes.
const Format = 1

const (
	// None is the Peer of a node without leader or parent.
	None = int(election.None)
	// Everyone is the Peer of a broadcast.
	Everyone = -1
)

// Type is a line's "ev". The comments give each type's keys, and in brackets the Event field of a
// key that is named differently.
type Type string

// The run and the world. A node is live while it has entered and is not crashed.
const (
	Begin   Type = "begin"   // the first line: Header's keys
	Start   Type = "start"   // the algorithms start
	End     Type = "end"     // the last line: outcome (Text)
	Enter   Type = "enter"   // node; every node is absent until then, so most enter at time 0
	Leave   Type = "leave"   // node; as in a crash, it forgets its leader, state, parent and neighbours
	Crash   Type = "crash"   // node, and cause (Text) if that is FlatBattery
	Restart Type = "restart" // node
	Move    Type = "move"    // node, Leg's keys
	Link    Type = "link"    // node, peer, up: in range and not cut, even if one is crashed or about to enter
	Value   Type = "value"   // node, value
	Merit   Type = "merit"   // node, value: by the Header's formula, whenever that has changed
)

// The scenario's `traffic`.
const (
	Packet  Type = "packet"  // node, to (Peer): the leader that it names, or null, in which case the packet is lost
	Arrival Type = "arrival" // node, from (Peer), sent: the time of its Packet
)

// What nodes see and do. Send, Leader and Timer also say which input they answer, with the keys on and input.
const (
	Neighbour Type = "neighbour" // node, peer, up: what the node's link layer believes
	Send      Type = "send"      // node, to (Peer; left out for a broadcast), kind (Text), bytes
	Receive   Type = "receive"   // node, from (Peer), kind (Text), sent: the time of its Send
	Leader    Type = "leader"    // node, leader (Peer, or null)
	Parent    Type = "parent"    // node, parent (Peer, or null)
	State     Type = "state"     // node, state (Text)
	Timer     Type = "timer"     // node, name (Text), after: it was set to run out so long after the input that set it
	Note      Type = "note"      // node, key (Text), value
)

// Running totals from time 0. Frames is brought up to date before every Start, End, Leader, Link,
// Enter, Leave, Crash and Restart. The others come every 10 s and at the end, from ns-3 only.
const (
	Frames Type = "frames" // FrameTotals' keys
	Losses Type = "losses" // LossTotals' keys
	Energy Type = "energy" // joules (Value): radio energy above idle, all nodes together
	Drawn  Type = "drawn"  // node, joules (Value): all that it has drawn from its battery, under energy.drain
)

// StateBytes is the key of the Note in which a host gives a node's largest state so far, if it is asked to.
const StateBytes = "electsim.state_bytes"

// Outcomes of a run, and the one special cause of a crash.
const (
	Complete     = "complete"
	MessageLimit = "message-limit"
	FlatBattery  = "battery"
)

// Event is one line. Lines are in time order, and the world's state at a time is the one after
// all lines of that time.
type Event struct {
	T          time.Duration
	Type       Type
	Node, Peer int
	Text       string
	Bytes      int
	Up         bool
	Value      float64
	Sent       time.Duration
	After      time.Duration
	// An action answers an input that its node got election.ProcessingDelay earlier. On is the timer that ran out,
	// if it was one. Otherwise Input counts the node's Receive and Neighbour lines of that instant that come before
	// the one answered.
	On     string
	Input  int
	Header *Header
	Leg    *Leg
	Frames *FrameTotals
	Losses *LossTotals
}

// Sink takes a run's events in order. The event and what it points to are reused after the
// call, except for the Header.
type Sink interface {
	Record(event *Event)
}

// Header holds what analysis must know before the first event. Times are nanoseconds.
type Header struct {
	Format   int           `json:"format"`
	Names    []string      `json:"names"`
	Values   []float64     `json:"values"`
	Start    time.Duration `json:"start"`
	Warmup   time.Duration `json:"warmup"`
	Duration time.Duration `json:"duration"`
	// Range is 0 where links are given and nodes have no positions.
	Range float64 `json:"range"`
	// SensingRange is 0 unless link layers report only the nearer nodes.
	SensingRange float64 `json:"sensing_range,omitempty"`
	// Nominal means that the radio does not follow the true graph's disc exactly.
	Nominal    bool  `json:"nominal"`
	Initiators []int `json:"initiators"`
	// Ring lists the nodes in ring order, where there is one.
	Ring []int `json:"ring,omitempty"`
	// Battery means that values are remaining charge, so that agreement is all that is checked.
	Battery bool `json:"battery,omitempty"`
	// Merit is the scenario's formula. ValuesAreMerit has the same effect on the promise as Battery.
	Merit          string `json:"merit,omitempty"`
	ValuesAreMerit bool   `json:"values_are_merit,omitempty"`
	// Drain means that batteries drain whatever the values are.
	Drain     bool               `json:"drain,omitempty"`
	Algorithm string             `json:"algorithm"`
	Params    election.Params    `json:"params"`
	Promise   election.Promise   `json:"promise"`
	Criterion election.Criterion `json:"criterion,omitempty"`
	// Hops is how far away a leader may be, where that is the promise.
	Hops       int                  `json:"hops,omitempty"`
	Kinds      []election.Kind      `json:"kinds"`
	Prediction *election.Prediction `json:"prediction,omitempty"`
	// Causes means that the log has Timer lines, and that actions have On and Input. Earlier releases wrote neither.
	Causes bool `json:"causes,omitempty"`
}

// Leg is a straight move that begins at the event's time. The node then stays at Toward until its
// next leg. Every node that has a position gets a leg at time 0.
type Leg struct {
	At     [3]float64    `json:"at"`
	Toward [3]float64    `json:"toward"`
	Until  time.Duration `json:"until"`
}

// FrameTotals counts data frames put on the air, retries included.
type FrameTotals struct {
	Frames      int64 `json:"frames"`
	HelloFrames int64 `json:"hello_frames"`
	Bytes       int64 `json:"bytes"`
	// Background frames are in none of the figures above.
	Background int64 `json:"background_frames"`
	// Routing counts a routing protocol's own frames and those that it forwards. They are among Frames.
	Routing int64 `json:"routing_frames,omitempty"`
	// Traffic counts the hops of `traffic`, and AODV's frames for its routes. They are in none of the figures above.
	Traffic int64 `json:"traffic_frames,omitempty"`
}

// LossTotals counts what the radio lost, by reason.
type LossTotals struct {
	Range     int64 `json:"range"`
	Collision int64 `json:"collision"`
	Queue     int64 `json:"queue"`
	Retries   int64 `json:"retries"`
	Injected  int64 `json:"injected"`
	Route     int64 `json:"route,omitempty"`
}
