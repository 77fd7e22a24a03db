package world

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
}

type pairState struct {
	// near means in range, or given as a link.
	near bool
	// cuts and partitions count the faults that hold the pair apart.
	cuts, partitions int
}

func (p *pairState) status() Status {
	blocked := p.cuts > 0 || p.partitions > 0
	return Status{Linked: p.near && !blocked, Blocked: blocked}
}

func (w *World) changePair(pair Pair, change func(*pairState)) {
	state := w.pairs[pair]
	before := state.status()
	change(&state)
	if state == (pairState{}) {
		delete(w.pairs, pair)
	} else {
		w.pairs[pair] = state
	}
	if after := state.status(); after != before {
		w.observer.PairChanged(pair, before, after)
	}
}

// Cut keeps a pair from hearing each other.
func (w *World) Cut(pair Pair) (undo func()) {
	w.changePair(pair, func(p *pairState) { p.cuts++ })
	return func() { w.changePair(pair, func(p *pairState) { p.cuts = max(p.cuts-1, 0) }) }
}

// Join lifts a pair's cuts. Where links are given, it also gives the pair one.
func (w *World) Join(pair Pair) (undo func()) {
	w.changePair(pair, func(p *pairState) { p.cuts, p.near = 0, p.near || w.Plan.LinksGiven })
	return func() { w.changePair(pair, func(p *pairState) { p.cuts++ }) }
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
