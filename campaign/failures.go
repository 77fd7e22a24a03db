package campaign

import (
	"errors"
	"fmt"
	"sync"

	"electsim/internal/wire"
)

// maxSameFailures is how many runs must fail with the same error before the campaign gives up.
const maxSameFailures = 3

// failureWatch notices when ns-3, the broker or the agents fail under every run, so that the campaign
// stops where it would otherwise fail thousands of runs one by one.
type failureWatch struct {
	mutex sync.Mutex
	// failures counts the runs that failed in every attempt, by their last error.
	failures map[string]int
	// working holds the radio models on which a run has come to its end. Failures there are the runs' own.
	working map[string]bool
}

// note records the result of a run's last attempt, and returns an error if the campaign should stop.
func (b *failureWatch) note(j job, failure error) error {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.failures == nil {
		b.failures, b.working = map[string]int{}, map[string]bool{}
	}
	radio := j.point.Settings.Radio.Model
	if failure == nil {
		b.working[radio] = true
	}
	if b.working[radio] || errors.As(failure, new(*wire.AlgorithmError)) || errors.Is(failure, errNotTried) {
		return nil
	}
	b.failures[failure.Error()]++
	if b.failures[failure.Error()] < maxSameFailures {
		return nil
	}
	return fmt.Errorf("stopped, since %d runs failed with the same error in every attempt and none finished: %w",
		maxSameFailures, failure)
}
