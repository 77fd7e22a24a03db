package trace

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

func (t *table) unusedWith(words string) (indices []int) {
	for _, i := range t.unused() {
		if t.headings != nil && hasWord(t.headings[i], words) {
			indices = append(indices, i)
		}
	}
	return indices
}

// findByWords fills the roles that are still open.
func (t *table) findByWords(given map[string]string, roles ...string) {
	for _, role := range roles {
		matches := t.unusedWith(sureWords[role])
		if len(matches) == 1 && !t.columns.has(role) && given[role] == "" {
			t.columns[role] = newColumn(matches[0], t.headings[matches[0]])
		}
	}
}

// findGeometry takes a column of well-known text, whose heading says that x, or the longitude, comes first.
func (t *table) findGeometry() {
	matches := t.unusedWith("geometry geom wkt")
	if len(matches) != 1 {
		return
	}
	t.takeSample()
	first, second := t.sample.points(matches[0])
	if !t.sample.allFilled(matches[0], isPoint) {
		return
	}
	role := "xy"
	if looksLikeDegrees(first, 180) && looksLikeDegrees(second, 90) {
		role = "lonlat"
	}
	t.columns[role] = newColumn(matches[0], t.headings[matches[0]])
}

// findByContent adds the columns that change the meaning of others, whatever they are called.
func (t *table) findByContent(given map[string]string) {
	found := columns{}
	for _, i := range t.unused() {
		heading := ""
		if t.headings != nil {
			heading = t.headings[i]
		}
		for role, is := range map[string]func(string) bool{"ns": isHemisphere("ns"), "ew": isHemisphere("ew"), "state": isLinkState} {
			if !found.has(role) && !t.columns.has(role) && given[role] == "" && t.sample.allFilled(i, is) {
				found[role] = newColumn(i, heading)
			}
		}
	}
	for role, c := range found {
		// One column of compass points on its own may be the direction of travel.
		hemisphere := found.has("ns", "ew") || hasWord(c.heading, "ns ew n e lat lon latitude longitude hemisphere hemi")
		if role == "state" && t.columns.has("a", "time") || role != "state" && t.columns.has("lat") && hemisphere {
			t.columns[role] = c
		}
	}
}

// hasKnownHeadings reports whether the first line, which could be an edge, is rather a pair such as source and target.
func (t *table) hasKnownHeadings() bool {
	other := *t
	_ = other.findColumns(linkHeadings, mobility.Spec{})
	return other.columns.has("a", "b") && !t.headingsRecur(other.columns)
}

// headingsRecur reports whether the headings of a and b are names of nodes further down.
func (t *table) headingsRecur(c columns) bool {
	t.takeSample()
	ends := append(t.sample.cells(c["a"].index), t.sample.cells(c["b"].index)...)
	return slices.Contains(ends, c["a"].heading) || slices.Contains(ends, c["b"].heading)
}

// possibleTime returns an unused column that may hold times, or -1.
func (t *table) possibleTime() int {
	const harmless = "weight cost value capacity bw bandwidth delay latency loss length distance energy battery range " +
		"z alt altitude elevation height label name type id class group"
	candidates := slices.DeleteFunc(t.unused(), func(i int) bool {
		known := t.headings != nil && hasWord(t.headings[i], harmless)
		return t.sample.numbers(i) == nil || known || t.sample.constant(i) && len(t.sample) > 1
	})
	for _, i := range t.unusedWith(likelyWords["time"]) {
		if t.sample.numbers(i) != nil {
			return i
		}
	}
	for _, i := range candidates {
		if t.sample.all(i, isDate) || slices.IsSorted(t.sample.numbers(i)) {
			return i
		}
	}
	if len(candidates) == 0 {
		return -1
	}
	return candidates[0]
}

// guessByHeadings completes the columns that are known with those whose headings come close.
func (t *table) guessByHeadings(spec mobility.Spec) []guess {
	if t.headings == nil {
		return nil
	}
	var parts []string
	for _, role := range sortedRoles(spec.Columns) {
		parts = append(parts, role+"="+spec.Columns[role])
	}
	take := func(role string, index int) {
		t.columns[role] = newColumn(index, t.headings[index])
		parts = append(parts, role+"="+t.spell(index))
	}
	meaning := "a contact between two nodes"
	_ = t.findColumns(linkHeadings, spec)
	if !t.columns.has("a", "b") {
		meaning = "a position at a time, in metres unless mobility.length_unit says otherwise"
		_ = t.findColumns(looseHeadings, spec)
		if x, y := t.unusedWith(likelyWords["x"]), t.unusedWith(likelyWords["y"]); t.columns.missing() != "" && x != nil && y != nil {
			take("x", x[0])
			take("y", y[0])
		} else if !t.columns.has("x") && !t.columns.has("xy") {
			meaning = "a position at a time"
		}
	}
	point := -1
	for _, i := range t.unused() {
		if t.sample.allFilled(i, isPoint) {
			point = i
		}
	}
	if t.columns.missing() != "" && point < 0 {
		return nil
	}
	if time := t.possibleTime(); !t.columns.has("time") && !t.columns.has("start") && time >= 0 {
		if t.columns.has("a") && t.sample.areIntervals(time, time+1) && slices.Contains(t.unused(), time+1) {
			take("start", time)
			take("end", time+1)
		} else {
			take("time", time)
		}
	}
	if t.columns.missing() != "" {
		return t.sample.guessAxes("a position", strings.Join(append(parts, ""), ","), point)
	}
	if len(parts) == len(spec.Columns) {
		return nil
	}
	return []guess{{meaning, strings.Join(parts, ",")}}
}

var plainHeading = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// spell gives a column as it can be typed in a shell and in YAML.
func (t *table) spell(index int) string {
	if t.headings != nil && plainHeading.MatchString(t.headings[index]) && givenIndex(t.headings, t.headings[index]) == index {
		return t.headings[index]
	}
	return strconv.Itoa(index + 1)
}

// hint returns the value of mobility.columns that adds a role to those that are given.
func hint(given map[string]string, role, column string) string {
	all := mobility.Columns{role: column}
	maps.Copy(all, given)
	return all.String()
}
