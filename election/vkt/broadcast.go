package vkt

import (
	"slices"
	"time"

	"electsim/election"
)

const childTimer = "child"

// broadcast sends one Election and one Leader for all neighbours. It needs no neighbour table:
// children make themselves known, and a node waits a fixed time for them.
//
// A lost Election or a late Child leaves a subtree out of the election. That delays the result but does not
// break the promise: the subtree answers a worse result with its own (D2).
type broadcast struct {
	*node
	childTimeout time.Duration
}

func newBroadcast(env election.Env, params election.Params) election.Node {
	b := &broadcast{}
	b.init(env, params, b)
	return b
}

func (b *broadcast) init(env election.Env, params election.Params, variant variant) {
	b.node = newNode(env, params, variant)
	b.childTimeout = params.Duration(childTimeoutParam.Name)
}

func (b *broadcast) Receive(from election.ID, message election.Message) {
	if message.Kind != kindChild {
		b.node.Receive(from, message)
		return
	}
	var src index
	message.Scan(&src.num, &src.id)
	b.addChild(from, src)
}

func (b *broadcast) Timer(name string) {
	if name != childTimer {
		b.node.Timer(name)
		return
	}
	b.awaitingChildren = false
	b.shrink(election.None)
}

func (b *broadcast) staysOut(electionMessage) bool { return false }

func (b *broadcast) sendElection(e electionMessage) {
	if b.parent != election.None {
		b.env.Send(b.parent, election.NewMessage(kindChild, b.src.num, b.src.id))
	}
	b.broadcastElection(e.message())
}

func (b *broadcast) broadcastElection(message election.Message) {
	b.env.Broadcast(message)
	b.awaitingChildren = true
	b.env.SetTimer(childTimer, b.childTimeout)
}

// addChild takes even a late child, for as long as its Ack can still be passed on.
func (b *broadcast) addChild(child election.ID, src index) {
	if b.owesAck && src == b.src && !slices.Contains(b.awaitedAcks, child) {
		b.awaitedAcks = append(b.awaitedAcks, child)
	}
}

// refuseElection is silent, since the sender awaits only those that say they are its children.
func (b *broadcast) refuseElection(election.ID, electionMessage) {}

func (b *broadcast) sendLeader(election.ID) {
	b.env.Broadcast(b.leaderMessage(kindLeader))
}
