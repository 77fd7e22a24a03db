package cluster

import (
	"slices"
	"time"

	"electsim/election"
)

const (
	beaconKind  = "beacon"
	beaconTimer = "beacon"
	// listenTimer ends the time in which an undecided node only listens.
	listenTimer = "listen"
	// headTimer runs out when a member's head has been silent for too long.
	headTimer = "head"
)

// A ranking gives a node its key. The smaller key makes the better head, and then the smaller id.
type ranking interface {
	// hear takes what a neighbour's beacon has after its key and head, before the neighbour's entry is renewed.
	hear(from *neighbour, extra []byte)
	// rank is called for each of the node's own beacons. It returns the key, and any further fields.
	rank(n *node) (key float64, extra []any)
}

// candidate is a node with the key that it last announced.
type candidate struct {
	key float64
	id  election.ID
}

func (c candidate) beats(other candidate) bool {
	return c.key < other.key || c.key == other.key && c.id < other.id
}

// neighbour is what a node's beacons have said.
type neighbour struct {
	candidate
	// head is None while it is undecided, and its own id if it is a head.
	head  election.ID
	heard time.Duration
	// beacons counts those heard since it was last forgotten.
	beacons int
	// headSince is when it was first heard as a head, if it is one.
	headSince time.Duration
	// reading and change are for the ranking to use.
	reading, change float64
}

func (b *neighbour) isHead() bool { return b.head == b.id }

type node struct {
	election.Base
	env                         election.Env
	period, timeout, contention time.Duration
	ranking                     ranking

	// self has the key of the node's last beacon, so that it and its neighbours compare the same keys.
	self candidate
	head election.ID
	// since is when head last changed, and served is the length of the node's earlier spells as head.
	since, served time.Duration
	// An undecided node joins no head before joinFrom, and does not become one before leadFrom.
	joinFrom, leadFrom time.Duration
	// slot is when the next beacon is due, before its jitter.
	slot       time.Duration
	neighbours []*neighbour
}

func newNode(env election.Env, params election.Params, ranking ranking) *node {
	period := params.Duration("period")
	return &node{
		env: env, period: period, contention: params.Duration("contention"), ranking: ranking,
		// The extra half period keeps the time-out from racing the last beacon that it waits for.
		timeout: time.Duration(params.Int("max_missed"))*period + period/2,
		self:    candidate{id: env.ID()}, head: election.None,
	}
}

// Start is rule C1. A node listens for three periods: MOBIC's key takes two beacons from each neighbour, and the third
// announces it.
func (n *node) Start() {
	n.joinFrom = n.env.Now() + 3*n.period
	n.becomeUndecided(3 * n.period)
	n.slot = n.env.Now() + n.upTo(n.period-n.jitter())
	n.scheduleBeacon()
}

// jitter keeps the beacons of two hidden nodes from colliding in every period.
func (n *node) jitter() time.Duration { return n.period / 10 }

func (n *node) upTo(longest time.Duration) time.Duration {
	return time.Duration(n.env.Rand().Int64N(int64(longest)))
}

func (n *node) scheduleBeacon() {
	n.env.SetTimer(beaconTimer, max(n.slot+n.upTo(n.jitter())-n.env.Now(), election.ProcessingDelay))
	n.slot += n.period
}

func (n *node) Timer(name string) {
	n.forgetSilent()
	if name != beaconTimer {
		n.decide()
		return
	}
	var extra []any
	n.self.key, extra = n.ranking.rank(n)
	n.decide()
	n.env.Broadcast(election.NewMessage(beaconKind, append([]any{n.self.key, n.head}, extra...)...))
	n.scheduleBeacon()
}

func (n *node) Receive(from election.ID, message election.Message) {
	n.forgetSilent()
	sender := n.find(from)
	if sender == nil {
		sender = &neighbour{candidate: candidate{id: from}, head: election.None}
		n.neighbours = append(n.neighbours, sender)
	}
	if !sender.isHead() {
		sender.headSince = n.env.Now()
	}
	n.ranking.hear(sender, election.ScanFields(message.Data, &sender.key, &sender.head))
	sender.heard = n.env.Now()
	sender.beacons++
	if from == n.head {
		n.watch(sender)
	}
	n.decide()
}

func (n *node) find(id election.ID) *neighbour {
	if i := slices.IndexFunc(n.neighbours, func(b *neighbour) bool { return b.id == id }); i >= 0 {
		return n.neighbours[i]
	}
	return nil
}

func (n *node) forgetSilent() {
	last := n.env.Now() - n.timeout
	n.neighbours = slices.DeleteFunc(n.neighbours, func(b *neighbour) bool { return b.heard <= last })
}

// best returns the best of the neighbours that fit, or nil.
func (n *node) best(fits func(*neighbour) bool) (best *neighbour) {
	for _, b := range n.neighbours {
		if fits(b) && (best == nil || b.beats(best.candidate)) {
			best = b
		}
	}
	return best
}

func (n *node) decide() {
	switch n.head {
	case election.None:
		n.seekHead()
	case n.self.id:
		n.yieldToRival()
	default:
		n.checkHead()
	}
}

// seekHead is rule C2: join the best head in range, or become one if no undecided neighbour is better.
func (n *node) seekHead() {
	now := n.env.Now()
	if now < n.joinFrom {
		return
	}
	better := func(b *neighbour) bool { return b.head == election.None && b.beats(n.self) }
	if head := n.best((*neighbour).isHead); head != nil {
		n.join(head)
	} else if now >= n.leadFrom && !slices.ContainsFunc(n.neighbours, better) {
		n.name(n.self.id)
	}
}

// checkHead is rule C3: a member stays for as long as its head is one, whoever else comes into range.
func (n *node) checkHead() {
	if head := n.find(n.head); head != nil && head.isHead() {
		return
	}
	// The other members have lost the head too, but their last beacons do not say so. Without a wait for their next
	// ones, each would find no undecided neighbour and become a head.
	n.becomeUndecided(n.period + n.jitter())
	n.seekHead()
}

// yieldToRival is rule C4: of two heads that have been in range for the contention time, the worse joins the better.
func (n *node) yieldToRival() {
	met := n.env.Now() - n.contention
	rival := n.best(func(b *neighbour) bool { return b.isHead() && max(b.headSince, n.since) <= met })
	if rival != nil && rival.beats(n.self) {
		n.join(rival)
	}
}

func (n *node) becomeUndecided(listen time.Duration) {
	n.name(election.None)
	n.leadFrom = n.env.Now() + listen
	n.env.SetTimer(listenTimer, listen)
}

func (n *node) join(head *neighbour) {
	n.name(head.id)
	n.watch(head)
}

func (n *node) watch(head *neighbour) {
	n.env.SetTimer(headTimer, max(head.heard+n.timeout-n.env.Now(), election.ProcessingDelay))
}

func (n *node) name(head election.ID) {
	n.served = n.timeAsHead()
	n.head, n.since = head, n.env.Now()
	n.env.SetLeader(head)
	if head == election.None {
		n.env.SetState(election.Electing)
	} else {
		n.env.SetState(election.Idle)
	}
}

func (n *node) timeAsHead() time.Duration {
	if n.head == n.self.id {
		return n.served + n.env.Now() - n.since
	}
	return n.served
}
