package realnet

import (
	"time"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
	"electsim/realnet/internal/socket"
)

// A socket is not told of 802.11's own acknowledgements, so endpoints send theirs. The number of
// tries and the queue's length are those of ns-3's MAC; the waits leave room for a busy machine.
const (
	maxTries     = 7
	firstAckWait = 20 * time.Millisecond
	lastAckWait  = 160 * time.Millisecond
	maxQueued    = 500
	// queueLifetime is how long a unicast may wait for its first try.
	queueLifetime = time.Second

	ipAndUDPHeaderBytes = 28
)

// unicast is a frame on its way to one node.
type unicast struct {
	radio.Frame
	queuedAt time.Time
	sequence uint64
	tries    int
}

// Send transmits a frame now, whatever its At. Unicasts to one node go one at a time, and each ends
// in a report that it was acknowledged or abandoned.
func (e *Endpoint) Send(frame radio.Frame) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch {
	case !e.on:
	case frame.To == radio.Everyone:
		e.transmit(&frame, e.nextSequence())
	case e.queued >= maxQueued:
		e.report(radio.Abandoned, &frame)
	default:
		e.queued++
		e.queues[frame.To] = append(e.queues[frame.To], &unicast{Frame: frame, queuedAt: time.Now()})
		if len(e.queues[frame.To]) == 1 {
			e.try(e.queues[frame.To][0])
		}
	}
}

// nextSequence follows the clock, so that the numbers keep growing across restarts.
func (e *Endpoint) nextSequence() uint64 {
	e.sequence = max(e.sequence+1, uint64(e.config.Inbox.now()))
	return e.sequence
}

// try transmits the first unicast of a queue, and repeats it if it is still unacknowledged after a wait.
func (e *Endpoint) try(u *unicast) {
	if u.tries == 0 {
		u.sequence = e.nextSequence()
	}
	e.transmit(&u.Frame, u.sequence)
	wait := min(firstAckWait<<u.tries, lastAckWait)
	u.tries++
	time.AfterFunc(wait, func() {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		switch {
		case e.awaited(u.To) != u:
		case u.tries < maxTries:
			e.try(u)
		default:
			e.settle(u.To, radio.Abandoned)
		}
	})
}

// awaited returns the unicast that a node has yet to acknowledge, or nil.
func (e *Endpoint) awaited(peer int) *unicast {
	if len(e.queues[peer]) == 0 {
		return nil
	}
	return e.queues[peer][0]
}

// settle reports whether the first unicast for a node was acknowledged, and goes on to the next.
func (e *Endpoint) settle(peer int, outcome radio.ReportKind) {
	for {
		e.report(outcome, &e.awaited(peer).Frame)
		e.queues[peer] = e.queues[peer][1:]
		e.queued--
		next := e.awaited(peer)
		if next == nil {
			delete(e.queues, peer)
			return
		}
		if time.Since(next.queuedAt) < queueLifetime {
			e.try(next)
			return
		}
		outcome = radio.Abandoned
	}
}

func (e *Endpoint) transmit(frame *radio.Frame, sequence uint64) {
	// The report comes first, so that no frame is counted later than it is received.
	data := e.codec.Encode(datagram.Datagram{
		From: e.config.ID, To: frame.To, Sequence: sequence, Tag: frame.Tag, Frame: frame.Data,
	})
	e.config.Inbox.put(radio.Report{
		Kind: radio.Transmitted, Node: e.config.ID, Class: frame.Class, Bytes: len(data) + ipAndUDPHeaderBytes,
	})
	e.write(data, frame.To)
}

// write broadcasts a datagram whose addressee has no known address. The others ignore it.
func (e *Endpoint) write(data []byte, to int) {
	destination := e.everyone
	if known := e.senders[to]; known != nil && known.address.IsValid() {
		destination = known.address
	}
	if err := socket.Send(e.conn, data, destination); err != nil {
		e.dropped[unsent]++
	}
}
