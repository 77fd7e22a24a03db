package check

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/scenario"
	"electsim/internal/seed"
	"electsim/internal/units"
)

const (
	millisecond = units.Duration(time.Millisecond)
	second      = units.Duration(time.Second)
	mostChanges = 24
	mostBursts  = 4
	// slowestMessage is longer than a usual time-out, and leaves time to settle.
	slowestMessage = 10 * second
)

// delays are the usual times per hop, from fixed to very uneven. The longest is still short beside a usual time-out.
var delays = []units.DurationInterval{
	{5 * millisecond, 5 * millisecond},
	{2 * millisecond, 10 * millisecond},
	{millisecond, 30 * millisecond},
	{millisecond, 80 * millisecond},
}

// drawing is a schedule that is being drawn.
type drawing struct {
	*checker
	schedule
	random *rand.Rand
	// linked follows the cuts and joins, so that each of them changes something.
	linked map[[2]int]bool
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func (d *drawing) oneIn(n int) bool { return d.random.IntN(n) == 0 }

// draw makes the index-th schedule of the check's seed.
func (c *checker) draw(index int) schedule {
	random := seed.Source{Seed: c.Seed}.Stream("schedule", index)
	d := drawing{checker: c, random: random, linked: map[[2]int]bool{}}
	d.seed = d.random.Int64N(1_000_000)
	d.nodes = 2 + d.random.IntN(usualNodes-1)
	d.delay = pick(d.random, delays...)
	if c.hasLinkLayer() {
		d.noticeTime = units.Duration(c.base.Link.Hello) * units.Duration(c.base.Link.MaxMissed+1)
	}
	d.start = second + d.noticeTime // by which hellos have found the links
	if c.pinned("nodes") {
		d.nodes = c.base.Nodes
	}
	if c.pinned("radio.delay") {
		d.delay = c.base.Radio.Delay
	}
	d.drawValues()
	d.drawInitiators()
	switch needs := c.declared.Needs; {
	case needs.Topology == election.Ring || needs.Topology == election.Complete:
		d.ring = d.random.Perm(d.nodes)
	case c.class == election.SingleLinkChanges:
		d.drawSingleChanges()
	case c.class == static || d.oneIn(5):
		d.drawGraph(true)
	default:
		d.drawGraph(!d.oneIn(4))
		d.drawChanges()
	}
	if len(d.faults) > 0 && d.oneIn(3) { // a schedule with no change stays so, for the invariants that need one
		d.drawValueChanges()
	}
	if c.hasSlowMessages() && d.oneIn(3) {
		d.drawSlowMessages()
	}
	if c.lossy {
		d.drawBursts()
	}
	slices.SortStableFunc(d.faults, func(a, b scenario.Fault) int { return cmp.Compare(a.At, b.At) })
	return d.schedule
}

// drawValues gives half the schedules values with many ties.
func (d *drawing) drawValues() {
	if d.oneIn(2) {
		for range d.nodes {
			d.values = append(d.values, float64(1+d.random.IntN(d.nodes)))
		}
	}
}

func (d *drawing) drawInitiators() {
	count := pick(d.random, 1, 1+d.random.IntN(d.nodes), d.nodes)
	if d.declared.Needs.OneInitiator {
		count = 1
	}
	if count < d.nodes {
		d.initiators = d.someNodes(count)
	}
}

func (d *drawing) someNodes(count int) []int {
	return slices.Sorted(slices.Values(d.random.Perm(d.nodes)[:count]))
}

// drawGraph makes anything from a line to a dense mesh.
func (d *drawing) drawGraph(connected bool) {
	if connected {
		order, reach := d.random.Perm(d.nodes), pick(d.random, 1, 2, d.nodes)
		for i := 1; i < d.nodes; i++ {
			a, b := order[i], order[i-1-d.random.IntN(min(i, reach))]
			d.linked[[2]int{min(a, b), max(a, b)}] = true
		}
	}
	density := pick(d.random, 0, 0.1, 0.25, 0.6)
	d.edges = [][]int{}
	for _, pair := range allPairs(d.nodes) {
		if d.linked[[2]int(pair)] || d.random.Float64() < density {
			d.linked[[2]int(pair)] = true
			d.edges = append(d.edges, pair)
		}
	}
}

// drawSingleChanges begins with no links, since links that are up at the start come all at once.
func (d *drawing) drawSingleChanges() {
	d.edges = [][]int{}
	at := d.start
	for range d.nodes + d.random.IntN(2*mostChanges) {
		at += d.calm()
		d.faults = append(d.faults, d.linkChange(at))
	}
}

func (d *drawing) drawChanges() {
	crashes := d.class == election.Crashes || d.class == election.SilentChanges
	d.silent = d.class == election.SilentChanges && !d.hasLinkLayer() && d.oneIn(2)
	at := d.start
	for range 1 + d.random.IntN(mostChanges) {
		at += d.pause()
		switch kind := d.random.IntN(10); {
		case kind < 3 && crashes:
			d.faults = append(d.faults, d.crash(at))
		case kind == 3:
			d.faults = append(d.faults, d.partition(at))
		default:
			d.faults = append(d.faults, d.linkChange(at))
		}
	}
}

// moments lists the start and the changes, after which there are messages to lose or to delay.
func (d *drawing) moments() []units.Duration {
	moments := []units.Duration{d.start, d.lastChange()}
	for _, fault := range d.changes() {
		moments = append(moments, fault.At)
	}
	return moments
}

// drawSlowMessages gives some messages a delay from Pareto's distribution with shape 1/2: a third of them take over
// ten times the longest usual delay, and a tenth over a hundred times.
func (d *drawing) drawSlowMessages() {
	moments, pairs, hop := d.moments(), d.pairsEverLinked(), d.delay[1]
	if d.declared.Needs.Topology == election.Complete {
		pairs = allPairs(d.nodes)
	}
	for place, node := range d.ring {
		pairs = append(pairs, []int{node, d.ring[(place+1)%d.nodes]})
	}
	slowest := min(slowestMessage, units.Duration(d.Settle)/6)
	if d.class == election.SingleLinkChanges {
		slowest = min(slowest, d.calm()/10) // so that a change still settles before the next
	}
	for range min(2*len(pairs), 1+d.random.IntN(2*d.nodes)) {
		ends, side, chance := refs(pick(d.random, pairs...)...), d.random.IntN(2), 1-d.random.Float64()
		takes := units.Duration(min(float64(hop)/(chance*chance), float64(slowest))) / millisecond * millisecond
		d.faults = append(d.faults, scenario.Fault{
			At:    pick(d.random, moments...) + hop*units.Duration(d.random.IntN(d.nodes)),
			Delay: &scenario.Delay{Node: ends[side], MessageFrom: ends[1-side], Takes: takes},
		})
	}
}

// drawBursts adds bursts of loss.
func (d *drawing) drawBursts() {
	moments := d.moments()
	for range 1 + d.random.IntN(mostBursts) {
		d.faults = append(d.faults, scenario.Fault{
			At:   pick(d.random, moments...),
			Loss: pick(d.random, 0.2, 0.5, 0.9),
			For:  pick(d.random, 100*millisecond, second, 3*second, 10*second),
		})
	}
}

// pause puts the next change at the same instant, among the messages that the last one caused,
// inside an election, or after a time-out.
func (d *drawing) pause() units.Duration {
	hop, timeOut := d.delay[1], units.Duration(d.Settle)/6
	if d.class == election.Meetings {
		// An algorithm of this class may count on the meetings coming soon.
		timeOut = min(timeOut, 10*second)
	}
	longest := pick(d.random, 0, hop, 3*hop, 10*hop, second, timeOut)
	return units.Duration(d.random.Int64N(int64(longest/millisecond)+1)) * millisecond
}

// linkChange cuts more often in a dense graph and joins more often in a sparse one. That keeps about
// n-1 links, at which splits and merges are common.
func (d *drawing) linkChange(at units.Duration) scenario.Fault {
	pairs, cut := allPairs(d.nodes), d.random.IntN(len(d.linked)+d.nodes-1) < len(d.linked)
	pair := pick(d.random, pairs...)
	fitting := slices.DeleteFunc(pairs, func(pair []int) bool { return d.linked[[2]int(pair)] != cut })
	if len(fitting) > 0 {
		pair = pick(d.random, fitting...)
	}
	if d.linked[[2]int(pair)] {
		delete(d.linked, [2]int(pair))
		return scenario.Fault{At: at, Cut: refs(pair...)}
	}
	d.linked[[2]int(pair)] = true
	return scenario.Fault{At: at, Join: refs(pair...)}
}

func (d *drawing) crash(at units.Duration) scenario.Fault {
	fault := scenario.Fault{At: at, Crash: pick(d.random, scenario.LeaderRef, refs(d.random.IntN(d.nodes))[0])}
	if !d.oneIn(5) {
		fault.RestartAfter = millisecond + d.pause()
	}
	return fault
}

func (d *drawing) partition(at units.Duration) scenario.Fault {
	group := refs(d.someNodes(1 + d.random.IntN(d.nodes-1))...)
	if d.oneIn(3) {
		group = []scenario.NodeRef{scenario.LeaderRef}
	}
	fault := scenario.Fault{At: at, Partition: &scenario.Partition{Nodes: group}}
	if d.class == election.Meetings || !d.oneIn(5) {
		fault.For = millisecond + d.pause()
	}
	return fault
}
