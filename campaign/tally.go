package campaign

import (
	"fmt"
	"sync"

	"electsim/internal/results"
)

// Summary counts a command's runs. A run that several folders or points share counts once.
type Summary struct {
	// Done includes the failed runs and those that were already there.
	Done int
	// Failures has a line for each failed run.
	Failures []string
	// Stopped names the parts of a suite that an error ended early.
	Stopped []string
}

// tally keeps a command's summary, and shows its progress.
type tally struct {
	progress func(done, total int)

	mutex sync.Mutex
	// done has an entry for each planned run, by its name.
	done    map[string]bool
	summary Summary
}

func newTally(progress func(done, total int)) *tally {
	return &tally{progress: progress, done: map[string]bool{}}
}

// plan counts the runs of a campaign's share that are new to the tally.
func (t *tally) plan(c *Campaign) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, position := range c.share() {
		if run := c.jobs[position].Run; !t.done[run] {
			t.done[run] = false
		}
	}
}

// finishedRun is a run that its folder holds.
type finishedRun struct {
	name string
	// failure names the run and its error, if it failed.
	failure string
}

func finished(j job, record *results.Record) finishedRun {
	if record.Status == results.Failed {
		return finishedRun{j.Run, fmt.Sprintf("%v: %s", j, record.Error)}
	}
	return finishedRun{name: j.Run}
}

// add counts runs as done, and then shows the progress.
func (t *tally) add(runs ...finishedRun) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, run := range runs {
		if t.done[run.name] {
			continue
		}
		t.done[run.name] = true
		t.summary.Done++
		if run.failure != "" {
			t.summary.Failures = append(t.summary.Failures, run.failure)
		}
	}
	if t.progress != nil {
		t.progress(t.summary.Done, len(t.done))
	}
}
