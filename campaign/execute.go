package campaign

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"electsim/analysis"
	"electsim/bridge"
	"electsim/bridge/fleet"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/results"
	"electsim/internal/store"
	"electsim/internal/wire"
)

// attempts is how often a run is tried when an agent, the broker or the radio fails during it.
const attempts = 3

// storageError is a failure to write results, such as a full disk. Trying another run would not help.
type storageError struct{ error }

func (e storageError) Unwrap() error { return e.error }

func asStorageError(err error) error {
	if err == nil {
		return nil
	}
	return storageError{err}
}

// execute does a run in a temporary folder and moves it into place when whole. A run that fails is stored as
// failed, unless this build's whole one is there already. An error means that the campaign cannot go on.
func (c *Campaign) execute(ctx context.Context, j job, reason verdict) (*results.Record, error) {
	run, err := c.simulation(j)
	if err != nil {
		return nil, err
	}
	earlier, captured := c.wholeRun(j)
	draft, err := c.folder.NewDraft(j.Run)
	if err != nil {
		return nil, storageError{err}
	}
	defer draft.Discard()
	if c.Capture || captured {
		run.capture = filepath.Join(draft.Dir, results.CaptureFile)
	}

	var record *results.Record
	for attempt := 1; ; attempt++ {
		record = c.newRecord(j, run)
		err = c.stuck.try(j.choice.Label, func() error { return c.attempt(ctx, run, draft, record) })
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if badinput.Is(err) || errors.Is(err, fleet.ErrGone) || errors.As(err, new(storageError)) {
			return nil, err
		}
		if err == nil || errors.As(err, new(*wire.AlgorithmError)) || errors.Is(err, errNotTried) || attempt == attempts {
			break
		}
		c.notef("%v: %v; trying again (%d of %d)", j, err, attempt+1, attempts)
	}
	if err != nil {
		markFailed(record, err)
	}
	if record.FileDigest == "" {
		if err := draft.Empty(); err != nil {
			return nil, storageError{err}
		}
	}
	keepEarlier := err != nil && earlier
	if keepEarlier {
		record.Error += "\n(the whole run that an earlier command stored stays, and the tables show that one)"
	}
	c.tell(j, record)
	var stop error
	// Runs that failed before do not count again, or a few that always crash ns-3 would stop all the others.
	if err == nil || reason != interrupted {
		stop = c.failureWatch.note(j, err)
	}
	if keepEarlier {
		return record, stop
	}
	return record, errors.Join(stop, asStorageError(draft.Install(record)))
}

// tell passes on a run's failure and warnings. Trials are meant to go to extremes, and what their settings cause
// is summed up after the round.
func (c *Campaign) tell(j job, record *results.Record) {
	if c.ofTrials && record.Outcome != results.PartFailed {
		return
	}
	if record.Status == results.Failed {
		c.notef("%v failed: %s", j, record.Error)
	}
	for _, warning := range record.Warnings {
		c.notef("warning: %v: %s", j, warning)
	}
}

func (c *Campaign) newRecord(j job, run simulation) *results.Record {
	record := &results.Record{
		Format: results.Format, Run: j.Run, Algorithm: j.choice, Repetition: j.Repetition,
		Settings: c.runSettings(j, run.instance.Settings.Nodes), Nominal: run.nominal(),
		Versions: c.versions(j.point, j.choice.Use),
	}
	for _, track := range run.instance.World.Tracks {
		record.Names = append(record.Names, track.Name)
	}
	return record
}

func markFailed(record *results.Record, err error) {
	record.Status, record.Outcome, record.Error = results.Failed, results.PartFailed, err.Error()
	if fault, ok := errors.AsType[*wire.AlgorithmError](err); ok {
		record.Outcome = results.AlgorithmFailed
		if fault.Stack != "" {
			record.Error += "\n" + fault.Stack
		}
	}
}

// attempt writes a run's log into a draft, and completes its record if the run comes to an end. The log of an
// algorithm that fails is kept as far as it goes.
func (c *Campaign) attempt(ctx context.Context, run simulation, draft *store.Draft, record *results.Record) error {
	if err := draft.Empty(); err != nil {
		return storageError{err}
	}
	file, err := os.Create(filepath.Join(draft.Dir, results.LogFile))
	if err != nil {
		return storageError{err}
	}
	began, collector := time.Now(), analysis.NewCollector()
	logged, err := c.simulateInto(ctx, run, file, collector)
	if closeErr := errors.Join(file.Sync(), file.Close()); closeErr != nil {
		return storageError{closeErr}
	}
	if err != nil && !errors.As(err, new(*wire.AlgorithmError)) {
		return err
	}
	record.Digest, record.FileDigest = logged.digest, logged.fileDigest
	record.WallSeconds = time.Since(began).Round(time.Millisecond).Seconds()
	if err != nil {
		return err
	}
	record.Status, record.Outcome = results.OK, logged.Outcome
	record.Warnings = logged.Warnings
	if logged.Outcome == eventlog.MessageLimit {
		limits := run.instance.Settings.Limits
		record.Status = results.Failed
		record.Error = fmt.Sprintf("a message storm reached limits.messages (%d) or limits.in_flight (%d)",
			limits.Messages, limits.InFlight)
	}
	record.Lag = logged.Lag
	record.Analysis = collector.Result()
	record.Analysis.Digest = logged.digest
	return nil
}

type loggedRun struct {
	bridge.Result
	digest, fileDigest string
}

// simulateInto does a run on the fleet's agents, writes its zipped log and feeds the observers.
func (c *Campaign) simulateInto(
	ctx context.Context, run simulation, file io.Writer, observers ...eventlog.Sink,
) (loggedRun, error) {
	open := c.Fleet.Open
	if c.batchesSteps() && !run.instance.Settings.Radio.Can().WallClock {
		open = c.Fleet.OpenBatched
	}
	agents, err := open(ctx, run.setup())
	if err != nil {
		return loggedRun{}, err
	}
	defer agents.Close()
	writer := eventlog.NewWriter(file)
	result, err := run.do(ctx, agents, append(tee{writer}, observers...))
	if fault, ok := errors.AsType[*wire.AlgorithmError](err); ok {
		writer.Record(writer.EndAt(fault.T, results.AlgorithmFailed))
	}
	logged := loggedRun{Result: result}
	var writeErr error
	if logged.digest, logged.fileDigest, writeErr = writer.Close(); writeErr != nil {
		return logged, storageError{writeErr}
	}
	return logged, err
}
