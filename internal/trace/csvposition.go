package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// axis is where one coordinate is in a row.
type axis struct {
	tabular.Column
	// part counts from 1 into a cell that holds a whole point, and is otherwise 0.
	part int
	// scale turns the number into metres or degrees.
	scale float64
	// hemispheres is ns or ew for a latitude or longitude.
	hemispheres string
}

// findAxes works out where x and y, or the longitude and latitude, and z are, and their units.
func (f *csvFile) findAxes() error {
	c := f.Columns
	switch {
	case c.Has("xy"):
		f.axes = []axis{{Column: c["xy"], part: 1}, {Column: c["xy"], part: 2}}
		f.evidence.geometry = f.spec.Columns["xy"] == ""
	case c.Has("lonlat"):
		f.axes = []axis{{Column: c["lonlat"], part: 1, hemispheres: "ew"}, {Column: c["lonlat"], part: 2, hemispheres: "ns"}}
	case c.Has("latlon"):
		f.axes = []axis{{Column: c["latlon"], part: 2, hemispheres: "ew"}, {Column: c["latlon"], part: 1, hemispheres: "ns"}}
	case c.Has("lat"):
		f.axes = []axis{{Column: c["lon"], hemispheres: "ew"}, {Column: c["lat"], hemispheres: "ns"}}
	default:
		f.axes = []axis{{Column: c["x"]}, {Column: c["y"]}}
	}
	if c.Has("z") {
		f.axes = append(f.axes, axis{Column: c["z"]})
	} else if f.axes[0].part > 0 && f.spec.Dimensions == 3 {
		f.axes = append(f.axes, axis{Column: f.axes[0].Column, part: 3})
	}
	for i := range f.axes {
		if err := f.findScale(&f.axes[i], i == 2); err != nil {
			return err
		}
	}
	return nil
}

func (f *csvFile) findScale(a *axis, height bool) error {
	stated, unit := shortUnit(f.spec.LengthUnit), shortUnit(a.Unit)
	degrees := cmp.Or(degreeUnits[stated], degreeUnits[unit])
	metres := cmp.Or(parseLengthUnit(stated), lengthUnits[unit])
	switch {
	case a.hemispheres != "" && parseLengthUnit(stated) != 0 && len(f.axes) == 2:
		return fmt.Errorf("mobility.length_unit is %s, but %s holds degrees", stated, scan.Quote(a.Heading))
	case !height && (a.hemispheres != "" || degrees != 0):
		f.inDegrees = true
		a.scale = cmp.Or(degrees, f.degreeScale())
	case metres != 0:
		f.inMetres = f.inMetres || !height
		a.scale = metres
	case a.Unit != "":
		return fmt.Errorf("the unit of %s is not known; set mobility.length_unit to the unit, such as m, km or ft",
			scan.Quote(a.Heading))
	default:
		a.scale = 1
	}
	return nil
}

// degreeScale knows whole numbers of 10^-7 degrees where they are too large to be 10^-6 degrees.
func (f *csvFile) degreeScale() float64 {
	for role, limit := range map[string]int{"lat": 90e6, "lon": 180e6} {
		tooLarge := func(cell string) bool { whole, _ := strconv.Atoi(cell); return max(whole, -whole) > limit }
		if f.Columns.Has(role) && slices.ContainsFunc(f.SampleCells(f.Columns[role].Index), tooLarge) {
			f.notef("latitude and longitude are read as whole numbers of 10^-7 degrees")
			return degreeUnits["dege7"]
		}
	}
	return 1
}

// position is not placed if both coordinates are empty.
func (f *csvFile) position(cells []string) (p mobility.Point, placed bool, err error) {
	var texts [3]string
	for i, a := range f.axes {
		if texts[i], err = a.text(cells); err != nil {
			return p, false, err
		}
	}
	if texts[0] == "" && texts[1] == "" {
		return p, false, nil
	}
	for i, target := range []*float64{&p.X, &p.Y, &p.Z}[:len(f.axes)] {
		if *target, err = f.coordinate(i, texts[i], cells); err != nil {
			return p, false, err
		}
	}
	if f.axes[0].hemispheres != "" && (f.spec.Degrees == nil || *f.spec.Degrees) && !couldBeDegrees(p) {
		hint := ""
		if p.X == math.Trunc(p.X) && math.Abs(p.Y) > 1e5 {
			hint = "; if they count fractions of a degree, set mobility.length_unit to the one that holds, degE7 or degE6"
		}
		return p, false, fmt.Errorf("longitude %s and latitude %s are not degrees%s",
			scan.Quote(texts[0]), scan.Quote(texts[1]), hint)
	}
	return p, true, nil
}

func (a axis) text(cells []string) (string, error) {
	if a.Index >= len(cells) {
		return "", nil
	}
	cell := cells[a.Index]
	if a.part == 0 {
		return cell, nil
	}
	if match := tabular.PointCell.FindStringSubmatch(cell); match != nil {
		return match[a.part], nil
	}
	if cell == "" || strings.EqualFold(cell, "POINT EMPTY") {
		return "", nil
	}
	return "", fmt.Errorf("%s is not a point, such as POINT(12.5 41.9)", scan.Quote(cell))
}

func (f *csvFile) coordinate(i int, text string, cells []string) (float64, error) {
	a := f.axes[i]
	what, side := "xyz"[i:i+1], ""
	if a.hemispheres != "" {
		what, side = []string{"the longitude", "the latitude"}[i], f.Cell(cells, a.hemispheres)
		if !scan.IsNumber(text) && tabular.WithHemisphere.MatchString(text) {
			match := tabular.WithHemisphere.FindStringSubmatch(text)
			text, side = match[1], match[2]
		}
	}
	value, err := scan.ParseNumber(what, f.Decimals.Plain(a.Index, text))
	if err != nil {
		return 0, err
	}
	value *= a.scale
	if side != "" {
		negative := strings.ContainsAny(side[:1], "sSwW")
		if !slices.Contains(tabular.Hemispheres[a.hemispheres], strings.ToLower(side)) || value < 0 && !negative {
			return 0, fmt.Errorf("%s %s cannot lie in the hemisphere %s", what, scan.Quote(text), scan.Quote(side))
		}
		if negative {
			value = -math.Abs(value)
		}
	}
	if math.Abs(value) > mobility.MaxCoordinate && a.hemispheres == "" {
		return 0, fmt.Errorf("%s is %s, beyond the limit of %g m", what, scan.Quote(text), mobility.MaxCoordinate)
	}
	return value, nil
}
