package trace

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// oneReader reads the ONE simulator's external movement: a header of bounds, then time id x y.
type oneReader struct {
	*reading
	times   map[time.Duration]bool
	maxTime time.Duration
}

func newONEReader(r *reading) reader { return &oneReader{reading: r, times: map[time.Duration]bool{}} }

// isONEHeader reports whether the words are three or four pairs of a lower and an upper bound.
func isONEHeader(words []string) bool {
	if len(words) != 6 && len(words) != 8 || !allNumbers(words) {
		return false
	}
	for pair := range slices.Chunk(words, 2) {
		low, _ := strconv.ParseFloat(pair[0], 64)
		if high, _ := strconv.ParseFloat(pair[1], 64); !(low <= high) {
			return false
		}
	}
	return true
}

func (r *oneReader) read(in *scan.Input) error {
	width, headed := 2+max(r.spec.Dimensions, 2), false
	return in.EachLine(func(line string) (err error) {
		words := strings.Fields(line)
		switch {
		case line[0] == '#':
			return nil
		case !headed && !isONEHeader(words):
			return errors.New("a ONE movement file begins with minTime maxTime minX maxX minY maxY")
		case !headed:
			headed = true
			if len(words) == 8 && r.spec.Dimensions == 0 {
				r.notef("heights are left out, as ONE does; set mobility.dimensions to 3 to use them")
			}
			r.maxTime, err = scan.ParseTime(words[1])
			return err
		case len(words) < width:
			return fmt.Errorf("the line has %s, not the time, the id and %d coordinates; is it cut short?",
				scan.Count(len(words), "value"), width-2)
		}
		at, err := scan.ParseTime(words[0])
		if err != nil {
			return err
		}
		r.times[at] = true
		return r.addNamed(words[1], at, words[2:width]...)
	})
}

func (r *oneReader) finish() error {
	r.degrees = r.spec.Degrees != nil && *r.spec.Degrees
	r.sortSamples()
	times := slices.Sorted(maps.Keys(r.times))
	if len(times) < 2 {
		return nil
	}
	step, last := times[1]-times[0], times[len(times)-1]
	regular := true
	for i := range times[1:] {
		step = min(step, times[i+1]-times[i])
	}
	for i := range times[1:] {
		rest := (times[i+1] - times[i] + step/2) % step
		regular = regular && (rest-step/2).Abs() <= step/100
	}
	if !regular {
		r.warn(lang.Text("its times are not at one interval, which ONE itself would misread; each is taken as written"))
	}
	if r.maxTime-last > 2*step {
		r.warn(lang.Text("its header says that it ends at %s, but its last sample is at %s; is it cut short?",
			seconds(r.maxTime), seconds(last)))
	}
	var late tally
	for _, n := range r.sortedNodes() {
		if first := n.samples[0].At; first > times[0] && regular && !r.bySamples() {
			late.add(lang.Text("node %s at %s", n.name, seconds(first)))
			n.presence = []mobility.Span{{From: first, To: mobility.Forever}}
		}
		if regular && r.spec.MaxGap == 0 {
			n.samples = waitWhileUnlisted(n.samples, times)
		}
	}
	if r.spec.Presence != mobility.PresentAlways {
		r.warnOf(late, lang.Text("a node is not in the first time step (%v); ONE would ignore it, and here it enters then"))
	}
	return nil
}

// waitWhileUnlisted keeps a node where it is through the time steps that leave it out.
func waitWhileUnlisted(samples []mobility.Waypoint, times []time.Duration) []mobility.Waypoint {
	path := make([]mobility.Waypoint, 1, len(samples))
	path[0] = samples[0]
	for i, sample := range samples[1:] {
		if step, _ := slices.BinarySearch(times, sample.At); times[step-1] > samples[i].At {
			path = append(path, mobility.Waypoint{At: times[step-1], Point: samples[i].Point})
		}
		path = append(path, sample)
	}
	return path
}
