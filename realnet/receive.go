package realnet

import (
	"bytes"
	"maps"
	"net/netip"
	"time"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
)

const (
	// maxSenders bounds the nodes that one node hears at a time, and so its memory.
	maxSenders = 250
	// senderMemory is how long a silent sender keeps its place when the table is full. Without a key
	// it is also how long its sequence numbers are kept, since anyone may have forged them.
	senderMemory = 10 * time.Second
)

// sender is what an endpoint remembers of a node that it has heard.
type sender struct {
	// address is not valid if the node is on this machine, where only a broadcast reaches every socket.
	address netip.AddrPort
	heard   time.Duration
	// The latest sequence numbers. They are kept apart since a broadcast may overtake a repeated unicast.
	broadcast, unicast uint64
	// highest has the highest counters heard from the id. process last announced them, and earlierProcess before it.
	highest                 State
	process, earlierProcess int64
}

// receive handles one datagram, which may hold any bytes at all.
func (e *Endpoint) receive(data []byte, source netip.AddrPort) {
	if !e.on {
		return
	}
	d, flaw := e.codec.Decode(data)
	switch {
	case flaw != "":
		e.dropped[string(flaw)]++
	case d.From == e.config.ID:
		if !e.isOwn(&d, source) {
			e.dropped[sameID]++
		}
	case d.To != radio.Everyone && d.To != e.config.ID:
	case e.config.hears != nil && !e.config.hears(d.From):
	case d.Type == datagram.Announcement:
		e.receiveAnnouncement(&d)
	case d.Type == datagram.Reminder:
		e.receiveReminder(&d)
	case d.Type == datagram.Ack:
		if u := e.awaited(d.From); u != nil && u.sequence == d.Sequence {
			e.settle(d.From, radio.Acknowledged)
		}
	default:
		e.receiveFrame(&d, source)
	}
}

// isOwn reports whether a datagram with this node's id is its own broadcast, which the kernel hands back.
func (e *Endpoint) isOwn(d *datagram.Datagram, source netip.AddrPort) bool {
	if d.Type == datagram.Announcement {
		return d.Tag == e.process // which also tells two nodes on one machine apart
	}
	// A Radio gives each of its nodes another id.
	return e.attached.name == "" || e.attached.isLocal(source)
}

func (e *Endpoint) receiveFrame(d *datagram.Datagram, source netip.AddrPort) {
	now := e.config.Inbox.now()
	from := e.sender(d.From, now)
	if from == nil {
		e.dropped[noRoom]++
		return
	}
	latest := &from.unicast
	if d.To == radio.Everyone {
		latest = &from.broadcast
	}
	switch {
	case d.Sequence > *latest:
		if !e.deliver(d) {
			e.dropped[noRoom]++
			return
		}
		*latest, from.heard, from.address = d.Sequence, now, source
		from.highest.Clock = max(from.highest.Clock, time.Duration(d.Sequence))
		if e.attached.isLocal(source) {
			from.address = netip.AddrPort{}
		}
	case d.Sequence == *latest && d.To != radio.Everyone:
		// A repeat: the acknowledgement was lost, or late.
	default:
		e.dropped[stale]++
		return
	}
	if d.To != radio.Everyone {
		ack := datagram.Datagram{Type: datagram.Ack, From: e.config.ID, To: d.From, Sequence: d.Sequence}
		e.write(e.codec.Encode(ack), d.From)
	}
}

// deliver reports whether the inbox had room.
func (e *Endpoint) deliver(d *datagram.Datagram) bool {
	return e.config.Inbox.put(radio.Report{
		Kind: radio.Received, Node: e.config.ID, Peer: d.From, Tag: d.Tag, Data: bytes.Clone(d.Frame),
	})
}

// sender returns a node's entry, which it makes if there is room.
func (e *Endpoint) sender(id int, now time.Duration) *sender {
	silent := func(_ int, s *sender) bool { return now-s.heard > senderMemory }
	if known := e.senders[id]; known != nil {
		if len(e.config.Key) == 0 && silent(id, known) {
			known.broadcast, known.unicast = 0, 0
		}
		return known
	}
	if len(e.senders) >= maxSenders {
		maps.DeleteFunc(e.senders, silent)
	}
	if len(e.senders) >= maxSenders {
		return nil
	}
	e.senders[id] = &sender{heard: now}
	return e.senders[id]
}
