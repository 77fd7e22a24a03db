package metrics

import (
	"time"

	"electsim/analysis/internal/causes"
	"electsim/analysis/internal/truth"
	"electsim/election"
	"electsim/internal/eventlog"
)

// Collector is a Sink that works out a run's metrics, in memory that grows only with the packets of `traffic`.
//
// The world is judged only between instants, so the order of the events within one cannot cross
// a finish line or cost any time.
type Collector struct {
	// KeepChains keeps the chains of causes for Explanations, in memory that does grow.
	KeepChains bool

	header *eventlog.Header
	world  *truth.World
	// now is the time of the latest event, and from is where the measured period begins.
	now, from time.Duration
	started   bool
	// changed means that census is out of date.
	changed bool
	census  truth.Census

	traffic   traffic
	finish    finishLines
	averages  averages
	elections elections
	recovery  recovery
	timeline  timeline
	batteries batteries
	notes     notes
	chains    chains
	clusters  clusters
	explainer explainer
	delivery  delivery
	deaths    leaderDeaths
	// steady is nil until the steady period begins.
	steady *steadyStart

	falseLinkDowns int64
	presentAtStart *int
	departures     bool
}

// Record takes the run's next event. The first must be its Begin.
func (c *Collector) Record(event *eventlog.Event) {
	if event.T > c.now {
		c.advance(event.T)
	}
	measured := c.now >= c.from
	if event.Type != eventlog.Begin {
		c.explainer.Record(event)
	}
	switch event.Type {
	case eventlog.Receive:
		c.chains.receive(event)
		return
	case eventlog.Timer:
		return
	case eventlog.Note:
		c.notes.record(event)
		return
	case eventlog.Send:
		c.chains.send(event)
		c.traffic.send(event, measured)
		return
	case eventlog.Packet, eventlog.Arrival:
		c.delivery.record(c.world, event)
		return
	case eventlog.Begin:
		c.begin(event.Header)
	case eventlog.Start:
		c.started, c.changed = true, true
		c.explainer.Watch(event.T)
		c.finish.framesAtStart = c.traffic.frames.Frames
		if measured {
			c.traffic.beginRates(0)
		}
	case eventlog.Frames, eventlog.Losses, eventlog.Energy:
		c.traffic.setTotals(event)
		if event.Type == eventlog.Frames && measured && c.started {
			c.traffic.beginRates(c.averages.nodeSeconds(&c.census))
		}
	case eventlog.Neighbour:
		if !event.Up && c.world.Linked(event.Node, event.Peer) {
			c.falseLinkDowns++
		}
	case eventlog.Crash:
		if vacancy := c.recovery.crash(c.world, event); vacancy != nil {
			c.explainer.crashed(event, vacancy)
		}
		c.batteries.crash(event)
		c.deaths.crash(c.world, event)
		c.notes.forget(event)
	case eventlog.Leave:
		c.departures = c.departures || c.started
		c.notes.forget(event)
	case eventlog.Drawn:
		c.batteries.draw(event)
	}
	c.clusters.record(event)
	c.elections.before(c.world, event, measured)
	if c.world.Apply(event) {
		c.changed = true
	}
}

func (c *Collector) begin(header *eventlog.Header) {
	*c = Collector{
		header: header, world: truth.New(header), from: max(header.Start, header.Warmup),
		traffic: newTraffic(header.Kinds), elections: newElections(len(header.Names)), timeline: newTimeline(header),
		chains: newChains(len(header.Names)), KeepChains: c.KeepChains,
	}
	c.explainer = newExplainer(causes.New(header, c.world))
	c.explainer.KeepSteps = c.KeepChains
	c.notes.from = c.from
	c.clusters = newClusters(len(header.Names), c.from)
	c.finish.needsMajority = header.Promise == election.Majority
	c.delivery = delivery{from: c.from, until: header.Duration - lastPackets}
	c.finish.lasting = LastingSpan(header.Duration - header.Start)
	c.batteries.drain = header.Battery || header.Drain
	if header.Warmup > header.Start {
		c.steady = new(steadyStart)
	}
}

