package trace

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/spreadsheet"
	"electsim/internal/trace/internal/tabular"
)

// WritableFormats lists the formats that Write takes.
func WritableFormats() []string { return []string{ns2Format, bonnMotionFormat, tabular.CSVFormat} }

// CheckWritable refuses a format that cannot hold the trace, and returns what the format would lose.
func (t *Trace) CheckWritable(format string) (warnings []lang.Message, err error) {
	if !slices.Contains(WritableFormats(), format) {
		return nil, badinput.Errorf("cannot write the format %q; %s", format, badinput.Suggest(format, WritableFormats()))
	}
	if err := t.NeedPositions(); err != nil {
		return nil, err
	}
	var absent, renamed tally
	for id, track := range t.World().Tracks {
		// A table keeps when a node enters and leaves, but not its absence in between.
		first := track.Presence[0]
		if len(track.Presence) > 1 || format != tabular.CSVFormat && (first.From > 0 || first.To < t.Length) {
			absent.add(nodeCalled(track.Name))
		}
		if track.Name != strconv.Itoa(id) && format == bonnMotionFormat {
			renamed.add(lang.Text("%s becomes %d", track.Name, id))
		}
	}
	r := &remarks{name: nameOf(t.Spec)}
	r.warnOf(absent, lang.Text("presence is lost: a node that comes and goes (%v) will seem to be there while it is "+
		"away; with mobility.presence set to sampled, it still enters and leaves on time"))
	r.warnOf(renamed, lang.Text("names are lost, since BonnMotion numbers nodes by their line (%v)"))
	return r.warnings, nil
}

// NeedPositions refuses a contact trace.
func (t *Trace) NeedPositions() error {
	if t.Outline.LinksGiven {
		return badinput.Errorf("%s: it gives links, and has no positions; `trace links` prints them", nameOf(t.Spec))
	}
	return nil
}

// Write writes the trace in a format that CheckWritable has accepted.
func (t *Trace) Write(w io.Writer, format string) error {
	// A bufio.Writer keeps its first error for Flush.
	out := writer{Writer: bufio.NewWriter(w)}
	for _, track := range t.World().Tracks {
		out.threeD = out.threeD || slices.ContainsFunc(track.Waypoints, func(w mobility.Waypoint) bool { return w.Z != 0 })
	}
	switch format {
	case ns2Format:
		out.ns2(t)
	case bonnMotionFormat:
		out.bonnMotion(t)
	default:
		if err := out.csv(t); err != nil {
			return err
		}
	}
	return out.Flush()
}

// wholePath runs from a node's entry to its exit, or to the end of the trace.
func (t *Trace) wholePath(track mobility.Track) []mobility.Waypoint {
	from, to := track.Presence[0].From, track.Presence[len(track.Presence)-1].To
	return track.Between(from, max(from, min(to, max(t.Length, track.Waypoints[len(track.Waypoints)-1].At))))
}

type writer struct {
	*bufio.Writer
	threeD bool
}

func (w writer) printf(format string, args ...any) { _, _ = fmt.Fprintf(w, format, args...) }

func (w writer) coordinates(p mobility.Point) []string {
	if w.threeD {
		return []string{FormatMetres(p.X), FormatMetres(p.Y), FormatMetres(p.Z)}
	}
	return []string{FormatMetres(p.X), FormatMetres(p.Y)}
}

func (w writer) row(name string, at time.Duration, p mobility.Point) []string {
	return append([]string{FormatSeconds(at), spreadsheet.Text(name)}, w.coordinates(p)...)
}

// ns2 numbers the nodes from 0, as ns-2 and ns-3 need, and keeps their names in comments.
func (w writer) ns2(t *Trace) {
	for id, track := range t.World().Tracks {
		if track.Name != strconv.Itoa(id) {
			// Go's quoting never ends a line with a backslash, which would continue a Tcl comment.
			w.printf("# node %d is %q\n", id, track.Name)
		}
		path := t.wholePath(track)
		for axis, value := range (writer{threeD: true}).coordinates(path[0].Point) {
			w.printf("$node_(%d) set %c_ %s\n", id, "XYZ"[axis], value)
		}
		for i, to := range path[1:] {
			w.ns2Leg(id, path[i], to)
		}
		if last := path[len(path)-1]; len(path) > 1 {
			w.ns2Leg(id, last, last)
		}
	}
}

func (w writer) ns2Leg(id int, from, to mobility.Waypoint) {
	at, target := FormatSeconds(from.At), w.coordinates(to.Point)
	if mobility.IsJump(from, to) {
		for axis, value := range target {
			w.printf("$ns_ at %s \"$node_(%d) set %c_ %s\"\n", FormatSeconds(to.At), id, "XYZ"[axis], value)
		}
		return
	}
	w.printf("$ns_ at %s \"$node_(%d) setdest %s %s\"\n",
		at, id, strings.Join(target, " "), strconv.FormatFloat(mobility.Speed(from, to), 'f', -1, 64))
}

