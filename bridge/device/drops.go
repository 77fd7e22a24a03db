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

// Reasons for dropping a frame that the endpoint has let through. The endpoint has further reasons.
const (
	malformed  = "malformed"
	unknownID  = "unknown_id"
	noRoom     = "no_room"
	unreadable = "unreadable"
)

// advice is for the drops that are caused by a mistake in setting nodes up.
var advice = map[string]string{
	"other_algorithm": "a node on this port runs another algorithm",
	"wrong_key":       "a node on this port has another key, or only one of the two has a key",
	"same_id":         "another node has this one's id; give each node its own --id",
	"unsent":          "the interface was down or missing for a while, or cannot keep up",
	unknownID:         "a node has an id that `nodes` does not allow",
}

type drops struct {
	counted, logged map[string]int64
	// clashes counts the clashes of ids that the user has been told of.
	clashes int
}

func (d *drops) add(reason string) { d.counted[reason]++ }

// logDrops notes each count that has grown, and each new clash of ids among the neighbours.
func (d *device) logDrops() {
	for _, id := range d.endpoint.Clashes()[d.drops.clashes:] {
		d.Notify(fmt.Sprintf("two nodes have used the id %d at the same time; give each node its own --id", id))
		d.drops.clashes++
	}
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
