package world

import "slices"

// Pair names two nodes; A < B.
type Pair struct{ A, B int }

// PairOf takes the nodes in either order.
func PairOf(a, b int) Pair { return Pair{min(a, b), max(a, b)} }

// Status is what holds between the nodes of a pair.
type Status struct {
	// Linked means an edge of the true graph.
	Linked bool
	// Blocked means that a fault keeps them apart, however near they are.
	Blocked bool
	// Sensed means linked, and within the sensing range if there is one.
	Sensed bool
}

type pairState struct {
	// near means in range, or given as a link.
	near bool
	// close means within the sensing range.
	close bool
	// overrides are the cuts and joins in force, oldest first. The newest decides.
	overrides []*override
	// partitions counts the partitions in force that hold the pair apart. No join lifts them.
	partitions int
}

// override is one cut or join.
type override struct{ cut bool }

func (w *World) status(p *pairState) Status {
	near, blocked := p.near, p.partitions > 0
	if len(p.overrides) > 0 {
		cut := p.overrides[len(p.overrides)-1].cut
		blocked = blocked || cut
		// A join cannot bring together nodes that have positions and are out of range.
		near = near || !cut && w.Plan.LinksGiven
	}
	linked := near && !blocked
	return Status{Linked: linked, Blocked: blocked, Sensed: linked && (p.close || w.SensingRange == 0)}
}

// Links yields the pairs that are linked now, in no order.
func (w *World) Links(yield func(a, b int) bool) {
	for pair, state := range w.pairs {
		if w.status(&state).Linked && !yield(pair.A, pair.B) {
			return
		}
	}
}

func (w *World) changePair(pair Pair, change func(*pairState)) {
	state := w.pairs[pair]
	before := w.status(&state)
	change(&state)
	if state.near || state.close || len(state.overrides) > 0 || state.partitions > 0 {
		w.pairs[pair] = state
	} else {
		delete(w.pairs, pair)
	}
	if after := w.status(&state); after != before {
		w.observer.PairChanged(pair, before, after)
	}
}

// Cut keeps a pair from hearing each other, whatever joins came before.
func (w *World) Cut(pair Pair) (undo func()) { return w.addOverride(pair, &override{cut: true}) }

// Join lifts the cuts that came before. Where links are given, it also gives the pair one.
func (w *World) Join(pair Pair) (undo func()) { return w.addOverride(pair, &override{cut: false}) }

func (w *World) addOverride(pair Pair, added *override) (undo func()) {
	w.changePair(pair, func(p *pairState) { p.overrides = append(p.overrides, added) })
	return func() {
		w.changePair(pair, func(p *pairState) {
			p.overrides = slices.DeleteFunc(p.overrides, func(o *override) bool { return o == added })
		})
	}
}

// Partition keeps the nodes inside from hearing those outside.
func (w *World) Partition(inside []bool) (undo func()) {
	count := func(step int) {
		for a := range inside {
			for b := a + 1; b < len(inside); b++ {
				if inside[a] != inside[b] {
					w.changePair(Pair{a, b}, func(p *pairState) { p.partitions += step })
				}
			}
		}
	}
	count(1)
	return func() { count(-1) }
}
