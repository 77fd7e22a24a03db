// Package clock keeps a run's time and the steps that are still to come.
//
// There are two sorts of step. An exact one, such as a crash, acts on the radio at its own time, so the
// radio must stop there. A delayed one, such as a timer, only acts after the processing delay, so the
// radio may run that far past it.
package clock

import "time"

// Never is later than any run's end, with room to add a delay.
const Never = time.Duration(1 << 62)

// Rank orders the steps of one instant. Within a rank they keep the order in which they were added.
type Rank uint64

// The ranks of exact steps.
const (
	Motion Rank = iota
	Link
	Presence
	Fault
	// FaultFollowUp is a later step of a fault: its end, a restart or the next crash of a churn.
	// With a rank of its own, its order does not depend on when a fault of the same instant was injected.
	FaultFollowUp
	Sample
	Start
)

// The ranks of delayed steps.
const (
	networkRank Rank = iota
	timerRank
)

// Clock starts at time 0 with nothing to do.
type Clock struct {
	now            time.Duration
	exact, delayed agenda
}

// Timer is an algorithm's timer.
type Timer struct{ cancelled bool }

// Cancel keeps the timer from firing.
func (t *Timer) Cancel() { t.cancelled = true }

// Now is the time of the step under way.
func (c *Clock) Now() time.Duration { return c.now }

// MoveTo sets the time and runs nothing.
func (c *Clock) MoveTo(at time.Duration) { c.now = at }

// Exactly adds an exact step.
func (c *Clock) Exactly(at time.Duration, rank Rank, do func()) {
	c.exact.push(entry{at: at, do: do}, rank)
}

// At adds a delayed step of the link layer or the ideal radio.
func (c *Clock) At(at time.Duration, do func()) {
	c.delayed.push(entry{at: at, do: do}, networkRank)
}

// Timer adds a delayed step that can be cancelled.
func (c *Clock) Timer(at time.Duration, do func()) *Timer {
	timer := &Timer{}
	c.delayed.push(entry{at: at, do: do, timer: timer}, timerRank)
	return timer
}

// NextExact is the time of the first exact step, or Never.
func (c *Clock) NextExact() time.Duration { return c.exact.next() }

// NextDelayed is the time of the first delayed step that is not cancelled, or Never.
func (c *Clock) NextDelayed() time.Duration {
	for len(c.delayed.entries) > 0 && c.delayed.entries[0].cancelled() {
		c.delayed.pop()
	}
	return c.delayed.next()
}

// RunExact runs the exact steps that are due now.
func (c *Clock) RunExact() {
	for c.exact.next() == c.now {
		c.exact.pop().do()
	}
}

// RunDelayed runs the delayed steps that are due before a time, each at its own.
func (c *Clock) RunDelayed(before time.Duration) {
	for c.delayed.next() < before {
		step := c.delayed.pop()
		if !step.cancelled() {
			c.now = step.at
			step.do()
		}
	}
}
