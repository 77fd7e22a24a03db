// Package model is the network of the exhaustive search: its states, and the steps between them.
//
// A state is each node's variables, the true links, and what is pending: messages, link notices and timers.
// A step delivers one pending thing, or makes one change to the world. docs/check.md states what that covers.
//
// # Time
//
// Each step takes one Tick on the nodes' clocks, and timers stand still meanwhile. They run down only when
// one of them fires, which is when nothing is in flight, or otherwise at most MaxEarly times in a run. The one with
// the least time left fires first, and those that run out together fire in any order.
//
// # The files
//
//	model.go    the settings, and the states in which a run can begin
//	node.go     the states of single nodes, and their answers to each input
//	host.go     the algorithm's own code, which gives those answers
//	state.go    the whole network's state, and what a step does to it
//	steps.go    which steps a state allows
//	rules.go    when a state is at rest, and when it breaks a rule
//	terms.go    who has led in which term
//	script.go   a path as the faults of a scenario, and in words
package model

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"time"

	"electsim/election"
)

const (
	// MaxNodes is the largest network that a state has room for.
	MaxNodes = 6
	// Tick leaves room for a node's actions, which follow their cause by the processing delay.
	Tick = 2 * election.ProcessingDelay
	// Spacing is the distance in metres between the nodes, which stand still in a row along the x axis.
	Spacing = 10.0
)

// Config says which runs to cover.
type Config struct {
	Algorithm election.Algorithm
	Params    election.Params
	// Values has the first value of each node.
	Values []float64
	// Class is empty for a static network.
	Class      election.Changes
	MaxChanges int
	// MaxEarly is how many timers of a run may fire while something is in flight.
	MaxEarly int
	// InUpkeep also tries every order and change while the nodes only watch over a promise that holds.
	InUpkeep bool
	// ValueChanges says how values may change, and Threshold what they fall below.
	ValueChanges election.ValueChanges
	Threshold    float64
	FIFO         bool
	// Range is the radio's, from which the strength of signals follows.
	Range float64
	// Seed is the scenario's, and fixes each node's random numbers.
	Seed int64
	// Start is when the nodes start, and Settle how long they have after the last change.
	Start, Settle time.Duration
	// NoMerging takes no two states for equal, so that a test can see that merging them loses nothing.
	NoMerging bool
}

// Model makes and judges states. It is for one goroutine.
type Model struct {
	Config
	declared election.Declaration
	size     int
	nodes    nodeTable
	terms    termTable
	verdicts map[view]bool
	hashSeed maphash.Seed
	// script is set only while a path is being written out.
	script *scriptWriter
}

// New returns a model that has met no state yet.
func New(config Config) *Model {
	m := &Model{
		Config: config, declared: config.Algorithm.Declared(config.Params), size: len(config.Values),
		terms: newTermTable(), verdicts: map[view]bool{}, hashSeed: maphash.MakeSeed(),
	}
	m.nodes.model = m
	m.nodes.clear()
	m.nodes.newHost()
	return m
}

// nodeSet has a bit for each node.
type nodeSet uint8

func (s nodeSet) has(node int) bool { return s&(1<<node) != 0 }

func (s nodeSet) members() (ids []int) {
	for ; s != 0; s &= s - 1 {
		ids = append(ids, bits.TrailingZeros8(uint8(s)))
	}
	return ids
}

// graph has the neighbours of each node.
type graph [MaxNodes]nodeSet

func (g *graph) toggle(a, b int) {
	g[a] ^= 1 << b
	g[b] ^= 1 << a
}

func (g graph) edges() [][]int {
	edges := [][]int{}
	for a := range g {
		for _, b := range g[a].members() {
			if a < b {
				edges = append(edges, []int{a, b})
			}
		}
	}
	return edges
}

func (m *Model) everyone() nodeSet { return 1<<m.size - 1 }

func (m *Model) completeGraph() (g graph) {
	for node := range m.size {
		g[node] = m.everyone() &^ (1 << node)
	}
	return g
}

func (m *Model) connected(g graph) bool {
	reached := nodeSet(1)
	for range m.size {
		for _, node := range reached.members() {
			reached |= g[node]
		}
	}
	return reached == m.everyone()
}

// Origin is how a run begins.
type Origin struct {
	// Ring lists the nodes in ring order, if the algorithm needs one.
	Ring []int
	// Silent means that no node is ever told that a link is lost.
	Silent     bool
	links      graph
	initiators nodeSet
}

// Edges lists the links at the start.
func (o Origin) Edges() [][]int { return o.links.edges() }

// Initiators lists the nodes that begin the election.
func (o Origin) Initiators() []int { return o.initiators.members() }

// Origins yields every network that the algorithm accepts, with every set of initiators, always in one order.
func (m *Model) Origins() iter.Seq[Origin] {
	return func(yield func(Origin) bool) {
		for _, origin := range m.networks() {
			for origin.initiators = m.everyone(); origin.initiators > 0; origin.initiators-- {
				if m.declared.Needs.OneInitiator && len(origin.Initiators()) > 1 {
					continue
				}
				if !yield(origin) {
					return
				}
			}
		}
	}
}

func (m *Model) networks() (all []Origin) {
	if topology := m.declared.Needs.Topology; topology == election.Ring || topology == election.Complete {
		return m.ringsFrom([]int{0})
	}
	if m.Class == election.SingleLinkChanges {
		return []Origin{{}} // its graphs are built link by link
	}
	pairs := m.completeGraph().edges()
	for chosen := range 1 << len(pairs) {
		var links graph
		for i, pair := range pairs {
			if chosen&(1<<i) != 0 {
				links.toggle(pair[0], pair[1])
			}
		}
		if m.Class != "" || m.connected(links) {
			all = append(all, Origin{links: links})
		}
		if m.Class == election.SilentChanges && m.MaxChanges > 0 {
			all = append(all, Origin{links: links, Silent: true})
		}
	}
	return all
}

// ringsFrom lists the rings whose order begins with these nodes.
func (m *Model) ringsFrom(order []int) (all []Origin) {
	for next := range m.size {
		if !slices.Contains(order, next) {
			all = append(all, m.ringsFrom(append(slices.Clone(order), next))...)
		}
	}
	if len(order) < m.size {
		return all
	}
	links := m.completeGraph()
	if m.declared.Needs.Topology == election.Ring {
		for place, node := range order {
			links[node] = 1<<order[(place+1)%m.size] | 1<<order[(place+m.size-1)%m.size]
		}
	}
	return []Origin{{Ring: order, links: links}}
}
