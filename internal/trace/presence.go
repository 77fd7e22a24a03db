package trace

import (
	"slices"

	"electsim/internal/mobility"
)

// always has no beginning either, so that it survives any shift.
var always = mobility.Span{From: -mobility.Forever, To: mobility.Forever}

// bySamples reports whether nodes are present only while they are sampled.
func (r *reading) bySamples() bool {
	if r.spec.Presence != "" {
		return r.spec.Presence == mobility.PresentSampled
	}
	return r.sampled || r.spec.MaxGap > 0
}

// track works out when a node is present. Over a gap it waits where it was last seen, and then jumps.
func (r *reading) track(n *node) mobility.Track {
	track := mobility.Track{Name: n.name, Waypoints: n.samples}
	var spans []mobility.Span
	var held []mobility.Waypoint
	for i, sample := range n.samples {
		if i > 0 && !r.gapBefore(n, i) {
			spans[len(spans)-1].To = sample.At
			continue
		}
		spans = append(spans, mobility.Span{From: sample.At, To: sample.At})
		if i > 0 {
			held = append(held, mobility.Waypoint{At: sample.At, Point: n.samples[i-1].Point})
		}
	}
	if len(held) > 0 {
		track.Waypoints = append(held, n.samples...)
		slices.SortStableFunc(track.Waypoints, byTime)
	}
	switch {
	case n.presence != nil && r.spec.Presence != mobility.PresentAlways:
		track.Presence = slices.Clone(n.presence)
	case r.bySamples():
		track.Presence = spans
	default:
		track.Presence = []mobility.Span{always}
	}
	return track
}

func (r *reading) gapBefore(n *node, i int) bool {
	_, marked := slices.BinarySearch(n.gaps, n.samples[i].At)
	return marked || r.spec.MaxGap > 0 && n.samples[i].At-n.samples[i-1].At > r.spec.MaxGap.Std()
}
