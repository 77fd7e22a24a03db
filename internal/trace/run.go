package trace

import (
	"slices"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

// RunWarnings says what would make an experiment on the trace empty. The world is the trace's, or a part of it.
func (t *Trace) RunWarnings(world *mobility.World, start, duration time.Duration, radioRange float64) []lang.Message {
	r := &remarks{name: nameOf(t.Spec)}
	nodes := len(world.Tracks)
	present := world.PresentAt(start)
	crowded, most := firstCrowd(world)
	if present == 0 && start > t.Length {
		r.warn(lang.Warning("few-present", "it ends at %s, so the run outlasts it and nobody is present when the "+
			"algorithms start at %s; set start to 0s, or mobility.presence to always",
			seconds(t.Length), seconds(start)))
		return r.warnings
	}
	if 2*present < most || present < min(most, 2) {
		r.warn(lang.Warning("few-present",
			"it has %d of its %d nodes present when the algorithms start at %s; with mobility.offset at %ss it would have %d",
			present, nodes, seconds(start), FormatSeconds(crowded-start+t.Spec.Offset.Std()), world.PresentAt(crowded)))
	}
	if change := firstChange(world, start); change >= duration && change != mobility.Forever {
		r.warn(lang.Text("nothing moves during the run: the first change is at %s; set mobility.offset to %ss, "+
			"or lengthen the run",
			seconds(change), FormatSeconds((change + t.Spec.Offset.Std()).Truncate(time.Second))))
	} else if change == mobility.Forever && !t.knownStill {
		r.warn(lang.Text("nothing moves during the run"))
	}
	switch {
	case world.CheckCrowding(radioRange, duration) != nil:
		// The run is about to be refused, and looking for a link would not be quick.
	case nodes == 1:
		r.warn(lang.Warning("no-links", "it has one node, so nobody ever meets"))
	case anyLink(world, start, duration, radioRange):
	case world.LinksGiven:
		r.warn(lang.Warning("no-links", "nobody ever meets during the run"))
	default:
		r.warn(lang.Warning("no-links", "nobody ever meets during the run: no two nodes that are present come within %g m",
			radioRange))
	}
	if t.Length > 0 && duration > t.Length+t.Length/100 {
		r.warn(lang.Text("the run lasts %s and outlasts the trace, which ends at %s; nothing new happens after that",
			seconds(duration), seconds(t.Length)))
	}
	return r.warnings
}

// firstCrowd returns the most nodes that are ever present together, and the first time with three quarters of that.
// The peak itself is often the trace's last moment.
func firstCrowd(world *mobility.World) (at time.Duration, most int) {
	var reached []time.Duration
	present := 0
	for _, change := range world.PresenceChanges() {
		if !change.Present {
			present--
		} else if present++; present > len(reached) {
			reached = append(reached, change.At)
		}
	}
	most = len(reached)
	return reached[most-most/4-1], most
}

// firstChange returns the first time from start on at which a node moves or a given link changes.
func firstChange(world *mobility.World, start time.Duration) time.Duration {
	first := mobility.Forever
	if i := slices.IndexFunc(world.Links, func(change mobility.LinkChange) bool { return change.At > start }); i >= 0 {
		first = world.Links[i].At
	}
	for _, track := range world.Tracks {
		for from, to := range track.Legs(start, mobility.Forever) {
			if from.Point != to.Point {
				first = min(first, from.At)
				break
			}
		}
	}
	return first
}

func anyLink(world *mobility.World, start, duration time.Duration, radioRange float64) bool {
	for stretch := range world.Connectivity(radioRange, duration) {
		if stretch.Links > 0 && stretch.To > start {
			return true
		}
	}
	return false
}
