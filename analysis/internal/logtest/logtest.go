// Package logtest makes logs and results folders for tests, with no simulation.
package logtest

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/units"
)

// Header describes a run from 0 to 20 s whose algorithm starts at 10 s and promises the best value.
// Each node's value is its id. The kinds are "vote" and the upkeep "beat".
func Header(nodes int) *eventlog.Header {
	header := &eventlog.Header{
		Format: eventlog.Format, Start: 10 * time.Second, Duration: 20 * time.Second,
		Algorithm: "paper", Promise: election.Best, Criterion: election.ByValue,
		Kinds: []election.Kind{{Name: "vote"}, {Name: "beat", Upkeep: true}},
	}
	for id := range nodes {
		header.Names, header.Values = append(header.Names, strconv.Itoa(id)), append(header.Values, float64(id))
	}
	return header
}

// Parse turns a transcript into a whole log. A line is a time in seconds and events that semicolons
// separate; "-" is Nobody, and what follows # is a comment:
//
//	0   enter 0; enter 1; link 0 1 up
//	11  send 0 - vote; state 0 electing; leader 1 1; frames 9 4
//
// The header decides where Begin, Start and End go.
func Parse(t testing.TB, header *eventlog.Header, transcript string) []eventlog.Event {
	t.Helper()
	var events []eventlog.Event
	for line := range strings.Lines(transcript) {
		line, _, _ = strings.Cut(line, "#")
		at, rest, found := strings.Cut(strings.TrimSpace(line), " ")
		if !found {
			continue
		}
		for part := range strings.SplitSeq(rest, ";") {
			w := words{t, strings.Fields(part)}
			event := w.event()
			event.T = units.Seconds((&words{t, []string{at}}).number())
			events = append(events, event)
		}
	}
	return Frame(header, events)
}

// Frame adds Begin, Start and End to events that are in time order.
func Frame(header *eventlog.Header, events []eventlog.Event) []eventlog.Event {
	start := slices.IndexFunc(events, func(event eventlog.Event) bool { return event.T >= header.Start })
	if start < 0 {
		start = len(events)
	}
	return slices.Concat(
		[]eventlog.Event{{Type: eventlog.Begin, Header: header}}, events[:start],
		[]eventlog.Event{{T: header.Start, Type: eventlog.Start}}, events[start:],
		[]eventlog.Event{{T: header.Duration, Type: eventlog.End, Text: eventlog.Complete}},
	)
}

// Feed hands events to a sink.
func Feed(sink eventlog.Sink, events []eventlog.Event) {
	for i := range events {
		sink.Record(&events[i])
	}
}

type words struct {
	t    testing.TB
	rest []string
}

func (w *words) event() eventlog.Event {
	e := eventlog.Event{Type: eventlog.Type(w.word())}
	// An action may end in "on TIMER" or "input N".
	switch last := len(w.rest) - 1; {
	case last > 1 && w.rest[last-1] == "on":
		e.On, w.rest = w.rest[last], w.rest[:last-1]
	case last > 1 && w.rest[last-1] == "input":
		e.Input, w.rest = int((&words{w.t, w.rest[last:]}).count()), w.rest[:last-1]
	}
	switch e.Type {
	case eventlog.Timer:
		e.Node, e.Text, e.After = w.node(), w.word(), units.Seconds(w.number())
	case eventlog.Enter, eventlog.Leave, eventlog.Restart, eventlog.Crash, eventlog.State:
		e.Node, e.Text = w.node(), w.word()
	case eventlog.Link, eventlog.Neighbour, eventlog.Leader, eventlog.Parent, eventlog.Packet:
		e.Node, e.Peer, e.Up = w.node(), w.node(), w.word() == "up"
	case eventlog.Send:
		e.Node, e.Peer, e.Text, e.Bytes = w.node(), w.node(), w.word(), 9
	case eventlog.Receive:
		e.Node, e.Peer, e.Text, e.Sent = w.node(), w.node(), w.word(), units.Seconds(w.number())
	case eventlog.Value, eventlog.Drawn, eventlog.Merit:
		e.Node, e.Value = w.node(), w.number()
	case eventlog.Arrival:
		e.Node, e.Peer, e.Sent = w.node(), w.node(), units.Seconds(w.number())
	case eventlog.Note:
		e.Node, e.Text, e.Value = w.node(), w.word(), w.number()
	case eventlog.Move:
		e.Node = w.node()
		e.Leg = &eventlog.Leg{
			At: [3]float64{w.number(), w.number()}, Toward: [3]float64{w.number(), w.number()}, Until: units.Seconds(w.number()),
		}
	case eventlog.Frames:
		e.Frames = &eventlog.FrameTotals{
			Frames: w.count(), HelloFrames: w.count(), Bytes: w.count(), Background: w.count(), Routing: w.count(),
		}
		e.Frames.Traffic = w.count()
	case eventlog.Losses:
		e.Losses = &eventlog.LossTotals{
			Range: w.count(), Collision: w.count(), Queue: w.count(), Retries: w.count(), Injected: w.count(), Route: w.count(),
		}
	case eventlog.Energy:
		e.Value = w.number()
	default:
		w.t.Fatalf("a transcript cannot have %q", e.Type)
	}
	return e
}

func (w *words) word() (word string) {
	if len(w.rest) > 0 {
		word, w.rest = w.rest[0], w.rest[1:]
	}
	return word
}

// number is 0 past the last word.
func (w *words) number() float64 {
	word := w.word()
	if word == "-" {
		return float64(eventlog.None)
	}
	value, err := strconv.ParseFloat(word, 64)
	if err != nil && word != "" {
		w.t.Fatal(err)
	}
	return value
}

func (w *words) node() int    { return int(w.number()) }
func (w *words) count() int64 { return int64(w.number()) }
