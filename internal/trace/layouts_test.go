package trace

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/mobility"
)

// randomTable is a trace as rows of cells by role, with what it must give at some times.
type randomTable struct {
	rows      []map[string]string
	at, links map[float64]string
	step      float64
}

// spellings are some headings of each role. The role "" is a column that nothing needs.
var spellings = map[string][]string{
	"time": {"time", "t", "Timestamp", "gps_fix_timestamp"}, "node": {"node", "vehicle_id", "Device"},
	"x": {"x", "POS_X", "x (m)"}, "y": {"y", "POS_Y", "y[meter]"}, "xy": {"geometry", "WKT"}, "date": {"date", "Day"},
	"a": {"source", "from", "node1"}, "b": {"target", "to", "node2"}, "state": {"state", "what"},
	"start": {"start", "Begin"}, "end": {"end", "Stop"}, "duration": {"duration"}, "": {"weight", "battery"},
}

func drawNames(t *rapid.T) []string {
	pool := rapid.SampledFrom([][]string{{"0", "1", "2", "3"}, {"4", "17", "200"}, {"a", "b", "c"}, {"bus1", "bus2"}})
	return pool.Draw(t, "names")
}

// drawMotion has each node go at its own steady speed, or stand if there is one time.
func drawMotion(t *rapid.T, times int) randomTable {
	var table randomTable
	var places []string
	for _, name := range drawNames(t) {
		x, y := rapid.IntRange(200, 900).Draw(t, "x"), rapid.IntRange(200, 900).Draw(t, "y")
		speed := rapid.IntRange(-9, 9).Draw(t, "speed")
		for i := range times {
			east := fmt.Sprint(float64(x+10*i*speed) + 0.5)
			table.rows = append(table.rows, map[string]string{
				"node": name, "time": fmt.Sprint(10 * i), "x": east, "y": fmt.Sprint(y),
			})
		}
		places = append(places, fmt.Sprintf("%s %g %d", name, float64(x+5*min(times-1, 1)*speed)+0.5, y))
	}
	table.at = map[float64]string{5: strings.Join(places, ", ")}
	if times == 1 {
		table.each(func(row map[string]string) { delete(row, "time") })
	}
	return table
}

// drawLinks links each node with the next, from 0 s or from 20 s, for 20 s. The kind says how that is written.
func drawLinks(t *rapid.T, kind string) randomTable {
	table, names := randomTable{}, drawNames(t)
	up := map[int][]string{}
	for i := range names[1:] {
		from := 20 * rapid.IntRange(0, 1).Draw(t, "from")
		if kind == "graph" {
			from = 0
		}
		up[from] = append(up[from], names[i]+"-"+names[i+1])
		start, end := fmt.Sprint(from), fmt.Sprint(from+20)
		for _, row := range map[string][]map[string]string{
			"graph": {{}}, "contacts": {{"start": start, "end": end}}, "durations": {{"start": start, "duration": "20"}},
			"sightings": {{"time": end}}, "switches": {{"time": start, "state": "up"}, {"time": end, "state": "down"}},
		}[kind] {
			row["a"], row["b"] = names[i], names[i+1]
			table.rows = append(table.rows, row)
		}
	}
	table.links = map[float64]string{10: strings.Join(up[0], " ")}
	if kind != "graph" {
		table.links[30] = strings.Join(up[20], " ")
	}
	if kind == "sightings" {
		table.step = 20
	}
	return table
}

func (table randomTable) each(change func(row map[string]string)) {
	for _, row := range table.rows {
		change(row)
	}
}

// respell writes the times and positions of moving nodes in another of the ways that are read.
func (table randomTable) respell(t *rapid.T, blanks bool) {
	ways := []string{"plain", "Unix", "Unix milliseconds", "ISO", "date and time"}
	if !blanks {
		ways = append(ways, "point")
	}
	way := rapid.SampledFrom(ways).Draw(t, "way")
	table.each(func(row map[string]string) {
		since, _ := time.ParseDuration(row["time"] + "s")
		at := time.Date(2024, 2, 29, 23, 59, 45, 0, time.UTC).Add(since)
		switch way {
		case "Unix":
			row["time"] = fmt.Sprint(at.Unix())
		case "Unix milliseconds":
			row["time"] = fmt.Sprint(at.UnixMilli())
		case "ISO":
			row["time"] = at.Format(time.RFC3339)
		case "date and time":
			row["date"], row["time"] = at.Format("02/01/2006"), at.Format(time.TimeOnly)
		case "point":
			row["xy"] = "POINT (" + row["x"] + " " + row["y"] + ")"
			delete(row, "x")
			delete(row, "y")
		}
	})
}

