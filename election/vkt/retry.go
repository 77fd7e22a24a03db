package vkt

import (
	"fmt"
	"time"

	"electsim/election"
)

// retrying is the paper's version for UDP. The addressee confirms each Election and Ack. One that it does not confirm
// is sent again a fixed number of times, and then the addressee counts as disconnected.
type retrying struct {
	unicast
	outbox  *outbox
	retries int
	// joined is the last Election that this node joined. Unlike parent, it outlasts the computation.
	joined invitation
}

type invitation struct {
	from election.ID
	src  index
}

// outbox is an Env that keeps each Election and Ack until it is confirmed, by the name of the timer that repeats it.
type outbox struct {
	election.Env
	interval    time.Duration
	unconfirmed map[string]*unconfirmed
}

type unconfirmed struct {
	to      election.ID
	message election.Message
	retries int
}

// retryTimer tells messages apart, since a node sends a peer at most one Election and one Ack in a computation.
func retryTimer(to election.ID, src index, isAck bool) string {
	kind := kindElection
	if isAck {
		kind = kindAck
	}
	return fmt.Sprintf("retry-%s-%d-%d-%d", kind, to, src.num, src.id)
}

// computationOf reads the index with which every message begins.
func computationOf(message election.Message) (src index) {
	election.ScanFields(message.Data, &src.num, &src.id)
	return src
}

func (o *outbox) Send(to election.ID, message election.Message) {
	o.Env.Send(to, message)
	if message.Kind == kindElection || message.Kind == kindAck {
		timer := retryTimer(to, computationOf(message), message.Kind == kindAck)
		o.unconfirmed[timer] = &unconfirmed{to: to, message: message}
		o.SetTimer(timer, o.interval)
	}
}

func newRetrying(env election.Env, params election.Params) election.Node {
	r := &retrying{
		outbox:  &outbox{env, params.Duration(retryIntervalParam.Name), map[string]*unconfirmed{}},
		retries: params.Int(retriesParam.Name),
	}
	r.init(r.outbox, params)
	return r
}

func (r *retrying) Receive(from election.ID, message election.Message) {
	src, before := computationOf(message), r.src
	switch message.Kind {
	case kindConfirm:
		var isAck bool
		message.Scan(&src.num, &src.id, &isAck)
		timer := retryTimer(from, src, isAck)
		delete(r.outbox.unconfirmed, timer)
		r.env.CancelTimer(timer)
		return
	case kindElection, kindAck:
		r.env.Send(from, election.NewMessage(kindConfirm, src.num, src.id, message.Kind == kindAck))
	}
	// A refusal of the parent's repeated Election would release it before it has the subtree's best.
	if message.Kind == kindElection && r.joined == (invitation{from, src}) {
		return
	}
	r.unicast.Receive(from, message)
	if message.Kind == kindElection && r.src != before {
		r.joined = invitation{from, src}
	}
}

func (r *retrying) Timer(name string) {
	switch waiting := r.outbox.unconfirmed[name]; {
	case waiting == nil:
		r.unicast.Timer(name)
	case waiting.retries < r.retries:
		waiting.retries++
		r.outbox.Env.Send(waiting.to, waiting.message)
		r.env.SetTimer(name, r.outbox.interval)
	default:
		delete(r.outbox.unconfirmed, name)
		if computationOf(waiting.message) == r.src {
			r.onDisconnected(waiting.to) // V6
		}
	}
}
