package realnet

import (
	"bytes"
	"maps"
	"net/netip"
	"slices"
	"time"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
)

const (
	// maxSenders bounds the nodes that one node hears at a time, and so its memory.
	maxSenders = 250
	// senderMemory is how long a silent sender keeps its place when the table is full. Without a key
	// it is also how long its numbers are held against it: they may be forged, or it may have lost count.
	senderMemory = 10 * time.Second
)

// sender is what an endpoint remembers of a node that it has heard.
type sender struct {
	// address is not valid if the node is on this machine, where only a broadcast reaches every socket.
	address netip.AddrPort
	heard   time.Duration
	// The latest sequence numbers. They are kept apart since a broadcast may overtake a repeated unicast.
	broadcast, unicast uint64
}

// receive takes any bytes.
func (e *Endpoint) receive(data []byte, source netip.AddrPort) {
	if !e.on {
		return
	}
	d, flaw := e.codec.Decode(data)
	switch {
	case flaw != "":
		e.dropped[string(flaw)]++
	case d.From == e.config.ID:
		// The kernel hands a sender its own broadcasts. Any other comes from a node with the same id.
		if len(e.config.local) > 0 && !e.isLocal(source) {
			e.dropped[sameID]++
		}
	case d.To != radio.Everyone && d.To != e.config.ID:
	case e.config.hears != nil && !e.config.hears(d.From):
	case d.Ack:
		if u := e.awaited(d.From); u != nil && u.sequence == d.Sequence {
			e.settle(d.From, radio.Acknowledged)
		}
	default:
		e.receiveFrame(&d, source)
	}
}

// isLocal allows for the loopback interface, whose broadcasts have no source address.
func (e *Endpoint) isLocal(source netip.AddrPort) bool {
	return source.Addr().IsUnspecified() || slices.Contains(e.config.local, source.Addr())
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
		if e.isLocal(source) {
			from.address = netip.AddrPort{}
		}
	case d.Sequence == *latest && d.To != radio.Everyone:
		// A repeat: the acknowledgement was lost, or late.
	default:
		e.dropped[stale]++
		return
	}
	if d.To != radio.Everyone {
		e.write(e.codec.Encode(datagram.Datagram{Ack: true, From: e.config.ID, To: d.From, Sequence: d.Sequence}), d.From)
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
	known := e.senders[id]
	if known != nil && (len(e.config.Key) > 0 || !silent(id, known)) {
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
