package scenario

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"electsim/internal/mobility"
	"electsim/internal/seed"
)

// ImpliedNodes is the count that the order or the edges give, or 0.
func (t *Topology) ImpliedNodes() int {
	count := len(t.Order.List)
	for _, edge := range t.Edges {
		for _, id := range edge {
			count = max(count, min(id, maxNodes)+1)
		}
	}
	return count
}

func (t *Topology) check(nodes int) error {
	err := cmp.Or(
		Require(t.Columns == 0 || t.Shape == "grid", "topology.columns", "it is for `shape: grid`"),
		Require(t.Degree == 0 || t.Shape == "random", "topology.degree", "it is for `shape: random`"),
		Require((t.Shape == "") != (t.Edges == nil), "topology", "give either a `shape` or a list of `edges`"),
	)
	if err != nil {
		return err
	}
	if t.Edges != nil {
		return cmp.Or(Require(t.Order.Rule == "" && t.Order.List == nil, "topology.order", "it is for a `shape`"), t.checkEdges(nodes))
	}
	links := map[string]int{"complete": nodes * (nodes - 1) / 2, "random": t.randomLinks(nodes)}[t.Shape]
	return cmp.Or(
		OneOf("topology.shape", t.Shape, "line", "ring", "star", "grid", "complete", "random"),
		between("topology.columns", t.Columns, 0, maxNodes),
		between("topology.degree", t.Degree, 0, maxNodes),
		Require(links <= maxLinks, "topology", "%d links are over the limit of %d", links, maxLinks),
		t.checkOrder(nodes),
	)
}

func (t *Topology) checkOrder(nodes int) error {
	if t.Order.List == nil {
		return nil
	}
	return cmp.Or(
		Require(len(t.Order.List) == nodes, "topology.order", "it lists %d nodes, but `nodes` is %d", len(t.Order.List), nodes),
		Require(slices.Equal(slices.Sorted(slices.Values(t.Order.List)), ascending(nodes)), "topology.order", "it must list each id from 0 to %d once", nodes-1),
	)
}

func (t *Topology) checkEdges(nodes int) error {
	for i, edge := range t.Edges {
		key := Subkey("topology.edges", i)
		if len(edge) != 2 {
			return &Problem{key, "an edge is a pair of ids, as in [[0, 1], [1, 2]]"}
		}
		if err := cmp.Or(
			Require(min(edge[0], edge[1]) >= 0 && max(edge[0], edge[1]) < nodes, key, "[%d, %d] goes outside the ids, which are 0 to %d", edge[0], edge[1], nodes-1),
			Require(edge[0] != edge[1], key, "node %d cannot be linked to itself", edge[0]),
		); err != nil {
			return err
		}
	}
	return nil
}

func ascending(nodes int) []int {
	ids := make([]int, nodes)
	for id := range ids {
		ids[id] = id
	}
	return ids
}

// draw returns the topology's world, and its ring if it has one.
func (t *Topology) draw(nodes int, source seed.Source) (world *mobility.World, ring []int) {
	world = &mobility.World{LinksGiven: true, Tracks: make([]mobility.Track, nodes)}
	for id := range world.Tracks {
		world.Tracks[id] = mobility.Track{Name: strconv.Itoa(id), Presence: mobility.Always()}
	}
	order := t.Order.draw(nodes, source.Stream("order", 0))
	t.eachLink(nodes, source.Stream("topology", 0), func(i, j int) {
		if a, b := order[i], order[j]; a != b {
			world.Links = append(world.Links, mobility.LinkChange{A: min(a, b), B: max(a, b), Up: true})
		}
	})
	slices.SortFunc(world.Links, func(x, y mobility.LinkChange) int { return cmp.Or(x.A-y.A, x.B-y.B) })
	world.Links = slices.Compact(world.Links)
	if t.Shape == "ring" || t.Shape == "complete" {
		ring = order
	}
	return world, ring
}

func (o Order) draw(nodes int, random *rand.Rand) []int {
	switch {
	case o.List != nil:
		return o.List
	case o.Rule == "random":
		return random.Perm(nodes)
	}
	ids := ascending(nodes)
	if o.Rule == "descending" {
		slices.Reverse(ids)
	}
	return ids
}

// eachLink links positions in the order, some of them perhaps twice.
func (t *Topology) eachLink(nodes int, random *rand.Rand, link func(i, j int)) {
	for _, edge := range t.Edges {
		link(edge[0], edge[1])
	}
	if t.Shape == "random" {
		linkAtRandom(nodes, t.randomLinks(nodes), random, link)
	}
	columns := cmp.Or(t.Columns, int(math.Ceil(math.Sqrt(float64(nodes)))))
	for i := range nodes {
		switch t.Shape {
		case "line":
			link(i, min(i+1, nodes-1))
		case "ring":
			link(i, (i+1)%nodes)
		case "star":
			link(0, i)
		case "grid":
			if i%columns > 0 {
				link(i-1, i)
			}
			if i >= columns {
				link(i-columns, i)
			}
		case "complete":
			for j := range i {
				link(j, i)
			}
		}
	}
}

func (t *Topology) randomLinks(nodes int) int {
	wanted := int(math.Round(float64(nodes) * cmp.Or(t.Degree, defaultDegree) / 2))
	return min(max(wanted, nodes-1), nodes*(nodes-1)/2)
}

// linkAtRandom makes a random tree, so that the graph is connected, and adds random links to it.
func linkAtRandom(nodes, links int, random *rand.Rand, link func(i, j int)) {
	linked := make(map[[2]int]bool, links)
	add := func(i, j int) {
		if i != j {
			linked[[2]int{min(i, j), max(i, j)}] = true
			link(i, j)
		}
	}
	shuffled := random.Perm(nodes)
	for i := 1; i < nodes; i++ {
		add(shuffled[i], shuffled[random.IntN(i)])
	}
	for len(linked) < links {
		add(random.IntN(nodes), random.IntN(nodes))
	}
}
