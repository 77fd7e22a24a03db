// Package tora holds the elections built on TORA's link reversal.
//
// Each node has a height, and a link points from the higher end to the lower, so that every path
// leads down to the leader. A node left with no way down starts a search by raising itself to a
// new reference level. A search that finds only dead ends is reflected back, which shows that the
// leader is out of reach.
//
// The rules are reconstructions from second-hand accounts, and were not compared with the papers.
package tora

import "electsim/election"

const updateKind = "update"

// layouts uses the papers' names for the parts of a height. Only a logical clock is sent.
var layouts = map[string]election.Layout{
	updateKind: {
		election.FieldOf[election.ID]("lid"),
		election.FieldOf[int64]("elected"),
		election.FieldOf[int64]("tau"),
		election.FieldOf[election.ID]("oid"),
		election.FieldOf[bool]("r"),
		election.FieldOf[int]("delta"),
		election.FieldOf[int64]("clock"),
	},
}

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	all := []election.Algorithm{mwvAlgorithm(), mwvConcurrentAlgorithm(), velayuthamAlgorithm(), ingramAlgorithm()}
	for i := range all {
		all[i].Layouts = layouts
	}
	return all
}

// declare fills in what the family shares.
func declare(name string, tolerates election.Changes, about election.About) election.Declaration {
	about.Complexity = "No bound is claimed. Each change of height costs one message per neighbour, and nothing is " +
		"sent while links stay as they are."
	return election.Declaration{
		Name:      name,
		Promise:   election.Agreement,
		Kinds:     []election.Kind{{Name: updateKind}},
		Needs:     election.Needs{Neighbours: true, FIFO: true},
		Tolerates: tolerates,
		About:     about,

		CannotSurvive: []election.Hazard{election.LostUnicasts},
	}
}
