package bridge

import (
	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/network"
	"electsim/internal/eventlog"
)

// journal writes the log, and keeps its count of frames exact wherever a finish line may be crossed.
type journal struct {
	sink    eventlog.Sink
	clock   *clock.Clock
	network network.Network
	// event is reused, so that logging allocates nothing.
	event       eventlog.Event
	frames      eventlog.FrameTotals
	atMilestone bool
}

func (j *journal) record(event eventlog.Event) {
	event.T = j.clock.Now()
	j.event = event
	j.sink.Record(&j.event)
}

// recordMilestone logs an event at which a finish line may be crossed, after the exact frame count.
func (j *journal) recordMilestone(event eventlog.Event) {
	j.recordFrames()
	j.record(event)
	j.atMilestone = true
}

// closeInstant counts the frames that followed a milestone at its own instant, since finish lines include them.
func (j *journal) closeInstant() {
	if j.atMilestone {
		j.atMilestone = false
		j.recordFrames()
	}
}

func (j *journal) recordFrames() {
	if frames := j.network.Frames(); frames != j.frames {
		j.frames = frames
		j.record(eventlog.Event{Type: eventlog.Frames, Frames: &j.frames})
	}
}
