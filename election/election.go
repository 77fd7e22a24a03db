package election

import (
	"math/rand/v2"
	"time"
)

// ID names a node. The ids of n nodes are 0..n-1.
type ID int

// None stands for no node: no leader, or no parent.
const None ID = -1

// ProcessingDelay separates every action from its cause. No timer may be shorter.
const ProcessingDelay = time.Millisecond

// MaxSavedBytes is the most that Env.Save takes.
const MaxSavedBytes = 64 << 10

// The states that the metrics understand. Env.SetState accepts any other name too.
const (
	Idle     = "idle"
	Electing = "electing"
)

// Node is one node's state machine. A crash discards it, and a restart makes a new one.
type Node interface {
	// Start comes first. Links that are already up are in Env.Neighbours and get no LinkUp.
	Start()
	// LinkUp and LinkDown report a change that Env.Neighbours already shows.
	LinkUp(peer ID)
	LinkDown(peer ID)
	// Receive delivers a unicast or a broadcast, possibly from a node that is not yet a neighbour.
	Receive(from ID, message Message)
	// Timer reports that the named timer ran out.
	Timer(name string)
	// ValueChanged reports a new Env.Value.
	ValueChanged()
}

// Elector is a Node that can be told to start an election now, by the `elect` fault or a click in
// `electsim live`. Its algorithm declares ElectsOnDemand.
type Elector interface {
	Elect()
}

// Base ignores every event. Embed it and write only the methods that the algorithm needs.
type Base struct{}

func (Base) Start()              {}
func (Base) LinkUp(ID)           {}
func (Base) LinkDown(ID)         {}
func (Base) Receive(ID, Message) {}
func (Base) Timer(string)        {}
func (Base) ValueChanged()       {}

// Env is all that a node can see and do. electsim implements it and may add methods.
type Env interface {
	ID() ID
	// Value says how good a leader the node would be. The best node has the largest (value, id).
	Value() float64
	// Now is the simulated time. It keeps growing across restarts.
	Now() time.Duration
	// Rand is this node's own seeded stream.
	Rand() *rand.Rand
	// Neighbours returns the peers whose link is up, in ascending order. The caller may keep or change the slice.
	Neighbours() []ID
	// Initiator is true for the scenario's initiators, and false after a restart or a late entry.
	Initiator() bool
	// Incarnation counts this node's earlier starts.
	Incarnation() int
	// Size is the number of nodes. It panics unless Needs.Size is declared.
	Size() int
	// Successor and Predecessor follow the ring. They panic unless Needs.Topology is Ring or Complete.
	Successor() ID
	Predecessor() ID
	// Routed reports whether a routing protocol carries unicasts, so that Send can reach a node that is
	// not a neighbour.
	Routed() bool

	// Position is where the node believes it is, in metres: the truth plus the scenario's sensors.position_error.
	// Velocity is in metres a second, and exact. They panic unless Needs.Position is declared.
	Position() Vector
	Velocity() Vector
	// Signal is the strength in dBm of the message being received; for a routed one, that of its last hop.
	// It panics outside Receive, and unless Needs.Signal is declared.
	Signal() float64
	// Save replaces the bytes that outlive a crash, with at most MaxSavedBytes. They are stored before any later
	// message leaves. Saved returns a copy of them, which is empty at first. Both panic unless Needs.Storage is declared.
	Save(data []byte)
	Saved() []byte

	// Send is reliable and FIFO while the link stays up, and best effort to any other node.
	Send(to ID, message Message)
	// Broadcast is one best-effort transmission to whoever hears it.
	Broadcast(message Message)
	// SetTimer starts the named timer, replacing a running one of that name.
	SetTimer(name string, after time.Duration)
	CancelTimer(name string)

	// SetLeader names this node's leader, or None. A node starts with None.
	SetLeader(leader ID)
	// SetState records what the node is doing. A node starts Idle.
	SetState(state string)
	// SetParent records the node's edge in a spanning tree, or None, for replays and checks.
	SetParent(parent ID)
	// Note records any other figure in the log.
	Note(key string, value float64)
}

// Routed is the same as env.Routed().
func Routed(env Env) bool { return env.Routed() }
