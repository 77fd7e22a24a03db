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

// kind is a table of positions or one of links. Its roles are what a column can be for, each with groups of headings.
// Earlier groups win: beside vehicle_id, a column called id usually numbers the rows.
type kind struct {
	links bool
	roles map[string][]string
}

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
		"time": timeHeadings,
		"date": dateHeadings,
		"a":    {"a i u src source nodea node1 id1 ida usera user1 devicea device1 host1 sender observer", "from"},
		"b": {
			"b j v dst dest destination target nodeb node2 id2 idb userb user2 deviceb device2 host2 receiver peer", "to",
		},
		"start":    {"start starttime timestart tstart begin onset up uptime firstseen début debut"},
		"end":      {"end endtime timeend tend stop terminus down downtime lastseen fin"},
		"duration": {"duration durée duree"},
		"state":    nil,
	}
	// roleWords settle a role that no whole heading does, if exactly one heading has one of them: gps_fix_timestamp.
	roleWords = map[string]string{
		"time": "timestamp datetime", "lat": "lat latitude", "lon": "lon lng longitude", "xy": "geometry geom wkt",
		"a": "from source src", "b": "to target dst destination",
	}
)

// NoColumn, given for a role, keeps it from being looked for.
const NoColumn = "none"

var (
	unitSuffix = regexp.MustCompile(`^(.+?)(?:\s*[(\[]([^)\]]*)[)\]]|[_ /](s|sec|ms|us|ns|min|m|km|cm|mm|ft|deg|utc|` +
		`(?:nano|micro|milli|centi|kilo)?(?:second|meter|metre)s?|minutes|hours|feet|degrees))$`)
	headingWord = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\d+`)
	notLetters  = regexp.MustCompile(`[^\pL\d]+`)
	oneLetter   = regexp.MustCompile(`^\pL$`)
	digits      = regexp.MustCompile(`\d+`)
)

// Column is where a role is in each row.
type Column struct {
	Index         int
	Heading, Unit string
}

// CountsFrames reports whether the heading says that the times are frame numbers.
func (c Column) CountsFrames() bool { return hasWord(c.Heading, "frame frames tick ticks") }

// SplitHeading turns "Pos X (km)" into posx and km.
func SplitHeading(heading string) (name, unit string) {
	name = strings.ToLower(strings.TrimSpace(heading))
	if match := unitSuffix.FindStringSubmatch(name); match != nil {
		name, unit = match[1], strings.TrimSpace(match[2]+match[3])
	} else if strings.HasSuffix(name, "e7") {
		unit = "e7"
	}
	return notLetters.ReplaceAllString(name, ""), unit
}

// hasWord reports whether one of the words is in a heading such as gps_fix_timestamp or fromPersonId.
func hasWord(heading, words string) bool {
	return slices.ContainsFunc(headingWord.FindAllString(heading, -1), func(word string) bool {
		return slices.Contains(strings.Fields(words), strings.ToLower(word))
	})
}

func (t *Table) headingsWith(words string) (indices []int) {
	for i, heading := range t.Headings {
		if hasWord(heading, words) {
			indices = append(indices, i)
		}
	}
	return indices
}

// columns are by role.
type columns map[string]Column

func sortedRoles[T any](byRole map[string]T) []string { return slices.Sorted(maps.Keys(byRole)) }

// kindsOf returns the kinds of table that have all the given roles. It refuses roles that no kind has together.
func kindsOf(given map[string]string, format string) ([]kind, error) {
	kinds := []kind{{false, positionRoles}, {true, linkRoles}}
	all := slices.Concat(sortedRoles(positionRoles), sortedRoles(linkRoles))
	slices.Sort(all)
	for _, role := range sortedRoles(given) {
		if !slices.Contains(all, role) {
			return nil, fmt.Errorf("mobility.columns: no column is for %q; %s",
				role, badinput.Suggest(role, slices.Compact(all)))
		}
		kinds = slices.DeleteFunc(kinds, func(k kind) bool { _, has := k.roles[role]; return !has })
	}
	switch {
	case len(kinds) == 0:
		return nil, fmt.Errorf("mobility.columns: %s mixes the roles of positions with those of links", sortedRoles(given))
	case len(kinds) == 1 || format == CSVFormat:
		return kinds, nil
	case format == PlacementFormat:
		return kinds[:1], nil
	}
	return kinds[1:], nil
}

// chooseKind gives the columns the roles of the kind that fits best: one that misses nothing, then the one with most.
func (t *Table) chooseKind(kinds []kind, spec mobility.Spec) {
	for _, k := range kinds {
		other := *t
		other.findColumns(k, spec)
		was, is := t.Columns.missing() == "", other.Columns.missing() == ""
		if t.Columns == nil || is && !was || is == was && len(other.Columns) > len(t.Columns) {
			*t = other
		}
	}
}

// findColumns gives the columns their roles. What the spec gives, by heading or number, is not looked for.
func (t *Table) findColumns(k kind, spec mobility.Spec) {
	given := spec.Columns
	t.Columns, t.named, t.problem = columns{}, 0, ""
	names := make([]string, t.Width)
	for i, heading := range t.Headings {
		names[i], _ = SplitHeading(heading)
	}
	for _, role := range sortedRoles(given) {
		number, _ := strconv.Atoi(given[role])
		isIt := func(heading string) bool { return strings.EqualFold(heading, strings.TrimSpace(given[role])) }
		if number >= 1 && number <= t.Width {
			t.named += len(t.bestMatches(names, k.roles[role]))
			t.take(role, number-1)
		} else if index := slices.IndexFunc(t.Headings, isIt); index >= 0 {
			t.named++
			t.take(role, index)
		} else if given[role] != NoColumn {
			t.problem = fmt.Sprintf("mobility.columns gives %s for %s, but there is no such column",
				scan.Quote(given[role]), role)
		}
	}
	for _, role := range sortedRoles(k.roles) {
		groups := k.roles[role]
		if role == "z" && spec.Dimensions != 3 {
			groups = groups[:1]
		}
		matches := t.bestMatches(names, groups)
		if given[role] != "" || len(matches) == 0 {
			continue
		}
		t.take(role, matches[0])
		t.named++
		if len(matches) > 1 && role != "speed" {
			t.problem = fmt.Sprintf("both columns %d and %d could be the %s", matches[0]+1, matches[1]+1, role)
		}
	}
	for _, role := range []string{"time", "a", "b", "lat", "lon", "xy"} {
		_, applies := k.roles[role]
		// A column called date is the time only if nothing else is.
		wanted := role == "time" && !t.Columns.timed() && !t.Columns.Has("date") || t.Columns.missing() != ""
		matches := slices.DeleteFunc(t.headingsWith(roleWords[role]), t.isUsed)
		if applies && wanted && len(matches) == 1 && !t.Columns.Has(role) && given[role] == "" {
			t.take(role, matches[0])
			t.named++
		}
	}
	t.Columns.dropRivals(given, spec.Dimensions)
}

func (t *Table) take(role string, index int) {
	c := Column{Index: index}
	if t.Headings != nil {
		c.Heading = t.Headings[index]
		_, c.Unit = SplitHeading(c.Heading)
	}
	t.Columns[role] = c
}

func (t *Table) bestMatches(names, groups []string) (matches []int) {
	for _, group := range groups {
		spellings := strings.Fields(group)
		for i, name := range names {
			if slices.Contains(spellings, name) && !t.isUsed(i) {
				matches = append(matches, i)
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

// findByWords adds the columns whose cells say in words what they are for: up and down, or N and S, or E and W.
// Leaving them out would change the meaning of the others.
func (t *Table) findByWords(given map[string]string) {
	find := func(words []string) int {
		unused := t.Unused()
		if i := slices.IndexFunc(unused, func(i int) bool { return t.holdsOnly(i, words) }); i >= 0 {
			return unused[i]
		}
		return -1
	}
	found := map[string]int{"state": -1, "ns": -1, "ew": -1}
	if t.Columns.Has("a", "time") {
		found["state"] = find(slices.Concat(UpWords, DownWords))
	} else if t.Columns.Has("lat") {
		found["ns"], found["ew"] = find(Hemispheres["ns"]), find(Hemispheres["ew"])
	}
	for role, i := range found {
		// One column of compass points on its own may be the direction of travel.
		sure := role == "state" || found["ns"] >= 0 && found["ew"] >= 0 ||
			slices.Contains(t.headingsWith("ns ew n e lat lon latitude longitude hemisphere hemi"), i)
		if i >= 0 && sure && given[role] == "" {
			t.take(role, i)
		}
	}
}

// positionSets are the sets of roles that give a position, the preferred one first.
var positionSets = [][]string{{"lat", "lon"}, {"x", "y"}, {"latlon"}, {"lonlat"}, {"xy"}}

// dropRivals leaves one source for each quantity.
func (c columns) dropRivals(given map[string]string, dimensions int) {
	if c.Has("date") && !c.timed() && given["time"] == "" {
		c["time"] = c["date"]
		delete(c, "date")
	}
	if dimensions == 2 {
		delete(c, "z")
	}
	c.keepOne(given, positionSets...)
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

func (c columns) timed() bool { return c.Has("time") || c.Has("start") }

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
	case slices.ContainsFunc(positionSets, func(set []string) bool { return c.Has(set...) }):
		return ""
	}
	return "x and y, or lat and lon"
}

// Format is for columns that miss nothing.
func (c columns) Format() string {
	switch {
	case c.Has("a") && c.timed():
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
	const order = "date time node x y xy lon ew lat ns latlon lonlat z a b start end duration state"
	for _, role := range strings.Fields(order) {
		if found, ok := c[role]; ok && found.Heading != "" {
			parts = append(parts, role+"="+found.Heading)
		} else if ok {
			parts = append(parts, role+"="+strconv.Itoa(found.Index+1))
		}
	}
	return strings.Join(parts, ", ")
}
