package realnet

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"electsim/internal/results"
)

// lagResolution is the step to which lags are rounded up.
const lagResolution = 10 * time.Microsecond

// LagError ends a run that fell too far behind. Another try may succeed.
type LagError struct {
	At, Lag, Limit time.Duration
}

func (e *LagError) Error() string {
	return fmt.Sprintf("at %.3fs the run was %v behind the wall clock, and radio.max_lag allows %v; "+
		"use fewer nodes or jobs, or an idle machine", e.At.Seconds(), e.Lag.Round(lagResolution), e.Limit)
}

// lagMeter keeps a histogram of lags, and the first that passed the limit.
type lagMeter struct {
	limit time.Duration

	mutex  sync.Mutex
	counts map[time.Duration]int64
	total  int64
	excess error
}

// record notes that what was due at one time was done at another.
func (m *lagMeter) record(due, done time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	lag := done - due
	m.counts[(lag+lagResolution-1).Truncate(lagResolution)]++
	m.total++
	if lag > m.limit && m.excess == nil {
		m.excess = &LagError{At: due, Lag: lag, Limit: m.limit}
	}
}

func (m *lagMeter) err() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.excess
}

func (m *lagMeter) summary() results.Lag {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var summary results.Lag
	var below int64
	for _, lag := range slices.Sorted(maps.Keys(m.counts)) {
		if 2*below < m.total {
			summary.Median = lag.Seconds()
		}
		if 100*below < 99*m.total {
			summary.Percentile99 = lag.Seconds()
		}
		summary.Max = lag.Seconds()
		below += m.counts[lag]
	}
	return summary
}
