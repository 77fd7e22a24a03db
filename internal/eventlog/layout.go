package eventlog

import (
	"encoding/json"
	"math"
	"strconv"
	"time"
)

// field is one key of a line. The writer and the reader both follow layouts, so they cannot drift
// apart, and neither pays for reflection on the millions of lines of a long run.
type field struct {
	// prefix is the key as it stands in a line, with its comma and colon.
	prefix string
	write  func(line []byte, event *Event) []byte
	read   func(s *scanner, event *Event)
	// omit, if set, says when the key is left out.
	omit func(event *Event) bool
}

// layouts gives the keys of each type after "t" and "ev", in order. Begin's are the Header's.
var layouts = map[Type][]field{
	Start:     {},
	End:       {text("outcome")},
	Enter:     {node},
	Leave:     {node},
	Crash:     {node, text("cause").unless(func(e *Event) bool { return e.Text == "" })},
	Restart:   {node},
	Link:      {node, peer("peer"), up},
	Value:     {node, number("value")},
	Merit:     {node, number("value")},
	Packet:    {node, peerOrNull("to")},
	Arrival:   {node, peer("from"), sent},
	Neighbour: {node, peer("peer"), up},
	Send: {
		node, peer("to").unless(func(e *Event) bool { return e.Peer == Everyone }), text("kind"),
		integer("bytes", func(e *Event) *int { return &e.Bytes }), on, input,
	},
	Receive: {node, peer("from"), text("kind"), sent},
	Leader:  {node, peerOrNull("leader"), on, input},
	Parent:  {node, peerOrNull("parent")},
	State:   {node, text("state")},
	Timer: {
		node, text("name"), integer("after", func(e *Event) *time.Duration { return &e.After }), on, input,
	},
	Note:   {node, text("key"), number("value")},
	Energy: {number("joules")},
	Drawn:  {node, number("joules")},
	Move: {
		node,
		position("at", func(e *Event) *[3]float64 { return &e.Leg.At }),
		position("toward", func(e *Event) *[3]float64 { return &e.Leg.Toward }),
		integer("until", func(e *Event) *time.Duration { return &e.Leg.Until }),
	},
	Frames: {
		integer("frames", func(e *Event) *int64 { return &e.Frames.Frames }),
		integer("hello_frames", func(e *Event) *int64 { return &e.Frames.HelloFrames }),
		integer("bytes", func(e *Event) *int64 { return &e.Frames.Bytes }),
		integer("background_frames", func(e *Event) *int64 { return &e.Frames.Background }),
		integerUnlessZero("routing_frames", func(e *Event) *int64 { return &e.Frames.Routing }),
		integerUnlessZero("traffic_frames", func(e *Event) *int64 { return &e.Frames.Traffic }),
	},
	Losses: {
		integer("range", func(e *Event) *int64 { return &e.Losses.Range }),
		integer("collision", func(e *Event) *int64 { return &e.Losses.Collision }),
		integer("queue", func(e *Event) *int64 { return &e.Losses.Queue }),
		integer("retries", func(e *Event) *int64 { return &e.Losses.Retries }),
		integer("injected", func(e *Event) *int64 { return &e.Losses.Injected }),
		integerUnlessZero("route", func(e *Event) *int64 { return &e.Losses.Route }),
	},
}

var node = field{
	prefix: prefix("node"),
	write:  func(line []byte, e *Event) []byte { return strconv.AppendInt(line, int64(e.Node), 10) },
	read:   func(s *scanner, e *Event) { e.Node = s.node() },
}

var sent = integer("sent", func(e *Event) *time.Duration { return &e.Sent })

var up = field{
	prefix: prefix("up"),
	write:  func(line []byte, e *Event) []byte { return strconv.AppendBool(line, e.Up) },
	read: func(s *scanner, e *Event) {
		if e.Up = s.accept("true"); !e.Up {
			s.expect("false")
		}
	},
}

var on = field{
	prefix: prefix("on"),
	write:  func(line []byte, e *Event) []byte { return appendText(line, e.On) },
	read:   func(s *scanner, e *Event) { e.On = s.text() },
	omit:   func(e *Event) bool { return e.On == "" },
}

var input = integer("input", func(e *Event) *int { return &e.Input }).
	unless(func(e *Event) bool { return e.Input == 0 })

func prefix(key string) string { return `,"` + key + `":` }

func (f field) unless(omit func(*Event) bool) field {
	f.omit = omit
	return f
}

func peer(key string) field {
	return field{
		prefix: prefix(key),
		write:  func(line []byte, e *Event) []byte { return strconv.AppendInt(line, int64(e.Peer), 10) },
		read:   func(s *scanner, e *Event) { e.Peer = s.node() },
	}
}

func peerOrNull(key string) field {
	return field{
		prefix: prefix(key),
		write: func(line []byte, e *Event) []byte {
			if e.Peer == None {
				return append(line, "null"...)
			}
			return strconv.AppendInt(line, int64(e.Peer), 10)
		},
		read: func(s *scanner, e *Event) {
			if e.Peer = None; !s.accept("null") {
				e.Peer = s.node()
			}
		},
	}
}

func integer[T ~int | ~int64](key string, of func(*Event) *T) field {
	return field{
		prefix: prefix(key),
		write:  func(line []byte, e *Event) []byte { return strconv.AppendInt(line, int64(*of(e)), 10) },
		read:   func(s *scanner, e *Event) { *of(e) = T(s.integer()) },
	}
}

func integerUnlessZero(key string, of func(*Event) *int64) field {
	return integer(key, of).unless(func(e *Event) bool { return *of(e) == 0 })
}

func number(key string) field {
	return field{
		prefix: prefix(key),
		write:  func(line []byte, e *Event) []byte { return appendNumber(line, e.Value) },
		read:   func(s *scanner, e *Event) { e.Value = s.number() },
	}
}

func position(key string, of func(*Event) *[3]float64) field {
	before := [3]string{"[", ",", ","}
	return field{
		prefix: prefix(key),
		write: func(line []byte, e *Event) []byte {
			for axis, metres := range of(e) {
				line = appendNumber(append(line, before[axis]...), metres)
			}
			return append(line, ']')
		},
		read: func(s *scanner, e *Event) {
			for axis := range before {
				s.expect(before[axis])
				of(e)[axis] = s.number()
			}
			s.expect("]")
		},
	}
}

func text(key string) field {
	return field{
		prefix: prefix(key),
		write:  func(line []byte, e *Event) []byte { return appendText(line, e.Text) },
		read:   func(s *scanner, e *Event) { e.Text = s.text() },
	}
}

// appendNumber quotes NaN and the infinities, which an algorithm may note and JSON has no numbers for.
func appendNumber(line []byte, value float64) []byte {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return strconv.AppendQuote(line, strconv.FormatFloat(value, 'g', -1, 64))
	}
	return strconv.AppendFloat(line, value, 'f', -1, 64)
}

func appendText(line []byte, text string) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(text) // cannot fail for a string
			return append(line, quoted...)
		}
	}
	return append(append(append(line, '"'), text...), '"')
}
