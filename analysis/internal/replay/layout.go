package replay

import (
	"maps"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
)

// maxArranged bounds the graphs that are worth arranging, which takes time and memory for every pair.
const maxArranged = 1500

// layout places the nodes of a graph in the plane, with links about 1 long. A ring, or a graph too
// large to arrange, goes clockwise round a circle.
func layout(nodes int, ring []int, links map[[2]int]bool) []complex128 {
	places := make([]complex128, nodes)
	for id := range places {
		position := id
		if len(ring) == nodes {
			position = slices.Index(ring, id)
		}
		places[id] = cmplx.Rect(float64(nodes)/(2*math.Pi), math.Pi/2-2*math.Pi*float64(position)/float64(nodes))
	}
	if len(ring) == nodes || len(links) == 0 || nodes > maxArranged {
		return places
	}
	arrange(places, hopCounts(nodes, links))
	squareUp(places, slices.SortedFunc(maps.Keys(links), func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }))
	return places
}

// squareUp turns a drawing so that its first link points right, and the links of a line or a grid
// are level or upright. Fourth powers make directions a right angle apart add up.
func squareUp(places []complex128, links [][2]int) {
	along := func(link [2]int) complex128 { return places[link[1]] - places[link[0]] }
	first := cmplx.Rect(1, -cmplx.Phase(along(links[0])))
	var skew complex128
	for _, link := range links {
		skew += cmplx.Pow(along(link)*first, 4)
	}
	turn := first * cmplx.Rect(1, -cmplx.Phase(skew)/4)
	for id := range places {
		places[id] *= turn
	}
}

type pair struct{ a, b, hops int32 }

// hopCounts lists every pair's distance. Pairs that no path joins are a hop farther than any other.
func hopCounts(nodes int, links map[[2]int]bool) []pair {
	adjacent := make([][]int, nodes)
	for link := range links {
		adjacent[link[0]], adjacent[link[1]] = append(adjacent[link[0]], link[1]), append(adjacent[link[1]], link[0])
	}
	var pairs []pair
	var longest int32
	for root := range nodes {
		hops := make([]int32, nodes)
		for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
			for _, peer := range adjacent[queue[0]] {
				if peer != root && hops[peer] == 0 {
					hops[peer], queue = hops[queue[0]]+1, append(queue, peer)
				}
			}
		}
		longest = max(longest, slices.Max(hops))
		for other := range root {
			pairs = append(pairs, pair{int32(other), int32(root), hops[other]})
		}
	}
	for i := range pairs {
		if pairs[i].hops == 0 {
			pairs[i].hops = longest + 1
		}
	}
	return pairs
}

// arrange brings distances close to hop counts by stochastic gradient descent on the stress: pair
// after pair moves toward its distance, by less in each round.
func arrange(places []complex128, pairs []pair) {
	const rounds, lastStep = 30, 0.01
	longest := float64(slices.MaxFunc(pairs, func(a, b pair) int { return int(a.hops - b.hops) }).hops)
	random := rand.New(rand.NewPCG(1, 1))
	for round := range rounds {
		step := longest * longest * math.Pow(lastStep/(longest*longest), float64(round)/(rounds-1))
		random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		for _, p := range pairs {
			gap, hops := places[p.a]-places[p.b], float64(p.hops)
			length := max(cmplx.Abs(gap), 1e-9)
			move := gap * complex(min(step/(hops*hops), 1)*(length-hops)/(2*length), 0)
			places[p.a] -= move
			places[p.b] += move
		}
	}
}