// bonnMotion writes no comments in 2D, since INET would count them as nodes.
func (w writer) bonnMotion(t *Trace) {
	if w.threeD {
		w.printf("#3D\n")
	}
	tracks := t.World().Tracks
	next := len(t.wholePath(tracks[min(1, len(tracks)-1)]))
	for id, track := range tracks {
		path := t.wholePath(track)
		// A first line of 4 or 8 waypoints could also be read as 3D. One of 1 or 2, or as long as the next, could be
		// a table's row.
		for id == 0 && !w.threeD && (len(path)%4 == 0 || len(path) < 3 || len(path) == next && len(tracks) > 1) {
			path = append(path, path[len(path)-1])
		}
		var words []string
		for _, waypoint := range path {
			words = append(append(words, FormatSeconds(waypoint.At)), w.coordinates(waypoint.Point)...)
		}
		w.printf("%s\n", strings.Join(words, " "))
	}
}

func (w writer) csv(t *Trace) error {
	rows := csv.NewWriter(w)
	headings := []string{"time", "node", "x", "y", "z"}
	// Motion that would be doubted on reading gets its units spelt out.
	unitless := &reading{assumedTimeUnit: true, assumedMetres: true}
	if unitless.checkSpeeds(t.World()) != nil || t.Motion().Fastest > fastest {
		headings = []string{"time_s", "node", "x_m", "y_m", "z_m"}
	}
	// A csv.Writer keeps its first error too.
	_ = rows.Write(headings[:2+len(w.coordinates(mobility.Point{}))])
	for _, track := range t.World().Tracks {
		path := withoutRepeatedTimes(t.wholePath(track))
		for i, waypoint := range path {
			// A long leg gets samples along it, or it would be read back as a gap.
			for at := path[max(i-1, 0)].At + longGap; at < waypoint.At && track.PresentAt(at); at += longGap {
				_ = rows.Write(w.row(track.Name, at, track.PositionAt(at)))
			}
			_ = rows.Write(w.row(track.Name, waypoint.At, waypoint.Point))
		}
	}
	rows.Flush()
	return rows.Error()
}

// withoutRepeatedTimes makes each jump begin a nanosecond early.
func withoutRepeatedTimes(path []mobility.Waypoint) (kept []mobility.Waypoint) {
	for len(path) > 0 {
		arrival := path[0]
		for len(path) > 1 && path[1].At == arrival.At {
			path = path[1:]
		}
		if arrival.At--; arrival.Point != path[0].Point && len(kept) > 0 && kept[len(kept)-1].At < arrival.At {
			kept = append(kept, arrival)
		}
		kept, path = append(kept, path[0]), path[1:]
	}
	return kept
}

// WritePositions writes, as CSV, where each node is at each of the times at which it is present.
func (t *Trace) WritePositions(w io.Writer, times []time.Duration) error {
	rows := csv.NewWriter(w)
	_ = rows.Write([]string{"time", "node", "x", "y", "z"})
	for _, at := range times {
		for _, track := range t.World().Tracks {
			if track.PresentAt(at) {
				_ = rows.Write(writer{threeD: true}.row(track.Name, at, track.PositionAt(at)))
			}
		}
	}
	rows.Flush()
	return rows.Error()
}

// WriteLinks writes, as CSV, a row for each link at each of the times. Given links take no notice of the range.
func (t *Trace) WriteLinks(w io.Writer, times []time.Duration, radioRange float64) error {
	rows := csv.NewWriter(w)
	_ = rows.Write([]string{"time", "a", "b"})
	name := func(id int) string { return spreadsheet.Text(t.World().Tracks[id].Name) }
	for _, at := range times {
		pairs, err := t.World().LinksAt(radioRange, at)
		if err != nil {
			return badinput.Mark(err)
		}
		for _, pair := range pairs {
			_ = rows.Write([]string{FormatSeconds(at), name(pair[0]), name(pair[1])})
		}
	}
	rows.Flush()
	return rows.Error()
}

// FormatSeconds spells a time exactly, in seconds.
func FormatSeconds(t time.Duration) string {
	text := fmt.Sprintf("%d.%09d", t.Abs()/time.Second, t.Abs()%time.Second)
	if t < 0 {
		text = "-" + text
	}
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// FormatMetres spells a coordinate to the micrometre.
func FormatMetres(value float64) string {
	// Adding 0 turns -0 into 0.
	return strconv.FormatFloat(math.Round(value*1e6)/1e6+0, 'f', -1, 64)
}
