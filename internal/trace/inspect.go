package trace

import (
	"slices"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

const (
	// fastest, in m/s, is about the speed of sound.
	fastest = 350
	// A gap is suspect if it lasts longGap, and longGapSteps of the node's usual steps.
	longGap      = 5 * time.Minute
	longGapSteps = 20
)

// inspect warns of motion that the files probably do not mean.
func (r *reading) inspect(world *mobility.World) {
	var fast, gaps tally
	for _, track := range world.Tracks {
		for from, to := range track.Legs(always.From, always.To) {
			if speed := mobility.Speed(from, to); speed > fastest {
				fast.add(lang.Text("node %s, %.0f m/s at %s", track.Name, speed, seconds(from.At)))
			}
		}
		if len(track.Waypoints) < 2 || r.format.content != recordings || r.spec.MaxGap > 0 {
			continue
		}
		suspect := max(longGap, longGapSteps*min(quantile(stepsOf(track), 0.5), 24*time.Hour))
		for from, to := range track.Legs(always.From, always.To) {
			if to.At-from.At > suspect && from.Point != to.Point {
				gaps.add(lang.Text("node %s, %s from %s", track.Name, seconds(to.At-from.At), seconds(from.At)))
			}
		}
	}
	r.warnOf(fast, lang.Text("a node moves faster than sound (%v); check the units, and look for stray samples"))
	r.warnOf(gaps, lang.Text("a node is taken in a straight line over a long gap (%v); "+
		"set mobility.max_gap to switch it off there"))
	if r.spec.Presence == "" && r.format.content != waypoints {
		r.warnOfGhosts(world)
	}
}

func stepsOf(track mobility.Track) []time.Duration {
	steps := make([]time.Duration, len(track.Waypoints)-1)
	for i := range steps {
		steps[i] = track.Waypoints[i+1].At - track.Waypoints[i].At
	}
	return steps
}

// warnOfGhosts looks for nodes that are switched on for long before their samples begin, or after they end.
func (r *reading) warnOfGhosts(world *mobility.World) {
	// An ns-2 node's few commands may well be followed by a long pause; a sampled vehicle has many.
	leastSamples := 2
	remedy := lang.Text("set mobility.presence to sampled to switch them off")
	if r.format.name == ns2Format {
		leastSamples = 6
		remedy = lang.Text("give SUMO's activity file with the trace, or set mobility.presence to sampled to switch them off")
	}
	begin := mobility.Forever
	for _, track := range world.Tracks {
		if len(track.Waypoints) > 1 {
			begin = min(begin, track.Waypoints[0].At)
		}
	}
	var ghosts tally
	for _, track := range world.Tracks {
		if len(track.Waypoints) < leastSamples || len(track.Presence) == 0 || track.Presence[0] != always {
			continue
		}
		// Waypoints mark turns, and may be far apart; samples come at a usual step.
		steps := stepsOf(track)
		step := quantile(steps, 0.5)
		if r.format.name == ns2Format || r.format.name == bonnMotionFormat {
			step = slices.Max(steps)
		}
		first, last := track.Waypoints[0].At, track.Waypoints[len(track.Waypoints)-1].At
		if parked := max(first-begin, r.end-last); parked > (r.end-begin)/10 && parked > step+step/2 {
			ghosts.add(lang.Text("node %s, seen from %s to %s", track.Name, seconds(first), seconds(last)))
		}
	}
	r.warnOf(ghosts, lang.Text("it seems to hold parked ghosts, which would vote and could lead before they enter "+
		"or after they leave (%[2]v); %[1]s, or set mobility.presence to always if they do wait there", remedy))
}
