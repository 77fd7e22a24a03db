package cli

import (
	"bytes"
	"io"
	"time"

	"electsim/internal/broker"
	"electsim/internal/eventlog"
)

const (
	// maxWaitingLines is how far a reader may fall behind, beyond what its pipe holds, before lines are dropped.
	maxWaitingLines = 4096
	// flushTimeout is how long a node that is ending waits for each reader.
	flushTimeout = time.Second
)

// lineWriter writes lines from a goroutine of its own, so that a stalled reader never holds up the election.
type lineWriter struct {
	lines chan []byte
	// done is closed after the last write. err is then the error of a write that failed.
	done chan struct{}
	err  error
}

// startLineWriter calls stop if a write fails.
func startLineWriter(out io.Writer, stop func()) *lineWriter {
	w := &lineWriter{lines: make(chan []byte, maxWaitingLines), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for line := range w.lines {
			if _, w.err = out.Write(line); w.err != nil {
				stop()
				return
			}
		}
	}()
	return w
}

// offer queues a line, and reports whether there was room.
func (w *lineWriter) offer(line []byte) bool {
	select {
	case w.lines <- line:
		return true
	default:
		return false
	}
}

// discard empties the queue, and returns the number of lines that it held.
func (w *lineWriter) discard() (count int) {
	for {
		select {
		case <-w.lines:
			count++
		default:
			return count
		}
	}
}

// close gives the reader a little time to take the last lines.
func (w *lineWriter) close() error {
	close(w.lines)
	select {
	case <-w.done:
		return w.err
	case <-time.After(flushTimeout):
		return nil
	}
}

// nodePrinter prints a node's events to standard output, and its notices to standard error. No method but close waits.
type nodePrinter struct {
	events, notices *lineWriter
	// retained may be nil.
	retained *broker.Retained
	// leader is the latest leader line.
	leader []byte
	// dropped counts the lines that makeRoom has discarded.
	dropped int
}

func newNodePrinter(stdout, stderr io.Writer, stop func()) *nodePrinter {
	return &nodePrinter{events: startLineWriter(stdout, stop), notices: startLineWriter(stderr, func() {})}
}

// notify may be called from any goroutine.
func (p *nodePrinter) notify(text string) { p.notices.offer([]byte(text + "\n")) }

// Record implements eventlog.Sink.
func (p *nodePrinter) Record(event *eventlog.Event) {
	line, err := eventlog.Line(event)
	if err != nil {
		p.notify(err.Error())
		return
	}
	if !p.events.offer(line) {
		p.makeRoom(event)
		p.events.offer(line)
	}
	if event.Type == eventlog.Leader {
		p.leader = line
		if p.retained != nil {
			p.retained.Set(bytes.TrimSpace(line))
		}
	}
}

// makeRoom drops the waiting lines, since a reader that comes back needs the newest. It repeats the latest leader
// line, which may have been among them, and adds a note with the count so far.
func (p *nodePrinter) makeRoom(now *eventlog.Event) {
	if p.dropped == 0 {
		p.notify("standard output is not being read; the node goes on, and drops the oldest lines")
	}
	p.dropped += p.events.discard()
	if p.leader != nil {
		p.events.offer(p.leader)
	}
	note, _ := eventlog.Line(&eventlog.Event{ // a count can always be written
		T: now.T, Node: now.Node, Type: eventlog.Note, Text: "dropped_lines", Value: float64(p.dropped),
	})
	p.events.offer(note)
}

// close returns the error that stopped the printing of events, if any.
func (p *nodePrinter) close() error {
	err := p.events.close()
	_ = p.notices.close() // a failure to write to standard error has nowhere to go
	return err
}
