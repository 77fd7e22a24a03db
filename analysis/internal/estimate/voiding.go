package estimate

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

const (
	// Below this mean degree, nine nodes in ten have nobody to talk to.
	leastDegree = 0.1
	// With more components than this share of the nodes, most components are one node.
	mostComponents = 2.0 / 3
	// A trace in which less than this share of the nodes is present at the start has its first election among few.
	leastPresent = 0.5
)

// voided reports whether no winner may be named between two groups on a metric.
func (s *Study) voided(group, other *Group, metric metrics.Metric) bool {
	return promisesDiffer(group, other, metric) || slices.ContainsFunc(s.Caveats, func(c Caveat) bool {
		return c.Voids && c.Concerns([]*Group{group, other}, []metrics.Metric{metric})
	})
}

// caveatsOnSettings finds the worlds in which a comparison does not mean what it seems to.
func (s *Study) caveatsOnSettings() []Caveat {
	var caveats []Caveat
	add := func(holds func(*Point) bool, voids func(metrics.Metric) bool, text func([]*Group) lang.Message) {
		if points := lists.Filter(s.Points, holds); points != nil {
			caveat := Caveat{Message: text(GroupsAt(points)), Points: points, Voids: voids != nil, InFigures: true}
			if voids != nil {
				caveat.Metrics = lists.Filter(s.Table.Metrics, voids)
			}
			caveats = append(caveats, caveat)
		}
	}
	add(nobodyLinked, func(metrics.Metric) bool { return true }, func([]*Group) lang.Message {
		return lang.Warning("no-links", "Hardly any node ever has a neighbour, so each elects itself. No winner is marked.")
	})
	add(fewPresent, ofFirstElection, func(groups []*Group) lang.Message {
		return lang.Warning("few-present",
			"Only %.0f of %d nodes are present at the start, so no winner is marked for the first election.",
			Typical(groups, "present_at_start"), groups[0].Point.Settings.Nodes)
	})
	add(mostlyIsolated, ofFirstElection, func(groups []*Group) lang.Message {
		return lang.Warning("isolation",
			"The finish line is crossed by isolation, with %.0f leaders in as many components for %.0f nodes. "+
				"No winner is marked for the first election.", components(groups), Typical(groups, "present_at_start"))
	})
	add(decidedByPhase, ofRecovery, func([]*Group) lang.Message {
		return lang.Warning("fixed-fault-time",
			"The crash has a fixed time, so every repetition meets it at the same point of the algorithms' timers. "+
				"That can decide which recovers first, so no winner is marked. Give the time as an interval.")
	})
	add(func(point *Point) bool { return hasFixedFault(point) && !decidedByPhase(point) }, nil,
		func([]*Group) lang.Message {
			return lang.Warning("fixed-fault-time",
				"A fault has a fixed time, so every repetition meets it at the same point of the algorithms' timers, "+
					"and intervals are too narrow. Give the time as an interval.")
		})
	return slices.Concat(caveats, s.promiseCaveat(), s.traceCaveats(caveats))
}

func ofFirstElection(metric metrics.Metric) bool {
	first, _, _ := strings.Cut(metric.Name, "_")
	return slices.Contains([]string{"unique", "agreed", "converged", "rounds"}, first)
}

func ofRecovery(metric metrics.Metric) bool { return metric.Finish == metrics.Recovery }

// promiseOf spells as much of a group's promise as a metric depends on.
func promiseOf(group *Group, metric metrics.Metric) (promise string, known bool) {
	i := slices.IndexFunc(group.Runs, (*runs.Run).OK)
	if i < 0 || group.Results[metric.Name].Median.N == 0 {
		return "", false
	}
	d := group.Runs[i].Details
	switch {
	case ofRecovery(metric):
		return fmt.Sprint(d.Hops), true
	case metric.Flag || metric.Finish == metrics.AnyPromise || strings.HasSuffix(metric.Name, "instability"):
		// The smallest id is as hard to find as the largest.
		return fmt.Sprint(d.Promise, d.Hops, strings.TrimPrefix(string(d.Criterion), "smallest-")), true
	}
	return "", true
}

