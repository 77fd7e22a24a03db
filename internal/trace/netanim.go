package trace

import (
	"encoding/xml"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

const netAnimRoot = "anim"

// netAnimReader reads the positions in the animation files that ns-3 writes for NetAnim.
type netAnimReader struct{ *reading }

func newNetAnimReader(r *reading) reader { return netAnimReader{r} }

func (r netAnimReader) read(in *scan.Input) error {
	return in.EachToken(netAnimRoot, func(token xml.Token, _ []string) error {
		tag, ok := token.(xml.StartElement)
		switch {
		case !ok:
			return nil
		case tag.Name.Local == "node":
			return r.place(tag, "0", "locX", "locY")
		case tag.Name.Local == "nu" && scan.Attribute(tag, "p") == "p":
			return r.place(tag, scan.Attribute(tag, "t"), "x", "y")
		}
		// Packets show that the simulation went on after the last move.
		if sent, err := scan.ParseTime(scan.Attribute(tag, "fbTx")); err == nil {
			r.end = max(r.end, sent)
		}
		return nil
	})
}

func (r netAnimReader) place(tag xml.StartElement, when, x, y string) error {
	at, err := scan.ParseTime(when)
	if err != nil {
		return err
	}
	name := scan.Attribute(tag, "id")
	// A poll and a course change often fall on one instant.
	if n := r.nodes[name]; n != nil && n.samples[len(n.samples)-1].At == at {
		n.samples = n.samples[:len(n.samples)-1]
	}
	return r.addNamed(name, at, scan.Attribute(tag, x), scan.Attribute(tag, y))
}

// finish finds the jumps. ns-3 polls the nodes, and writes those that have left their square metre,
// so one that was missing from several polls and is then far off did not travel there.
func (r netAnimReader) finish() error {
	const missedPolls, farOff = 4, 3
	r.sortSamples()
	poll := r.commonStep()
	for _, n := range r.nodes {
		if wasPlacedLater(n.samples) {
			n.samples[0].Point = n.samples[1].Point
		}
		n.jumpWhere(func(from, to mobility.Waypoint) bool {
			return poll > 0 && to.At-from.At > missedPolls*poll && from.Distance(to.Point) > farOff
		})
	}
	return nil
}

// wasPlacedLater finds a node that the program placed after NetAnim had written a position of its own for it.
// Its leg up to the first poll is then far faster than any that follows.
func wasPlacedLater(path []mobility.Waypoint) bool {
	const firstPollBy, farFaster = time.Second, 3
	for i := 2; i < len(path); i++ {
		if farFaster*mobility.Speed(path[i-1], path[i]) >= mobility.Speed(path[0], path[1]) {
			return false
		}
	}
	return len(path) > 1 && path[1].At <= firstPollBy
}

// commonStep returns the time between samples that most of them have, or 0.
func (r *reading) commonStep() time.Duration {
	const fewest = 4
	counts, steps := map[time.Duration]int{}, 0
	for _, n := range r.nodes {
		for i := 1; i < len(n.samples); i++ {
			counts[(n.samples[i].At-n.samples[i-1].At).Round(time.Millisecond)]++
			steps++
		}
	}
	for step, times := range counts {
		if times >= fewest && 2*times > steps {
			return step
		}
	}
	return 0
}
