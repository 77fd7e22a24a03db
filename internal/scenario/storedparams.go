package scenario

import (
	"maps"

	"electsim/election"
)

// StoredParams completes the parameters of a stored run with those that its algorithm has gained since.
// Each takes its default, except that a switch which did not exist was off: it may be on by default
// because it corrects the algorithm.
func StoredParams(declaration election.Declaration, stored election.Params) election.Params {
	params := DefaultParams(declaration)
	for _, param := range declaration.Params {
		if param.Type == election.BoolType && !param.OmitDefault {
			params[param.Name] = false
		}
	}
	maps.Copy(params, stored)
	return params
}