func promisesDiffer(group, other *Group, metric metrics.Metric) bool {
	ours, oursKnown := promiseOf(group, metric)
	theirs, theirsKnown := promiseOf(other, metric)
	return oursKnown && theirsKnown && ours != theirs
}

// promiseCaveat explains the comparisons that promisesDiffer voids. Those between equal promises stand.
func (s *Study) promiseCaveat() []Caveat {
	differing := lists.Filter(s.Table.Metrics, func(metric metrics.Metric) bool {
		return !metric.Flag && slices.ContainsFunc(s.Groups, func(group *Group) bool {
			return slices.ContainsFunc(group.Contest.Groups, func(g *Group) bool { return promisesDiffer(group, g, metric) })
		})
	})
	if differing == nil {
		return nil
	}
	return []Caveat{{Metrics: differing, InFigures: true, Message: lang.Warning("promises-differ",
		"Convergence and instability judge each contender by its own promise, and the promises differ. "+
			"Only contenders with the same promise are compared on them.")}}
}

// traceCaveats are those that the plan holds about its traces, but for the ones that the runs have confirmed.
func (s *Study) traceCaveats(found []Caveat) []Caveat {
	var caveats []Caveat
	for _, point := range s.Points {
		for _, stored := range point.Caveats {
			confirms := func(c Caveat) bool { return c.Code == stored.Code && slices.Contains(c.Points, point) }
			if slices.ContainsFunc(found, confirms) {
				continue
			}
			i := slices.IndexFunc(caveats, func(c Caveat) bool { return c.String() == stored.String() })
			if i < 0 {
				i, caveats = len(caveats), append(caveats, Caveat{Message: stored, InFigures: true})
			}
			caveats[i].Points = append(caveats[i].Points, point)
		}
	}
	return caveats
}

func nobodyLinked(point *Point) bool { return Typical(point.Groups, "mean_degree") < leastDegree }

func fewPresent(point *Point) bool {
	return Typical(point.Groups, "present_at_start") < leastPresent*float64(point.Settings.Nodes)
}

func components(groups []*Group) float64 { return Typical(groups, "components_at_convergence") }

func mostlyIsolated(point *Point) bool {
	return !nobodyLinked(point) && !fewPresent(point) &&
		components(point.Groups) > mostComponents*Typical(point.Groups, "present_at_start")
}

// hasFixedFault looks for a fault that strikes every repetition at the same moment. Churn draws its times.
func hasFixedFault(point *Point) bool {
	return slices.ContainsFunc(point.LateFaults(), func(f scenario.Fault) bool {
		return !f.Drawn() && f.Kind() != "churn"
	})
}

// decidedByPhase reports whether another moment of a fixed crash could change who recovers first at a point. It can
// where two rivals are less than a period of their timers apart.
func decidedByPhase(point *Point) bool {
	recovery := func(group *Group) float64 { return group.Results["recovery_s"].Median.Value }
	for _, group := range point.Groups {
		for _, rival := range group.Contest.Groups {
			if rival != group && math.Abs(recovery(group)-recovery(rival)) < max(timerPeriod(group), timerPeriod(rival)) {
				return hasFixedFault(point)
			}
		}
	}
	return false
}

// timerPeriod is an algorithm's heartbeat, or else the longest of its times and of the period of the hellos.
func timerPeriod(group *Group) float64 {
	if heartbeat, ok := group.Params["heartbeat"].(float64); ok {
		return heartbeat
	}
	longest := time.Duration(group.Point.Settings.For(group.Choice).Link.Hello).Seconds()
	for _, param := range group.Declared.Params {
		if seconds, ok := group.Params[param.Name].(float64); ok && param.Type == election.DurationType {
			longest = max(longest, seconds)
		}
	}
	return longest
}
