package network

import (
	"slices"
	"time"
)

// Delayed says which events a delay is for: the messages from Peer to Node, the notices that Node gets of its link
// to Peer, or one of Node's timers.
type Delayed struct {
	Node, Peer int
	Notice     bool
	Timer      string
}

// Delays holds the scripted delays that no event has used yet.
type Delays map[Delayed][]delay

type delay struct{ from, takes time.Duration }

// Add gives a delay to one event: the first that is caused at or after a time, and has no earlier delay.
func (d Delays) Add(events Delayed, from, takes time.Duration) {
	d[events] = append(d[events], delay{from, takes})
}

// Take uses up the delay of an event that was caused at a time. It returns 0 if there is none.
func (d Delays) Take(event Delayed, caused time.Duration) time.Duration {
	if len(d) == 0 {
		return 0
	}
	place := slices.IndexFunc(d[event], func(waiting delay) bool { return waiting.from <= caused })
	if place < 0 {
		return 0
	}
	takes := d[event][place].takes
	d[event] = slices.Delete(d[event], place, place+1)
	return takes
}
