package campaign

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"electsim/analysis"
	"electsim/internal/results"
	"electsim/internal/store"
)

// Run does the runs that the folder lacks and writes runs.csv. It then calls report, if that is
// not nil, while no other command can change the folder's plan or write its tables.
func (c *Campaign) Run(ctx context.Context, report func() error) (Summary, error) {
	alone := &Suite{Options: c.Options, scenario: c.scenario, Parts: []*Part{{Campaign: c}}}
	return alone.Run(ctx, report)
}

// run does the runs that the open folder lacks.
func (c *Campaign) run(ctx context.Context) error {
	if c.scenario.Until != nil {
		return c.runUntilNarrow(ctx)
	}
	return c.runPlan(ctx, nil)
}

// runPlan does the runs of the present plan and writes runs.csv. It calls then, unless that is nil, before any
// other command can write the table.
func (c *Campaign) runPlan(ctx context.Context, then func() error) error {
	missing, kept, err := c.missingRuns(ctx)
	if err != nil {
		return err
	}
	if len(kept) > 0 && !c.laterRound {
		c.notef("%d of %d runs are already in %s", len(kept), len(kept)+len(missing), c.Out)
		for _, run := range kept {
			if run.failure != "" {
				c.notef("failed before, and would again: %s", run.failure)
			}
		}
	}
	c.tally.plan(c)
	c.tally.add(kept...)

	var mutex sync.Mutex
	var busy []int
	work := func(ctx context.Context, position int, wait bool) error {
		record, err := c.ensure(ctx, c.jobs[position], wait)
		switch {
		case err != nil:
		case record != nil:
			c.tally.add(finished(c.jobs[position], record))
		default:
			mutex.Lock()
			defer mutex.Unlock()
			busy = append(busy, position)
		}
		return err
	}
	err = c.inParallel(ctx, missing, func(ctx context.Context, position int) error { return work(ctx, position, false) })
	if err == nil {
		// Runs that another command had begun come last: it either finishes them or releases them.
		err = c.inParallel(ctx, busy, func(ctx context.Context, position int) error { return work(ctx, position, true) })
	}
	if err != nil {
		return err
	}
	return c.writeTable(ctx, then)
}

// tablesClaim is held while a folder's runs are read for its table or its report.
const tablesClaim = "tables"

func (c *Campaign) writeTable(ctx context.Context, then func() error) error {
	release, err := c.folder.Claim(ctx, tablesClaim, true)
	if err != nil {
		return asStorageError(err)
	}
	defer release()
	table, err := analysis.RunsTable(c.Out)
	if err != nil {
		return err
	}
	if err := c.folder.Write(ctx, store.Files{results.TableFile: table}); err != nil || then == nil {
		return asStorageError(err)
	}
	return then()
}

// ensure returns a job's record, doing the run if need be. It returns nil if another command is doing it.
func (c *Campaign) ensure(ctx context.Context, j job, wait bool) (*results.Record, error) {
	release, err := c.folder.Claim(ctx, j.Run, wait)
	if release == nil {
		return nil, asStorageError(err)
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

// inParallel does up to runsAtOnce at a time, in order, and stops all at the first error.
func (c *Campaign) inParallel(ctx context.Context, positions []int, do func(context.Context, int) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(c.runsAtOnce())
	if c.program != nil && len(positions) > c.Jobs {
		defer c.program.KeepWarm()()
	}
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
