package campaign

import (
	"context"
	"math"
	"strings"

	"electsim/analysis"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// extent is how many repetitions a point has so far.
type extent struct {
	repetitions int
	stopped     results.Stop
}

// runUntilNarrow runs in rounds. Each adds half as many repetitions again to the points whose intervals are still
// too wide. It depends only on the runs' results, so a second command takes the same steps over the stored runs.
func (c *Campaign) runUntilNarrow(ctx context.Context) (Summary, error) {
	until := c.scenario.Until
	for {
		var widths map[int]float64
		summary, err := c.runPlan(ctx, func() (err error) {
			widths, err = analysis.MedianWidth(c.Out, until.Metric)
			return err
		})
		if err != nil {
			return summary, err
		}
		c.laterRound = true
		growing := 0
		for point := range c.extents {
			if c.grow(point, widths) {
				growing++
			}
		}
		if err := c.makePlan(); err != nil || growing == 0 {
			return summary, err
		}
		c.notef("adding repetitions at %d of %d points, where the median of %s is not yet known within %s",
			growing, len(c.extents), until.Metric, percent(until.Within))
	}
}

// grow adds repetitions to a point, for all its algorithms, or decides that it gets no more.
func (c *Campaign) grow(point int, widths map[int]float64) bool {
	until, e := c.scenario.Until, &c.extents[point]
	where := ""
	if labels := c.scenario.Points[point].Labels; len(labels) > 0 {
		where = " at " + strings.Join(labels, ", ")
	}
	width, measured := widths[point]
	switch {
	case e.stopped != "":
	case !measured || math.IsNaN(width):
		e.stopped = results.StoppedUnmeasured
		c.notef("warning: no run%s has a value of %s, so no repetitions are added", where, until.Metric)
	case width <= until.Within:
		e.stopped = results.StoppedNarrow
	case e.repetitions >= until.Max:
		e.stopped = results.StoppedAtMax
		reached := "is only known within " + percent(width)
		if math.IsInf(width, 0) {
			reached = "has no bounded interval"
		}
		c.notef("warning: max stopped the repetitions%s after %d: the median of %s %s, where %s was asked for",
			where, until.Max, until.Metric, reached, percent(until.Within))
	default:
		e.repetitions = min(e.repetitions+(e.repetitions+1)/2, until.Max)
		return true
	}
	return false
}

func percent(share float64) string { return lang.English.Exact(math.Round(share*1e4)/100) + "%" }
