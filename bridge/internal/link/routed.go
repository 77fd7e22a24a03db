package link

import (
	"slices"
	"time"

	"electsim/internal/radio"
)

// Under link.routing this file carries every unicast, in place of reliable.go. A frame for a neighbour
// goes straight to it, and the 802.11 ACK confirms it. Any other frame, and one that the MAC has given up,
// goes to the routing protocol, and its addressee confirms it with a frame of its own.
//
// One frame may arrive both ways, so each has a serial number. The addressee takes only one that is above all
// the sender's earlier ones, which drops repeats and keeps the order.

const (
	// firstTimeout is the wait for a routed frame's confirmation. It doubles up to longestTimeout.
	firstTimeout   = time.Second
	longestTimeout = 4 * time.Second
	// unreachableAfter is how long a node that is no neighbour may leave a frame unconfirmed. It
	// covers AODV's whole search for a route, which takes about 10 s.
	unreachableAfter = 15 * time.Second
)

// routedPeer is a node with which the station has exchanged unicasts.
type routedPeer struct {
	id    int
	queue []queuedFrame
	// routedTries counts how often the head of the queue has gone to the routing protocol.
	routedTries   int
	lastConfirmed time.Duration

	newestReceived uint64
	assembly       assembly
}

func (st *Station) routedPeer(id int) *routedPeer {
	if st.routedPeers[id] == nil {
		st.routedPeers[id] = &routedPeer{id: id}
	}
	return st.routedPeers[id]
}

// resetRoutedPeers is for a crash. The serial numbers received survive it, as if in stable storage: a sender that
// missed the confirmation repeats its frame, and the node's next life must not get it again.
func (st *Station) resetRoutedPeers() {
	for _, c := range st.routedPeers {
		*st.Queued -= int64(len(c.queue))
		*c = routedPeer{id: c.id, newestReceived: c.newestReceived}
	}
}

func (st *Station) isNeighbour(id int) bool {
	p := st.peer(id)
	return p != nil && p.up
}

func (st *Station) sendNumbered(to int, body []byte) {
	c, now := st.routedPeer(to), st.Clock.Now()
	for _, f := range st.fragment(numberedFrame, body) {
		st.serials++
		f.serial = st.serials
		switch {
		case st.Settings.Reliable:
			c.queue = append(c.queue, queuedFrame{f, now})
			*st.Queued++
			if len(c.queue) == 1 {
				st.tryHead(c, now)
			}
		case st.isNeighbour(to):
			st.transmit(to, &st.promptLane, now, &f, now)
		default:
			st.route(to, now, &f, now)
		}
	}
}

func (st *Station) route(to int, at time.Duration, f *frame, sent time.Duration) {
	st.Radio.Send(radio.Frame{
		At: st.promptLane.admit(at), From: st.ID, To: to, Class: radio.RoutedFrame, Tag: int64(sent), Data: f.encode(),
	})
}

func (st *Station) tryHead(c *routedPeer, at time.Duration) {
	if head := &c.queue[0]; st.isNeighbour(c.id) {
		st.transmit(c.id, &st.promptLane, at, &head.frame, head.sent)
	} else {
		st.routeHead(c, at)
	}
}

func (st *Station) routeHead(c *routedPeer, at time.Duration) {
	head := c.queue[0]
	st.route(c.id, at, &head.frame, head.sent)
	timeout := firstTimeout
	for range c.routedTries {
		timeout = min(2*timeout, longestTimeout)
	}
	c.routedTries++
	// The jitter keeps two hidden stations from colliding again and again.
	timeout += time.Duration(st.jitterRandom.Int64N(int64(timeout / 10)))
	st.later(at+timeout, func() {
		if c.awaits(head.serial) {
			st.retryOrGiveUp(c)
		}
	})
}

func (c *routedPeer) awaits(serial uint64) bool {
	return len(c.queue) > 0 && c.queue[0].serial == serial
}

func (st *Station) retryOrGiveUp(c *routedPeer) {
	if !st.isNeighbour(c.id) {
		queued := len(c.queue)
		c.queue = slices.DeleteFunc(c.queue, func(f queuedFrame) bool {
			return max(f.sent, c.lastConfirmed)+unreachableAfter <= st.Clock.Now()
		})
		*st.Queued -= int64(queued - len(c.queue))
	}
	if len(c.queue) > 0 {
		st.tryHead(c, st.afterProcessing())
	} else {
		c.routedTries = 0
	}
}

// onNumberedReport handles the MAC's report on a frame that went straight to a neighbour.
func (st *Station) onNumberedReport(report *radio.Report, f *frame) {
	c := st.routedPeer(report.Peer)
	switch {
	case report.Kind == radio.Acknowledged:
		st.confirmHead(c, f.serial)
	case !st.Settings.Reliable:
		st.route(c.id, st.afterProcessing(), f, time.Duration(report.Tag))
	case c.awaits(f.serial):
		st.routeHead(c, st.afterProcessing())
	}
}

func (st *Station) confirmHead(c *routedPeer, serial uint64) {
	if !c.awaits(serial) {
		return
	}
	*st.Queued--
	c.queue = c.queue[1:]
	c.routedTries = 0
	c.lastConfirmed = st.Clock.Now()
	if len(c.queue) > 0 {
		st.tryHead(c, st.afterProcessing())
	}
}

func (st *Station) receiveNumbered(report *radio.Report, f *frame) {
	c := st.routedPeer(report.Peer)
	if f.frameType == confirmationFrame {
		st.confirmHead(c, f.serial)
		return
	}
	if report.Class != radio.RoutedFrame {
		st.hear(c.id)
	} else if st.Settings.Reliable {
		st.route(c.id, st.afterProcessing(), &frame{frameType: confirmationFrame, serial: f.serial}, 0)
	}
	if f.serial <= c.newestReceived {
		return
	}
	c.newestReceived = f.serial
	if body, whole := c.assembly.add(f); whole {
		st.deliver(report, body)
	}
}
