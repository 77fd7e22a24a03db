package link

import (
	"encoding/binary"
	"slices"
	"time"

	"electsim/internal/radio"
)

// extraHelloWait is the longest time from a failed unicast to the hello that tells of it.
const extraHelloWait = 100 * time.Millisecond

// peer is what a station knows of a node that it hears.
//
// Both ends number each period for which their link is up by an epoch. A station that gives a link up never uses
// that epoch again, and the larger epoch wins. So the other end always finds out: it stops hearing
// the station, is missing from its hello, or sees a larger epoch.
type peer struct {
	id        int
	lastHeard time.Duration
	epoch     uint64
	// up means that the peer has shown, in this epoch, that it hears the station.
	up bool
	admission
	stream
	// assemblies has one for each type of frame that routed.go does not handle.
	assemblies [numberedFrame]assembly
}

func (st *Station) find(id int) (place int, found bool) {
	return slices.BinarySearchFunc(st.peers, id, func(p *peer, id int) int { return p.id - id })
}

func (st *Station) peer(id int) *peer {
	if place, found := st.find(id); found {
		return st.peers[place]
	}
	return nil
}

// scheduleHello sends one hello in the first quarter of each period. The jitter keeps two hidden
// stations from colliding again and again.
func (st *Station) scheduleHello(periodStart time.Duration) {
	jitter := time.Duration(st.helloRandom.Int64N(int64(st.hello/4) + 1))
	st.later(periodStart+jitter, func() {
		st.sendHello()
		st.scheduleHello(periodStart + st.hello)
	})
}

func (st *Station) sendHello() {
	body := make([]byte, 0, 3*len(st.peers))
	for _, p := range st.peers {
		if st.admits(p) {
			body = binary.AppendUvarint(body, uint64(p.id))
			body = binary.AppendUvarint(body, p.epoch)
		}
	}
	st.transmitAll(radio.Everyone, &st.promptLane, st.afterProcessing(), st.fragment(helloFrame, body))
}

// breakOnFailure implements link.feedback. The frame may have been lost to collisions, with the peer still in
// range and waiting for it. So an extra hello tells the peer of the break, once the burst of traffic has passed.
func (st *Station) breakOnFailure(p *peer) {
	st.dismiss(p)
	if st.extraHelloScheduled {
		return
	}
	st.extraHelloScheduled = true
	wait := extraHelloWait/2 + time.Duration(st.jitterRandom.Int64N(int64(extraHelloWait/2)))
	st.later(st.Clock.Now()+wait, func() {
		st.extraHelloScheduled = false
		st.sendHello()
	})
}

// hear notes any frame from a node as a sign of life.
func (st *Station) hear(id int) *peer {
	place, found := st.find(id)
	if !found {
		st.peers = slices.Insert(st.peers, place, &peer{id: id})
		st.setEpoch(st.peers[place], st.nextEpoch)
	}
	p := st.peers[place]
	p.lastHeard = st.Clock.Now()
	if !st.expiryScheduled && st.hello > 0 {
		st.expirePeers()
	}
	return p
}

// expirePeers forgets the peers that have missed too many hellos, and schedules itself for the next that could.
func (st *Station) expirePeers() {
	// The extra half period covers the last hello's jitter and its wait for the air.
	timeout := time.Duration(st.Settings.MaxMissed)*st.hello + st.hello/2
	now := st.Clock.Now()
	oldest := now
	st.peers = slices.DeleteFunc(st.peers, func(p *peer) bool {
		if p.lastHeard+timeout <= now {
			st.breakLink(p)
			return true
		}
		oldest = min(oldest, p.lastHeard)
		return false
	})
	st.expiryScheduled = len(st.peers) > 0
	if st.expiryScheduled {
		st.later(oldest+timeout, st.expirePeers)
	}
}

func (st *Station) readHello(from *peer, body []byte) error {
	st.countHello(from)
	hello := reader{rest: body}
	for len(hello.rest) > 0 {
		id, epoch := hello.number(), hello.number()
		if hello.malformed {
			return ErrMalformed
		}
		if id == uint64(st.ID) {
			st.confirm(from, epoch)
			return nil
		}
	}
	if from.up {
		st.dismiss(from)
	}
	return nil
}

// confirm takes proof that the peer hears the station, and reports whether its epoch is the current one.
func (st *Station) confirm(p *peer, epoch uint64) bool {
	if epoch < p.epoch || !st.admits(p) {
		return false
	}
	if epoch > p.epoch && p.up {
		st.breakLink(p)
	}
	st.setEpoch(p, epoch)
	if !p.up {
		p.up = true
		st.User.LinkChanged(st.ID, p.id, true)
	}
	return true
}

func (st *Station) breakLink(p *peer) {
	wasUp := p.up
	p.up = false
	*st.Queued -= int64(len(p.queue))
	p.stream = stream{}
	p.assemblies[reliableFrame] = assembly{}
	st.setEpoch(p, p.epoch+1)
	st.nextEpoch = max(st.nextEpoch, p.epoch)
	if wasUp && st.on {
		st.User.LinkChanged(st.ID, p.id, false)
	}
}

func (st *Station) setEpoch(p *peer, epoch uint64) {
	p.epoch = epoch
	if st.OnEpoch != nil && epoch >= st.unusedEpoch {
		st.unusedEpoch = epoch + 1
		st.OnEpoch(epoch)
	}
}
