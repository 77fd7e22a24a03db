package replay

import (
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// maxMessages bounds a page's sends and receptions together. Each takes up to about 7 bytes of it.
const maxMessages = 1_000_000

// class ranks a message event by how much a replay needs it, most needed first.
type class int

const (
	electionSend class = iota
	electionReception
	upkeepSend
	upkeepReception
	classes
)

func classify(event *eventlog.Event, kinds []election.Kind) (c class, kind int) {
	kind = slices.IndexFunc(kinds, func(kind election.Kind) bool { return kind.Name == event.Text })
	if kind >= 0 && kinds[kind].Upkeep {
		c = upkeepSend
	}
	if event.Type == eventlog.Receive {
		c++
	}
	return c, kind
}

// survey is the first pass over a log, which decides what the page has room for.
type survey struct {
	span     Span
	header   *eventlog.Header
	end      time.Duration
	messages [classes]int
	changes  int
}

func (s *survey) Record(event *eventlog.Event) {
	s.end = event.T
	switch event.Type {
	case eventlog.Begin:
		s.header = event.Header
	case eventlog.Send, eventlog.Receive:
		if s.span.holds(event.T) {
			c, _ := classify(event, s.header.Kinds)
			s.messages[c]++
		}
	case eventlog.Frames, eventlog.Losses, eventlog.Energy, eventlog.Timer:
	default:
		if event.T <= s.span.To {
			s.changes++
		}
	}
}

// lastClass returns the least needed class that is kept, and what to tell the viewer of the others.
// Elections are always kept, if need be only until the room runs out.
func (s *survey) lastClass(room int) (last class, notice lang.Message) {
	elections := s.messages[electionSend] + s.messages[electionReception]
	switch upkeep := s.messages[upkeepSend]; {
	case elections+upkeep+s.messages[upkeepReception] <= room || upkeep == 0:
		return upkeepReception, lang.Message{}
	case elections+upkeep <= room:
		return upkeepSend, leftOut(lang.Text("Receptions of upkeep messages"))
	}
	return electionReception, leftOut(lang.Text("Upkeep messages"))
}

func leftOut(what lang.Message) lang.Message {
	return lang.Text("%s: left out to keep this page small. Replay a shorter part with --from and --to to see them.", what)
}
