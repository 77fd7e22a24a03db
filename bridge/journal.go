package bridge

import (
	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/network"
	"electsim/internal/eventlog"
)

// journal writes the log. It also logs the exact count of frames at each event that may end a measured time, such
// as the time to agreement, so that the analysis can tell how many frames that took.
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

// recordMilestone logs the exact frame count, and then an event that may end a measured time.
func (j *journal) recordMilestone(event eventlog.Event) {
	j.recordFrames()
	j.record(event)
	j.atMilestone = true
}

// closeInstant logs the frames that followed a milestone at the same instant, since they count towards it.
func (j *journal) closeInstant() {
	if j.atMilestone {
		j.atMilestone = false
		j.recordFrames()
	}
}

func (j *journal) recordFrames() {
	if j.network.Frames() != j.frames {
		j.recordAllFrames()
	}
}

// recordAllFrames logs the count even if it has not changed, so that the analysis knows it at this very moment.
func (j *journal) recordAllFrames() {
	j.frames = j.network.Frames()
	j.record(eventlog.Event{Type: eventlog.Frames, Frames: &j.frames})
}
