// Package relay carries the messages of algorithms that were designed for a complete graph over several hops.
//
// A message to all is flooded: every node broadcasts it once. A reply goes back by unicast, hop by hop, along the path
// by which its addressee's latest flood came. Either can be lost, and the algorithm's time-outs must cover that.
package relay

import (
	"slices"

	"electsim/election"
)

// Message is a flood, or a reply to this node.
type Message struct {
	election.Message
	// Origin is the node that first sent it.
	Origin election.ID
}

// Relay is one node's part in carrying messages. Its algorithm must declare Needs.Size.
type Relay struct {
	env election.Env
	// floods counts the node's own since it started.
	floods int
	routes map[election.ID]route
}

// route is the latest flood of one origin, and the neighbour that brought it.
type route struct {
	incarnation, flood int
	via                election.ID
}

func (r route) newerThan(other route) bool {
	return r.incarnation > other.incarnation || r.incarnation == other.incarnation && r.flood > other.flood
}

// New returns a node's relay.
func New(env election.Env) *Relay { return &Relay{env: env, routes: map[election.ID]route{}} }

// FloodLayout is the layout of a flood with these fields.
func FloodLayout(fields ...election.Field) election.Layout {
	return slices.Concat(election.Layout{
		election.FieldOf[election.ID]("origin"), election.FieldOf[int]("incarnation"), election.FieldOf[int]("flood"),
	}, fields)
}

// ReplyLayout is the layout of a reply with these fields.
func ReplyLayout(fields ...election.Field) election.Layout {
	return slices.Concat(election.Layout{
		election.FieldOf[election.ID]("origin"), election.FieldOf[election.ID]("to"), election.FieldOf[int]("hops"),
	}, fields)
}

// Flood sends a message to every node of the component.
func (r *Relay) Flood(kind string, fields ...any) {
	r.floods++
	r.env.Broadcast(election.NewMessage(kind, append([]any{r.env.ID(), r.env.Incarnation(), r.floods}, fields...)...))
}

// ReceiveFlood passes a flood on and returns it, unless the node has already had it or a later one of its origin.
func (r *Relay) ReceiveFlood(from election.ID, message election.Message) (flood Message, isNew bool) {
	heard := route{via: from}
	flood.Kind = message.Kind
	flood.Data = election.ScanFields(message.Data, &flood.Origin, &heard.incarnation, &heard.flood)
	if flood.Origin == r.env.ID() || !heard.newerThan(r.routes[flood.Origin]) {
		return Message{}, false
	}
	r.routes[flood.Origin] = heard
	r.env.Broadcast(message)
	return flood, true
}

// Reply sends a message to the origin of a flood.
func (r *Relay) Reply(to election.ID, kind string, fields ...any) {
	r.forward(Message{election.NewMessage(kind, fields...), r.env.ID()}, to, 0)
}

// ReceiveReply returns a reply that is for this node, and passes any other on.
func (r *Relay) ReceiveReply(message election.Message) (reply Message, arrived bool) {
	var to election.ID
	var hops int
	data := election.ScanFields(message.Data, &reply.Origin, &to, &hops)
	reply.Message = election.Message{Kind: message.Kind, Data: data}
	if to != r.env.ID() {
		r.forward(reply, to, hops)
		return Message{}, false
	}
	return reply, true
}

func (r *Relay) forward(reply Message, to election.ID, hops int) {
	// A node that restarts during a flood can take it from its own child, which makes a loop.
	if path, known := r.routes[to]; known && hops < r.env.Size() {
		message := election.NewMessage(reply.Kind, reply.Origin, to, hops+1)
		message.Data = append(message.Data, reply.Data...)
		r.env.Send(path.via, message)
	}
}
