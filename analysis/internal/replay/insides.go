package replay

import (
	"errors"
	"io"
	"strings"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/wire"
)

const (
	// unknown stands in a table for a text or a time that there is none of.
	unknown = -1
	// maxInsides and maxTextBytes bound what fields, variables and timers add to a replay.
	maxInsides   = 500_000
	maxTextBytes = 4 << 20
)

// filmRerun films a run as it is made again, and fails unless it is the run that was stored.
func (r *recorder) filmRerun(runDir string, record *results.Record, rerun Rerun) error {
	log := eventlog.NewWriter(io.Discard)
	watch := func(tap *inspect.Tap) {
		tap.From, tap.To = r.span.From, r.span.To
		r.watch(tap, maxTextBytes, maxInsides)
	}
	err := rerun(runDir, record, watch, both{log, r})
	if fault, ok := errors.AsType[*wire.AlgorithmError](err); ok && record.Outcome == results.AlgorithmFailed {
		both{log, r}.Record(log.EndAt(fault.T, record.Outcome))
	} else if err != nil {
		return err
	}
	digest, _, err := log.Close()
	if err == nil && digest != record.Digest {
		return errors.New("this build of electsim, ns-3 or the algorithm gives another log")
	}
	return err
}

func (r *recorder) watch(tap *inspect.Tap, textRoom, insidesRoom int) {
	r.tap, r.textRoom, r.insidesRoom = tap, textRoom, insidesRoom
	r.InsidesUntil = r.To
}

type both [2]eventlog.Sink

func (b both) Record(event *eventlog.Event) {
	b[0].Record(event)
	b[1].Record(event)
}

// fields returns the text of a message's fields: a name, a tab and a value on each line.
func (r *recorder) fields(message election.Message) int64 {
	if r.tap == nil || r.textRoom <= 0 {
		return unknown
	}
	var lines []string
	for _, field := range r.tap.Fields(message) {
		lines = append(lines, field.Name+"\t"+field.Value)
	}
	return r.text(strings.Join(lines, "\n"))
}

// filmInsides takes the latest changes of variables and timers from the tap.
func (r *recorder) filmInsides() {
	if r.tap == nil {
		return
	}
	for _, change := range r.tap.Changes() {
		t := change.T.Microseconds()
		if t > r.InsidesUntil {
			return
		}
		if r.textRoom <= 0 || r.Insides.rows >= r.insidesRoom {
			r.InsidesUntil, r.tap.To, r.textRoom = t-1, change.T, 0
			r.notices = append(r.notices, leftOut(lang.Text("Fields and variables after %.3f s", change.T.Seconds())))
			return
		}
		var timer, value int64
		switch {
		case change.Gone:
			value = unknown
		case change.Timer:
			value = change.Due.Microseconds() - t
		default:
			value = r.text(change.Value)
		}
		if change.Timer {
			timer = 1
		}
		r.Insides.add(t, int64(change.Node), timer, r.text(change.Name), value)
	}
}
