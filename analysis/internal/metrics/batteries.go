package metrics

import (
	"time"

	"electsim/internal/eventlog"
)

// batteries follows what the nodes draw, and their deaths.
type batteries struct {
	drain      bool
	flat       int
	firstDeath time.Duration
	mostDrawn  *float64
}

func (b *batteries) crash(event *eventlog.Event) {
	if event.Text != eventlog.FlatBattery {
		return
	}
	if b.flat == 0 {
		b.firstDeath = event.T
	}
	b.flat++
}

func (b *batteries) draw(event *eventlog.Event) {
	if b.mostDrawn == nil || event.Value > *b.mostDrawn {
		b.mostDrawn = new(event.Value)
	}
}

func (b *batteries) report(v values) {
	if b.drain {
		v["flat_batteries"] = float64(b.flat)
	}
	if b.flat > 0 {
		v["first_death_s"] = seconds(b.firstDeath)
	}
	if b.mostDrawn != nil {
		v["busiest_node_j"] = *b.mostDrawn
	}
}
