package centrality

import (
	"math"

	"electsim/election"
)

// centre returns the node with the least total hop distance to the others that own can reach,
// and among those the largest id. A link counts only if both its ends list it.
func (k knowledge) centre(own election.ID) election.ID {
	s := search{links: k.mutualLinks(), seen: make([]bool, len(k))}
	best, least := own, s.totalDistance(own, len(k), math.MaxInt)
	component := append([]election.ID{}, s.reached...)
	for _, id := range component[1:] {
		if total := s.totalDistance(id, len(component), least); total < least || total == least && id > best {
			best, least = id, total
		}
	}
	return best
}

func (k knowledge) mutualLinks() [][]election.ID {
	links := make([][]election.ID, len(k))
	for id, v := range k {
		links[id] = make([]election.ID, 0, len(v.neighbours))
		for _, peer := range v.neighbours {
			if k.of(peer).lists(election.ID(id)) {
				links[id] = append(links[id], peer)
			}
		}
	}
	return links
}

// search is a breadth-first search that reuses its memory from one source to the next.
type search struct {
	links   [][]election.ID
	seen    []bool
	reached []election.ID
}

// totalDistance sums the hops from source to at most size nodes. It gives up, with a larger
// figure, as soon as the sum is sure to exceed limit.
func (s *search) totalDistance(source election.ID, size, limit int) (total int) {
	clear(s.seen)
	s.seen[source], s.reached = true, append(s.reached[:0], source)
	for hops, done := 1, 0; done < len(s.reached) && len(s.reached) < size; hops++ {
		if atLeast := total + hops*(size-len(s.reached)); atLeast > limit {
			return atLeast
		}
		frontier := s.reached[done:]
		done = len(s.reached)
		for _, id := range frontier {
			for _, peer := range s.links[id] {
				if !s.seen[peer] {
					s.seen[peer], s.reached = true, append(s.reached, peer)
					total += hops
				}
			}
		}
	}
	return total
}
