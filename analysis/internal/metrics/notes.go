package metrics

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// MostNotes bounds the keys that become metrics. Those that a run uses first are taken.
const MostNotes = 32

var noteName = regexp.MustCompile(`(?s)^note_(.+)_(last|mean|max)$`)

// NoteOf returns the key of the notes that a metric sums up, if it is one of OfNote's.
func NoteOf(name string) (key string, ok bool) {
	match := noteName.FindStringSubmatch(name)
	if match == nil {
		return "", false
	}
	return match[1], true
}

// OfNote returns the metrics of one key of an algorithm's own notes.
func OfNote(key string) []Metric {
	of := func(suffix string, title, definition lang.Message) Metric {
		return Metric{Name: "note_" + key + suffix, Title: title, Definition: definition, Better: Neither, Signed: true}
	}
	return []Metric{
		of("_last", lang.Text("%s, last", key),
			lang.Text("The last value that a node noted for %s, averaged over the nodes that noted one.", key)),
		of("_mean", lang.Text("%s, mean", key),
			lang.Text("Average, over the measured period and the live nodes that have noted it since they started, "+
				"of the latest value of %s.", key)),
		of("_max", lang.Text("%s, largest", key),
			lang.Text("The largest value that any node noted for %s.", key)),
	}
}

// notes sums up what the algorithm notes, key by key.
type notes struct {
	// from is where the measured period begins.
	from       time.Duration
	byKey      map[string]*series
	stateBytes float64
}

type series struct {
	latest  map[int]*noted
	largest float64
	// sum and time add up the values that have been replaced, and how long they stood, in nanoseconds.
	sum, time float64
}

type noted struct {
	value float64
	since time.Duration
	// standing is false once the node has gone down.
	standing bool
}

func (n *notes) record(event *eventlog.Event) {
	if event.Text == eventlog.StateBytes {
		n.stateBytes = max(n.stateBytes, event.Value)
		return
	}
	s := n.byKey[event.Text]
	if s == nil {
		if len(n.byKey) == MostNotes || event.Text == "" {
			return
		}
		if n.byKey == nil {
			n.byKey = map[string]*series{}
		}
		s = &series{latest: map[int]*noted{}, largest: event.Value}
		n.byKey[event.Text] = s
	}
	n.close(s, event.Node, event.T)
	s.latest[event.Node] = &noted{event.Value, event.T, true}
	s.largest = max(s.largest, event.Value)
}

// forget ends the values of a node that goes down.
func (n *notes) forget(event *eventlog.Event) {
	for _, s := range n.byKey {
		n.close(s, event.Node, event.T)
	}
}

func (n *notes) close(s *series, node int, now time.Duration) {
	note := s.latest[node]
	if note == nil || !note.standing {
		return
	}
	span := float64(max(now-max(note.since, n.from), 0))
	s.sum += float64(span * note.value)
	s.time += span
	note.standing = false
}

// report returns the keys, ascending.
func (n *notes) report(v values, end time.Duration) []string {
	if n.stateBytes > 0 {
		v["state_bytes"] = n.stateBytes
	}
	for key, s := range n.byKey {
		total := 0.0
		for _, node := range slices.Sorted(maps.Keys(s.latest)) {
			n.close(s, node, end)
			total += s.latest[node].value
		}
		figures := []float64{total / float64(len(s.latest)), s.sum / s.time, s.largest}
		for i, metric := range OfNote(key) {
			// No time in the measured period, or a sum past the range of a float, leaves the figure empty.
			if !math.IsNaN(figures[i]) && !math.IsInf(figures[i], 0) {
				v[metric.Name] = figures[i]
			}
		}
	}
	return slices.Sorted(maps.Keys(n.byKey))
}
