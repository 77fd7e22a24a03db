// Package check tries an algorithm on seeded schedules of delays, link changes and crashes, and
// shrinks each kind of failure to a small scenario.
package check

import (
	"cmp"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"electsim/election"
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

// Failure is the smallest schedule found that breaks a rule.
type Failure struct {
	Rule string
	// Count is how many of the schedules broke this rule first.
	Count int
	// Problem says what goes wrong in Scenario.
	Problem        string
	Nodes, Changes int
	// Scenario is the text of a scenario file.
	Scenario []byte
}

// Run checks an algorithm. A broken promise is in the report, and is no error.
func Run(ctx context.Context, algorithm election.Algorithm, options Options) (*Report, error) {
	c, err := newChecker(algorithm, options)
	if err != nil {
		return nil, err
	}
	found, err := c.tryAll(ctx)
	if err != nil {
		return nil, err
	}
	report := &Report{Tried: c.tried(), Demanded: c.demanded()}
	for _, rule := range slices.Sorted(maps.Keys(found)) {
		small, err := c.shrink(ctx, found[rule].smallest)
		if err != nil {
			return nil, err
		}
		report.Failed += found[rule].count
		report.Failures = append(report.Failures, Failure{
			Rule: rule, Count: found[rule].count, Problem: small.problem,
			Nodes: small.nodes, Changes: len(c.settings(small.schedule).Faults), Scenario: c.scenarioFile(small),
		})
	}
	return report, nil
}

// breaches are the schedules that broke one rule.
type breaches struct {
	count    int
	smallest trial
	index    int
}

func (b breaches) with(t trial, index int) breaches {
	if b.count == 0 || cmp.Or(t.size()-b.smallest.size(), index-b.index) < 0 {
		b.smallest, b.index = t, index
	}
	b.count++
	return b
}

func (c *checker) tryAll(ctx context.Context) (map[string]breaches, error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)))
	var mutex sync.Mutex
	found, done := map[string]breaches{}, 0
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
