package device

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"electsim/internal/eventlog"
)

// dropsPeriod keeps a flood of bad datagrams from becoming a flood of lines.
const dropsPeriod = time.Second

// Reasons for dropping a frame that the endpoint has let through. It has its own beside these.
const (
	malformed  = "malformed"
	unknownID  = "unknown_id"
	noRoom     = "no_room"
	unreadable = "unreadable"
)

// advice is for the drops that come of a mistake in setting nodes up.
var advice = map[string]string{
	"other_algorithm": "a node on this port runs another algorithm",
	"wrong_key":       "a node on this port has another key, or only one of the two has a key",
	"same_id":         "another node has this one's id",
	"unsent":          "the interface is down, or cannot keep up",
	unknownID:         "a node has an id that `nodes` does not allow",
}

type drops struct {
	counted, logged map[string]int64
}

func (d *drops) add(reason string) { d.counted[reason]++ }

// logDrops notes each count that has grown.
func (d *device) logDrops() {
	counts := d.endpoint.Dropped()
	for reason, count := range d.drops.counted {
		counts[reason] += count
	}
	for _, reason := range slices.Sorted(maps.Keys(counts)) {
		if counts[reason] == d.drops.logged[reason] {
			continue
		}
		if d.drops.logged[reason] == 0 && advice[reason] != "" {
			d.Notify(fmt.Sprintf("dropping datagrams (%s): %s", reason, advice[reason]))
		}
		d.record(eventlog.Event{Type: eventlog.Note, Text: "dropped_" + reason, Value: float64(counts[reason])})
	}
	d.drops.logged = counts
}
