package trace

import (
	"math"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/trace/internal/tabular"
)

// checkNodeColumn refuses a node column that numbers the rows.
func (r *csvReader) checkNodeColumn() error {
	times := map[time.Duration]bool{}
	if name, _ := tabular.SplitHeading(r.nodeHeading); r.samples == len(r.nodes) && (name == "id" || name == "name") {
		for _, n := range r.nodes {
			times[n.samples[0].At] = true
		}
	}
	if len(times) > 1 {
		return r.errorf("the column %s differs in every row, so it seems to number rows and not nodes; "+
			"set mobility.columns to %s with the node's column, or to %s for one node",
			scan.Quote(r.nodeHeading), tabular.Hint(r.spec.Columns, "node", "N"), tabular.Hint(r.spec.Columns, "node", tabular.NoColumn))
	}
	return nil
}

// checkLatitudeFirst refuses an x and y that are degrees only if x is the latitude, and would pass for metres.
func (r *csvReader) checkLatitudeFirst() error {
	box, pace := r.extent()
	swapped := func(p mobility.Point) bool {
		return !couldBeDegrees(p) && couldBeDegrees(mobility.Point{X: p.Y, Y: p.X})
	}
	if r.spec.Degrees != nil || pace > 0 || !swapped(box.Min) || !swapped(box.Max) {
		return nil
	}
	if size := math.Hypot(box.Max.X-box.Min.X, box.Max.Y-box.Min.Y); size == 0 || size >= 1 {
		return nil
	}
	return r.errorf("x and y (%g to %g, %g to %g) could be metres, or latitude and longitude; "+
		"give their columns as lat and lon in mobility.columns, or set mobility.degrees to false", box.Min.X, box.Max.X, box.Min.Y, box.Max.Y)
}

// checkDayNumbers refuses dates that a spreadsheet saved as its count of days since 1900, which would pass for seconds.
func (r *csvReader) checkDayNumbers() error {
	const from1982, until2064, shortestStep = 30_000 * time.Second, 60_000 * time.Second, 10 * time.Millisecond
	var steps []time.Duration
	for _, n := range r.nodes {
		if r.assumedTimeUnit == 0 || n.samples[0].At < from1982 || n.samples[len(n.samples)-1].At > until2064 {
			return nil
		}
		for i := 1; i < len(n.samples); i++ {
			steps = append(steps, n.samples[i].At-n.samples[i-1].At)
		}
	}
	if len(steps) > 0 && median(steps) < shortestStep {
		return r.errorf("its times look like a spreadsheet's day numbers; set mobility.time_unit to d, or to s if they are seconds")
	}
	return nil
}

// warnOfSimilarNames looks for one node that was typed in two ways.
func (r *csvReader) warnOfSimilarNames() {
	var similar tally
	names := map[string]string{}
	for _, n := range r.sortedNodes() {
		plain := strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(n.name)), ""))
		plain = strings.TrimLeft(strings.TrimRight(strings.TrimSuffix(plain, ".0"), ".,;"), "0")
		if other, taken := names[plain]; taken {
			similar.add(lang.Text("%s and %s", scan.Quote(other), scan.Quote(n.name)))
		}
		names[plain] = n.name
	}
	r.warnOf(similar, lang.Text("names that differ only in spelling are read as different nodes (%v); spell them alike if they are one"))
}
