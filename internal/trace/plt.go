package trace

import (
	"fmt"
	"regexp"
	"strings"

	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// pltHeader is the six lines that GeoLife took over from OziExplorer.
var pltHeader = regexp.MustCompile(`(?i)^\s*(geolife trajectory|oziexplorer track point file)`)

const pltHeaderLines = 6

// pltReader reads GeoLife's rows of latitude, longitude, 0, feet, days, date and time. Each file is a node.
type pltReader struct{ *reading }

func newPLTReader(r *reading) reader {
	r.sampled, r.calendar, r.degrees = true, true, true
	return pltReader{r}
}

func (r pltReader) read(in *scan.Input) error {
	n, err := r.newNode(stem(in.Path))
	if err != nil {
		return in.FileErrorf("%w", err)
	}
	header := 0
	if pltHeader.MatchString(in.Head) {
		header = pltHeaderLines
	}
	err = in.EachStatement(func(line string) error {
		if header > 0 {
			header--
			return nil
		}
		return r.row(n, tabular.TrimCells(strings.Split(line, ",")))
	})
	if err == nil && len(n.samples) == 0 {
		return in.FileErrorf("it has no track points")
	}
	return err
}

func (r pltReader) row(n *node, cells []string) error {
	if len(cells) == 0 {
		return nil
	}
	if len(cells) != 7 {
		return fmt.Errorf("the row has %s, not latitude, longitude, 0, altitude, days, date and time",
			scan.Count(len(cells), "cell"))
	}
	position, err := r.parseFix(cells[1], cells[0], cells[3])
	if err != nil {
		return err
	}
	position.Z *= lengthUnits["ft"]
	at, _, err := r.dates.Parse(cells[5] + " " + cells[6])
	if err != nil {
		return err
	}
	// OziExplorer marks a point at which recording began again.
	if cells[2] == "1" {
		n.gaps = append(n.gaps, at)
	}
	return r.add(n, at, position)
}

func (r pltReader) finish() error {
	r.sortSamples()
	r.warnIfTracksNeverOverlap()
	return r.checkDates()
}
