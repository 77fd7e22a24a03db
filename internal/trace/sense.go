package trace

import (
	"slices"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// Speeds, in m/s, by which a table's assumed units are judged.
const (
	// crawl is far below a walk.
	crawl = 0.05
	// fastestOnRoads is 250 km/h.
	fastestOnRoads = 70
)

// checkSpeeds refuses a table whose motion makes no sense in the units that were assumed for it.
func (r *reading) checkSpeeds(world *mobility.World) error {
	const fewestLegs = 10
	if r.spec.Stored || r.assumedTimeUnit == 0 && !r.assumedMetres {
		return nil
	}
	speeds, steps := sampleLegs(world)
	if len(steps) == 0 {
		return nil
	}
	if err := r.checkTimeUnit(speeds, median(steps), earliest(world).At); err != nil {
		return err
	}
	if len(speeds) < fewestLegs {
		return nil
	}
	usual := median(speeds)
	switch {
	case usual > fastest && r.assumedMetres:
		return r.errorf("its nodes would usually move at %.0f m/s; set mobility.length_unit to cm or mm, or to m if they do, "+
			"and check that its times are seconds", usual)
	case usual > fastest && r.assumedTimeUnit != 0:
		return r.errorf("its nodes would usually move at %.0f m/s; set mobility.time_unit to min, h or d, or to s if they do", usual)
	case usual > fastestOnRoads && r.assumedMetres:
		r.warn(lang.Text("its nodes usually move at %.0f m/s; "+
			"set mobility.length_unit to cm or ft if its lengths are not metres, or to m if they are", usual))
	}
	return nil
}

// checkTimeUnit looks for milliseconds or less since boot, which as seconds give long steps and hardly any speed.
func (r *reading) checkTimeUnit(speeds []float64, step, first time.Duration) error {
	if r.assumedTimeUnit == 0 {
		return nil
	}
	brisk := 0.0
	if len(speeds) > 0 {
		slices.Sort(speeds)
		brisk = speeds[len(speeds)*9/10]
	}
	suspect := brisk > 0 && brisk < crawl && step >= 10*time.Second || brisk < 1 && step >= 20_000*time.Second
	if first >= unixFrom {
		// Tagged animals are as slow as that, and have Unix times.
		suspect = brisk < crawl/50 && step >= 1000*time.Second
	}
	if !suspect {
		return nil
	}
	// The likeliest unit is the longest in which the nodes walk or the samples are close.
	unit, factor := r.assumedTimeUnit, 1.0
	for unit > 1 && (factor == 1 || brisk*factor < crawl && step.Seconds()/factor >= 10) {
		unit, factor = unit/1000, factor*1000
	}
	return r.errorf("its samples would be %s apart and its nodes move at %.2g m/s, so its times seem to be in a shorter unit; "+
		"set mobility.time_unit to %s, or to %s if they are that slow",
		seconds(step), brisk, scan.ExactUnits[float64(unit)], scan.ExactUnits[float64(r.assumedTimeUnit)])
}

// sampleLegs returns, from legs spread over each track, the speeds of those that move and the times of all.
func sampleLegs(world *mobility.World) (speeds []float64, steps []time.Duration) {
	const perTrack = 200
	for _, track := range world.Tracks {
		for i := 1; i < len(track.Waypoints); i += len(track.Waypoints)/perTrack + 1 {
			from, to := track.Waypoints[i-1], track.Waypoints[i]
			if to.At > from.At {
				steps = append(steps, to.At-from.At)
			}
			if speed := mobility.Speed(from, to); speed > 0 {
				speeds = append(speeds, speed)
			}
		}
	}
	return speeds, steps
}

// checkContactLengths refuses contacts that would usually last for days, as milliseconds or less would.
func (r *reading) checkContactLengths() error {
	const enough, tooLong = 10_000, 12 * time.Hour
	var lengths []time.Duration
	since := map[[2]int]time.Duration{}
	for _, change := range r.links[:min(len(r.links), enough)] {
		pair := [2]int{change.A, change.B}
		if change.Up {
			since[pair] = change.At
		} else {
			lengths = append(lengths, change.At-since[pair])
		}
	}
	if r.spec.Stored || r.assumedTimeUnit != time.Second || r.spec.ContactStep != 0 || len(lengths) == 0 || median(lengths) < tooLong {
		return nil
	}
	return r.errorf("its contacts would usually last %s; set mobility.time_unit to ms or us, or to s if they do", seconds(median(lengths)))
}
