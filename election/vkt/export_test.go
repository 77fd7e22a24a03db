package vkt

import "electsim/election"

// These plant faults in vkt, to show that `electsim check` finds them.

// WithOrForAnd ends a node's part when it is passive OR fully answered, as the rule is sometimes
// misprinted. A node is passive once its Elections are out, so the first Ack is enough.
func WithOrForAnd() election.Algorithm {
	return planted(func(u *unicast) election.Node { return orForAnd{u} })
}

// WithoutProbeTimeout still probes and heeds Replies, but waits through any silence.
func WithoutProbeTimeout() election.Algorithm {
	return planted(func(u *unicast) election.Node { return withoutProbeTimeout{u} })
}

func planted(fault func(*unicast) election.Node) election.Algorithm {
	algorithm := unicastAlgorithm()
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		return fault(newUnicast(env, params).(*unicast))
	}
	return algorithm
}

type orForAnd struct{ *unicast }

func (f orForAnd) Receive(from election.ID, message election.Message) {
	if message.Kind == kindAck {
		if ack, _ := readCandidate(message); ack.src == f.src {
			f.awaitedAcks = nil
		}
	}
	f.unicast.Receive(from, message)
}

type withoutProbeTimeout struct{ *unicast }

func (f withoutProbeTimeout) Timer(name string) {
	clear(f.unanswered)
	f.unicast.Timer(name)
}
