package metrics

import (
	"time"

	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
)

// averages integrates the census over the measured period. All sums are over nanoseconds.
type averages struct {
	// held is how long the current census has stood without being added.
	held time.Duration
	// time is the whole period, and peopled the part of it with a live node.
	time, peopled, connected, links float64
	// nodeTime sums the live nodes, and attachedTime those whose leader is in their component.
	nodeTime, attachedTime, hops float64
	// These sum shares of the live nodes.
	wrong, leaderless, split, electing float64
	ranks                              ranks
	outage, none, gone, rival, stale   float64
}

func (a *averages) hold(span time.Duration) { a.held += span }

// add closes the time for which a census has stood.
func (a *averages) add(census *truth.Census) {
	span := float64(a.held)
	a.held = 0
	a.time += span
	if census.Live == 0 {
		return
	}
	// The conversion forbids a fused multiply-add, which would round differently on Arm.
	over := func(amount float64) float64 { return float64(span * amount) }
	share := func(nodes int) float64 { return over(float64(nodes) / float64(census.Live)) }
	a.peopled += span
	a.ranks.add(span, census)
	if census.Components == 1 {
		a.connected += span
	}
	a.links += over(float64(census.Links))
	a.nodeTime += over(float64(census.Live))
	a.attachedTime += over(float64(census.Live - census.Leaderless))
	a.hops += over(float64(census.Hops))
	a.wrong += share(census.Wrong)
	a.leaderless += share(census.Leaderless)
	a.split += share(census.Split)
	a.electing += share(census.Electing)
	a.outage += share(census.Live - census.Following)
	a.none += share(census.Undecided)
	a.gone += share(census.Leaderless - census.Undecided)
	a.rival += share(census.Led - census.Following)
	a.stale += share(census.Live - census.Leaderless - census.Led)
}

// nodeSeconds includes the time for which a census has stood without being added.
func (a *averages) nodeSeconds(census *truth.Census) float64 {
	return (a.nodeTime + float64(float64(a.held)*float64(census.Live))) / second
}

func (a *averages) reportOutage(v values) {
	v.setRatio("outage", a.outage, a.peopled)
	v.setRatio("outage_none", a.none, a.peopled)
	v.setRatio("outage_gone", a.gone, a.peopled)
	v.setRatio("outage_rival", a.rival, a.peopled)
	v.setRatio("outage_stale", a.stale, a.peopled)
}

func (a *averages) report(v values) {
	v.setRatio("instability", a.wrong, a.peopled)
	v.setRatio("leaderless_fraction", a.leaderless, a.peopled)
	v.setRatio("split_fraction", a.split, a.peopled)
	v.setRatio("leader_hops", a.hops, a.attachedTime)
	a.ranks.report(v)
	v.setRatio("links", a.links, a.time)
	v.setRatio("live_nodes", a.nodeTime, a.time)
	v.setRatio("mean_degree", 2*a.links, a.nodeTime)
	v.setRatio("connected_fraction", a.connected, a.time)
}

// steadyStart holds the sums of the measured period at the moment when the steady period began.
type steadyStart struct {
	averages
	messages int64
}

func (s *steadyStart) report(v values, now *averages, sent *traffic) {
	v.setRatio("steady_instability", now.wrong-s.wrong, now.peopled-s.peopled)
	v.setRatio("steady_leaderless_fraction", now.leaderless-s.leaderless, now.peopled-s.peopled)
	v.setRatio("steady_message_rate", float64(sent.measured()-s.messages), (now.nodeTime-s.nodeTime)/second)
}

// timelineSteps is fine enough for a figure as wide as a page.
const timelineSteps = 100

// timeline fills a Timeline.
type timeline struct {
	Timeline
	start, length time.Duration
	// next is the time of the next sample.
	next time.Duration
}

func newTimeline(header *eventlog.Header) timeline {
	length := max(header.Duration-header.Start, 0)
	return timeline{
		Timeline: Timeline{From: seconds(header.Start), Step: seconds(length) / timelineSteps},
		start:    header.Start, length: length, next: header.Start,
	}
}

func (t *timeline) sampleBefore(end time.Duration, census *truth.Census) {
	for t.next < end && len(t.Leaders) <= timelineSteps {
		t.Leaders, t.Components = append(t.Leaders, census.Leaders), append(t.Components, census.Components)
		steps := time.Duration(len(t.Leaders))
		t.next = t.start + t.length/timelineSteps*steps + t.length%timelineSteps*steps/timelineSteps
	}
}
