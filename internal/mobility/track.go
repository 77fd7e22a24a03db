package mobility

import (
	"iter"
	"math"
	"sort"
	"time"
)

// Plus adds two vectors.
func (p Point) Plus(q Point) Point { return Point{p.X + q.X, p.Y + q.Y, p.Z + q.Z} }

// Minus returns the vector from q to p.
func (p Point) Minus(q Point) Point { return Point{p.X - q.X, p.Y - q.Y, p.Z - q.Z} }

// Times scales a vector. Here and in dot, the conversions forbid fused multiply-adds,
// which would round differently on Arm.
func (p Point) Times(factor float64) Point {
	return Point{float64(p.X * factor), float64(p.Y * factor), float64(p.Z * factor)}
}

func (p Point) dot(q Point) float64 { return float64(p.X*q.X) + float64(p.Y*q.Y) + float64(p.Z*q.Z) }

// Distance is in three dimensions.
func (p Point) Distance(q Point) float64 {
	between := p.Minus(q)
	return math.Sqrt(between.dot(between))
}

// Toward returns the point that lies a share of the way from p to q.
func (p Point) Toward(q Point, share float64) Point { return p.Plus(q.Minus(p).Times(share)) }

// PositionAt returns where the node is, whether or not it is present. A track without waypoints is at the origin.
func (t Track) PositionAt(at time.Duration) Point {
	return t.positionBefore(t.next(at), at)
}

// next returns the index of the first waypoint after a time, which is the number of waypoints if there is none.
func (t Track) next(at time.Duration) int {
	return sort.Search(len(t.Waypoints), func(i int) bool { return t.Waypoints[i].At > at })
}

// positionBefore returns the position at a time on the leg that ends at the waypoint with the index next.
func (t Track) positionBefore(next int, at time.Duration) Point {
	switch {
	case len(t.Waypoints) == 0:
		return Point{}
	case next == 0:
		return t.Waypoints[0].Point
	case next == len(t.Waypoints):
		return t.Waypoints[next-1].Point
	}
	from, to := t.Waypoints[next-1], t.Waypoints[next]
	return from.Toward(to.Point, float64(at-from.At)/float64(to.At-from.At))
}

// PresentAt reports whether the node is switched on.
func (t Track) PresentAt(at time.Duration) bool { return len(t.spansWithin(at, at)) > 0 }

// spansWithin returns the spans of presence that reach into the time from one instant to another.
func (t Track) spansWithin(from, to time.Duration) []Span {
	spans := t.Presence[sort.Search(len(t.Presence), func(i int) bool { return t.Presence[i].To >= from }):]
	return spans[:sort.Search(len(spans), func(i int) bool { return spans[i].From > to })]
}

// Between returns the path from one time to another: the positions at both, and the waypoints between them.
func (t Track) Between(from, to time.Duration) []Waypoint {
	path := append([]Waypoint{{from, t.PositionAt(from)}}, t.Waypoints[t.next(from):t.next(to)]...)
	if path[len(path)-1].At < to {
		path = append(path, Waypoint{to, t.PositionAt(to)})
	}
	return path
}

// Select returns the world of the nodes for which keep is true, with ids that close the gaps.
// It shares their waypoints, and the links too if it keeps every node.
func (w *World) Select(keep func(id int) bool) *World {
	kept := &World{LinksGiven: w.LinksGiven}
	ids := make([]int, len(w.Tracks))
	for id, track := range w.Tracks {
		ids[id] = -1
		if keep(id) {
			ids[id] = len(kept.Tracks)
			kept.Tracks = append(kept.Tracks, track)
		}
	}
	if len(kept.Tracks) == len(w.Tracks) {
		kept.Links = w.Links
		return kept
	}
	for _, change := range w.Links {
		change.A, change.B = ids[change.A], ids[change.B]
		if change.A >= 0 && change.B >= 0 {
			kept.Links = append(kept.Links, change)
		}
	}
	return kept
}

// First returns the world of the first n nodes.
func (w *World) First(n int) *World {
	return w.Select(func(id int) bool { return id < n })
}

// Legs yields the two ends of each straight piece, pause or jump that the node is present for, from one time until
// another.
func (t Track) Legs(from, until time.Duration) iter.Seq2[Waypoint, Waypoint] {
	return func(yield func(from, to Waypoint) bool) {
		if len(t.Waypoints) == 0 {
			return
		}
		from, until := max(from, t.Waypoints[0].At), min(until, t.Waypoints[len(t.Waypoints)-1].At)
		for _, span := range t.Presence {
			begin, end := max(span.From, from), min(span.To, until)
			if begin >= end {
				continue
			}
			previous := Waypoint{begin, t.PositionAt(begin)}
			for _, waypoint := range t.Waypoints[t.next(begin):t.next(end)] {
				if !yield(previous, waypoint) {
					return
				}
				previous = waypoint
			}
			if previous.At < end && !yield(previous, Waypoint{end, t.PositionAt(end)}) {
				return
			}
		}
	}
}

// IsJump reports whether a leg moves in no time. Formats that have no jumps give them one nanosecond.
func IsJump(from, to Waypoint) bool { return to.At-from.At <= 1 && from.Point != to.Point }

// Speed is in m/s, and 0 for a jump.
func Speed(from, to Waypoint) float64 {
	if to.At-from.At <= 1 {
		return 0
	}
	return from.Distance(to.Point) / (to.At - from.At).Seconds()
}
