package trace

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/mobility"
)

// axis is where one coordinate is in a row.
type axis struct {
	column
	// part counts from 1 into a cell that holds a whole point, and is otherwise 0.
	part int
	// scale turns the number into metres or degrees.
	scale float64
	// hemispheres is ns or ew for a latitude or longitude.
	hemispheres string
}

// findAxes works out where x and y, or the longitude and latitude, and z are, and their units.
func (f *csvFile) findAxes() error {
	c := f.columns
	switch {
	case c.has("xy"):
		f.axes = []axis{{column: c["xy"], part: 1}, {column: c["xy"], part: 2}}
	case c.has("lonlat"):
		f.axes = []axis{{column: c["lonlat"], part: 1, hemispheres: "ew"}, {column: c["lonlat"], part: 2, hemispheres: "ns"}}
	case c.has("latlon"):
		f.axes = []axis{{column: c["latlon"], part: 2, hemispheres: "ew"}, {column: c["latlon"], part: 1, hemispheres: "ns"}}
	case c.has("lat"):
		f.axes = []axis{{column: c["lon"], hemispheres: "ew"}, {column: c["lat"], hemispheres: "ns"}}
	default:
		f.axes = []axis{{column: c["x"]}, {column: c["y"]}}
	}
	if c.has("z") {
		f.axes = append(f.axes, axis{column: c["z"]})
	} else if f.axes[0].part > 0 && f.spec.Dimensions == 3 {
		f.axes = append(f.axes, axis{column: f.axes[0].column, part: 3})
	}
	for i := range f.axes {
		if err := f.findScale(&f.axes[i], i == 2); err != nil {
			return err
		}
	}
	return nil
}

func (f *csvFile) findScale(a *axis, height bool) error {
	stated := strings.ToLower(f.spec.LengthUnit)
	degrees := cmp.Or(degreeUnits[stated], degreeUnits[a.unit])
	metres := cmp.Or(parseLengthUnit(stated), lengthUnits[a.unit])
	switch {
	case a.hemispheres != "" && parseLengthUnit(stated) != 0 && len(f.axes) == 2:
		return fmt.Errorf("mobility.length_unit is %s, but %s holds degrees", stated, quote(a.heading))
	case !height && (a.hemispheres != "" || degrees != 0):
		f.inDegrees = true
		a.scale = cmp.Or(degrees, f.degreeScale())
	case metres != 0:
		f.inMetres = f.inMetres || !height
		a.scale = metres
	case a.unit != "":
		return fmt.Errorf("the unit of %s is not known; set mobility.length_unit to m, km, cm, mm or ft", quote(a.heading))
	default:
		a.scale = 1
	}
	return nil
}

// degreeScale knows whole numbers of 10^-7 degrees where they are too large to be 10^-6 degrees.
func (f *csvFile) degreeScale() float64 {
	if !f.columns.has("lat") || !f.sample.allFilled(f.columns["lat"].index, isID) {
		return 1
	}
	for role, limit := range map[string]float64{"lat": 90e6, "lon": 180e6} {
		if slices.ContainsFunc(f.sample.numbers(f.columns[role].index), func(value float64) bool { return math.Abs(value) > limit }) {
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
			hint = "; if they count fractions of a degree, set mobility.length_unit to degE7 or degE6"
		}
		return p, false, fmt.Errorf("longitude %s and latitude %s are not degrees%s", quote(texts[0]), quote(texts[1]), hint)
	}
	return p, true, nil
}

func (a axis) text(cells []string) (string, error) {
	if a.index >= len(cells) {
		return "", nil
	}
	cell := cells[a.index]
	if a.part == 0 {
		return cell, nil
	}
	if match := pointCell.FindStringSubmatch(cell); match != nil {
		return match[a.part], nil
	}
	if cell == "" || strings.EqualFold(cell, "POINT EMPTY") {
		return "", nil
	}
	return "", fmt.Errorf("%s is not a point, such as POINT(12.5 41.9)", quote(cell))
}

var withHemisphere = regexp.MustCompile(`(?i)^([\d.,]+)\s*°?\s*([nsew])$`)

func (f *csvFile) coordinate(i int, text string, cells []string) (float64, error) {
	a := f.axes[i]
	what, side := "xyz"[i:i+1], ""
	if a.hemispheres != "" {
		what, side = []string{"the longitude", "the latitude"}[i], f.cell(cells, a.hemispheres)
		if !isNumber(text) && withHemisphere.MatchString(text) {
			match := withHemisphere.FindStringSubmatch(text)
			text, side = match[1], match[2]
		}
	}
	value, err := parseNumber(what, f.decimals.plain(text))
	if err != nil {
		return 0, err
	}
	value *= a.scale
	if side != "" {
		negative := strings.ContainsAny(side[:1], "sSwW")
		if !isHemisphere(a.hemispheres)(side) || value < 0 && !negative {
			return 0, fmt.Errorf("%s %s cannot lie in the hemisphere %s", what, quote(text), quote(side))
		}
		if negative {
			value = -math.Abs(value)
		}
	}
	if math.Abs(value) > mobility.MaxCoordinate && a.hemispheres == "" {
		return 0, fmt.Errorf("%s is %s, beyond the limit of %g m", what, quote(text), mobility.MaxCoordinate)
	}
	return value, nil
}

// isHemisphere returns the test for the cells of the role ns or ew.
func isHemisphere(role string) func(cell string) bool {
	words := []string{"n", "s", "north", "south"}
	if role == "ew" {
		words = []string{"e", "w", "east", "west"}
	}
	return func(cell string) bool { return slices.Contains(words, strings.ToLower(cell)) }
}
