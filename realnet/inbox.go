package realnet

import (
	"slices"
	"sync"
	"time"

	"electsim/internal/radio"
)

// maxWaitingFrames bounds the memory that a flood of frames can take.
const maxWaitingFrames = 1 << 14

// Inbox gathers the reports of endpoints, in time order.
type Inbox struct {
	now     func() time.Duration
	arrived chan struct{}

	mutex   sync.Mutex
	reports []radio.Report
}

// NewInbox returns an inbox that stamps reports by a clock, which must never go back.
func NewInbox(now func() time.Duration) *Inbox {
	return &Inbox{now: now, arrived: make(chan struct{}, 1)}
}

// Arrived is ready after a report has come.
func (in *Inbox) Arrived() <-chan struct{} { return in.arrived }

// Take removes the reports from before a time.
func (in *Inbox) Take(before time.Duration) []radio.Report {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	count := 0
	for count < len(in.reports) && in.reports[count].At < before {
		count++
	}
	taken := slices.Clone(in.reports[:count])
	clear(in.reports[:count])
	in.reports = in.reports[count:]
	return taken
}

// put reports whether there was room. Only a reception can be refused: the other reports are
// bounded by what the nodes themselves send.
func (in *Inbox) put(report radio.Report) bool {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if report.Kind == radio.Received && len(in.reports) >= maxWaitingFrames {
		return false
	}
	// Stamped under the lock, so that no report can turn up for a time that a reader has passed.
	report.At = in.now()
	in.reports = append(in.reports, report)
	select {
	case in.arrived <- struct{}{}:
	default:
	}
	return true
}

// firstToAnswer returns the time of the first report that needs an answer, or never.
func (in *Inbox) firstToAnswer() time.Duration {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	for i := range in.reports {
		if in.reports[i].Kind != radio.Transmitted {
			return in.reports[i].At
		}
	}
	return never
}
