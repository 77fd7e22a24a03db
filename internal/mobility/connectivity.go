package mobility

import (
	"cmp"
	"iter"
	"slices"
	"time"
)

// PresenceChange is a node's entry or exit.
type PresenceChange struct {
	At      time.Duration
	Node    int
	Present bool
}

// PresenceChanges are in time order, with entries before the exits of the same instant.
func (w *World) PresenceChanges() []PresenceChange {
	var entries, exits []PresenceChange
	for id, track := range w.Tracks {
		for _, span := range track.Presence {
			entries = append(entries, PresenceChange{span.From, id, true})
			if span.To != Forever {
				exits = append(exits, PresenceChange{span.To, id, false})
			}
		}
	}
	changes := append(entries, exits...)
	slices.SortStableFunc(changes, func(a, b PresenceChange) int { return cmp.Compare(a.At, b.At) })
	return changes
}

// PresentAt counts the nodes that are switched on.
func (w *World) PresentAt(at time.Duration) (present int) {
	for _, track := range w.Tracks {
		if track.PresentAt(at) {
			present++
		}
	}
	return present
}

// Stretch is a time in which the graph of the present nodes does not change.
type Stretch struct {
	From, To                 time.Duration
	Nodes, Links, Components int
	// LinksMade counts from time 0. So do Partitions and Merges, which are the components gained and lost
	// after time 0, other than by a node's entering or leaving on its own.
	LinksMade, Partitions, Merges int
}

// Connectivity yields the stretches from time 0 until a time. If that is 0, it yields the graph of that instant.
func (w *World) Connectivity(radioRange float64, until time.Duration) iter.Seq[Stretch] {
	return func(yield func(Stretch) bool) {
		g := newGraph(len(w.Tracks))
		presence := w.PresenceChanges()
		nextLink := w.FeedLinks(radioRange, until).Next
		link, linksLeft := nextLink()
		for now := time.Duration(0); ; now = g.To {
			for ; len(presence) > 0 && presence[0].At <= now; presence = presence[1:] {
				if change := presence[0]; change.Present {
					g.enter(change.Node)
				} else if until > 0 {
					g.leave(change.Node)
				}
			}
			merges := g.Merges
			for ; linksLeft && link.At <= now; link, linksLeft = nextLink() {
				g.setLink(link.A, link.B, link.Up)
			}
			g.Merges = max(merges, g.Merges-g.settleNewcomers())
			if now == 0 {
				g.Partitions, g.Merges, g.LinksMade = 0, 0, g.Links
			}
			g.From, g.To = now, until
			if len(presence) > 0 {
				g.To = min(g.To, presence[0].At)
			}
			if linksLeft {
				g.To = min(g.To, link.At)
			}
			if !yield(g.Stretch) || g.To == until {
				return
			}
		}
	}
}
