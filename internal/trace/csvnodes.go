package trace

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"electsim/internal/mobility"
	"electsim/internal/spreadsheet"
	"electsim/internal/trace/internal/tabular"
)

// mergeWatch looks for signs that the rows which are read as one node are those of several.
type mergeWatch struct {
	rows []watchedRow
	// brokenAt is the line at which the times of a file with no node column first repeat or turn back, or 0.
	brokenAt int
}

type watchedRow struct {
	node  *node
	cells []string
	mobility.Waypoint
}

// watch is called before the sample is added to its node.
func (f *csvFile) watch(n *node, cells []string, sample mobility.Waypoint) {
	if f.spec.Columns["node"] != "" || f.sumo || len(f.spare) == 0 {
		return
	}
	breaks := f.merges.brokenAt == 0 && !f.Columns.Has("node") && breaksOrder(n.samples, sample.At)
	if breaks {
		f.merges.brokenAt = f.in.Line
	}
	if breaks || len(f.merges.rows) < 5*tabular.SampleRows {
		f.merges.rows = append(f.merges.rows, watchedRow{n, slices.Clone(cells), sample})
	}
}

// breaksOrder reports whether a time repeats the first, or turns against the direction that the others run in.
func breaksOrder(samples []mobility.Waypoint, at time.Duration) bool {
	if len(samples) == 0 {
		return false
	}
	first, last := samples[0].At, samples[len(samples)-1].At
	return at == first || cmp.Compare(first, last)*cmp.Compare(last, at) < 0
}

// checkMerges refuses a file that has a column by which its paths fall apart into much shorter ones.
func (f *csvFile) checkMerges() error {
	whole, _ := f.merges.split(-1)
	best, shortest := -1, math.Inf(1)
	for _, column := range f.spare {
		length, sound := f.merges.split(column)
		if sound && length < shortest {
			best, shortest = column, length
		}
	}
	given := f.spec.Columns
	asItIs := tabular.NoColumn
	if f.Columns.Has("node") {
		asItIs = f.Spell(f.Columns["node"].Index)
	}
	switch {
	case best >= 0 && (f.merges.brokenAt > 0 || shortest < whole/3):
		f.in.Line = cmp.Or(f.merges.brokenAt, f.FirstLine)
		return f.in.At(fmt.Errorf("the rows look like those of several nodes, told apart by column %s; set mobility.columns to %s, or to %s if not",
			f.Spell(best), tabular.Hint(given, "node", f.Spell(best)), tabular.Hint(given, "node", asItIs)))
	case f.merges.brokenAt > 0:
		f.in.Line = f.merges.brokenAt
		return f.in.At(fmt.Errorf("the times look like those of several nodes, but no column is known to name them; "+
			"set mobility.columns to %s with that column, or to %s for one node", tabular.Hint(given, "node", "N"), tabular.Hint(given, "node", tabular.NoColumn)))
	}
	return nil
}

// split returns the length of all paths if a column told the nodes apart, and whether it could: it holds ids
// that come again, under each of which time runs one way.
func (w *mergeWatch) split(column int) (length float64, sound bool) {
	type key struct {
		node *node
		id   string
	}
	paths := map[key][]mobility.Waypoint{}
	ids := map[string]bool{}
	sound = true
	for _, row := range w.rows {
		k := key{node: row.node}
		if column >= 0 && column < len(row.cells) {
			k.id = row.cells[column]
		}
		if !ids[k.id] && !tabular.IsID(k.id) && column >= 0 {
			return 0, false
		}
		ids[k.id] = true
		if path := paths[k]; len(path) > 0 {
			length += path[len(path)-1].Distance(row.Point)
			sound = sound && !breaksOrder(path, row.At)
		}
		paths[k] = append(paths[k], row.Waypoint)
	}
	recur := 2*len(paths) <= len(w.rows) || w.brokenAt > 0 && len(w.rows) < 4
	return length, sound && len(ids) > 1 && recur
}

// nodeName undoes what writers do to a name.
func nodeName(cell string) string {
	name := norm.NFC.String(cell)
	// Writing puts an apostrophe before a name that looks like a formula.
	if bare, guarded := strings.CutPrefix(name, "'"); guarded && spreadsheet.Text(bare) == name {
		return bare
	}
	// NumPy and MATLAB write 12 as 1.2000000e+01.
	if strings.Contains(name, ".") && (strings.Contains(name, "e+") || strings.Contains(name, "E+")) {
		value, err := strconv.ParseFloat(name, 64)
		if err == nil && value == math.Trunc(value) && math.Abs(value) < 1e7 {
			return strconv.Itoa(int(value))
		}
	}
	return name
}
