package trace

import (
	"math"
	"time"

	"electsim/internal/mobility"
)

// Motion sums up the paths of nodes while they are present. Jumps count for no speed.
type Motion struct {
	Box mobility.Box
	// Mean is distance over time present, pauses included. The other speeds are of the legs that move.
	MeanSpeed, MovingSpeed, Slowest, Fastest float64
	Jumps                                    int
	// First and Last are when the first move begins and the last one ends.
	First, Last time.Duration
}

// Motion has no meaning for a contact trace.
func (t *Trace) Motion() Motion {
	m := Motion{Box: mobility.EmptyBox(), Slowest: math.Inf(1), First: mobility.Forever}
	var metres, present, moving float64
	for _, track := range t.World().Tracks {
		for _, span := range track.Presence {
			m.Box = m.Box.With(track.PositionAt(span.From))
			present += max(min(span.To, t.Length)-span.From, 0).Seconds()
		}
		for from, to := range track.Legs(0, t.Length) {
			if from.Point == to.Point {
				continue
			}
			m.Box, m.First, m.Last = m.Box.With(to.Point), min(m.First, from.At), max(m.Last, to.At)
			if mobility.IsJump(from, to) {
				m.Jumps++
				continue
			}
			speed := mobility.Speed(from, to)
			m.Slowest, m.Fastest = min(m.Slowest, speed), max(m.Fastest, speed)
			metres += from.Distance(to.Point)
			moving += (to.At - from.At).Seconds()
		}
	}
	if moving > 0 {
		m.MeanSpeed, m.MovingSpeed = metres/present, metres/moving
	}
	return m
}

// Network sums up the graph of the present nodes over the trace's length. Means are over time.
type Network struct {
	FewestNodes, MostNodes            int
	MeanNodes, MeanDegree, Components float64
	// Connected is the share of the time with exactly one component.
	Connected                 float64
	Links, Partitions, Merges int
	// LinkLifetime is the mean, with the links at either end of the trace cut short there.
	LinkLifetime time.Duration
}

// Network takes no notice of the range for a contact trace.
func (t *Trace) Network(radioRange float64) Network {
	n := Network{FewestNodes: len(t.World().Tracks)}
	var links float64
	for stretch := range t.World().Connectivity(radioRange, t.Length) {
		share := 1.0
		if t.Length > 0 {
			share = float64(stretch.To-stretch.From) / float64(t.Length)
		}
		n.FewestNodes, n.MostNodes = min(n.FewestNodes, stretch.Nodes), max(n.MostNodes, stretch.Nodes)
		n.MeanNodes += share * float64(stretch.Nodes)
		n.Components += share * float64(stretch.Components)
		links += share * float64(stretch.Links)
		if stretch.Components == 1 {
			n.Connected += share
		}
		n.Links, n.Partitions, n.Merges = stretch.LinksMade, stretch.Partitions, stretch.Merges
	}
	if n.Links > 0 {
		n.MeanDegree = 2 * links / n.MeanNodes
		n.LinkLifetime = time.Duration(links / float64(n.Links) * float64(t.Length))
	}
	return n
}
