package vkt

import (
	"maps"
	"slices"
	"time"

	"electsim/election"
)

// fewNeighbours is how many a node may have and still count as the edge of its component.
const fewNeighbours = 2

// overhearing is lean without hellos. A node's neighbours are those whose messages it has lately heard.
//
// A node that never relayed would drop out of its neighbours' tables, and they would stop relaying for
// it. So no node keeps quiet for two heartbeats in a row: its relay also serves as its hello.
type overhearing struct {
	lean
	table *overheardTable
}

// overheardTable is an Env whose Neighbours come from the messages received, and not from the link layer.
type overheardTable struct {
	election.Env
	// memory is how long a silent neighbour stays in the table.
	memory        time.Duration
	lastHeard     map[election.ID]time.Duration
	lastBroadcast time.Duration
}

func (t *overheardTable) Neighbours() []election.ID {
	maps.DeleteFunc(t.lastHeard, func(_ election.ID, at time.Duration) bool { return t.Now()-at > t.memory })
	return slices.Sorted(maps.Keys(t.lastHeard))
}

func (t *overheardTable) Broadcast(message election.Message) {
	t.lastBroadcast = t.Now()
	t.Env.Broadcast(message)
}

func newOverhearing(env election.Env, params election.Params) election.Node {
	o := &overhearing{table: &overheardTable{Env: env, lastHeard: map[election.ID]time.Duration{}}}
	o.init(o.table, params, o)
	o.table.memory = 5 * o.heartbeat / 2 // every neighbour speaks within two periods
	return o
}

func (o *overhearing) Receive(from election.ID, message election.Message) {
	o.table.lastHeard[from] = o.env.Now()
	o.lean.Receive(from, message)
}

// sendElection is never pruned. An election follows a silence, in which the table has emptied.
func (o *overhearing) sendElection(e electionMessage) {
	o.leaf = true
	o.broadcastElectionWith(e, nil)
}

// sendLeader is pruned by the tree alone. After a merge the table knows only one side of it.
func (o *overhearing) sendLeader(heardFrom election.ID) {
	needless := o.leaf && heardFrom != election.None
	o.leaf = false
	if !needless {
		o.broadcastLeader(kindLeader)
	}
}

// relayHeartbeat also relays at the edge of the component. Without hellos, two components notice each
// other only when a node at the edge of one sends something.
func (o *overhearing) relayHeartbeat() {
	keptQuietLastTime := o.env.Now()-o.table.lastBroadcast > 3*o.heartbeat/2
	if keptQuietLastTime || len(o.table.Neighbours()) <= fewNeighbours {
		o.broadcastLeader(kindHeartbeat)
	} else {
		o.lean.relayHeartbeat()
	}
}
