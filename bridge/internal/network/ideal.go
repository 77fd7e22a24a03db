package network

import (
	"math/rand/v2"
	"slices"
	"time"

	"electsim/bridge/internal/link"
	"electsim/bridge/internal/world"
	"electsim/election"
	"electsim/internal/radio"
	"electsim/internal/scenario"
)

// ideal is the radio of the proofs: the true graph, a seeded delay and instant link notices.
// Each message is one frame, and loss spares reliable unicasts.
type ideal struct {
	counters
	settings *scenario.Settings
	clock    Clock
	user     User
	on       []bool
	// channels[i] are the links from node i, by ascending peer.
	channels [][]*channel
	random   []*rand.Rand
	loss     float64
	delays   Delays
	packets  idealPackets
	// lateNotices[i] has, for each peer, when node i's last delayed notice arrives. A switch of its power replaces it.
	lateNotices []*lateNotices
}

type lateNotices map[int]time.Duration

// channel is one direction of a true link.
type channel struct {
	peer int
	// up means that both ends are on.
	up bool
	// sensed means that the ends are near enough to be told of the link.
	sensed bool
	// breaks counts the link's failures, so that a message is dropped if one happened while it was on its way.
	breaks      int
	lastArrival time.Duration
}

// Ideal returns the network of radio.model: ideal, with every node off.
func Ideal(instance *scenario.Instance, delays Delays, clock Clock, user User) Network {
	nodes := len(instance.Values)
	r := &ideal{
		settings: &instance.Settings, clock: clock, user: user, delays: delays,
		on: make([]bool, nodes), channels: make([][]*channel, nodes), lateNotices: make([]*lateNotices, nodes),
	}
	r.packets = idealPackets{random: instance.Source.Stream("packet delay", 0), nextHops: map[int][]int{}}
	for id := range nodes {
		r.random = append(r.random, instance.Source.Stream("delay", id))
		r.lateNotices[id] = &lateNotices{}
	}
	return r
}

func (r *ideal) Advance(deadline time.Duration) (time.Duration, error) {
	r.clock.RunDelayed(deadline)
	return deadline, nil
}

func (r *ideal) Send(from, to int, m link.Message) {
	r.frames.Frames++
	r.frames.Bytes += int64(m.Size())
	if to == radio.Everyone {
		for _, c := range r.channels[from] {
			r.carry(from, c, m, false)
		}
	} else if place, found := r.find(from, to); found {
		r.carry(from, r.channels[from][place], m, r.settings.Link.Reliable)
	}
}

func (r *ideal) carry(from int, c *channel, m link.Message, reliable bool) {
	random := r.random[from]
	if !c.up || !reliable && r.loss > 0 && random.Float64() < r.loss {
		return
	}
	// radio.delay runs from the cause, so that a delay of 1s makes seconds count hops.
	shortest, longest := r.settings.Radio.Delay[0].Std(), r.settings.Radio.Delay[1].Std()
	arrival := m.Sent + max(shortest-election.ProcessingDelay, 0)
	arrival += time.Duration(random.Int64N(int64(longest-shortest) + 1))
	caused := m.Sent - election.ProcessingDelay
	if takes := r.delays.Take(Delayed{Node: c.peer, Peer: from}, caused); takes > 0 {
		arrival = caused + takes
	}
	if r.settings.Link.FIFO {
		arrival = max(arrival, c.lastArrival)
		c.lastArrival = arrival
	}
	breaks := c.breaks
	r.inFlight += framesFilled(m)
	r.clock.At(arrival, func() {
		r.inFlight -= framesFilled(m)
		if c.breaks == breaks {
			r.user.Deliver(c.peer, from, m)
		}
	})
}

func framesFilled(m link.Message) int64 { return int64(1 + len(m.Data)/radio.MaxFrameBytes) }

func (r *ideal) find(from, to int) (place int, found bool) {
	return slices.BinarySearchFunc(r.channels[from], to, func(c *channel, to int) int { return c.peer - to })
}

func (r *ideal) SetPower(node int, on bool) {
	r.on[node], r.lateNotices[node] = on, &lateNotices{}
	for _, c := range r.channels[node] {
		up := on && r.on[c.peer]
		back, _ := r.find(c.peer, node)
		r.update(node, c, up, c.sensed)
		r.update(c.peer, r.channels[c.peer][back], up, c.sensed)
	}
}

func (r *ideal) PairChanged(pair world.Pair, before, after world.Status) {
	if before.Linked || after.Linked {
		r.setChannel(pair.A, pair.B, after)
		r.setChannel(pair.B, pair.A, after)
	}
}

func (r *ideal) setChannel(from, to int, status world.Status) {
	place, found := r.find(from, to)
	if !found {
		r.channels[from] = slices.Insert(r.channels[from], place, &channel{peer: to})
	}
	r.update(from, r.channels[from][place], status.Linked && r.on[from] && r.on[to], status.Sensed)
	if !status.Linked {
		r.channels[from] = slices.Delete(r.channels[from], place, place+1)
	}
}

func (r *ideal) update(from int, c *channel, up, sensed bool) {
	if c.up && !up {
		c.breaks++
	}
	if c.up != up {
		clear(r.packets.nextHops)
	}
	wasNeighbour, neighbour := c.up && c.sensed, up && sensed
	c.up, c.sensed = up, sensed
	if neighbour != wasNeighbour && (neighbour || r.settings.Link.Notices) {
		r.notify(from, c.peer, neighbour)
	}
}

// notify tells a node of its link at once, unless this notice or an earlier one of that link is delayed.
func (r *ideal) notify(node, peer int, up bool) {
	now, late := r.clock.Now(), r.lateNotices[node]
	takes := r.delays.Take(Delayed{Node: node, Peer: peer, Notice: true}, now)
	earlier, waits := (*late)[peer]
	if takes == 0 && (!waits || earlier < now) {
		r.user.LinkChanged(node, peer, up)
		return
	}
	(*late)[peer] = max(earlier, now+takes)
	r.clock.At((*late)[peer], func() {
		if r.lateNotices[node] == late {
			r.user.LinkChanged(node, peer, up)
		}
	})
}

func (r *ideal) SetLoss(probability float64) { r.loss = probability }
