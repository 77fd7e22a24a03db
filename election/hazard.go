package election

import "slices"

// Hazard is a condition of a scenario that can break an algorithm's promise permanently.
type Hazard string

const (
	// LostBroadcasts: a broadcast does not reach every neighbour, as on any 802.11 network.
	LostBroadcasts Hazard = "lost-broadcasts"
	// LostUnicasts: a unicast is lost on a link that stays up, which takes `link.reliable: false`.
	LostUnicasts Hazard = "lost-unicasts"
	// Reordering: a link delivers messages out of order.
	Reordering Hazard = "reordering"
	// ChangingLinks: links come and go, at any pace.
	ChangingLinks Hazard = "link-changes"
	// UnreportedChanges: a link goes, and its ends get no LinkDown.
	UnreportedChanges Hazard = "unreported-changes"
	// CrashingNodes: nodes crash, or leave the world.
	CrashingNodes Hazard = "crashes"
	// NoMotion: some pairs of nodes never become neighbours.
	NoMotion Hazard = "no-motion"
)

// Hazards lists all that the algorithm does not claim to survive: CannotSurvive, and what follows
// from Tolerates and Needs.
func (d Declaration) Hazards() []Hazard {
	if d.Promise == Nothing {
		return nil
	}
	hazards := slices.Clone(d.CannotSurvive)
	switch d.Tolerates {
	case SilentChanges:
	case Crashes:
		hazards = append(hazards, UnreportedChanges)
	case LinkChanges:
		hazards = append(hazards, UnreportedChanges, CrashingNodes)
	case Meetings:
		hazards = append(hazards, UnreportedChanges, CrashingNodes, NoMotion)
	default:
		hazards = append(hazards, ChangingLinks, CrashingNodes)
	}
	if d.Needs.FIFO {
		hazards = append(hazards, Reordering)
	}
	slices.Sort(hazards)
	return slices.Compact(hazards)
}