// drawTable returns a trace in one of the layouts that are read: its headings, its rows and its columns' roles.
func drawTable(t *rapid.T, separator string) (table randomTable, headings string, lines, roles []string) {
	kinds := []string{"motion", "motion", "placement", "graph", "contacts", "durations", "sightings", "switches"}
	switch kind := rapid.SampledFrom(kinds).Draw(t, "kind"); kind {
	case "motion":
		table = drawMotion(t, rapid.IntRange(2, 6).Draw(t, "times"))
		table.respell(t, strings.TrimLeft(separator, " ") == "")
	case "placement":
		table = drawMotion(t, 1)
	default:
		table = drawLinks(t, kind)
	}
	roles = slices.Sorted(maps.Keys(table.rows[0]))
	for range rapid.IntRange(0, 2).Draw(t, "other columns") {
		roles = append(roles, "")
	}
	roles = rapid.Permutation(roles).Draw(t, "columns")
	// Beside a column called date, only a whole heading is known to be the time of day.
	var cells []string
	for _, role := range roles {
		known := spellings[role]
		if role == "time" && slices.Contains(roles, "date") {
			known = known[:3]
		}
		cells = append(cells, rapid.SampledFrom(known).Draw(t, "heading"))
	}
	headings = strings.Join(cells, separator)
	decimalComma := separator != "," && table.rows[0]["xy"] == "" && rapid.Bool().Draw(t, "decimal comma")
	for _, row := range rapid.Permutation(table.rows).Draw(t, "rows") {
		row[""] = fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "other"))
		for i, role := range roles {
			if cells[i] = row[role]; decimalComma {
				cells[i] = strings.Replace(cells[i], ".", ",", 1)
			}
		}
		lines = append(lines, strings.Join(cells, separator))
	}
	return table, headings, lines, roles
}

func (table randomTable) check(t *rapid.T, loaded *Trace, err error, text string) {
	if err != nil {
		t.Fatalf("%v\nfrom\n%s", err, text)
	}
	for seconds, want := range table.at {
		if got := snapshot(loaded.World(), seconds); got != want {
			t.Fatalf("at %g s: got %q, want %q from\n%s", seconds, got, want, text)
		}
	}
	for seconds, want := range table.links {
		if got := linksAt(t, loaded.World(), seconds); got != want || !loaded.Outline.LinksGiven {
			t.Fatalf("links at %g s: got %q, want %q from\n%s", seconds, got, want, text)
		}
	}
}

func TestEveryLayoutGivesTheSameTrace(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(rt *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ";", "\t", "|", " ", "   "}).Draw(rt, "separator")
		table, headings, lines, roles := drawTable(rt, separator)
		title := rapid.SampledFrom([]string{"", "Survey\n\n", "# run 7 of 9\n", "{\"run\": 7}\n"}).Draw(rt, "title")
		name := rapid.SampledFrom([]string{"trace", "trace.csv", "trace.txt"}).Draw(rt, "name")
		spec := mobility.Spec{ContactStep: inSeconds(table.step)}
		load := func(text string) (*Trace, error) {
			spec.Trace = []string{writeFile(t, dir, name, text)}
			return Load(spec)
		}
		bare := title + strings.Join(lines, "\n") + "\n"
		headed := title + headings + "\n" + strings.TrimPrefix(bare, title)
		loaded, err := load(headed)
		table.check(rt, loaded, err, headed)

		// With no headings it is read right, or refused with the numbers by which the columns can be given.
		spec.ContactStep = 0
		if loaded, err = load(bare); err == nil {
			table.check(rt, loaded, nil, bare)
			return
		}
		// Zeros may fall on the diagonal by chance.
		if strings.Contains(err.Error(), "adjacency matrix") {
			return
		}
		checkAsksFor(rt, err, []string{"columns", "format"})
		firstRow := strings.ReplaceAll(regexp.QuoteMeta(lines[0]), regexp.QuoteMeta(separator), " +")
		shown := regexp.MustCompile(fmt.Sprintf(`\[%d\]\n(.*\n)? +%s\n`, len(roles), firstRow))
		if !shown.MatchString(err.Error()) && !strings.Contains(err.Error(), "mobility.format") {
			rt.Fatalf("the first row is not shown in %v\nfrom\n%s", err, bare)
		}
		spec.ContactStep, spec.Columns = inSeconds(table.step), mobility.Columns{}
		for i, role := range roles {
			spec.Columns[role] = fmt.Sprint(i + 1)
		}
		delete(spec.Columns, "")
		loaded, err = load(bare)
		table.check(rt, loaded, err, bare)
	})
}
