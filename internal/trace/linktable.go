package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// linkTableReader reads tables with a pair of nodes to a row: contacts from a start to an end, sightings at a time,
// links that go up and down, or the edges of a fixed graph.
type linkTableReader struct {
	meetings
	tableTimes tableTimes
	strangers  tally
}

func newLinkTableReader(r *reading) reader {
	return &linkTableReader{meetings: meetings{reading: r}, tableTimes: newTableTimes(r)}
}

func (r *linkTableReader) read(in *scan.Input) error {
	t := r.table
	in.Line = t.FirstLine
	sightings := t.Columns.Has("time") && !t.Columns.Has("state")
	if sightings && r.spec.ContactStep == 0 {
		return in.At(errors.New("each row is a sighting at one time; set mobility.contact_step to the time between scans"))
	}
	if t.Columns.Has("state") && r.spec.ContactStep != 0 {
		return in.At(errors.New("mobility.contact_step does not apply to links that go up and down"))
	}
	r.tableTimes.beginTable()
	return r.readRows(in, func(cells []string) error {
		a, b := plainID(t.Cell(cells, "a")), plainID(t.Cell(cells, "b"))
		if isNegative(a) || isNegative(b) {
			r.strangers.add(in.Place())
			return nil
		}
		return r.row(t, cells, a, b)
	})
}

// plainID is nodeName for link tables, where 3.0 is node 3 too.
func plainID(cell string) string {
	if whole, isFloat := strings.CutSuffix(cell, ".0"); isFloat && scan.IsNumber(cell) {
		return whole
	}
	return nodeName(cell)
}

func isNegative(text string) bool { return strings.HasPrefix(text, "-") && scan.IsNumber(text) }

func (r *linkTableReader) row(t *tabular.Table, cells []string, a, b string) error {
	if !t.Columns.Has("time") && !t.Columns.Has("start") {
		return r.link(a, b)
	}
	step := r.spec.ContactStep.Std()
	if t.Columns.Has("start") {
		from, to, err := r.interval(t, cells)
		if err != nil {
			return err
		}
		return r.meet(a, b, from, max(to, from+step))
	}
	at, err := r.tableTimes.parse(cells, "time")
	if err != nil {
		return err
	}
	switch state := strings.ToLower(t.Cell(cells, "state")); {
	case !t.Columns.Has("state"):
		// A sighting stands for the step that ends with it, as SocioPatterns defines.
		return r.meet(a, b, at-step, at)
	case state == "1" || slices.Contains(tabular.UpWords, state):
		return r.addSwitch(a, b, at, true)
	case state == "0" || slices.Contains(tabular.DownWords, state):
		return r.addSwitch(a, b, at, false)
	}
	return fmt.Errorf("the state %s is neither up nor down", scan.Quote(t.Cell(cells, "state")))
}

func (r *linkTableReader) interval(t *tabular.Table, cells []string) (from, to time.Duration, err error) {
	from, err = r.tableTimes.parse(cells, "start")
	if err != nil {
		return 0, 0, err
	}
	end := t.Cell(cells, "end")
	switch {
	case t.Columns.Has("duration"):
		c := t.Columns["duration"]
		unit := cmp.Or(timeUnits[shortUnit(c.Unit)], r.tableTimes.statedUnit, float64(time.Second))
		to, err = scan.ParseTimeIn(t.Decimals.Plain(c.Index, t.Cell(cells, "duration")), unit)
		to = min(to, scan.MaxSeconds*time.Second) + from
	case end == "-1" && from >= 0 || strings.EqualFold(end, "inf"):
		to = mobility.Forever
	default:
		to, err = r.tableTimes.parse(cells, "end")
	}
	if err == nil && to < from {
		err = fmt.Errorf("the contact ends before it starts, at %s; remove any thousands separator, and if that "+
			"column is its length, give it as duration in mobility.columns", scan.Quote(end))
	}
	return from, to, err
}

func (r *linkTableReader) finish() error {
	if err := r.tableTimes.settle(); err != nil {
		return err
	}
	r.calendar = r.tableTimes.timeKind != "" && r.tableTimes.timeKind != scan.NumericTime
	r.warnOf(r.strangers, lang.Text("a negative id stands for an empty scan or a stranger, and its row is left out (%v)"))
	return cmp.Or(r.meetings.finish(), r.checkContactLengths())
}
