package trace

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

var emaneLine = regexp.MustCompile(`(?i)^\S+\s+nem:\d+\s+[a-z]+\s`)

// emaneGlide is the longest time between two locations that are taken for samples of one movement.
// Over a longer one the node waits and jumps, as it always does in EMANE.
const emaneGlide = 10 * time.Second

// emaneReader reads the location events of an Emulation Event Log: time nem:ID location gps lat,lon,altitude.
type emaneReader struct {
	*reading
	pathLosses tally
}

func newEMANEReader(r *reading) reader {
	r.degrees = true
	return &emaneReader{reading: r}
}

func (r *emaneReader) read(in *scan.Input) error {
	return in.EachStatement(func(line string) error {
		words := strings.Fields(line)
		if len(words) < 4 {
			return fmt.Errorf("%s is not an event, such as 0.0 nem:1 location gps 40.03,-74.52,3.0", scan.Quote(line))
		}
		// Events at -Inf set the scene.
		if strings.EqualFold(words[0], "-inf") {
			words[0] = "0"
		}
		at, err := scan.ParseTime(words[0])
		if err != nil {
			return err
		}
		r.end = max(r.end, at)
		switch strings.ToLower(words[2]) {
		case "location":
			return r.location(at, words[1], words[3], strings.Join(words[4:], ""))
		case "pathloss", "commeffect":
			r.pathLosses.add(in.Place())
		}
		return nil
	})
}

func (r *emaneReader) location(at time.Duration, name, system, values string) error {
	parts := strings.Split(values, ",")
	if !strings.EqualFold(system, "gps") || len(parts) < 3 {
		return fmt.Errorf("the location %s is not gps latitude,longitude,altitude", scan.Quote(system+" "+values))
	}
	position, err := r.parseFix(parts[1], parts[0], parts[2])
	if err != nil {
		return err
	}
	n, err := r.node(strings.ToLower(name))
	if err != nil {
		return err
	}
	return r.add(n, at, position)
}

func (r *emaneReader) finish() error {
	if len(r.nodes) == 0 {
		return r.errorf("this EMANE event log has no location events, and path losses give no positions; " +
			"write the pairs that hear each other as a contact list")
	}
	r.sortSamples()
	for _, n := range r.nodes {
		n.jumpWhere(func(from, to mobility.Waypoint) bool { return to.At-from.At > emaneGlide })
	}
	r.warnOf(r.pathLosses, lang.Text("its own path losses and link effects are left out, "+
		"so that distance decides the links (%v)"))
	return nil
}
