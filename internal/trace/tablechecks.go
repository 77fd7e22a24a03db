package trace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// This file holds the checks that stop a table from being misread in silence. None of them changes a reading.

const (
	askForNodes    = "set mobility.columns to the form node=N, with the nodes' column for N, or none if there is one node"
	askForTimeUnit = "set mobility.time_unit to the unit of its times: ns, us, ms, s, min, h or d"
)

// placedRow is one of a file's first rows, with the sample that it gave.
type placedRow struct {
	node  *node
	cells []string
	mobility.Waypoint
}

// checkNodes refuses a file in which the rows that were read as one node are those of several.
func (f *csvFile) checkNodes() error {
	if f.spec.Stored || f.spec.Columns["node"] != "" || f.sumo {
		return nil
	}
	f.in.Line = f.FirstLine
	slices.SortStableFunc(f.firstRows, func(a, b placedRow) int { return byTime(a.Waypoint, b.Waypoint) })
	whole, _ := splitPaths(f.firstRows, f.Width)
	for _, column := range f.Unused() {
		if length, paths := splitPaths(f.firstRows, column); length < whole/3 && 2*paths <= len(f.firstRows) {
			return f.in.At(fmt.Errorf("the rows look like those of several nodes, since column %d splits their "+
				"path into much shorter ones; %s", column+1, askForNodes))
		}
	}
	if f.only == nil {
		return nil
	}
	// Nodes that take turns repeat the times. Nodes that follow each other give a zigzag once the rows are sorted.
	inFile, inTime := f.only.samples, slices.SortedStableFunc(slices.Values(f.only.samples), byTime)
	repeats, fileLength, timeLength := 0, 0.0, 0.0
	for i := range inTime[1:] {
		fileLength += inFile[i].Distance(inFile[i+1].Point)
		timeLength += inTime[i].Distance(inTime[i+1].Point)
		if mobility.IsJump(inTime[i], inTime[i+1]) {
			repeats++
		}
	}
	if 4*repeats > len(inTime) || timeLength > 2*fileLength {
		return f.in.At(errors.New("the times are those of several nodes, but no column names them; " + askForNodes))
	}
	return nil
}

// splitPaths returns how long and how many the paths would be if a column told the nodes apart.
func splitPaths(rows []placedRow, column int) (length float64, paths int) {
	last := map[[2]string]mobility.Point{}
	for _, row := range rows {
		key := [2]string{row.node.name}
		if column < len(row.cells) {
			key[1] = row.cells[column]
		}
		if from, seen := last[key]; seen {
			length += from.Distance(row.Point)
		}
		last[key] = row.Point
	}
	return length, len(last)
}

// checkRowNumbers refuses a column called id or name that names a new node in every row.
func (r *csvReader) checkRowNumbers() error {
	heading, _ := tabular.SplitHeading(r.table.Columns["node"].Heading)
	oneRowEach := r.samples == len(r.nodes) && !r.isOneInstant()
	if oneRowEach && r.spec.Columns["node"] == "" && (heading == "id" || heading == "name") {
		return r.errorf("its %s differs in every row, so it seems to number rows and not nodes; %s", heading, askForNodes)
	}
	return nil
}

// warnOfSimilarNames looks for one node that was typed in two ways.
func (r *csvReader) warnOfSimilarNames() {
	var similar tally
	names := map[string]string{}
	for _, n := range r.sortedNodes() {
		plain := strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(n.name)), ""))
		plain = strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(plain, ".0"), ".,;"), "0")
		if other, taken := names[plain]; taken {
			similar.add(lang.Text("%s and %s", scan.Quote(other), scan.Quote(n.name)))
		}
		names[plain] = n.name
	}
	r.warnOf(similar, lang.Text("names that differ only in spelling are read as different nodes (%v); "+
		"spell them alike if they are one"))
}

// checkSpeeds refuses a table whose motion makes no sense in the units that were assumed for it.
func (r *reading) checkSpeeds(world *mobility.World) error {
	// Speeds are in m/s. A crawl is far below a walk, and the fastest on roads is 250 km/h.
	const crawl, fastestOnRoads, fewestLegs = 0.05, 70, 10
	if r.spec.Stored || !r.assumedTimeUnit && !r.assumedMetres {
		return nil
	}
	speeds, steps := sampleLegs(world)
	if len(steps) == 0 {
		return nil
	}
	// Milliseconds since boot, read as seconds, give long steps and hardly any speed.
	step, usual, brisk := quantile(steps, 0.5), quantile(speeds, 0.5), quantile(speeds, 0.9)
	tooSlow := brisk > 0 && brisk < crawl && step >= 10*time.Second || brisk < 1 && step >= 20_000*time.Second
	if earliest(world).At >= unixFrom {
		// Tagged animals are as slow as that, and have Unix times.
		tooSlow = brisk < crawl/50 && step >= 1000*time.Second
	}
	switch {
	case r.assumedTimeUnit && (tooSlow || usual > 100*fastest):
		return r.errorf("its samples would be %v apart and its nodes move at %.2g m/s; %s", step, brisk, askForTimeUnit)
	case len(speeds) < fewestLegs:
	case usual > fastest && r.assumedMetres:
		return r.errorf("its nodes would usually move at %.0f m/s; set mobility.length_unit to the unit of its "+
			"lengths, such as m, cm or mm, and check that its times are seconds", usual)
	case usual > fastest:
		return r.errorf("its nodes would usually move at %.0f m/s; %s", usual, askForTimeUnit)
	case usual > fastestOnRoads && r.assumedMetres:
		r.warn(lang.Text("its nodes usually move at %.0f m/s; "+
			"set mobility.length_unit to cm or ft if its lengths are not metres, or to m if they are", usual))
	}
	return nil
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

// checkContactLengths refuses contacts that would usually last for days, as milliseconds read as seconds do.
func (r *linkTableReader) checkContactLengths() error {
	const enough, tooLong = 10_000, 12 * time.Hour
	var lengths []time.Duration
	for _, contact := range r.list[:min(len(r.list), enough)] {
		if contact.to != mobility.Forever {
			lengths = append(lengths, contact.to-contact.from)
		}
	}
	usual := quantile(lengths, 0.5)
	if usual >= tooLong && r.assumedTimeUnit && r.spec.ContactStep == 0 && !r.spec.Stored {
		return r.errorf("its contacts would usually last %s; %s", seconds(usual), askForTimeUnit)
	}
	return nil
}

// quantile sorts the values and returns the one at a share of their number, or 0 if there are none.
func quantile[T float64 | time.Duration](values []T, share float64) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)))]
}
