package world

import (
	"cmp"
	"slices"

	"electsim/internal/eventlog"
	"electsim/internal/mobility"
)

// edit is one node's track as faults have changed it. It replaces the plan's motion and links for that node.
type edit struct {
	track mobility.Track
	// serial numbers the edits of all nodes from 1. A link change that was worked out earlier no longer holds.
	serial int
	// ownPresence means that the node was added or removed, so that the plan no longer has it enter or leave.
	ownPresence bool
}

func (w *World) track(node int) mobility.Track {
	if e, edited := w.edits[node]; edited {
		return e.track
	}
	return w.Plan.Tracks[node]
}

// Move makes a node jump to a point, where it stays.
func (w *World) Move(node int, to mobility.Point) {
	w.place(node, to)
	w.replan(node, to, w.track(node).Presence, w.edits[node].ownPresence)
}

// Add makes an absent node enter at a point, where it stays.
func (w *World) Add(node int, at mobility.Point) {
	w.place(node, at)
	w.replan(node, at, mobility.Always(), true)
	w.observer.PresenceChanged(node, true)
}

// Remove makes a node that is present leave.
func (w *World) Remove(node int) {
	w.observer.PresenceChanged(node, false)
	if w.Plan.LinksGiven {
		// Given links do not depend on presence.
		w.edits[node] = edit{ownPresence: true}
		return
	}
	w.replan(node, w.Position(node), nil, true)
}

func (w *World) place(node int, p mobility.Point) {
	at := [3]float64{p.X, p.Y, p.Z}
	w.observer.Moved(node, &eventlog.Leg{At: at, Toward: at, Until: w.clock.Now()})
}

// replan sets a node's links as they are now, and schedules their changes as the other nodes move.
func (w *World) replan(node int, at mobility.Point, presence []mobility.Span, ownPresence bool) {
	w.editCount++
	track := mobility.Track{Waypoints: []mobility.Waypoint{{Point: at}}, Presence: presence}
	w.edits[node] = edit{track, w.editCount, ownPresence}

	near, nearLater := w.linksOf(node, w.Range)
	sensed, sensedLater := w.linksOf(node, w.SensingRange)
	for other := range w.Plan.Tracks {
		if other != node {
			w.changePair(PairOf(node, other), func(p *pairState) { p.near, p.close = near[other], sensed[other] })
		}
	}
	w.scheduleLinks(mobility.FeedOf(nearLater), w.editCount, setNear)
	w.scheduleLinks(mobility.FeedOf(sensedLater), w.editCount, setClose)
}

// linksOf returns the nodes that are within a distance of one now, and the changes to come in time order.
func (w *World) linksOf(node int, distance float64) (within map[int]bool, later []mobility.LinkChange) {
	if distance == 0 {
		return nil, nil
	}
	within = map[int]bool{}
	now := w.clock.Now()
	for other := range w.Plan.Tracks {
		if other == node {
			continue
		}
		changes := mobility.LinkChangesFrom(now, w.End, distance, node, other, w.track(node), w.track(other))
		if len(changes) > 0 && changes[0].At == now {
			within[other] = true
			changes = changes[1:]
		}
		later = append(later, changes...)
	}
	slices.SortStableFunc(later, func(a, b mobility.LinkChange) int { return cmp.Compare(a.At, b.At) })
	return within, later
}

// outdated reports whether a link change is stale: one of its nodes has an edit later than the given serial number.
func (w *World) outdated(change mobility.LinkChange, serial int) bool {
	return w.edits[change.A].serial > serial || w.edits[change.B].serial > serial
}
