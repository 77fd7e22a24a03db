// Package describe words what an algorithm declares for a report: what it does, and where the runs
// asked more of it than it claims to survive.
package describe

import (
	"cmp"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// Algorithm says what an algorithm does. A user's own summary stays in the language that it was written in.
func Algorithm(l lang.Lang, stored election.Declaration) string {
	return l.Translate(Current(stored).About.Summary)
}

// Current replaces a built-in algorithm's declaration, which an earlier release may have stored, with
// today's. Any other comes back as it is.
func Current(stored election.Declaration) election.Declaration {
	return find(stored).Declaration
}

// Title returns the printed name of a built-in algorithm. Any other name comes back as it is.
func Title(name string) string {
	for _, algorithm := range builtin.All() {
		if algorithm.Name == name {
			return algorithm.About.Title
		}
	}
	return name
}

// AsRun is what an algorithm declares today under the parameters that a run stored.
func AsRun(stored election.Declaration, params election.Params) election.Declaration {
	algorithm := find(stored)
	return algorithm.Declared(scenario.StoredParams(algorithm.Declaration, params))
}

// find knows a built-in algorithm by its name and the paper that it cites, since an external agent
// may have taken the name.
func find(stored election.Declaration) election.Algorithm {
	for _, algorithm := range builtin.All() {
		if algorithm.Name == stored.Name && paper(algorithm.About) == paper(stored.About) {
			return algorithm
		}
	}
	return election.Algorithm{Declaration: stored}
}

func paper(about election.About) string { return cmp.Or(about.BibTeX, about.OriginBibTeX) }
