package campaign

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"electsim/agent"
	"electsim/bridge"
	"electsim/internal/wire"
)

// maxStuckRuns limits the endless loops that one algorithm can leave running, which would starve every other run.
const maxStuckRuns = 3

var errNotTried = errors.New("not tried")

// runGuarded is bridge.Run, but returns even if an algorithm in this process never does. Hosts behind a broker
// guard themselves.
func runGuarded(ctx context.Context, config bridge.Config) (result bridge.Result, err error) {
	host, inProcess := config.Agents.(*agent.Host)
	if !inProcess {
		return bridge.Run(ctx, config)
	}
	err = host.Guard(func() (err error) {
		result, err = bridge.Run(ctx, config)
		return err
	})
	return result, err
}

// stuckRuns counts, by label, the runs in which an algorithm got stuck.
type stuckRuns struct {
	mutex  sync.Mutex
	counts map[string]int
}

// try makes an attempt at a run, unless its algorithm has got stuck too often.
func (s *stuckRuns) try(label string, attempt func() error) error {
	if s.add(label, 0) >= maxStuckRuns {
		return fmt.Errorf("%w, since %s got stuck in %d other runs", errNotTried, label, maxStuckRuns)
	}
	err := attempt()
	if fault, ok := errors.AsType[*wire.AlgorithmError](err); ok && fault.Stuck {
		s.add(label, 1)
	}
	return err
}

func (s *stuckRuns) add(label string, runs int) (total int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.counts == nil {
		s.counts = map[string]int{}
	}
	s.counts[label] += runs
	return s.counts[label]
}
