package trace

import (
	"slices"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

// By default, a gap in a recording switches its node off if it is longer than longGap, and than longGapSteps of the
// node's usual steps. The second keeps a recorder that writes every ten minutes switched on.
const (
	longGap      = 5 * time.Minute
	longGapSteps = 10
)

// always has no beginning either, so that it survives any shift.
var always = mobility.Span{From: -mobility.Forever, To: mobility.Forever}

// useAutoPresence reports whether presence is to be worked out, for files that do not state it.
// It writes that into the spec: stored runs whose spec lacks it are from a release that left such nodes on.
func (r *reading) useAutoPresence() bool {
	sampledRecording := r.spec.Presence == mobility.PresentSampled && r.format.content == recordings
	if (r.spec.Presence == "" || sampledRecording) && !r.spec.Stored {
		r.spec.Presence = mobility.PresentAuto
	}
	return r.spec.Presence == mobility.PresentAuto
}

// findGaps has the nodes of a recording be on while they are sampled, and off across long gaps.
func (r *reading) findGaps() {
	var all []time.Duration
	for _, n := range r.nodes {
		all = append(all, stepsOf(n.samples)...)
	}
	// A table of one instant says where the nodes stand.
	if len(all) == 0 && r.isOneInstant() {
		r.knownStill = true
		return
	}
	common := quantile(all, 0.4)
	var gaps, single tally
	for _, n := range r.sortedNodes() {
		// A node that moves, but has too few steps to show its own rate, is judged by that of all nodes.
		steps, usual := stepsOf(n.samples), quantile(stepsOf(n.samples), 0.4)
		if len(steps) == 1 && n.samples[0].Point != n.samples[1].Point {
			usual = common
		} else if len(steps) == 0 && !r.sampled {
			single.add(nodeCalled(n.name))
		}
		for i, step := range steps {
			if step > longGap && step/longGapSteps > usual && r.spec.MaxGap == 0 {
				n.gaps = append(n.gaps, n.samples[i+1].At)
				gaps.add(lang.Text("node %s at %s", n.name, r.spellTime(n.samples[i].At)))
			}
		}
		slices.Sort(n.gaps)
	}
	r.sampled = true
	if gaps.n > 0 {
		r.notef("a node is switched off across a long gap (%v); mobility.max_gap sets another limit", gaps)
	}
	r.warnOf(single, lang.Text("a node has one sample, so it is never on (%v); "+
		"if it stands there throughout, give it a sample at the start and one at the end"))
}

func (r *reading) isOneInstant() bool {
	nodes := r.sortedNodes()
	return !slices.ContainsFunc(nodes, func(n *node) bool { return n.samples[0].At != nodes[0].samples[0].At })
}

func stepsOf(samples []mobility.Waypoint) (steps []time.Duration) {
	for i := 1; i < len(samples); i++ {
		steps = append(steps, samples[i].At-samples[i-1].At)
	}
	return steps
}

// bySamples reports whether nodes are present only while they are sampled.
func (r *reading) bySamples() bool {
	return r.spec.Presence != mobility.PresentAlways &&
		(r.sampled || r.spec.MaxGap > 0 || r.spec.Presence == mobility.PresentSampled)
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
