package eventlog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"time"
)

// mostTexts bounds the texts that a scanner remembers; an algorithm may make up any number.
const mostTexts = 1024

// scanner takes apart lines as the Writer spells them. After its first error it returns zeros.
type scanner struct {
	rest []byte
	// nodes is the number of nodes in the run.
	nodes int
	// texts spares an allocation for each kind and state.
	texts map[string]string
	err   error

	leg    Leg
	frames FrameTotals
	losses LossTotals
}

// line reads any line but the first.
func (s *scanner) line(line []byte, event *Event) error {
	s.rest = line
	s.expect(`{"t":`)
	*event = Event{T: time.Duration(s.integer())}
	s.expect(`,"ev":`)
	event.Type = Type(s.text())
	layout, known := layouts[event.Type]
	if !known {
		s.fail("unexpected event %q", event.Type)
	}
	switch event.Type {
	case Send:
		event.Peer = Everyone
	case Move:
		event.Leg = &s.leg
	case Frames:
		event.Frames = &s.frames
	case Losses:
		event.Losses = &s.losses
	}
	for i := range layout {
		if f := &layout[i]; s.accept(f.prefix) {
			f.read(s, event)
		} else if f.omit == nil {
			s.expect(f.prefix)
		}
	}
	if string(s.rest) != "}" {
		s.fail("expected the end of the line at %.20q", s.rest)
	}
	return s.err
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
	s.rest = nil
}

func (s *scanner) accept(literal string) bool {
	if len(s.rest) < len(literal) || string(s.rest[:len(literal)]) != literal {
		return false
	}
	s.rest = s.rest[len(literal):]
	return true
}

func (s *scanner) expect(literal string) {
	if !s.accept(literal) {
		s.fail("expected %s at %.20q", literal, s.rest)
	}
}

// integer reads a count, an id or a time; none of them is ever negative.
func (s *scanner) integer() int64 {
	const mostDigits = 19
	var value uint64
	digits := 0
	for ; digits < len(s.rest) && s.rest[digits]-'0' <= 9; digits++ {
		value = value*10 + uint64(s.rest[digits]-'0')
	}
	if digits == 0 || digits > mostDigits || int64(value) < 0 {
		s.fail("expected a whole number at %.20q", s.rest)
		return 0
	}
	s.rest = s.rest[digits:]
	return int64(value)
}

func (s *scanner) node() int {
	id := s.integer()
	if id >= int64(s.nodes) {
		s.fail("there is no node %d among %d", id, s.nodes)
		return 0
	}
	return int(id)
}

func (s *scanner) number() float64 {
	end := max(bytes.IndexAny(s.rest, ",]}"), 0)
	value, err := strconv.ParseFloat(string(bytes.Trim(s.rest[:end], `"`)), 64)
	if err != nil {
		s.fail("expected a number at %.20q", s.rest)
		return 0
	}
	s.rest = s.rest[end:]
	return value
}

func (s *scanner) text() string {
	end := 1
	for ; end < len(s.rest) && s.rest[end] != '"'; end++ {
		if s.rest[end] == '\\' {
			end++
		}
	}
	quoted := s.rest[:min(end+1, len(s.rest))]
	text, known := s.texts[string(quoted)]
	if !known {
		var err error
		if text, err = unquote(quoted); err != nil {
			s.fail("expected a string at %.20q", s.rest)
			return ""
		}
		if len(s.texts) < mostTexts {
			s.texts[string(quoted)] = text
		}
	}
	s.rest = s.rest[len(quoted):]
	return text
}

func unquote(quoted []byte) (text string, err error) {
	err = json.Unmarshal(quoted, &text)
	return text, err
}
