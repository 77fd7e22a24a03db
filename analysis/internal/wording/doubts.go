package wording

import (
	"math"
	"slices"
	"strings"
	"time"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/study"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// doubt is a caveat about the world that some points' runs were given. It stands under every table of those points.
type doubt struct {
	lang.Message
	points []*study.Point
	// voids, if not nil, says of which metrics no winner may be named there.
	voids func(metrics.Metric) bool
}

const (
	// Below this mean degree, nine nodes in ten have nobody to talk to.
	leastDegree = 0.1
	// With more components than this share of the nodes, most components are one node.
	mostComponents = 2.0 / 3
	// A trace in which less than this share of the nodes is present at the start has its first election among few.
	leastPresent = 0.5
)

// Voided reports whether a caveat forbids naming a winner on a metric at a point.
func (s *Study) Voided(point *study.Point, metric metrics.Metric) bool {
	return slices.ContainsFunc(s.doubts, func(d doubt) bool {
		return d.voids != nil && d.voids(metric) && slices.Contains(d.points, point)
	})
}

// Undominated reports whether a group may be marked as one that no other beats in a trade-off.
func (s *Study) Undominated(trade *study.Trade, group *study.Group) bool {
	return trade.Undominated[group] && !s.Voided(group.Point, trade.X) && !s.Voided(group.Point, trade.Y)
}

// Doubts returns all the caveats about the world that the runs were given.
func (s *Study) Doubts() []lang.Message {
	var caveats []lang.Message
	for _, d := range s.doubts {
		caveats = append(caveats, d.Message)
	}
	return caveats
}

// Voiding returns the caveats that forbid naming a winner on some main metric.
func (s *Study) Voiding() []lang.Message {
	var caveats []lang.Message
	for _, d := range s.doubts {
		if d.voids != nil && slices.ContainsFunc(s.Main, d.voids) {
			caveats = append(caveats, d.Message)
		}
	}
	return caveats
}

func everyMetric(metrics.Metric) bool { return true }

func ofFirstElection(metric metrics.Metric) bool {
	first, _, _ := strings.Cut(metric.Name, "_")
	return slices.Contains([]string{"unique", "agreed", "converged", "rounds"}, first)
}

// ofPromise reports whether a metric judges an algorithm by its own promise.
func ofPromise(metric metrics.Metric) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(metric.Name, "steady_"), "_")
	return slices.Contains([]string{"converged", "promise", "settled", "instability"}, first)
}

// promisesDiffer reports whether an algorithm at this point competes with itself under another promise.
func (s *Study) promisesDiffer(point *study.Point) bool {
	if s.Compare == study.AlgorithmKey {
		return false
	}
	return slices.ContainsFunc(point.Groups, func(group *study.Group) bool {
		var promises []string
		for _, rival := range s.Groups {
			if s.Apart(rival, s.Compare) == s.Apart(group, s.Compare) {
				if i := slices.IndexFunc(rival.Runs, (*runs.Run).OK); i >= 0 {
					promises = study.AppendNew(promises, string(rival.Runs[i].Details.Promise))
				}
			}
		}
		return len(promises) > 1
	})
}

func ofRecovery(metric metrics.Metric) bool { return metric.Finish == metrics.Recovery }

