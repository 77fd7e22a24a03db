// Package check holds an algorithm to its promise, in two ways. Each gives a failure as a small scenario file.
//
// [Run] samples. It draws seeded schedules of delays, link changes and crashes (draw.go), runs each in the simulator
// and judges its log (judge.go), and shrinks one failure of each rule (shrink.go).
//
// [Search] is exhaustive. It goes through every order of events in a model of a small network (search.go and
// internal/model), whose nodes run the algorithm's own code. It reports a failure only after the simulator has
// repeated it.
package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// Options say what to try. Runs is the only one that is required.
type Options struct {
	Runs int
	Seed int64
	// Changes is one of Classes. Empty means the one that the algorithm declares.
	Changes string
	// Sets are KEY=VALUE, as for a scenario, and hold in every schedule.
	Sets []string
	// Settle is how long a run goes on after its last change. 0 derives it from the parameters.
	Settle time.Duration
	Jobs   int
	// Progress, if set, is called after each schedule, by one goroutine at a time.
	Progress func(done, total int)
}

// Report is what a check found. It depends on the options but not on Jobs.
type Report struct {
	// Tried says in words what the schedules held, and Demanded what they were held to.
	Tried, Demanded string
	Failed          int
	// Failures has one entry for each rule that was broken.
	Failures []Failure
}

// Failure is the smallest run found that breaks a rule.
type Failure struct {
	scenario.Counterexample
	// Count is how many of the sampled schedules broke this rule first.
	Count          int
	Nodes, Changes int
	// Scenario is the text of a scenario file.
	Scenario []byte
}

// Run checks an algorithm. A broken promise is in the report, and is no error.
func Run(ctx context.Context, algorithm election.Algorithm, options Options) (*Report, error) {
	if options.Runs < 1 || options.Runs > maxRuns {
		return nil, badinput.Errorf("--runs must be from 1 to %d, not %d", maxRuns, options.Runs)
	}
	c, err := newChecker(algorithm, options, settable)
	if err != nil {
		return nil, err
	}
	found, err := c.tryAll(ctx)
	if err != nil {
		return nil, err
	}
	when := fmt.Sprint(units.Duration(c.Settle), " after the last change")
	report := &Report{Tried: c.tried(), Demanded: c.demanded(when)}
	for _, rule := range slices.Sorted(maps.Keys(found)) {
		small, err := c.shrink(ctx, found[rule].smallest)
		if err != nil {
			return nil, err
		}
		failure := c.failure(small, nil)
		failure.Count = found[rule].count
		report.Failed += failure.Count
		report.Failures = append(report.Failures, failure)
	}
	return report, nil
}

// tally counts the schedules that broke one rule, and keeps the smallest.
type tally struct {
	count    int
	smallest trial
	index    int
}

func (b tally) with(t trial, index int) tally {
	if b.count == 0 || cmp.Or(t.size()-b.smallest.size(), index-b.index) < 0 {
		b.smallest, b.index = t, index
	}
	b.count++
	return b
}

func (c *checker) tryAll(ctx context.Context) (map[string]tally, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)))
	var mutex sync.Mutex
	found, done := map[string]tally{}, 0
	for index := 0; index < c.Runs && groupCtx.Err() == nil; index++ {
		group.Go(func() error {
			t, err := c.try(groupCtx, c.draw(index))
			mutex.Lock()
			defer mutex.Unlock()
			if t.rule != "" {
				found[t.rule] = found[t.rule].with(t, index)
			}
			done++
			if c.Progress != nil {
				c.Progress(done, c.Runs)
			}
			return err
		})
	}
	return found, cmp.Or(group.Wait(), ctx.Err())
}
