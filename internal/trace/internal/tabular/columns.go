package tabular

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// vocabulary says which headings a table's columns are looked for by.
type vocabulary int

const (
	positionHeadings vocabulary = iota
	// looseHeadings are those, or headings with a telling word in them.
	looseHeadings
	linkHeadings
)

// positionRoles and linkRoles are what a column can be for, each with the headings that it goes by. Earlier groups win:
// beside vehicle_id, a column called id usually numbers the rows. A role with no headings is given, or found by content.
var (
	timeHeadings = []string{
		"time timestamp datetime timesteptime simtime gpstime utctime unixtime epoch basedatetime recordedat temps zeit",
		"t ts seconds secs timestep heure utc",
	}
	dateHeadings = []string{"date day datum"}

	positionRoles = map[string][]string{
		"time": timeHeadings,
		"date": dateHeadings,
		"node": {
			"node nodeid nodename noeud nœud knoten",
			"vehicleid vehicle vehid deviceid device userid user hostid host agentid agent taxiid busid carid droneid " +
				"mmsi individuallocalidentifier",
			"personid person", "trackid trajectoryid trajid track", "id", "name",
		},
		"x":     {"x posx xpos positionx xposition xcoord xcoordinate coordx vehiclex easting", "personx"},
		"y":     {"y posy ypos positiony yposition ycoord ycoordinate coordy vehicley northing", "persony"},
		"z":     {"z posz zpos positionz zposition zcoord zcoordinate coordz vehiclez", "altitude alt elevation ele height"},
		"lat":   {"lat latitude locationlat gpslat gpslatitude"},
		"lon":   {"lon lng long longitude locationlong gpslon gpslongitude"},
		"speed": {"speed vehiclespeed velocity", "personspeed"},
		"xy":    nil, "latlon": {"latlon latlng latlong"}, "lonlat": {"lonlat lnglat longlat"},
		"ns": nil, "ew": nil,
	}
	linkRoles = map[string][]string{
		"time":     timeHeadings,
		"date":     dateHeadings,
		"a":        {"a i u src source nodea node1 id1 ida usera user1 devicea device1 host1 sender observer", "from"},
		"b":        {"b j v dst dest destination target nodeb node2 id2 idb userb user2 deviceb device2 host2 receiver peer", "to"},
		"start":    {"start starttime timestart tstart begin onset up uptime firstseen début debut"},
		"end":      {"end endtime timeend tend stop terminus down downtime lastseen fin"},
		"duration": {"duration durée duree"},
		"state":    nil,
	}
)

// vocabulariesFor lists those to try, in order.
func vocabulariesFor(given map[string]string, format string) []vocabulary {
	all := []vocabulary{positionHeadings, looseHeadings, linkHeadings}
	for role := range given {
		if _, shared := linkRoles[role]; !shared {
			return all[:2]
		}
		if _, shared := positionRoles[role]; !shared {
			return all[2:]
		}
	}
	switch format {
	case PlacementFormat:
		return all[:2]
	case ContactListFormat, EdgesFormat:
		return all[2:]
	}
	return all
}

// NoColumn, given for a role, keeps it from being looked for.
const NoColumn = "none"

var (
	unitSuffix = regexp.MustCompile(`^(.+?)(?:\s*[(\[]([^)\]]*)[)\]]|[_ /](s|sec|ms|us|ns|min|m|km|cm|mm|ft|deg|utc))$`)
	notLetters = regexp.MustCompile(`[^\pL\d]+`)
)

// Column is where a role is in each row.
type Column struct {
	Index         int
	Heading, Unit string
	CountsFrames  bool
}

// SplitHeading turns "Pos X (km)" into posx and km.
func SplitHeading(heading string) (name, unit string) {
	name = strings.ToLower(strings.TrimSpace(heading))
	if match := unitSuffix.FindStringSubmatch(name); match != nil {
		name, unit = match[1], strings.TrimSpace(match[2]+match[3])
	}
	return notLetters.ReplaceAllString(name, ""), unit
}

// columns are by role.
type columns map[string]Column

func newColumn(index int, heading string) Column {
	_, unit := SplitHeading(heading)
	if strings.HasSuffix(strings.ToLower(heading), "e7") {
		unit = "e7"
	}
	return Column{index, heading, unit, hasWord(heading, "frame frames tick ticks")}
}

func sortedRoles[T any](byRole map[string]T) []string { return slices.Sorted(maps.Keys(byRole)) }

// checkRoles refuses a key of the spec's columns that is no role, and roles that do not go together.
func checkRoles(given map[string]string) error {
	all := slices.Compact(slices.Sorted(slices.Values(append(sortedRoles(positionRoles), sortedRoles(linkRoles)...))))
	var ofPositions, ofLinks string
	for _, role := range sortedRoles(given) {
		_, position := positionRoles[role]
		_, link := linkRoles[role]
		switch {
		case !position && !link:
			return fmt.Errorf("mobility.columns: no column is for %q; %s", role, badinput.Suggest(role, all))
		case !link:
			ofPositions = role
		case !position:
			ofLinks = role
		}
	}
	if ofPositions != "" && ofLinks != "" {
		return fmt.Errorf("mobility.columns: %s is for a table of positions, and %s for one of links", ofPositions, ofLinks)
	}
	return nil
}

