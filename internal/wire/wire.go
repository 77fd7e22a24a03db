// Package wire is the vocabulary between the bridge and the agent hosts.
package wire

import (
	"context"
	"fmt"
	"time"

	"electsim/election"
)

// Version is the protocol's version.
const Version = 1

// Session is one run's agents, wherever they are.
type Session interface {
	// Step hands over inputs in time order and returns the actions ordered by Cause, each
	// cause's in the order they were taken. Both slices may be reused by the next call.
	Step(ctx context.Context, inputs []Input) ([]Action, error)
	Close()
}

// Setup tells the hosts what to run.
type Setup struct {
	Algorithm string          `json:"algorithm"`
	Params    election.Params `json:"params"`
	// Nodes is the number of nodes. A host shows it only to an algorithm that needs it.
	Nodes int `json:"nodes"`
	// MeasureState asks the host to note the size of each node's state. A host may ignore it.
	MeasureState bool `json:"measure_state,omitempty"`
}

// InputType says what happened to a node. The comments give the fields that come with each.
type InputType string

const (
	Start        InputType = "start"     // Boot, Value; replaces the node's earlier state and timers
	LinkUp       InputType = "link_up"   // Peer
	LinkDown     InputType = "link_down" // Peer
	Receive      InputType = "receive"   // Peer, Kind, Data
	Timer        InputType = "timer"     // Name, Generation; ignored unless that is the running timer
	ValueChanged InputType = "value"     // Value
	Elect        InputType = "elect"     // only for an algorithm that declares ElectsOnDemand
)

// Input is one event at one node.
type Input struct {
	T          time.Duration
	Node       election.ID
	Type       InputType
	Peer       election.ID
	Kind       string
	Data       []byte
	Name       string
	Generation int64
	Value      float64
	Boot       *Boot
	// Motion comes with every input under Needs.Position, and Signal with each Receive under Needs.Signal.
	Motion *Motion
	Signal *float64
}

// Motion is what a node's sensors say of its own movement.
type Motion struct {
	Position election.Vector `json:"position"`
	Velocity election.Vector `json:"velocity"`
}

// Boot is what a node knows when it starts.
type Boot struct {
	Neighbours  []election.ID `json:"neighbours"`
	Initiator   bool          `json:"initiator"`
	Incarnation int           `json:"incarnation"`
	// Seed starts the node's random stream.
	Seed uint64 `json:"seed"`
	// Successor and Predecessor are election.None off a ring.
	Successor   election.ID `json:"successor"`
	Predecessor election.ID `json:"predecessor"`
	// Routed means that unicasts also reach nodes that are not neighbours.
	Routed bool `json:"routed,omitempty"`
	// Saved is the data of the node's last Save that took effect.
	Saved []byte `json:"saved,omitempty"`
}

// ActionType says what a node does. The comments give the fields that come with each.
type ActionType string

const (
	Send        ActionType = "send"         // Peer, Kind, Data
	Broadcast   ActionType = "broadcast"    // Kind, Data
	SetTimer    ActionType = "set_timer"    // Name, After, Generation (new at each setting)
	CancelTimer ActionType = "cancel_timer" // Name
	SetLeader   ActionType = "leader"       // Peer, or election.None
	SetParent   ActionType = "parent"       // Peer, or election.None
	SetState    ActionType = "state"        // Name
	Note        ActionType = "note"         // Name, Value
	Save        ActionType = "save"         // Data; only for an algorithm that declares Needs.Storage
)

// Action is a node's answer to the input whose index in the step is Cause.
type Action struct {
	Cause      int
	Type       ActionType
	Peer       election.ID
	Kind       string
	Data       []byte
	Name       string
	After      time.Duration
	Generation int64
	Value      float64
}

// AlgorithmError is a panic or a broken rule. It would happen again, so the run is not retried.
type AlgorithmError struct {
	Node    election.ID
	T       time.Duration
	Message string
	Stack   string
	// Stuck says that the algorithm never returned, and may still be keeping a core busy.
	Stuck bool
}

func (e *AlgorithmError) Error() string {
	return fmt.Sprintf("node %d at %.3fs: %s", e.Node, e.T.Seconds(), e.Message)
}
