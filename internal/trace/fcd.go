package trace

import (
	"encoding/xml"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/trace/internal/scan"
)

const fcdRoot = "fcd-export"

// geoOption finds --fcd-output.geo in the configuration that SUMO writes into the leading comment.
var geoOption = regexp.MustCompile(`(?i)fcd-output\.geo\s+value\s*=\s*["'](true|1|yes|on)["']`)

// fcdReader reads SUMO's snapshots of vehicles and persons.
type fcdReader struct {
	*reading
	evidence unitEvidence
	// movers are by element and id, since a person and a vehicle may share an id.
	movers map[[2]string]*node
	// steps are the times of the snapshots so far.
	steps          []time.Duration
	others, shared tally
}

func newFCDReader(r *reading) reader {
	r.sampled = true
	return &fcdReader{reading: r, movers: map[[2]string]*node{}}
}

func (r *fcdReader) read(in *scan.Input) error {
	return in.EachToken(fcdRoot, func(token xml.Token, path []string) error {
		switch token := token.(type) {
		case xml.Comment:
			r.evidence.markedDegrees = r.evidence.markedDegrees || len(path) == 0 && geoOption.Match(token)
		case xml.StartElement:
			name := token.Name.Local
			switch {
			case name == "timestep" && len(path) == 2:
				return r.timestep(scan.Attribute(token, "time"))
			case (name == "vehicle" || name == "person") && path[1] != "timestep":
				return fmt.Errorf("a <%s> is outside any <timestep>", name)
			case name == "vehicle" || name == "person":
				return r.mover(token)
			case len(path) > 1 && path[1] != "metadata":
				r.others.add(lang.Text("<%s> on %v", name, in.Place()))
			}
		}
		return nil
	})
}

func (r *fcdReader) timestep(text string) error {
	at, err := parseSUMOTime(text)
	r.steps = append(r.steps, at)
	r.end = max(r.end, at)
	return errors.Join(err, r.countSample())
}

// parseSUMOTime reads seconds, or the [d:]hh:mm:ss of --human-readable-time.
func parseSUMOTime(text string) (time.Duration, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 && len(parts) != 4 {
		return scan.ParseTime(text)
	}
	slices.Reverse(parts)
	total := 0.0
	for i, part := range parts {
		value, err := scan.ParseNumber("a part of the time", part)
		if err != nil {
			return 0, err
		}
		total += value * []float64{1, 60, 3600, 86400}[i]
	}
	return scan.ParseTime(strconv.FormatFloat(total, 'f', -1, 64))
}

func (r *fcdReader) mover(tag xml.StartElement) error {
	coordinates := []string{scan.Attribute(tag, "x"), scan.Attribute(tag, "y"), scan.Attribute(tag, "z")}
	if coordinates[2] == "" || r.spec.Dimensions == 2 {
		coordinates = coordinates[:2]
	}
	position, err := scan.ParsePoint(coordinates...)
	if err != nil {
		return err
	}
	key := [2]string{tag.Name.Local, scan.Attribute(tag, "id")}
	n := r.movers[key]
	if n == nil {
		name := key[1]
		if r.nodes[name] != nil {
			name = key[0] + ":" + name
			r.shared.add(lang.Verbatim(name))
		}
		if n, err = r.newNode(name); err != nil {
			return err
		}
		r.movers[key] = n
	}
	// The speed only helps to tell degrees from metres, so one that cannot be read does no harm.
	if couldBeDegrees(position) {
		speed, _ := scan.ParseNumber("", scan.Attribute(tag, "speed"))
		r.evidence.addSpeed(speed)
	}
	return r.add(n, r.steps[len(r.steps)-1], position)
}

func (r *fcdReader) finish() error {
	r.sortSamples()
	r.markMissedSteps(r.steps)
	r.warnOf(r.others, lang.Text("only vehicles and persons are nodes; left out: %v"))
	if r.shared.n > 0 {
		r.notef("a person and a vehicle share an id, so the later is renamed: %v", r.shared)
	}
	return r.chooseUnit(r.evidence)
}

// markMissedSteps notes a gap wherever a snapshot leaves out a node that comes back.
func (r *reading) markMissedSteps(steps []time.Duration) {
	slices.Sort(steps)
	steps = slices.Compact(steps)
	for _, n := range r.nodes {
		for i := 1; i < len(n.samples); i++ {
			if step, _ := slices.BinarySearch(steps, n.samples[i].At); steps[step-1] > n.samples[i-1].At {
				n.gaps = append(n.gaps, n.samples[i].At)
			}
		}
	}
}
