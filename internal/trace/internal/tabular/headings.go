package tabular

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/mobility"
)

// This file holds what is done when the usual headings do not settle a table's columns.

var headingWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\d+`)

// hasWord reports whether one of the words is in a heading such as gps_fix_timestamp or fromPersonId.
func hasWord(heading, words string) bool {
	return slices.ContainsFunc(headingWord.FindAllString(heading, -1), func(word string) bool {
		return slices.Contains(strings.Fields(words), strings.ToLower(word))
	})
}

// sureWords settle a role if exactly one heading has one of them.
var sureWords = map[string]string{
	"time": "timestamp datetime", "lat": "lat latitude", "lon": "lon lng longitude",
	"a": "from source src", "b": "to target dst destination",
}

// likelyWords are only good for a hint.
var likelyWords = map[string]string{"time": "time timestamp frame t date step tick", "x": "x east easting", "y": "y north northing"}

func (t *Table) unusedWith(words string) (indices []int) {
	for _, i := range t.Unused() {
		if t.Headings != nil && hasWord(t.Headings[i], words) {
			indices = append(indices, i)
		}
	}
	return indices
}

// findByWords fills the roles that are still open.
func (t *Table) findByWords(given map[string]string, roles ...string) {
	for _, role := range roles {
		matches := t.unusedWith(sureWords[role])
		if len(matches) == 1 && !t.Columns.Has(role) && given[role] == "" {
			t.Columns[role] = newColumn(matches[0], t.Headings[matches[0]])
		}
	}
}

// findGeometry takes a column of well-known text, whose heading says that x, or the longitude, comes first.
func (t *Table) findGeometry() {
	matches := t.unusedWith("geometry geom wkt")
	if len(matches) != 1 {
		return
	}
	t.takeSample()
	first, second := t.Sample.points(matches[0])
	if !t.Sample.AllFilled(matches[0], isPoint) {
		return
	}
	role := "xy"
	if looksLikeDegrees(first, 180) && looksLikeDegrees(second, 90) {
		role = "lonlat"
	}
	t.Columns[role] = newColumn(matches[0], t.Headings[matches[0]])
}

// findByContent adds the columns that change the meaning of others, whatever they are called.
func (t *Table) findByContent(given map[string]string) {
	found := columns{}
	for _, i := range t.Unused() {
		heading := ""
		if t.Headings != nil {
			heading = t.Headings[i]
		}
		for role, is := range map[string]func(string) bool{"ns": IsHemisphere("ns"), "ew": IsHemisphere("ew"), "state": isLinkState} {
			if !found.Has(role) && !t.Columns.Has(role) && given[role] == "" && t.Sample.AllFilled(i, is) {
				found[role] = newColumn(i, heading)
			}
		}
	}
	for role, c := range found {
		// One column of compass points on its own may be the direction of travel.
		hemisphere := found.Has("ns", "ew") || hasWord(c.Heading, "ns ew n e lat lon latitude longitude hemisphere hemi")
		if role == "state" && t.Columns.Has("a", "time") || role != "state" && t.Columns.Has("lat") && hemisphere {
			t.Columns[role] = c
		}
	}
}

// hasKnownHeadings reports whether the first line, which could be an edge, is rather a pair such as source and target.
func (t *Table) hasKnownHeadings() bool {
	other := *t
	_ = other.findColumns(linkHeadings, mobility.Spec{})
	return other.Columns.Has("a", "b") && !t.headingsRecur(other.Columns)
}

// headingsRecur reports whether the headings of a and b are names of nodes further down.
func (t *Table) headingsRecur(c columns) bool {
	t.takeSample()
	ends := append(t.Sample.cells(c["a"].Index), t.Sample.cells(c["b"].Index)...)
	return slices.Contains(ends, c["a"].Heading) || slices.Contains(ends, c["b"].Heading)
}

// possibleTime returns an unused column that may hold times, or -1.
func (t *Table) possibleTime() int {
	const harmless = "weight cost value capacity bw bandwidth delay latency loss length distance energy battery range " +
		"z alt altitude elevation height label name type id class group"
	candidates := slices.DeleteFunc(t.Unused(), func(i int) bool {
		known := t.Headings != nil && hasWord(t.Headings[i], harmless)
		return t.Sample.Numbers(i) == nil || known || t.Sample.Constant(i) && len(t.Sample) > 1
	})
	for _, i := range t.unusedWith(likelyWords["time"]) {
		if t.Sample.Numbers(i) != nil {
			return i
		}
	}
	for _, i := range candidates {
		if t.Sample.all(i, isDate) || slices.IsSorted(t.Sample.Numbers(i)) {
			return i
		}
	}
	if len(candidates) == 0 {
		return -1
	}
	return candidates[0]
}

// guessByHeadings completes the columns that are known with those whose headings come close.
func (t *Table) guessByHeadings(spec mobility.Spec) []guess {
	if t.Headings == nil {
		return nil
	}
	var parts []string
	for _, role := range sortedRoles(spec.Columns) {
		parts = append(parts, role+"="+spec.Columns[role])
	}
	take := func(role string, index int) {
		t.Columns[role] = newColumn(index, t.Headings[index])
		parts = append(parts, role+"="+t.Spell(index))
	}
	meaning := "a contact between two nodes"
	_ = t.findColumns(linkHeadings, spec)
	if !t.Columns.Has("a", "b") {
		meaning = "a position at a time, in metres unless mobility.length_unit says otherwise"
		_ = t.findColumns(looseHeadings, spec)
		if x, y := t.unusedWith(likelyWords["x"]), t.unusedWith(likelyWords["y"]); t.Columns.missing() != "" && x != nil && y != nil {
			take("x", x[0])
			take("y", y[0])
		} else if !t.Columns.Has("x") && !t.Columns.Has("xy") {
			meaning = "a position at a time"
		}
	}
	point := -1
	for _, i := range t.Unused() {
		if t.Sample.AllFilled(i, isPoint) {
			point = i
		}
	}
	if t.Columns.missing() != "" && point < 0 {
		return nil
	}
	if time := t.possibleTime(); !t.Columns.Has("time") && !t.Columns.Has("start") && time >= 0 {
		if t.Columns.Has("a") && t.Sample.areIntervals(time, time+1) && slices.Contains(t.Unused(), time+1) {
			take("start", time)
			take("end", time+1)
		} else {
			take("time", time)
		}
	}
	if t.Columns.missing() != "" {
		return t.Sample.guessAxes("a position", strings.Join(append(parts, ""), ","), point)
	}
	if len(parts) == len(spec.Columns) {
		return nil
	}
	return []guess{{meaning, strings.Join(parts, ",")}}
}

var plainHeading = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Spell gives a column as it can be typed in a shell and in YAML.
func (t *Table) Spell(index int) string {
	if t.Headings != nil && plainHeading.MatchString(t.Headings[index]) && givenIndex(t.Headings, t.Headings[index]) == index {
		return t.Headings[index]
	}
	return strconv.Itoa(index + 1)
}

// Hint returns the value of mobility.columns that adds a role to those that are given.
func Hint(given map[string]string, role, column string) string {
	all := mobility.Columns{role: column}
	maps.Copy(all, given)
	return all.String()
}
