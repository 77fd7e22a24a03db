package vkt

import (
	"cmp"

	"electsim/election"
)

const (
	kindElection  = "election"
	kindChild     = "child"
	kindAck       = "ack"
	kindLeader    = "leader"
	kindProbe     = "probe"
	kindReply     = "reply"
	kindHeartbeat = "heartbeat"
	kindConfirm   = "confirm"
)

// index is the paper's computation-index, which names a diffusing computation.
// Of two that meet, the higher goes on.
type index struct {
	num int
	id  election.ID
}

func (a index) above(b index) bool {
	return cmp.Or(cmp.Compare(a.num, b.num), cmp.Compare(a.id, b.id)) > 0
}

// electionMessage is the body of an Election.
type electionMessage struct {
	src index
	// depth is the sender's number of hops from the source.
	depth int
	// departed is the leader that the source gave up, or None.
	departed election.ID
	// lastSeq is the last sequence number that the source had from that leader.
	lastSeq int64
}

func (e electionMessage) message() election.Message {
	return election.NewMessage(kindElection, e.src.num, e.src.id, e.depth, e.departed, e.lastSeq)
}

// readElection also returns the bytes that a variant has appended.
func readElection(message election.Message) (e electionMessage, rest []byte) {
	rest = election.ScanFields(message.Data, &e.src.num, &e.src.id, &e.depth, &e.departed, &e.lastSeq)
	return e, rest
}

// candidateMessage is the body of an Ack, a Leader and a heartbeat.
type candidateMessage struct {
	// src is the computation that the sender answers, or was last in.
	src index
	candidate
}

func (c candidateMessage) message(kind string) election.Message {
	return election.NewMessage(kind, c.src.num, c.src.id, c.id, c.value, c.seq)
}

// readCandidate also returns the bytes that a variant has appended.
func readCandidate(message election.Message) (c candidateMessage, rest []byte) {
	rest = election.ScanFields(message.Data, &c.src.num, &c.src.id, &c.id, &c.value, &c.seq)
	return c, rest
}

// layouts covers every variant. Only vkt-lean sends a parent or neighbours.
func layouts() map[string]election.Layout {
	withIndex := func(fields ...election.Field) election.Layout {
		return append(election.Layout{election.FieldOf[int]("num"), election.FieldOf[election.ID]("source")}, fields...)
	}
	depth := election.FieldOf[int]("depth")
	value := election.FieldOf[float64]("value")
	seq := election.FieldOf[int64]("seq")
	neighbours := election.FieldOf[[]election.ID]("neighbours")
	leader := withIndex(election.FieldOf[election.ID]("leader"), value, seq, neighbours)
	return map[string]election.Layout{
		kindElection: withIndex(depth, election.FieldOf[election.ID]("departed"), election.FieldOf[int64]("last_seq"),
			election.FieldOf[election.ID]("parent"), neighbours),
		kindChild:     withIndex(),
		kindAck:       withIndex(election.FieldOf[election.ID]("best"), value, seq),
		kindLeader:    leader,
		kindHeartbeat: leader,
		kindConfirm:   withIndex(election.FieldOf[bool]("of_ack")),
		kindProbe:     withIndex(depth),
		kindReply:     withIndex(election.FieldOf[bool]("owes_ack"), election.FieldOf[bool]("owes_leader")),
	}
}
