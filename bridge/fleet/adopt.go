package fleet

import (
	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/scenario"
)

// adopt takes a host's declaration. Where this program has that algorithm too, it keeps the functions,
// which JSON cannot carry.
func (f *Fleet) adopt(declared election.Declaration) {
	i := f.index(declared.Name)
	switch {
	case i < 0:
		f.algorithms = append(f.algorithms, election.Algorithm{Declaration: declared})
	case sameDeclaration(f.algorithms[i].Declaration, declared):
	case sameDeclaration(f.algorithms[i].Declaration, describe.Current(declared)):
		f.algorithms[i] = asDeclaredEarlier(f.algorithms[i], declared)
	default:
		f.algorithms[i] = election.Algorithm{Declaration: declared}
	}
}

// asDeclaredEarlier is a built-in algorithm as the host of an earlier release runs it, with fewer parameters.
func asDeclaredEarlier(current election.Algorithm, earlier election.Declaration) election.Algorithm {
	complete := func(params election.Params) election.Params {
		return scenario.StoredParams(current.Declaration, params)
	}
	hosted := election.Algorithm{Declaration: earlier}
	if current.Adjust != nil {
		hosted.Adjust = func(declared election.Declaration, params election.Params) election.Declaration {
			return current.Adjust(declared, complete(params))
		}
	}
	if current.Formula != nil {
		hosted.Formula = func(graph election.Graph, params election.Params) election.Prediction {
			return current.Formula(graph, complete(params))
		}
	}
	return hosted
}
