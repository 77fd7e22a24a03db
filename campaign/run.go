package campaign

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"electsim/analysis"
	"electsim/internal/results"
)

// Summary counts a command's runs.
type Summary struct {
	// Done includes the failed runs and those that were already there.
	Done int
	// Failures has a line for each failed run.
	Failures []string
	// Stopped names the parts of a suite that an error ended early.
	Stopped []string
}

func (s *Summary) add(j job, record *results.Record) {
	s.Done++
	if record.Status == results.Failed {
		s.Failures = append(s.Failures, fmt.Sprintf("%v: %s", j, record.Error))
	}
}

// Run does the runs that the folder lacks and writes runs.csv. It then calls report, if that is
// not nil, while no other command can change the folder's plan or write its tables.
func (c *Campaign) Run(ctx context.Context, report func() error) (Summary, error) {
	if c.scenario.Until != nil {
		if summary, err := c.runUntilNarrow(ctx); err != nil {
			return summary, err
		}
	}
	return c.runPlan(ctx, report)
}

func (c *Campaign) runPlan(ctx context.Context, report func() error) (Summary, error) {
	release, err := c.openFolder(ctx)
	if err != nil {
		return Summary{}, err
	}
	defer release()
	missing, summary, err := c.missingRuns()
	if err != nil {
		return summary, err
	}
	total := summary.Done + len(missing)
	if summary.Done > 0 && !c.laterRound {
		c.notef("%d of %d runs are already in %s", summary.Done, total, c.Out)
		for _, failure := range summary.Failures {
			c.notef("failed before, and would again: %s", failure)
		}
	}

	var mutex sync.Mutex
	var busy []int
	c.progress(summary.Done, total)
	work := func(ctx context.Context, position int, wait bool) error {
		record, err := c.ensure(ctx, c.jobs[position], wait)
		if err != nil {
			return err
		}
		mutex.Lock()
		defer mutex.Unlock()
		if record == nil {
			busy = append(busy, position)
		} else {
			summary.add(c.jobs[position], record)
			c.progress(summary.Done, total)
		}
		return nil
	}
	err = c.inParallel(ctx, missing, func(ctx context.Context, position int) error { return work(ctx, position, false) })
	if err == nil {
		// Runs that another command had begun come last: it either finishes them or releases them.
		err = c.inParallel(ctx, busy, func(ctx context.Context, position int) error { return work(ctx, position, true) })
	}
	if err != nil {
		return summary, err
	}
	return summary, c.writeTables(ctx, report)
}

func (c *Campaign) writeTables(ctx context.Context, report func() error) error {
	release, err := c.claim(ctx, "tables", true)
	if err != nil {
		return err
	}
	defer release()
	if err := analysis.WriteRunsTable(c.Out); err != nil || report == nil {
		return err
	}
	return report()
}

// ensure returns a job's record, doing the run if need be. It returns nil if another command is doing it.
func (c *Campaign) ensure(ctx context.Context, j job, wait bool) (*results.Record, error) {
	release, err := c.claim(ctx, j.Run, wait)
	if release == nil {
		return nil, err
	}
	defer release()
	verdict, record, err := c.judge(j)
	if verdict == keep {
		return record, err
	}
	if dir, lent := c.findInOtherFolders(j); lent != nil {
		if lent.Status == results.Failed {
			c.notef("%v failed: %s", j, lent.Error)
		}
		return lent, c.copyRun(j, dir, lent)
	}
	return c.execute(ctx, j, verdict)
}

// inParallel does up to Jobs at a time, in order, and stops all at the first error.
func (c *Campaign) inParallel(ctx context.Context, positions []int, do func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(c.Jobs, 1))
	for _, position := range positions {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error { return do(groupCtx, position) })
	}
	err := group.Wait()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func (c *Campaign) progress(done, total int) {
	if c.Progress != nil {
		c.Progress(done, total)
	}
}