// advance closes the current instant and lets time pass.
func (c *Collector) advance(to time.Duration) {
	c.judge()
	if to > c.from {
		c.averages.hold(to - max(c.now, c.from))
	}
	c.timeline.sampleBefore(to, &c.census)
	c.now = to
}

// judge looks at the world after the events of an instant.
func (c *Collector) judge() {
	if !c.changed || !c.started {
		return
	}
	c.changed = false
	c.averages.add(&c.census)
	c.census = c.world.Census()
	agreedBefore := c.finish.agreed != nil
	c.finish.judge(c.now, &c.census, c.world.Kept(c.census), &c.traffic)
	if !agreedBefore && c.finish.agreed != nil {
		c.explainer.agreed(c.header.Start, c.now)
	}
	c.recovery.judge(c.world, c.now, c.explainer.recovered)
	c.clusters.judge(c.world, c.now)
	if c.presentAtStart == nil {
		c.presentAtStart = new(c.census.Live)
	}
	if c.finish.elected(Aim(c.world.Promise(), c.header.Params)) {
		c.chains.finish()
		if c.steady == nil {
			c.steady = &steadyStart{c.averages, c.traffic.measured()}
		}
	}
}

// Result returns the metrics, without those of moments that never came. Call it after the last event.
func (c *Collector) Result() (map[string]float64, Details) {
	c.judge()
	c.averages.add(&c.census)
	c.timeline.sampleBefore(c.now+1, &c.census)

	values := values{"most_leaders": float64(c.census.MostLeaders)}
	// The log does not tell a link dropped for leaving the sensing range from one dropped in error.
	if c.header.SensingRange == 0 {
		values["false_link_downs"] = float64(c.falseLinkDowns)
	}
	if c.presentAtStart != nil {
		values["present_at_start"] = float64(*c.presentAtStart)
	}
	if c.steady != nil {
		c.steady.report(values, &c.averages, &c.traffic)
	}
	c.batteries.report(values)
	c.deaths.report(values, c.batteries.drain)
	c.delivery.report(values, &c.traffic.frames)
	c.chains.report(values)
	c.finish.report(values, c.header.Start, c.now, &c.census)
	c.averages.report(values)
	c.traffic.report(values, c.averages.nodeTime/second)
	c.elections.report(values, c.world, &c.averages, &c.traffic)
	c.recovery.report(values)
	c.clusters.report(values, c.now, &c.averages)
	if seeksOneLeaderForAll(Aim(c.world.Promise(), c.header.Params)) {
		c.averages.reportOutage(values)
	}
	if c.world.Promise() == election.Nothing {
		// With no promise there is nothing to keep, and no rightful leader.
		for _, name := range []string{"converged", "promise_at_end", "instability", "steady_instability"} {
			delete(values, name)
		}
	}
	return values, Details{
		Promise: c.world.Promise(), Criterion: c.world.Criterion(), Hops: c.header.Hops,
		Batteries: c.batteries.drain, LinksGiven: c.header.Range == 0, Departures: c.departures,
		Unrecovered: c.recovery.leastMean(c.now), Notes: c.notes.report(values, c.now),
		Kinds: c.header.Kinds, ElectionTimes: c.elections.times.bins(), Timeline: c.timeline.Timeline,
		Prediction: c.header.Prediction, Counted: c.traffic.counted(c.header.Prediction), Causes: c.explainer.report(),
	}
}

// Breach says how the promise is broken after the last event, or nothing if it holds.
func (c *Collector) Breach() string { return c.world.Breach() }

// second converts sums of nanoseconds, which stay exact in a float64 far longer than sums of seconds.
const second = float64(time.Second)

type values map[string]float64

// setRatio leaves a metric out where there is nothing to divide by.
func (v values) setRatio(name string, amount, per float64) {
	if per > 0 {
		v[name] = amount / per
	}
}

func (v values) setFlag(name string, holds bool) {
	v[name] = 0
	if holds {
		v[name] = 1
	}
}