func (s *Study) findDoubts() []doubt {
	var doubts []doubt
	// add words a doubt from the groups of the points where it holds.
	add := func(holds func(*study.Point) bool, voids func(metrics.Metric) bool, word func([]*study.Group) lang.Message) {
		points := slices.DeleteFunc(slices.Clone(s.Points), func(point *study.Point) bool { return !holds(point) })
		if len(points) > 0 {
			doubts = append(doubts, doubt{s.located(word(study.GroupsAt(points)), points), points, voids})
		}
	}
	add(nobodyLinked, everyMetric, func([]*study.Group) lang.Message {
		return lang.Warning("no-links", "Hardly any node ever has a neighbour, so each elects itself. No winner is marked.")
	})
	add(fewPresent, ofFirstElection, func(groups []*study.Group) lang.Message {
		return lang.Warning("few-present",
			"Only %.0f of %d nodes are present at the start, so no winner is marked for the first election.",
			study.Typical(groups, "present_at_start"), groups[0].Point.Settings.Nodes)
	})
	add(mostlyIsolated, ofFirstElection, func(groups []*study.Group) lang.Message {
		return lang.Warning("isolation",
			"The finish line is crossed by isolation, with %.0f leaders in as many components for %.0f nodes. "+
				"No winner is marked for the first election.", components(groups), study.Typical(groups, "present_at_start"))
	})
	add(s.decidedByPhase, ofRecovery, func([]*study.Group) lang.Message {
		return lang.Warning("fixed-fault-time",
			"The crash has a fixed time, so every repetition meets it at the same point of the algorithms' timers. "+
				"That can decide which recovers first, so no winner is marked. Give the time as an interval.")
	})
	add(func(point *study.Point) bool { return hasFixedFault(point) && !s.decidedByPhase(point) }, nil,
		func([]*study.Group) lang.Message {
			return lang.Warning("fixed-fault-time",
				"A fault has a fixed time, so every repetition meets it at the same point of the algorithms' timers, "+
					"and intervals are too narrow. Give the time as an interval.")
		})
	if len(s.Chosen) == 0 || slices.ContainsFunc(s.Main, ofPromise) {
		add(s.promisesDiffer, ofPromise, func([]*study.Group) lang.Message {
			return lang.Warning("promises-differ",
				"An algorithm promises more in some of these configurations than in others, as when its values change during a run. "+
					"Its convergence and instability are then not one measure, so no winner is marked for them.")
		})
	}
	return append(doubts, s.storedDoubts(doubts)...)
}

// storedDoubts are those that the plan holds about its traces, but for the ones that the runs have confirmed.
func (s *Study) storedDoubts(found []doubt) []doubt {
	var stored []doubt
	for _, point := range s.Points {
		for _, caveat := range point.Caveats {
			if slices.ContainsFunc(found, func(d doubt) bool { return d.Code == caveat.Code && slices.Contains(d.points, point) }) {
				continue
			}
			i := slices.IndexFunc(stored, func(d doubt) bool { return d.String() == caveat.String() })
			if i < 0 {
				i, stored = len(stored), append(stored, doubt{Message: caveat})
			}
			stored[i].points = append(stored[i].points, point)
		}
	}
	return stored
}

// located says where a caveat holds, unless that is everywhere.
func (s *Study) located(caveat lang.Message, points []*study.Point) lang.Message {
	if len(points) == len(s.Points) {
		return caveat
	}
	return lang.Warning(caveat.Code, "%s This holds %s.", caveat, s.At(study.GroupsAt(points), study.AlgorithmKey))
}

func nobodyLinked(point *study.Point) bool {
	return study.Typical(point.Groups, "mean_degree") < leastDegree
}

func fewPresent(point *study.Point) bool {
	return study.Typical(point.Groups, "present_at_start") < leastPresent*float64(point.Settings.Nodes)
}

func components(groups []*study.Group) float64 {
	return study.Typical(groups, "components_at_convergence")
}

func mostlyIsolated(point *study.Point) bool {
	return !nobodyLinked(point) && !fewPresent(point) &&
		components(point.Groups) > mostComponents*study.Typical(point.Groups, "present_at_start")
}

// hasFixedFault looks for a fault that strikes every repetition at the same moment. Churn draws the time of each crash.
func hasFixedFault(point *study.Point) bool {
	return slices.ContainsFunc(point.LateFaults(), func(f scenario.Fault) bool { return !f.Drawn() && f.Kind() != "churn" })
}

// decidedByPhase reports whether another moment of a fixed crash could change who recovers first at a point. It can
// where two rivals are less than a period of their timers apart.
func (s *Study) decidedByPhase(point *study.Point) bool {
	recovery := func(group *study.Group) float64 { return group.Results["recovery_s"].Median.Value }
	for _, group := range point.Groups {
		for _, rival := range s.Groups {
			near := math.Abs(recovery(group)-recovery(rival)) < max(timerPeriod(group), timerPeriod(rival))
			if near && rival != group && s.Apart(rival, s.Compare) == s.Apart(group, s.Compare) {
				return hasFixedFault(point)
			}
		}
	}
	return false
}

// timerPeriod is an algorithm's heartbeat, or else the longest of its times and of the period of the hellos.
func timerPeriod(group *study.Group) float64 {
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
