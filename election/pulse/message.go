package pulse

import (
	"cmp"

	"electsim/election"
)

// A beat, a claim and an answer are received alike. Their kind only tells why they were sent.
const (
	kindClaim  = "claim"  // the sender has a new leader
	kindBeat   = "beat"   // it passes on its leader's periodic beat
	kindAnswer = "answer" // it offers its beat to a neighbour that is behind
	kindAsk    = "ask"
)

// beat is a node's bid to lead. Only that node raises seq, so a larger one shows that it was alive at a later time.
type beat struct {
	id    election.ID
	value float64
	seq   int64
}

func (b beat) better(other beat) bool {
	return cmp.Or(cmp.Compare(b.value, other.value), cmp.Compare(b.id, other.id)) > 0
}

// beatMessage is the body of a claim, a beat and an answer.
type beatMessage struct {
	beat
	// via is the neighbour that the sender had the beat from, or None.
	via election.ID
}

func (m beatMessage) message(kind string) election.Message {
	return election.NewMessage(kind, m.id, m.value, m.seq, m.via)
}

func readBeat(message election.Message) (m beatMessage) {
	message.Scan(&m.id, &m.value, &m.seq, &m.via)
	return m
}

// question asks for a beat of leader that is newer than lastSeq.
type question struct {
	leader    election.ID
	lastSeq   int64
	successor beat
}

func (q question) message() election.Message {
	return election.NewMessage(kindAsk, q.leader, q.lastSeq, q.successor.id, q.successor.value, q.successor.seq)
}

func readQuestion(message election.Message) (q question) {
	message.Scan(&q.leader, &q.lastSeq, &q.successor.id, &q.successor.value, &q.successor.seq)
	return q
}

func layouts() map[string]election.Layout {
	leader := election.FieldOf[election.ID]("leader")
	value, seq := election.FieldOf[float64]("value"), election.FieldOf[int64]("seq")
	withBeat := election.Layout{leader, value, seq, election.FieldOf[election.ID]("via")}
	return map[string]election.Layout{
		kindClaim: withBeat, kindBeat: withBeat, kindAnswer: withBeat,
		kindAsk: {leader, election.FieldOf[int64]("last_seq"), election.FieldOf[election.ID]("successor"), value, seq},
	}
}
