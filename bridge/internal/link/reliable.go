package link

import (
	"time"

	"electsim/internal/radio"
)

// firstBackoff is the longest wait before the first retry; it doubles up to the hello period.
const firstBackoff = 20 * time.Millisecond

// stream makes one epoch's unicasts reliable and FIFO by stop-and-wait. The 802.11 ACK serves as
// the acknowledgement, so a message costs one frame when nothing is lost. A frame that the MAC
// gives up is sent again for as long as the link is up, unless link.feedback breaks the link for it.
type stream struct {
	queue   []queuedFrame
	backoff time.Duration
	// sending numbers the head of the queue, and expected the peer's next frame.
	sending, expected byte
}

type queuedFrame struct {
	frame
	sent time.Duration
}

func (st *Station) enqueue(p *peer, frames []frame) {
	idle := len(p.queue) == 0
	for _, f := range frames {
		p.queue = append(p.queue, queuedFrame{f, st.Clock.Now()})
	}
	*st.Queued += int64(len(frames))
	if idle {
		st.transmitHead(p, st.Clock.Now())
	}
}

func (st *Station) transmitHead(p *peer, at time.Duration) {
	head := &p.queue[0]
	head.epoch, head.sequence = p.epoch, p.sending
	st.transmit(p.id, &st.promptLane, at, &head.frame, head.sent)
}

// onUnicastReport handles the MAC's report that a unicast was acknowledged or abandoned.
func (st *Station) onUnicastReport(report *radio.Report, f *frame) {
	if f.hasSerial() {
		st.onNumberedReport(report, f)
	}
	p := st.peer(report.Peer)
	reliable := f.frameType == reliableFrame
	if p == nil || !p.up || reliable && f.epoch != p.epoch {
		return
	}
	failed := report.Kind == radio.Abandoned
	switch {
	case failed && st.Settings.Feedback:
		st.breakOnFailure(p)
	case failed && reliable:
		st.retryHead(p)
	case reliable:
		st.popHead(p)
	}
}

func (st *Station) popHead(p *peer) {
	*st.Queued--
	p.queue = p.queue[1:]
	p.backoff = 0
	p.sending++
	if len(p.queue) > 0 {
		st.transmitHead(p, st.afterProcessing())
	}
}

func (st *Station) retryHead(p *peer) {
	p.backoff = min(max(2*p.backoff, firstBackoff), st.hello)
	wait := p.backoff/2 + time.Duration(st.jitterRandom.Int64N(int64(p.backoff/2)+1))
	epoch := p.epoch
	st.later(st.Clock.Now()+wait, func() {
		if p.up && p.epoch == epoch {
			st.transmitHead(p, st.afterProcessing())
		}
	})
}

// accept reports whether a reliable frame is new. An abandoned frame often did arrive, so repeats are common.
func (st *Station) accept(from *peer, f *frame) bool {
	if !st.confirm(from, f.epoch) || f.sequence != from.expected {
		return false
	}
	from.expected++
	return true
}
