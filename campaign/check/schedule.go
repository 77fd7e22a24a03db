package check

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// schedule is one trial's part of a scenario. Its slices are shared between copies and never changed.
type schedule struct {
	seed  int64
	start units.Duration
	nodes int
	// values and initiators are nil for `id` and `all`.
	values     []float64
	initiators []int
	// One of these gives the links at the start.
	edges [][]int
	ring  []int

	// delay is the time per hop. Under a link layer it only spaces the changes.
	delay units.DurationInterval
	// noticeTime is how long hellos take to show that a link is lost, and 0 on the ideal radio.
	noticeTime units.Duration

	silent bool
	faults []scenario.Fault
	// onlyAgreement means that values change in a way after which the algorithm does not promise the best leader.
	onlyAgreement bool

	// script has the delays that make a run follow a path of the exhaustive search, and end is when that run ends.
	// A sampled schedule has neither.
	script []scenario.Fault
	end    units.Duration
}

func (s schedule) size() int { return 4*s.nodes + len(s.edges) + 2*len(s.faults) }

// lastChange is when the last fault is over.
func (s schedule) lastChange() units.Duration {
	last := s.start
	for _, fault := range s.faults {
		last = max(last, fault.At+fault.For+fault.RestartAfter)
		if fault.Delay != nil {
			last = max(last, fault.At+fault.Delay.Takes)
		}
	}
	return last
}

// changes leaves out the faults that only delay a message.
func (s schedule) changes() []scenario.Fault {
	return slices.DeleteFunc(slices.Clone(s.faults), func(f scenario.Fault) bool { return f.Delay != nil })
}

// calm is long enough for one change to be noticed, and for its messages to cross the network several times.
func (s schedule) calm() units.Duration {
	return s.noticeTime + max(5*second, 6*units.Duration(s.nodes)*s.delay[1])
}

// connected reports whether the network is in one piece at the start.
func (s schedule) connected() bool {
	if s.edges == nil {
		return true
	}
	_, _, components := mobility.Census(slices.Repeat([]bool{true}, s.nodes), func(yield func(a, b int) bool) {
		for _, edge := range s.edges {
			if !yield(edge[0], edge[1]) {
				return
			}
		}
	})
	return components == 1
}

func refs(ids ...int) []scenario.NodeRef {
	list := make([]scenario.NodeRef, len(ids))
	for i, id := range ids {
		list[i] = scenario.NodeRef(strconv.Itoa(id))
	}
	return list
}

func allPairs(nodes int) [][]int {
	var pairs [][]int
	for a := range nodes {
		for b := a + 1; b < nodes; b++ {
			pairs = append(pairs, []int{a, b})
		}
	}
	return pairs
}

// settings completes a schedule. What the class requires is added here, where shrinking cannot remove it.
func (c *checker) settings(s schedule) scenario.Settings {
	all := c.base
	all.Start = s.start
	all.Seed = s.seed
	all.Nodes = s.nodes
	if !c.hasLinkLayer() {
		all.Radio.Delay = s.delay
		all.Link.Notices = !s.silent
	}
	all.Initiators = scenario.Initiators{Rule: "all"}
	if s.initiators != nil {
		all.Initiators = scenario.Initiators{List: refs(s.initiators...)}
	}
	if s.values != nil {
		all.Values = scenario.Values{List: s.values}
	}
	switch {
	case s.end != 0 && c.declared.Needs.Positioned() && c.declared.Needs.Mobility == "":
		// The nodes stand where the exhaustive search has them, and so their sensors read the same.
		all.Mobility = &mobility.Spec{Model: mobility.Static}
		for node := range s.nodes {
			all.Mobility.Positions = append(all.Mobility.Positions, []float64{model.Spacing * float64(node), 0})
		}
		s.faults = slices.Concat(s.cutsOfMissingEdges(), s.faults)
	case mobilityModel(c.declared.Needs) != "":
		// The algorithm demands motion or positions, but a check needs the changes to stop. So the nodes move
		// in an area smaller than the range, and faults make every change. Slow motion is the cheapest.
		side := all.Radio.Range / 2
		all.Mobility = &mobility.Spec{
			Model: mobilityModel(c.declared.Needs),
			Area:  []float64{side, side},
			Speed: &units.Interval{0.5, 0.5},
			Step:  60 * second,
		}
		s.faults = slices.Concat(s.cutsOfMissingEdges(), s.faults)
	case s.ring != nil:
		shape := string(c.declared.Needs.Topology)
		all.Topology = &scenario.Topology{Shape: shape, Order: scenario.Order{List: s.ring}}
	default:
		all.Topology = &scenario.Topology{Edges: s.edges}
	}
	if c.class == election.Meetings && s.end == 0 {
		s.faults = slices.Concat(s.faults, everyoneMeets(s.nodes, s.lastChange()+s.delay[1]))
	}
	all.Faults, all.Duration = slices.Concat(s.faults, s.script), cmp.Or(s.end, s.lastChange()+units.Duration(c.Settle))
	if !c.pinned("limits") {
		all.Limits = stormLimits(s.nodes, all.Duration.Std())
	}
	return all
}

func (s schedule) hasEdge(pair []int) bool {
	return slices.ContainsFunc(s.edges, func(edge []int) bool { return slices.Equal(edge, pair) })
}

func (s schedule) cutsOfMissingEdges() []scenario.Fault {
	var cuts []scenario.Fault
	for _, pair := range slices.DeleteFunc(allPairs(s.nodes), s.hasEdge) {
		cuts = append(cuts, scenario.Fault{Cut: refs(pair...)})
	}
	return cuts
}

func everyoneMeets(nodes int, at units.Duration) []scenario.Fault {
	var joins []scenario.Fault
	for _, pair := range allPairs(nodes) {
		joins = append(joins, scenario.Fault{At: at, Join: refs(pair...)})
	}
	return joins
}

// stormLimits are far above what an election needs, and low enough to end a livelock soon.
func stormLimits(nodes int, duration time.Duration) scenario.Limits {
	pairs := int64(nodes * nodes)
	return scenario.Limits{
		Messages: max(20*pairs*int64(duration.Seconds()), 20_000),
		InFlight: max(20*pairs*int64(nodes), 5000),
	}
}
