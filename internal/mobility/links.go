package mobility

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"sort"
	"time"
)

const (
	// maxWindows bounds the work of pruning, however fast the nodes are.
	maxWindows = 10_000
	// maxNearPairs is a crowd of over 3,000 in one spot, or 10,000 nodes with 1,000 neighbours each.
	maxNearPairs = 5_000_000
)

// LinkFeed hands out every time at which two nodes come within range or leave it, to the nanosecond, in order of time
// and then of ids. It works out one window of time after another, so a long run needs no more memory than a short one.
//
// Only nodes that are present have links: they come up as a node enters, and go down a nanosecond after it leaves.
// Otherwise all the vehicles that wait to enter a city at one street would be linked to each other.
type LinkFeed struct {
	windows windows
	// pending is what is left of the window's changes, which lie in buffer.
	pending, buffer []LinkChange
}

// FeedLinks returns the feed of the changes up to and including until.
func (w *World) FeedLinks(radioRange float64, until time.Duration) *LinkFeed {
	if w.LinksGiven {
		return FeedOf(w.Links[:sort.Search(len(w.Links), func(i int) bool { return w.Links[i].At > until })])
	}
	return &LinkFeed{windows: w.windows(radioRange, until)}
}

// FeedOf returns the feed of changes that are already known.
func FeedOf(changes []LinkChange) *LinkFeed { return &LinkFeed{pending: changes} }

// Next returns the next change, or false if there is none.
func (f *LinkFeed) Next() (LinkChange, bool) {
	for len(f.pending) == 0 {
		window, pairs := f.windows.next()
		if pairs == nil {
			return LinkChange{}, false
		}
		f.buffer = f.buffer[:0]
		tracks := f.windows.world.Tracks
		for a, b := range pairs {
			p := pair{tracks[a], tracks[b], f.windows.radioRange, window, func(at time.Duration, up bool) {
				f.buffer = append(f.buffer, LinkChange{at, a, b, up})
			}}
			p.findChanges()
		}
		slices.SortStableFunc(f.buffer, ByTimeAndPair)
		f.pending = f.buffer
	}
	change := f.pending[0]
	f.pending = f.pending[1:]
	return change, true
}

// ByTimeAndPair is the order of link changes.
func ByTimeAndPair(x, y LinkChange) int { return cmp.Or(cmp.Compare(x.At, y.At), x.A-y.A, x.B-y.B) }

// LinkChanges returns a whole feed at once, which suits a short time.
func (w *World) LinkChanges(radioRange float64, until time.Duration) []LinkChange {
	return slices.Collect(w.FeedLinks(radioRange, until).all)
}

func (f *LinkFeed) all(yield func(LinkChange) bool) {
	change, more := f.Next()
	for more && yield(change) {
		change, more = f.Next()
	}
}

// LinksAt returns the linked pairs of one instant, in order of ids.
func (w *World) LinksAt(radioRange float64, at time.Duration) ([][2]int, error) {
	// A world that stands as this one does then spares the search through all earlier changes.
	moment, until := w, at
	if !w.LinksGiven {
		moment, until = &World{Tracks: make([]Track, len(w.Tracks))}, 0
		for id, track := range w.Tracks {
			if track.PresentAt(at) {
				moment.Tracks[id] = Track{Waypoints: []Waypoint{{0, track.PositionAt(at)}}, Presence: Always()}
			}
		}
	}
	if err := moment.CheckCrowding(radioRange, 0); err != nil {
		return nil, err
	}
	up := map[[2]int]bool{}
	for change := range moment.FeedLinks(radioRange, until).all {
		if change.Up {
			up[[2]int{change.A, change.B}] = true
		} else {
			delete(up, [2]int{change.A, change.B})
		}
	}
	return slices.SortedFunc(maps.Keys(up), func(x, y [2]int) int { return slices.Compare(x[:], y[:]) }), nil
}

// CheckCrowding quickly refuses a world whose links would not fit in memory.
func (w *World) CheckCrowding(radioRange float64, until time.Duration) error {
	if nodes := len(w.Tracks); w.LinksGiven || nodes*(nodes-1)/2 <= maxNearPairs {
		return nil
	}
	windows := w.windows(radioRange, until)
	for window, pairs := windows.next(); pairs != nil; window, pairs = windows.next() {
		near := 0
		for range pairs {
			near++
			if near > maxNearPairs {
				return fmt.Errorf("at %.0f s, more than the limit of %d pairs of nodes are within about %g m; use a "+
					"shorter range or fewer nodes",
					window.from.Seconds(), maxNearPairs, radioRange)
			}
		}
	}
	return nil
}

// interval holds the times from <= t < to.
type interval struct{ from, to time.Duration }

// windows cuts time into intervals of one length.
type windows struct {
	world             *World
	radioRange        float64
	from, length, end time.Duration
	boxes             []nodeBox
}

func (w *World) windows(radioRange float64, until time.Duration) windows {
	end := min(w.lastChange(), until) + 1
	return windows{
		world: w, radioRange: radioRange, length: end/time.Duration(w.windowCount(radioRange, end)) + 1, end: end,
	}
}

// next returns the next interval, and the pairs that may be in range during it or just before. They are nil at the end.
func (w *windows) next() (interval, iter.Seq2[int, int]) {
	if w.from >= w.end {
		return interval{}, nil
	}
	window := interval{w.from, min(w.from+w.length, w.end)}
	w.from = window.to
	w.boxes = w.boxes[:0]
	for id := range w.world.Tracks {
		if track := &w.world.Tracks[id]; len(track.spansWithin(window.from-1, window.to)) > 0 {
			w.boxes = append(w.boxes, nodeBox{track.box(window.from-1, window.to), id})
		}
	}
	return window, nearPairs(w.boxes, w.radioRange+2*roundoff)
}

// lastChange is the last time at which a link can come or go.
func (w *World) lastChange() (last time.Duration) {
	for _, track := range w.Tracks {
		if len(track.Waypoints) > 0 {
			last = max(last, track.Waypoints[len(track.Waypoints)-1].At)
		}
		for _, span := range track.Presence {
			if last = max(last, span.From); span.To != Forever {
				last = max(last, span.To+1)
			}
		}
	}
	return last
}

// windowCount lets an average node cover half the range in a window, and stay for at least one.
func (w *World) windowCount(radioRange float64, end time.Duration) int {
	var steps, presence float64
	for _, track := range w.Tracks {
		for i := 1; i < len(track.Waypoints) && track.Waypoints[i-1].At < end; i++ {
			steps += 2 * track.Waypoints[i].Distance(track.Waypoints[i-1].Point) / max(radioRange, roundoff)
		}
		for _, span := range track.Presence {
			if span.From < end {
				steps++
				presence += float64(min(span.To, end)-span.From+1) / float64(end)
			}
		}
	}
	if presence == 0 {
		return 1
	}
	return int(min(max(steps/presence, 1), maxWindows))
}

func (t Track) box(from, to time.Duration) Box {
	first := t.PositionAt(from)
	box := Box{first, first}.With(t.PositionAt(to))
	for _, waypoint := range t.Waypoints[t.next(from):t.next(to)] {
		box = box.With(waypoint.Point)
	}
	return box
}
