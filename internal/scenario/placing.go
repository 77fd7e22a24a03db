package scenario

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

// farthest bounds a coordinate, in metres.
const farthest = 1e8

// Placement puts a node at a position.
type Placement struct {
	Node NodeRef   `json:"node"`
	To   []float64 `json:"to"` // x, y and perhaps z
}

// Point is the position.
func (p *Placement) Point() mobility.Point {
	var xyz [3]float64
	copy(xyz[:], p.To)
	return mobility.Point{X: xyz[0], Y: xyz[1], Z: xyz[2]}
}

func (p *Placement) check(key string, setup *Setup) error {
	tooFar := slices.ContainsFunc(p.To, func(metres float64) bool { return !(math.Abs(metres) <= farthest) })
	return cmp.Or(
		Require(!setup.LinksGiven(), key, "these nodes have links but no positions; use `cut` and `join`"),
		Require(len(p.To) == 2 || len(p.To) == 3, key+".to", "give a position in metres, as [x, y] or [x, y, z]"),
		Require(!tooFar, key+".to", "a coordinate is at most %.0f km from 0", farthest/1000),
	)
}

func (p *Placement) position(l lang.Lang) string {
	return l.Say("(%s, %s)", l.Exact(p.To[0]), l.Exact(p.To[1]))
}

// withSpares returns tracks followed by those of the spare nodes, which have no position and are never present.
// A spare node is named by its id, unless a trace has given that name to another.
func withSpares(tracks []mobility.Track, spares int) []mobility.Track {
	if spares == 0 {
		return tracks
	}
	taken := map[string]bool{}
	for _, track := range tracks {
		taken[track.Name] = true
	}
	tracks = slices.Clone(tracks)
	for range spares {
		name := strconv.Itoa(len(tracks))
		for taken[name] {
			name = "spare-" + name
		}
		tracks = append(tracks, mobility.Track{Name: name})
	}
	return tracks
}

// presentAtStart lists the nodes that are in the network when the algorithms start, crashed or not.
func (in *Instance) presentAtStart() []bool {
	present := make([]bool, len(in.World.Tracks))
	for id, track := range in.World.Tracks {
		present[id] = track.PresentAt(in.Settings.Start.Std())
	}
	for _, fault := range in.faultsByStart() {
		if id, err := in.Node(fault.Remove); err == nil {
			present[id] = false
		}
		if fault.Add == nil {
			continue
		}
		if id, err := in.Node(fault.Add.Node); err == nil {
			present[id] = true
		}
	}
	return present
}
