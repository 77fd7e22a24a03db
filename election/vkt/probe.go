package vkt

import (
	"slices"

	"electsim/election"
)

// This file is rule V9. It keeps an election from waiting for ever, even where no lost link is reported.

// probe sends a Probe to every peer that the node waits for, and gives up those that stay silent.
func (n *node) probe() {
	n.env.SetTimer(probeTimer, n.probeInterval)
	watched := slices.Clone(n.awaitedAcks)
	if n.parent != election.None {
		watched = append(watched, n.parent)
	}
	for _, peer := range watched {
		since, asked := n.unanswered[peer]
		if asked && n.env.Now()-since >= n.probeTimeout {
			n.onDisconnected(peer)
			continue
		}
		if !asked {
			n.unanswered[peer] = n.env.Now()
		}
		n.env.Send(peer, election.NewMessage(kindProbe, n.src.num, n.src.id, n.depth))
	}
}

func (n *node) onProbe(from election.ID, probe election.Message) {
	var src index
	var depth int
	probe.Scan(&src.num, &src.id, &depth)
	if n.leader != election.None {
		n.env.Send(from, n.leaderMessage(kindHeartbeat)) // D5: the result, which the prober may have missed
	}
	owed := n.owedTo(from, src, depth) // D4
	n.env.Send(from, election.NewMessage(kindReply, src.num, src.id, owed.ack, owed.leader))
}

func (n *node) onReply(from election.ID, reply election.Message) {
	var src index
	var owed owedMessages
	reply.Scan(&src.num, &src.id, &owed.ack, &owed.leader)
	if src != n.src {
		return
	}
	delete(n.unanswered, from)
	if !n.worthAwaiting(from, owed) { // D4
		n.onDisconnected(from)
	}
}
