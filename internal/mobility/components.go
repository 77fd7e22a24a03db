package mobility

import (
	"iter"
	"slices"
	"time"
)

// Census counts the nodes that are present, the links among them and their connected components.
// It takes each link once.
func Census(present []bool, links iter.Seq2[int, int]) (nodes, linked, components int) {
	g := newGraph(len(present))
	for id := range present {
		if present[id] {
			g.enter(id)
		}
	}
	for a, b := range links {
		g.setLink(a, b, true)
	}
	return g.Nodes, g.Links, g.Components
}

// connectedAt reports whether all nodes, present or not, form one component.
func (w *World) connectedAt(at time.Duration, radioRange float64) bool {
	points := make([]Point, len(w.Tracks))
	boxes := make([]nodeBox, len(w.Tracks))
	for id, track := range w.Tracks {
		points[id] = track.PositionAt(at)
		boxes[id] = nodeBox{Box{points[id], points[id]}, id}
	}
	reach := radioRange + roundoff
	_, _, components := Census(slices.Repeat([]bool{true}, len(points)), func(yield func(a, b int) bool) {
		for a, b := range nearPairs(boxes, reach+roundoff) {
			between := points[a].Minus(points[b])
			if between.dot(between) <= reach*reach && !yield(a, b) {
				return
			}
		}
	})
	return components <= 1
}
