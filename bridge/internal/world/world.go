// Package world keeps the true state of a run, whatever the nodes believe: where they are, when they are
// present, which of them are linked, and how likely a reception is to be lost.
//
// It follows the scenario's planned motion on the run's clock, applies faults on top of it (edits.go, pairs.go,
// loss.go), and tells an [Observer] of each change.
package world

import (
	"time"

	"electsim/bridge/internal/clock"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
)

// Clock runs the world's steps.
type Clock interface {
	Now() time.Duration
	Exactly(at time.Duration, rank clock.Rank, do func())
}

// Observer is told of each change as it happens.
type Observer interface {
	Moved(node int, leg *eventlog.Leg)
	PresenceChanged(node int, present bool)
	// PairChanged comes when a pair's status changes in any way.
	PairChanged(pair Pair, before, after Status)
	LossChanged(probability float64)
}

// Config is a world before any fault.
type Config struct {
	Plan  *mobility.World
	Range float64
	// SensingRange is 0 where nodes sense as far as they hear.
	SensingRange float64
	Loss         float64
	End          time.Duration
}

// World is a plan being played, with the faults that are in force.
type World struct {
	Config
	clock    Clock
	observer Observer
	// pairs holds the pairs that are near or under a fault.
	pairs  map[Pair]pairState
	bursts []*burst
	// edits holds the nodes that a fault has moved, added or removed.
	edits     map[int]edit
	editCount int
}

// New puts the world's first steps on the clock. Each step adds the next of its kind, so the clock holds
// about as many as there are nodes, however long the run is.
func New(config Config, c Clock, observer Observer) *World {
	w := &World{Config: config, clock: c, observer: observer, pairs: map[Pair]pairState{}, edits: map[int]edit{}}
	observer.LossChanged(config.Loss)
	for id, track := range config.Plan.Tracks {
		if len(track.Waypoints) > 0 {
			c.Exactly(0, clock.Motion, func() { w.beginLeg(id, track.Waypoints) })
		}
		w.schedulePresence(id, track.Presence)
	}
	w.scheduleLinks(config.Plan.FeedLinks(config.Range, config.End), 0, setNear)
	if config.SensingRange > 0 {
		w.scheduleLinks(config.Plan.FeedLinks(config.SensingRange, config.End), 0, setClose)
	}
	return w
}

func setNear(p *pairState, up bool)  { p.near = up }
func setClose(p *pairState, up bool) { p.close = up }

// Position is where a node is now.
func (w *World) Position(node int) mobility.Point {
	return w.track(node).PositionAt(w.clock.Now())
}

// Velocity is a node's, now, in metres a second.
func (w *World) Velocity(node int) mobility.Point {
	return w.track(node).VelocityAt(w.clock.Now())
}

// beginLeg reports the move that begins now. Of waypoints that are not in the future, the last holds.
func (w *World) beginLeg(id int, waypoints []mobility.Waypoint) {
	if _, edited := w.edits[id]; edited {
		return
	}
	now := w.clock.Now()
	for len(waypoints) > 1 && waypoints[1].At <= now {
		waypoints = waypoints[1:]
	}
	from, toward := waypoints[0], waypoints[0]
	if from.At <= now && len(waypoints) > 1 {
		toward = waypoints[1]
	}
	w.observer.Moved(id, &eventlog.Leg{
		At:     [3]float64{from.X, from.Y, from.Z},
		Toward: [3]float64{toward.X, toward.Y, toward.Z},
		Until:  max(toward.At, now),
	})
	if toward.At > now {
		w.clock.Exactly(toward.At, clock.Motion, func() { w.beginLeg(id, waypoints) })
	}
}

func (w *World) schedulePresence(id int, spans []mobility.Span) {
	if len(spans) == 0 {
		return
	}
	enter := max(spans[0].From, w.clock.Now())
	leave := max(min(spans[0].To, clock.Never), enter)
	w.clock.Exactly(enter, clock.Presence, func() {
		w.followPlan(id, true)
		w.clock.Exactly(leave, clock.Presence, func() {
			w.followPlan(id, false)
			w.schedulePresence(id, spans[1:])
		})
	})
}

func (w *World) followPlan(id int, present bool) {
	if !w.edits[id].ownPresence {
		w.observer.PresenceChanged(id, present)
	}
}

// scheduleLinks plays changes that were worked out after the edit with a serial number, which is 0 for the plan's.
func (w *World) scheduleLinks(changes *mobility.LinkFeed, serial int, set func(p *pairState, up bool)) {
	change, more := changes.Next()
	if !more {
		return
	}
	w.clock.Exactly(change.At, clock.Link, func() {
		if !w.outdated(change, serial) {
			w.changePair(Pair{change.A, change.B}, func(state *pairState) { set(state, change.Up) })
		}
		w.scheduleLinks(changes, serial, set)
	})
}
