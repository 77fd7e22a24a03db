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
)

const (
	// unknown stands in a table for a text or a time that there is none of.
	unknown = -1
	// mostInsides and mostTextBytes bound what fields, variables and timers add to a replay.
	mostInsides   = 500_000
	mostTextBytes = 4 << 20
)

// filmRerun films a run as it is made again, and fails unless it is the run that was stored.
func (c *camera) filmRerun(runDir string, record *results.Record, rerun Rerun) error {
	log := eventlog.NewWriter(io.Discard)
	watch := func(tap *inspect.Tap) {
		tap.From, tap.To = c.span.From, c.span.To
		c.watch(tap, mostTextBytes, mostInsides)
	}
	if err := rerun(runDir, record, watch, both{log, c}); err != nil {
		return err
	}
	digest, _, err := log.Close()
	if err == nil && digest != record.Digest {
		return errors.New("this build of electsim, ns-3 or the algorithm gives another log")
	}
	return err
}

func (c *camera) watch(tap *inspect.Tap, textRoom, insidesRoom int) {
	c.tap, c.textRoom, c.insidesRoom = tap, textRoom, insidesRoom
	c.InsidesUntil = c.To
}

type both [2]eventlog.Sink

func (b both) Record(event *eventlog.Event) {
	b[0].Record(event)
	b[1].Record(event)
}

// fields returns the text of a message's fields: a name, a tab and a value on each line.
func (c *camera) fields(message election.Message) int64 {
	if c.tap == nil || c.textRoom <= 0 {
		return unknown
	}
	var lines []string
	for _, field := range c.tap.Fields(message) {
		lines = append(lines, field.Name+"\t"+field.Value)
	}
	return c.text(strings.Join(lines, "\n"))
}

// filmInsides takes the latest changes of variables and timers from the tap.
func (c *camera) filmInsides() {
	if c.tap == nil {
		return
	}
	for _, change := range c.tap.Changes() {
		t := change.T.Microseconds()
		if t > c.InsidesUntil {
			return
		}
		if c.textRoom <= 0 || c.Insides.rows >= c.insidesRoom {
			c.InsidesUntil, c.tap.To, c.textRoom = t-1, change.T, 0
			c.notices = append(c.notices, leftOut(lang.Text("Fields and variables after %.3f s", change.T.Seconds())))
			return
		}
		var timer, value int64
		switch {
		case change.Gone:
			value = unknown
		case change.Timer:
			value = change.Due.Microseconds() - t
		default:
			value = c.text(change.Value)
		}
		if change.Timer {
			timer = 1
		}
		c.Insides.add(t, int64(change.Node), timer, c.text(change.Name), value)
	}
}