// findColumns gives the columns their roles. What the spec gives, by heading or number, is not looked for.
func (t *Table) findColumns(by vocabulary, spec mobility.Spec) (problem error) {
	headings, given := t.Headings, spec.Columns
	if headings == nil {
		headings = make([]string, t.Width)
	}
	t.Columns = columns{}
	names := make([]string, len(headings))
	for i, heading := range headings {
		names[i], _ = SplitHeading(heading)
	}
	take := func(role string, index int) { t.Columns[role], names[index] = newColumn(index, headings[index]), "" }
	for _, role := range sortedRoles(given) {
		if index := givenIndex(headings, given[role]); index >= 0 {
			take(role, index)
		} else if given[role] != NoColumn {
			problem = fmt.Errorf("mobility.columns gives %s for %s, but there is no such column", scan.Quote(given[role]), role)
		}
	}
	roles := positionRoles
	if by == linkHeadings {
		roles = linkRoles
	}
	for _, role := range sortedRoles(roles) {
		groups := roles[role]
		if role == "z" && spec.Dimensions != 3 {
			groups = groups[:1]
		}
		matches := bestMatches(names, groups)
		if given[role] != "" || len(matches) == 0 {
			continue
		}
		take(role, matches[0])
		if len(matches) > 1 && role != "speed" {
			problem = fmt.Errorf("both %s and %s could be the %s; set mobility.columns to %s or %s",
				scan.Quote(headings[matches[0]]), scan.Quote(headings[matches[1]]), role,
				Hint(given, role, t.Spell(matches[0])), Hint(given, role, t.Spell(matches[1])))
		}
	}
	t.findLoosely(by, given)
	t.Columns.dropRivals(given, spec.Dimensions)
	return problem
}

func (t *Table) findLoosely(by vocabulary, given map[string]string) {
	switch {
	case by == linkHeadings:
		t.findByWords(given, "time", "a", "b")
		if t.Columns.Has("a", "b") && t.Headings != nil && !byNumber(given) && t.headingsRecur(t.Columns) {
			clear(t.Columns)
		}
	case by == looseHeadings && t.Columns.missing() != "":
		t.findByWords(given, "time", "lat", "lon")
		if t.Columns.missing() != "" {
			t.findGeometry()
		}
	case by == looseHeadings:
		t.findByWords(given, "time")
	}
}

func givenIndex(headings []string, wanted string) int {
	if number, err := strconv.Atoi(wanted); err == nil && number >= 1 && number <= len(headings) {
		return number - 1
	}
	return slices.IndexFunc(headings, func(heading string) bool { return strings.EqualFold(heading, strings.TrimSpace(wanted)) })
}

func bestMatches(names, groups []string) (matches []int) {
	for _, group := range groups {
		spellings := strings.Fields(group)
		for i, name := range names {
			if slices.Contains(spellings, name) {
				matches = append(matches, i)
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

// dropRivals leaves one source for each quantity.
func (c columns) dropRivals(given map[string]string, dimensions int) {
	if c.Has("date") && !c.Has("time") && !c.Has("start") && given["time"] == "" {
		c["time"] = c["date"]
		delete(c, "date")
	}
	if dimensions == 2 {
		delete(c, "z")
	}
	c.keepOne(given, []string{"lat", "lon"}, []string{"x", "y"}, []string{"latlon"}, []string{"lonlat"}, []string{"xy"})
	if c.Has("time", "duration") && !c.Has("start") {
		c["start"] = c["time"]
	}
	c.keepOne(given, []string{"end"}, []string{"duration"})
	if c.Has("start", "end") || c.Has("start", "duration") {
		delete(c, "time")
	}
}

// keepOne keeps, of the sets of roles that are whole, the one that is given or else the first.
func (c columns) keepOne(given map[string]string, sets ...[]string) {
	whole := slices.DeleteFunc(slices.Clone(sets), func(set []string) bool { return !c.Has(set...) })
	if len(whole) == 0 {
		return
	}
	kept := whole[0]
	for _, set := range whole {
		if given[set[0]] != "" || given[set[len(set)-1]] != "" {
			kept = set
		}
	}
	for _, role := range slices.Concat(sets...) {
		if !slices.Contains(kept, role) {
			delete(c, role)
		}
	}
}

func (c columns) Has(roles ...string) bool {
	return !slices.ContainsFunc(roles, func(role string) bool { _, found := c[role]; return !found })
}

// missing names what a trace needs and the columns lack, but for the time, which a fixed one does not have.
func (c columns) missing() string {
	lasts := c.Has("end") || c.Has("duration")
	switch {
	case c.Has("a", "b") && c.Has("start") != lasts:
		return "both the start and the end"
	case c.Has("a", "b"):
		return ""
	case c.Has("a") || c.Has("b") || c.Has("start"):
		return "the two nodes, a and b"
	case c.Has("x", "y") || c.Has("lat", "lon") || c.Has("xy") || c.Has("latlon") || c.Has("lonlat"):
		return ""
	}
	return "x and y, or lat and lon"
}

// Format is for columns that miss nothing.
func (c columns) Format() string {
	switch {
	case c.Has("a") && (c.Has("time") || c.Has("start")):
		return ContactListFormat
	case c.Has("a"):
		return EdgesFormat
	case c.Has("time"):
		return CSVFormat
	}
	return PlacementFormat
}

func (c columns) String() string {
	var parts []string
	for _, role := range strings.Fields("date time node x y xy lon ew lat ns latlon lonlat z a b start end duration state") {
		if found, ok := c[role]; ok && found.Heading != "" {
			parts = append(parts, role+"="+found.Heading)
		} else if ok {
			parts = append(parts, role+"="+strconv.Itoa(found.Index+1))
		}
	}
	return strings.Join(parts, ", ")
}
