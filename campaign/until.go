package campaign

import (
	"context"
	"math"
	"slices"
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
// too wide. It depends only on the runs' results, so a second command goes on from the stored plan, and comes to
// the same end as one that was never stopped.
func (c *Campaign) runUntilNarrow(ctx context.Context) error {
	for more := true; more; c.laterRound = true {
		err := c.runPlan(ctx, func() (err error) {
			// Another command on the folder may be a round ahead.
			if more, err = c.resumeExtents(); more || err != nil {
				return err
			}
			more, err = c.planNextRound(ctx)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// planNextRound stores the plan that follows from the runs so far, and reports whether it has more runs.
func (c *Campaign) planNextRound(ctx context.Context) (more bool, err error) {
	until := c.scenario.Until
	widths, err := analysis.MedianWidth(c.Out, until.Metric)
	if err != nil {
		return false, err
	}
	growing := 0
	for point := range c.extents {
		if c.grow(point, widths) {
			growing++
		}
	}
	if err := c.makePlan(); err != nil {
		return false, err
	}
	if growing > 0 {
		c.notef("adding repetitions at %d of %d points, where the median of %s is not yet known within %s",
			growing, len(c.extents), until.Metric, percent(until.Within))
	}
	return growing > 0, asStorageError(writeJSON(ctx, c.folder, results.PlanFile, c.plan))
}

// resumeExtents takes from the stored plan how far `until` has come at each point that has not changed since, and
// reports whether that is further than this campaign had.
func (c *Campaign) resumeExtents() (further bool, err error) {
	if c.scenario.Until == nil {
		return false, nil
	}
	stored, err := results.ReadPlan(c.Out)
	if err != nil || stored.Until == nil || *stored.Until != *c.scenario.Until || c.holdsOutdatedRuns() {
		return false, nil
	}
	then, now := firstRuns(stored), firstRuns(c.plan)
	reached := map[string]extent{}
	for _, run := range stored.Runs {
		key := then[run.Point]
		reached[key] = extent{max(reached[key].repetitions, run.Repetition), stored.Points[run.Point].Stopped}
	}
	for point, own := range c.extents {
		e := reached[now[point]]
		if e.repetitions > own.repetitions || e.repetitions == own.repetitions && own.stopped == "" && e != own {
			c.extents[point], further = e, true
		}
	}
	if !further {
		return false, nil
	}
	return true, c.makePlan()
}

// firstRuns identifies each point of a plan by the names of its first repetition's runs.
func firstRuns(plan *results.Plan) []string {
	names := make([]string, len(plan.Points))
	for _, run := range plan.Runs {
		if run.Repetition == 1 {
			names[run.Point] += run.Run
		}
	}
	return names
}

// holdsOutdatedRuns reports whether another build's results decided the stored plan.
func (c *Campaign) holdsOutdatedRuns() bool {
	outdated := c.outdated()
	return outdated != nil && slices.ContainsFunc(c.jobs, func(j job) bool {
		if j.Repetition > 1 {
			return false
		}
		record, err := results.ReadRecord(results.RunDir(c.Out, j.Run))
		return err == nil && outdated(record)
	})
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
