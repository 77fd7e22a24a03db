// Package raft is the leader election of Raft, without its log.
//
// Requests and heartbeats are flooded, and votes go back along the flood's path (see package relay).
// docs/bully-raft.md numbers the rules.
package raft

import (
	"time"

	"electsim/election"
	"electsim/election/internal/relay"
)

// Every message carries a term. In the first two kinds it is the one that the asker would begin.
const (
	preRequestKind = "pre-request"
	preVoteKind    = "pre-vote"
	requestKind    = "request"
	voteKind       = "vote"
	heartbeatKind  = "heartbeat"
	ackKind        = "ack"
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	term := election.FieldOf[int64]("term")
	flood, reply := relay.FloodLayout(term), relay.ReplyLayout(term)
	return []election.Algorithm{{
		Declaration: election.Declaration{
			Name: "raft", Promise: election.Majority,
			Kinds: []election.Kind{
				{Name: preRequestKind}, {Name: preVoteKind}, {Name: requestKind}, {Name: voteKind},
				{Name: heartbeatKind, Upkeep: true}, {Name: ackKind, Upkeep: true},
			},
			Params: []election.Param{
				election.DurationParam("heartbeat", time.Second, "time between the leader's heartbeats").Tuned(0.2, 20),
				election.IntParam("timeout_beats", 3,
					"shortest election time-out, in heartbeats; each is drawn from that to twice that").
					AtLeast(2).AtMost(1000).Tuned(2, 6),
				election.BoolParam("pre_vote", true, "a node raises its term only once a majority would vote for it"),
			},
			Needs: election.Needs{Size: true, Storage: true}, NoHellos: true,
			Tolerates: election.SilentChanges, Invariants: []election.Invariant{election.OneLeaderPerTerm},
			About: election.About{
				Title: "Raft", Origin: election.Reconstruction,
				Summary: "A node that misses its leader for a random time asks for votes in a new term, and leads if " +
					"over half of all nodes give theirs. A part of the network without such a majority has no leader.",
				Assumptions: "A fixed set of n nodes, with n known, and storage that outlives a crash. " +
					"Nodes that are down or absent count towards n.",
				Complexity: "A flood of n broadcasts and n-1 replies, each over its path, for each heartbeat; " +
					"twice that for an election with no rival.",
				Source: "The election of Ongaro and Ousterhout, USENIX ATC 2014, with the Pre-Vote of Ongaro's " +
					"dissertation. The floods are electsim's addition for several hops.",
				BibTeX: `@inproceedings{ongaro2014raft,
  author = {Ongaro, Diego and Ousterhout, John},
  title = {In Search of an Understandable Consensus Algorithm},
  booktitle = {USENIX Annual Technical Conference},
  year = {2014}
}`,
			},
		},
		New: newNode,
		Layouts: map[string]election.Layout{
			preRequestKind: flood, preVoteKind: reply, requestKind: flood, voteKind: reply,
			heartbeatKind: flood, ackKind: reply,
		},
	}}
}
