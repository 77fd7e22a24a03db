package trace

import (
	"errors"
	"fmt"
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
	// switches are the rows of a table with a state column, between the nodes' indices.
	switches  []mobility.LinkChange
	strangers tally
}

func newLinkTableReader(r *reading) reader {
	return &linkTableReader{meetings: meetings{reading: r}, tableTimes: newTableTimes(r)}
}

func (r *linkTableReader) read(in *scan.Input) error {
	t := r.table
	in.Line = t.FirstLine
	sightings := t.Columns.Has("time") && !t.Columns.Has("state")
	if sightings && r.spec.ContactStep == 0 {
		return in.At(fmt.Errorf("each row is a sighting at one time; set mobility.contact_step to the time between scans, as in %s",
			t.Sample.ScanStep(t.Columns["time"].Index, r.tableTimes.statedUnit)))
	}
	if t.Columns.Has("state") && r.spec.ContactStep != 0 {
		return in.At(errors.New("mobility.contact_step does not apply to links that go up and down"))
	}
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
	at, err := r.time(t, cells, "time")
	if err != nil {
		return err
	}
	if t.Columns.Has("state") {
		return r.addSwitch(a, b, at, t.Cell(cells, "state"))
	}
	// A sighting stands for the step that ends with it, as SocioPatterns defines.
	return r.meet(a, b, at-step, at)
}

func (r *linkTableReader) time(t *tabular.Table, cells []string, role string) (time.Duration, error) {
	return r.tableTimes.parseCell(t.Cell(cells, role), t.Cell(cells, "date"), t.Columns[role], &t.Decimals)
}

func (r *linkTableReader) interval(t *tabular.Table, cells []string) (from, to time.Duration, err error) {
	from, err = r.time(t, cells, "start")
	if err != nil {
		return 0, 0, err
	}
	end := t.Cell(cells, "end")
	switch {
	case t.Columns.Has("duration"):
		to, err = scan.ParseTimeIn(t.Decimals.Plain(t.Cell(cells, "duration")), r.tableTimes.unitOf(t.Columns["duration"]))
		to = min(to, scan.MaxSeconds*time.Second) + from
	case end == "-1" && from >= 0 || strings.EqualFold(end, "inf"):
		to = mobility.Forever
	default:
		to, err = r.time(t, cells, "end")
	}
	if err == nil && to < from {
		err = fmt.Errorf("the contact ends before it starts, at %s; if that column is its length, give it as duration in mobility.columns", scan.Quote(end))
	}
	return from, to, err
}

func (r *linkTableReader) addSwitch(nameA, nameB string, at time.Duration, state string) error {
	up, known := tabular.LinkStates[strings.ToLower(state)]
	if !known {
		return fmt.Errorf("the state %s is neither up nor down", scan.Quote(state))
	}
	a, err := r.node(nameA)
	if err != nil {
		return err
	}
	b, err := r.node(nameB)
	if err != nil {
		return err
	}
	r.end = max(r.end, at)
	r.switches = append(r.switches, mobility.LinkChange{At: at, A: int(min(a.index, b.index)), B: int(max(a.index, b.index)), Up: up})
	return r.countSample()
}

// closeSwitches makes a meeting of each time from an up to the first down.
func (r *linkTableReader) closeSwitches() {
	open := map[[2]int]int{}
	for _, change := range netChanges(r.switches) {
		pair := [2]int{change.A, change.B}
		switch {
		case change.A == change.B:
		case change.Up:
			open[pair] = len(r.list)
			r.list = append(r.list, meeting{int32(change.A), int32(change.B), change.At, mobility.Forever})
		default:
			r.list[open[pair]].to = change.At
		}
	}
}

func (r *linkTableReader) finish() error {
	if err := r.tableTimes.settle(); err != nil {
		return err
	}
	r.calendar = r.tableTimes.timeKind != "" && r.tableTimes.timeKind != scan.NumericTime
	r.closeSwitches()
	r.warnOf(r.strangers, lang.Text("a negative id stands for an empty scan or a stranger, and its row is left out (%v)"))
	if err := r.meetings.finish(); err != nil {
		return err
	}
	return r.checkContactLengths()
}
