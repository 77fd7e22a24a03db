package cli

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"electsim/internal/eventlog"
)

func TestAReaderThatComesBackLearnsTheLeaderAndWhatItMissed(t *testing.T) {
	// A write to an io.Pipe blocks until it is read.
	reader, stdout := io.Pipe()
	notices, stderr := io.Pipe()
	p := newNodePrinter(stdout, stderr, func() {})
	const notes = 3 * maxWaitingLines
	for _, leader := range []int{1, 2, 3} {
		p.Record(&eventlog.Event{Type: eventlog.Leader, Peer: leader})
	}
	for range notes {
		p.Record(&eventlog.Event{Type: eventlog.Note, Text: "filler"})
		p.notify("filler")
	}

	close(p.events.lines)
	go func() {
		<-p.events.done
		_ = stdout.Close()
	}()
	text, _ := io.ReadAll(reader)
	last := func(pattern string) int {
		matches := regexp.MustCompile(pattern).FindAllSubmatch(text, -1)
		if matches == nil {
			t.Fatalf("no line has %s", pattern)
		}
		number, _ := strconv.Atoi(string(matches[len(matches)-1][1]))
		return number
	}
	if leader := last(`"leader":(\d+)`); leader != 3 {
		t.Errorf("the last leader is %d", leader)
	}
	printed, dropped := strings.Count(string(text), "filler"), last(`"dropped_lines","value":(\d+)`)
	if printed+dropped < notes || dropped > notes {
		t.Errorf("of %d notes %d were printed, and %d lines were dropped", notes, printed, dropped)
	}
	_ = notices.Close()
}

func TestANodeStopsIfItCannotPrint(t *testing.T) {
	reader, stdout := io.Pipe()
	_ = reader.Close()
	stopped := make(chan struct{})
	p := newNodePrinter(stdout, io.Discard, func() { close(stopped) })
	p.Record(&eventlog.Event{Type: eventlog.Start})
	<-stopped
	<-p.events.done
	if err := p.close(); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}
