package trace

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"electsim/internal/trace/internal/scan"
)

// qualNetLine has a node, a time with its unit, and coordinates. QualNet's orientation may follow.
var qualNetLine = regexp.MustCompile(`(?i)^(\d+)\s+(?:([-+.\de]+)(ns|us|ms|[smhd])?\s*)?\(([^()]*)\)[-+.\de\s]*(#.*)?$`)

// qualNetReader reads the placement and mobility files of GloMoSim, and the .nodes files of its successor QualNet.
type qualNetReader struct{ *reading }

func newQualNetReader(r *reading) reader { return qualNetReader{r} }

func (r qualNetReader) read(in *scan.Input) error {
	return in.EachStatement(func(line string) error {
		match := qualNetLine.FindStringSubmatch(line)
		if match == nil {
			return fmt.Errorf("%s is not a waypoint, such as 1 20S (100.0, 50.0, 0.0)", scan.Quote(line))
		}
		at, err := scan.ParseTimeIn(cmp.Or(match[2], "0"), timeUnits[strings.ToLower(cmp.Or(match[3], "s"))])
		if err != nil {
			return err
		}
		coordinates := strings.Fields(strings.ReplaceAll(match[4], ",", " "))
		if len(coordinates) != 2 && len(coordinates) != 3 {
			return fmt.Errorf("%s is not two or three coordinates", scan.Quote(match[4]))
		}
		if r.spec.Dimensions == 2 {
			coordinates = coordinates[:2]
		}
		return r.addNamed(match[1], at, coordinates...)
	})
}

// finish allows for QualNet's degrees, which have the latitude first.
func (r qualNetReader) finish() error {
	r.sortSamples()
	r.swapAxes()
	err := r.chooseUnit(unitEvidence{})
	if !r.degrees {
		r.swapAxes()
	}
	return err
}

func (r *reading) swapAxes() {
	for _, n := range r.nodes {
		for i, sample := range n.samples {
			n.samples[i].X, n.samples[i].Y = sample.Y, sample.X
		}
	}
}
