package trace

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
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

func (r *linkTableReader) read(in *input) error {
	t := in.table
	in.line = t.firstLine
	sightings := t.columns.has("time") && !t.columns.has("state")
	if sightings && r.spec.ContactStep == 0 {
		return in.at(fmt.Errorf("each row is a sighting at one time; set mobility.contact_step to the time between scans, as in %s",
			t.sample.scanStep(t.columns["time"].index, r.tableTimes.statedUnit)))
	}
	if t.columns.has("state") && r.spec.ContactStep != 0 {
		return in.at(errors.New("mobility.contact_step does not apply to links that go up and down"))
	}
	return r.readRows(in, func(cells []string) error {
		a, b := plainID(t.cell(cells, "a")), plainID(t.cell(cells, "b"))
		if isNegative(a) || isNegative(b) {
			r.strangers.add(in.place())
			return nil
		}
		return r.row(t, cells, a, b)
	})
}

// plainID is nodeName for link tables, where 3.0 is node 3 too.
func plainID(cell string) string {
	if whole, isFloat := strings.CutSuffix(cell, ".0"); isFloat && isNumber(cell) {
		return whole
	}
	return nodeName(cell)
}

func isNegative(text string) bool { return strings.HasPrefix(text, "-") && isNumber(text) }

func (r *linkTableReader) row(t *table, cells []string, a, b string) error {
	if !t.columns.has("time") && !t.columns.has("start") {
		return r.link(a, b)
	}
	step := r.spec.ContactStep.Std()
	if t.columns.has("start") {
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
	if t.columns.has("state") {
		return r.addSwitch(a, b, at, t.cell(cells, "state"))
	}
	// A sighting stands for the step that ends with it, as SocioPatterns defines.
	return r.meet(a, b, at-step, at)
}

func (r *linkTableReader) time(t *table, cells []string, role string) (time.Duration, error) {
	return r.tableTimes.parseCell(t.cell(cells, role), t.cell(cells, "date"), t.columns[role], &t.decimals)
}

func (r *linkTableReader) interval(t *table, cells []string) (from, to time.Duration, err error) {
	from, err = r.time(t, cells, "start")
	if err != nil {
		return 0, 0, err
	}
	end := t.cell(cells, "end")
	switch {
	case t.columns.has("duration"):
		to, err = parseTimeIn(t.decimals.plain(t.cell(cells, "duration")), r.tableTimes.unitOf(t.columns["duration"]))
		to = min(to, maxSeconds*time.Second) + from
	case end == "-1" && from >= 0 || strings.EqualFold(end, "inf"):
		to = mobility.Forever
	default:
		to, err = r.time(t, cells, "end")
	}
	if err == nil && to < from {
		err = fmt.Errorf("the contact ends before it starts, at %s; if that column is its length, give it as duration in mobility.columns", quote(end))
	}
	return from, to, err
}

// linkStates says whether each word raises a link.
var linkStates = map[string]bool{
	"up": true, "on": true, "connect": true, "connected": true, "1": true,
	"down": false, "off": false, "disconnect": false, "disconnected": false, "0": false,
}

func (r *linkTableReader) addSwitch(nameA, nameB string, at time.Duration, state string) error {
	up, known := linkStates[strings.ToLower(state)]
	if !known {
		return fmt.Errorf("the state %s is neither up nor down", quote(state))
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
	r.calendar = r.tableTimes.timeKind != "" && r.tableTimes.timeKind != numericTime
	r.closeSwitches()
	r.warnOf(r.strangers, lang.Text("a negative id stands for an empty scan or a stranger, and its row is left out (%v)"))
	if err := r.meetings.finish(); err != nil {
		return err
	}
	return r.checkContactLengths()
}
