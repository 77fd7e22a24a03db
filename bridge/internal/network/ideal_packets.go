package network

import (
	"math/rand/v2"
	"slices"
	"time"
)

// This file carries the scenario's traffic on the ideal radio. Each hop follows a shortest path of the true graph as it
// is then, so routes cost nothing and are never out of date.

const noRoute = -1

type idealPackets struct {
	// random is the packets' own, so that they change nothing for the algorithm.
	random *rand.Rand
	// nextHops holds, by destination, each node's next hop. Any change of a link empties it.
	nextHops map[int][]int
}

type packet struct {
	from, to int
	sent     time.Duration
}

func (r *ideal) SendPacket(from, to int) { r.forward(packet{from, to, r.clock.Now()}, from) }

// forward takes a packet one hop. It is lost without a path, with its link, and to loss as any unicast is.
func (r *ideal) forward(p packet, at int) {
	if at == p.to {
		r.user.PacketArrived(p.to, p.from, p.sent)
		return
	}
	next := r.nextHopsTo(p.to)[at]
	if next == noRoute {
		return
	}
	r.frames.Traffic++
	random := r.packets.random
	if !r.settings.Link.Reliable && random.Float64() < r.loss {
		return
	}
	place, _ := r.find(at, next)
	c := r.channels[at][place]
	breaks := c.breaks
	shortest, longest := r.settings.Radio.Delay[0].Std(), r.settings.Radio.Delay[1].Std()
	r.clock.At(r.clock.Now()+shortest+time.Duration(random.Int64N(int64(longest-shortest)+1)), func() {
		if c.breaks == breaks {
			r.forward(p, next)
		}
	})
}

// nextHopsTo searches breadth first from the destination.
func (r *ideal) nextHopsTo(destination int) []int {
	if known := r.packets.nextHops[destination]; known != nil {
		return known
	}
	next := slices.Repeat([]int{noRoute}, len(r.channels))
	next[destination] = destination
	for queue := []int{destination}; len(queue) > 0; queue = queue[1:] {
		for _, c := range r.channels[queue[0]] {
			if c.up && next[c.peer] == noRoute {
				next[c.peer] = queue[0]
				queue = append(queue, c.peer)
			}
		}
	}
	r.packets.nextHops[destination] = next
	return next
}
