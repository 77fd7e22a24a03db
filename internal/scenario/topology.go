package scenario

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/seed"
)

// Topology gives links in place of positions.
type Topology struct {
	Label string  `json:"label,omitempty"`
	Shape string  `json:"shape,omitempty"`
	Order Order   `json:"order,omitzero"`
	Edges [][]int `json:"edges,omitzero"`
	// File is read as a trace. The loader moves it to the mobility block, so no run's settings hold it.
	File string `json:"file,omitempty"`
	// Columns is a grid's width; 0 makes it as square as can be.
	Columns int `json:"columns,omitempty"`
	// Degree is a random shape's mean number of links at a node; 0 means defaultDegree.
	Degree float64 `json:"degree,omitempty"`
}

// Order is written ascending, descending, random or as a list of ids.
type Order struct {
	Rule string
	List []int
}

const defaultDegree = 4

func withShape(shapes ...string) []condition {
	return []condition{{holds: func(d *Description) bool { return slices.Contains(shapes, d.Settings.Topology.Shape) }}}
}

var shapes = []string{"line", "ring", "star", "grid", "complete", "random"}

var topologyKeys = block{
	name: "topology", title: lang.Text("Topology"), sentence: lang.Text("The nodes %s."), keys: topologyRows,
}

var topologyRows = []key{
	{
		name: "topology.shape", title: lang.Text("Shape"), choices: shapes, when: withShape(shapes...),
		words: map[string]word{
			"line":     {lang.Text("line"), lang.Text("are linked in a line")},
			"ring":     {lang.Text("ring"), lang.Text("are linked in a ring")},
			"star":     {lang.Text("star"), lang.Text("are linked in a star")},
			"grid":     {lang.Text("grid"), lang.Text("are linked in a grid")},
			"complete": {lang.Text("complete graph"), lang.Text("are all linked to each other")},
			"random":   {lang.Text("random graph"), lang.Text("are linked in a random connected graph")},
		},
		doc: "`line`, `ring`, `star`, `grid`, `complete`, or `random` " +
			"(a random tree with random links added, so always connected)",
	},
	{
		name: "topology.order", title: lang.Text("Order of the nodes"), when: withShape(shapes...),
		words: map[string]word{
			"":           {value: lang.Text("ascending")},
			"ascending":  {value: lang.Text("ascending")},
			"descending": {lang.Text("descending"), lang.Text("stand in descending order")},
			"random":     {lang.Text("at random"), lang.Text("stand in random order")},
		},
		doc: "Which node stands where: `ascending`, `descending`, `random`, or a list of all ids. " +
			"In a ring, a node's successor is the next in the order; a star's centre is the first",
		docDefault: "`ascending`",
	},
	{
		name: "topology.columns", title: lang.Text("Columns of the grid"), above: 0, max: maxNodes, when: withShape("grid"),
		words: map[string]word{"0": {value: lang.Text("as square as can be")}},
		doc:   "A grid's width", docDefault: "as square as can be",
	},
	{
		name: "topology.degree", title: lang.Text("Mean degree"), above: 0, max: maxNodes, when: withShape("random"),
		words:      map[string]word{"0": {value: lang.Verbatim(strconv.Itoa(defaultDegree))}},
		doc:        "A random shape's mean links per node, kept between a tree's and a complete graph's",
		docDefault: strconv.Itoa(defaultDegree),
	},
	{
		name: "topology.edges", title: lang.Text("Links"), when: withShape(""),
		clause: lang.Text("are joined by the links %s"),
		doc:    "In place of a shape: pairs of ids, such as `[[0, 1], [1, 2]]`. `[]` starts with no links",
	},
	{
		name: "topology.file", title: lang.Text("Topology"), when: never,
		doc: "In place of a shape: an edge list, DOT, GraphML or fixed positions, relative to the scenario file. " +
			"It is read as a [trace](traces.md#graphs-and-placements)",
	},
	{name: "topology.label", title: lang.Text("Topology"), when: never, doc: "Its name in a sweep"},
}

// impliedNodes is the count that the order or the edges give, or 0.
func (t *Topology) impliedNodes() int {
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
		Require((t.Shape == "") != (t.Edges == nil), "topology", "give either a `shape`, a list of `edges` or a `file`"),
	)
	if err != nil {
		return err
	}
	if t.Edges != nil {
		return cmp.Or(Require(t.Order.Rule == "" && t.Order.List == nil, "topology.order", "it is for a `shape`"),
			t.checkEdges(nodes))
	}
	links := map[string]int{"complete": nodes * (nodes - 1) / 2, "random": t.randomLinks(nodes)}[t.Shape]
	return cmp.Or(
		Require(links <= maxLinks, "topology", "%d links are over the limit of %d", links, maxLinks),
		t.checkOrder(nodes),
	)
}

func (t *Topology) checkOrder(nodes int) error {
	if t.Order.List == nil {
		return nil
	}
	return cmp.Or(
		Require(len(t.Order.List) == nodes, "topology.order", "it lists %d nodes, but `nodes` is %d",
			len(t.Order.List), nodes),
		Require(slices.Equal(slices.Sorted(slices.Values(t.Order.List)), ascending(nodes)), "topology.order",
			"it must list each id from 0 to %d once", nodes-1),
	)
}

func (t *Topology) checkEdges(nodes int) error {
	for i, edge := range t.Edges {
		key := Subkey("topology.edges", i)
		if len(edge) != 2 {
			return &Problem{key, "an edge is a pair of ids, as in [[0, 1], [1, 2]]"}
		}
		if err := cmp.Or(
			Require(min(edge[0], edge[1]) >= 0 && max(edge[0], edge[1]) < nodes, key,
				"[%d, %d] goes outside the ids, which are 0 to %d", edge[0], edge[1], nodes-1),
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
