package agent

import (
	"fmt"
	"runtime"
	"time"

	"electsim/internal/wire"
)

const (
	// stuckBeats is how long an algorithm may take over one event. Real ones take microseconds.
	stuckBeats = 20
	// abandoned is the value of Host.turn once Guard has given up on the algorithm. Counting never reaches it.
	abandoned = 1 << 63
)

// Guard runs work, which calls Step, and returns its error. If the algorithm gets stuck, Guard
// returns a *wire.AlgorithmError and leaves it behind, since Go cannot stop a goroutine. Should the
// algorithm return after all, its goroutine ends there, and none of the rest of work is done.
func (h *Host) Guard(work func() error) error {
	return h.guard(wire.Beat, work)
}

func (h *Host) guard(beat time.Duration, work func() error) error {
	heading, done := make(chan string, 1), make(chan error, 1)
	go func() {
		heading <- goroutineHeading()
		done <- work()
	}()
	beats := time.NewTicker(beat)
	defer beats.Stop()
	for last, waited := uint64(0), 0; ; waited++ {
		select {
		case err := <-done:
			return err
		case <-beats.C:
		}
		turn := h.turn.Load()
		if turn != last || turn%2 == 0 {
			last, waited = turn, 0
		} else if waited >= stuckBeats && h.turn.CompareAndSwap(turn, abandoned) {
			message := fmt.Sprintf("it has not returned from one %s event in %v; is it stuck in a loop?",
				h.input.Type, stuckBeats*beat)
			failure := h.failure(message, algorithmFrames(traceOf(<-heading)))
			failure.Stuck = true
			return failure
		}
	}
}

func (h *Host) endTurn() {
	if h.turn.Add(1) > abandoned {
		runtime.Goexit()
	}
}
