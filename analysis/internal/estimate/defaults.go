package estimate

import (
	"slices"
	"strings"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/scenario"
)

// Converged is the metric that a table of several metrics starts with.
const Converged = "converged"

// mostMain is how many metrics with intervals fit across a page or a terminal.
const mostMain = 4

// defaultMetrics chooses the main metrics by what the study does: lifetime for batteries, the cluster metrics for
// clustering, recovery for crashes, outage and cost for motion and loss, and else the first election. Frames always
// stand beside messages, which leave out hellos and retries.
func (s *Study) defaultMetrics() []metrics.Metric {
	finishLine := s.commonFinishLine()
	purpose := s.purposeMetrics()
	var names []string
	switch {
	case s.Tuned != nil:
		return s.tunedMetrics()
	case s.applies("first_death_s") && s.anyPoint(func(in *scenario.Settings) bool { return in.Energy.LeaderW > 0 }):
		names = []string{"first_death_s", "leader_deaths", s.yardstick(), CostMetric}
	case s.applies("first_death_s"):
		names = []string{"first_death_s", "energy_j", s.yardstick(), CostMetric}
	case s.ofClustering():
		names = []string{"head_tenure_s", "member_tenure_s", "load_balance", "heads"}
	case s.applies("recovery_s"):
		names = []string{"recovery_s", s.yardstick(), "message_rate", CostMetric}
	case purpose != nil:
		names = []string{s.yardstick(), "leader_changes"}
	case finishLine == "":
		names = []string{"messages", "frames"}
		for _, metric := range s.Table.Metrics {
			if _, isNote := metrics.NoteOf(metric.Name); isNote && strings.HasSuffix(metric.Name, "_last") {
				names = append(names, metric.Name)
			}
		}
	case s.disturbed():
		names = []string{s.yardstick(), "message_rate", CostMetric, finishLine + "_s"}
	default:
		names = []string{finishLine + "_s", finishLine + "_messages", "messages", "frames"}
	}
	if purpose != nil {
		names = append(slices.Concat(purpose, names)[:mostMain-1], CostMetric)
	}
	var suited []metrics.Metric
	for _, metric := range metrics.Named(names...) {
		// Where every run failed nothing applies, and the table still needs its columns.
		if len(suited) < mostMain && (s.applies(metric.Name) || !s.applies("messages")) {
			suited = metrics.Union(suited, metric)
		}
	}
	return suited
}

// purposeMetrics names the metrics that a scenario asks for by having a `merit` or `traffic`. They come first.
func (s *Study) purposeMetrics() (names []string) {
	if s.anyPoint(func(in *scenario.Settings) bool { return in.Merit != "" }) {
		names = append(names, "leader_rank")
	}
	if s.anyPoint(func(in *scenario.Settings) bool { return in.Traffic.Rate > 0 }) {
		names = append(names, "delivery_ratio", "delivery_delay_s")
	}
	return names
}

func (s *Study) anyPoint(has func(*scenario.Settings) bool) bool {
	return slices.ContainsFunc(s.Points, func(p *Point) bool { return has(&p.Description.Settings) })
}

// ofClustering reports whether every algorithm promises a leader within some hops.
func (s *Study) ofClustering() bool {
	elects := func(group *Group) bool { return group.Declared.Promise != election.WithinHops }
	return s.applies("heads") && !slices.ContainsFunc(s.Groups, elects)
}

func (s *Study) applies(metric string) bool {
	return slices.ContainsFunc(s.Groups, func(group *Group) bool {
		result := group.Results[metric]
		return result != nil && result.Median.N > 0 && slices.ContainsFunc(group.Runs, (*runs.Run).OK)
	})
}

// commonFinishLine is the strongest one that all the algorithms aim at, leaving aside those that promise nothing.
// It is empty when all do that.
func (s *Study) commonFinishLine() string {
	if s.applies("messages") && !s.applies("converged_s") {
		return ""
	}
	for _, line := range []string{"agreed", "unique"} {
		lacks := func(group *Group) bool {
			return group.Results[line+"_s"].Median.N < group.Results["converged_s"].Median.N
		}
		if !slices.ContainsFunc(s.Groups, lacks) {
			return line
		}
	}
	return Converged
}

// yardstick is the outage, unless no algorithm has all nodes name one leader.
func (s *Study) yardstick() string {
	if s.applies(Outage) || !s.applies("instability") {
		return Outage
	}
	return "instability"
}

// disturbed reports whether the study is about what happens after the first election.
func (s *Study) disturbed() bool {
	for _, axis := range s.Axes {
		aboutMotion := strings.HasPrefix(axis.Key, "mobility") && axis.Key != "mobility.area"
		aboutLoss := slices.Contains([]string{"radio.loss", "radio.fading", "radio.shadowing"}, axis.Key)
		if aboutMotion && !s.Points[0].Static() || aboutLoss {
			return true
		}
	}
	return slices.ContainsFunc(s.Points, func(p *Point) bool { return p.OnTrace() || len(p.LateFaults()) > 0 })
}
