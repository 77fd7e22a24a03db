// Package metrics defines the metrics and works them out from a run's events.
package metrics

import (
	"math"
	"slices"
	"strings"

	"electsim/internal/lang"
)

// Direction says which end of a metric is the good one.
type Direction int

const (
	Lower Direction = iota
	Higher
	// Neither is for what describes the world, or merely explains another metric.
	Neither
)

// Metric describes one column of runs.csv. Its texts are plain, with no markup.
type Metric struct {
	Name string
	// Unit is a symbol that both languages share, or empty for counts and shares.
	Unit              string
	Title, Definition lang.Message
	Better            Direction
	// Share marks values from 0 to 1, and Flag those that are 0 or 1. Signed ones may be negative.
	Share, Flag, Signed bool
	// Finish is the moment that the metric waits for, if it may never come.
	Finish Finish
	// RunLength marks a metric that under motion tells little but the run's length.
	RunLength bool
	// TrueGraph marks metrics that are only as exact as the true graph.
	TrueGraph bool
}

// Range returns the least and the most that a value can be.
func (m Metric) Range() (low, high float64) {
	switch {
	case m.Share:
		return 0, 1
	case m.Signed:
		return math.Inf(-1), math.Inf(1)
	}
	return 0, math.Inf(1)
}

const (
	kindPrefix = "messages_"
	// kindSuffix keeps a kind named per_election apart from that metric. No kind has a dot.
	kindSuffix = ".kind"
)

// KindName returns the name of the metric that counts one kind of message.
func KindName(kind string) string {
	if _, taken := fixed(kindPrefix + kind); taken {
		return kindPrefix + kind + kindSuffix
	}
	return kindPrefix + kind
}

// KindOf returns the kind of message that a metric counts, if it is one of KindName's.
func KindOf(name string) (kind string, ok bool) {
	kind, ok = strings.CutPrefix(name, kindPrefix)
	kind = strings.TrimSuffix(kind, kindSuffix)
	return kind, ok && kind != "" && KindName(kind) == name
}

// Lookup finds a metric. It accepts messages_<kind> for any kind, and note_<key>_last and so on for any key.
func Lookup(name string) (Metric, bool) {
	if kind, ok := KindOf(name); ok {
		return ofKind(kind), true
	}
	if key, ok := NoteOf(name); ok {
		all := OfNote(key)
		return all[slices.IndexFunc(all, func(metric Metric) bool { return metric.Name == name })], true
	}
	return fixed(name)
}

// All lists the metrics in the order of runs.csv, with one for each of these kinds of message.
func All(kinds ...string) []Metric {
	var all []Metric
	for _, metric := range catalogue {
		all = append(all, metric)
		if metric.Name == "messages" {
			for _, kind := range kinds {
				all = append(all, ofKind(kind))
			}
		}
	}
	return all
}

// Documented lists every metric, with placeholders for an algorithm's own kinds and notes.
func Documented() []Metric { return append(All("<kind>"), OfNote("<key>")...) }

// Names lists the names of All.
func Names(kinds ...string) []string {
	var names []string
	for _, metric := range All(kinds...) {
		names = append(names, metric.Name)
	}
	return names
}

func fixed(name string) (Metric, bool) {
	index := slices.IndexFunc(catalogue, func(metric Metric) bool { return metric.Name == name })
	if index < 0 {
		return Metric{}, false
	}
	return catalogue[index], true
}

func ofKind(kind string) Metric {
	return Metric{
		Name:       KindName(kind),
		Title:      lang.Text("Messages: %s", kind),
		Definition: lang.Text("Messages of kind %s over the whole run; 0 for an algorithm without that kind.", kind),
	}
}
