package trace

import (
	"fmt"
	"math"
	"slices"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

func parseDegrees(longitude, latitude string) (position mobility.Point, err error) {
	if position.X, err = scan.ParseNumber("the longitude", longitude); err != nil {
		return position, err
	}
	if position.Y, err = scan.ParseNumber("the latitude", latitude); err == nil && !couldBeDegrees(position) {
		err = fmt.Errorf("longitude %s and latitude %s are not degrees", scan.Quote(longitude), scan.Quote(latitude))
	}
	return position, err
}

// parseFix reads a receiver's position. Heights are noisy, so they are used only on request.
func (r *reading) parseFix(longitude, latitude, elevation string) (mobility.Point, error) {
	position, err := parseDegrees(longitude, latitude)
	if err == nil && r.spec.Dimensions == 3 {
		position.Z, err = scan.ParseCoordinate("the elevation", elevation)
	}
	return position, err
}

// dropSamplesWithoutFix leaves out the 0, 0 that a receiver gives before it knows where it is.
// A trace that really runs there, as invented ones do, has other samples close by and keeps them all.
func (r *reading) dropSamplesWithoutFix() {
	const closeBy = 0.1 // degrees
	atZero := func(w mobility.Waypoint) bool { return w.X == 0 && w.Y == 0 }
	elsewhere := false
	for _, n := range r.nodes {
		for _, sample := range n.samples {
			if !atZero(sample) && math.Hypot(sample.X, sample.Y) < closeBy {
				return
			}
			elsewhere = elsewhere || !atZero(sample)
		}
	}
	if !elsewhere {
		return
	}
	var dropped tally
	for _, n := range r.sortedNodes() {
		n.samples = slices.DeleteFunc(n.samples, func(w mobility.Waypoint) bool {
			if atZero(w) {
				dropped.add(lang.Text("node %s at %s", n.name, r.spellTime(w.At)))
			}
			return atZero(w)
		})
		if len(n.samples) == 0 {
			delete(r.nodes, n.name)
		}
		// A gap before a dropped sample now lies before the next.
		for i, gap := range n.gaps {
			next, _ := slices.BinarySearchFunc(n.samples, mobility.Waypoint{At: gap}, byTime)
			if next < len(n.samples) {
				n.gaps[i] = n.samples[next].At
			}
		}
	}
	r.warnOf(dropped, lang.Text("a position of exactly 0, 0 means no GPS fix, and is left out (%v)"))
}

func (r *reading) warnIfTracksNeverOverlap() {
	if len(r.nodes) < 2 || r.spec.Align {
		return
	}
	nodes := r.sortedNodes()
	slices.SortFunc(nodes, func(a, b *node) int { return byTime(a.samples[0], b.samples[0]) })
	for i, n := range nodes[1:] {
		earlier := nodes[i].samples
		if n.samples[0].At < earlier[len(earlier)-1].At {
			return
		}
	}
	r.warn(lang.Text("no two of its %d tracks were recorded at the same time; "+
		"set mobility.align to true to start them all at 0", len(nodes)))
}
