// Package centrality holds the elections in which every node keeps a map of its component and
// names the most central node on it.
//
// The rules are reconstructions from excerpts of Favier's doctoral thesis.
package centrality

import (
	"slices"

	"electsim/election"
)

const knowledgeKind = "knowledge"

var mapLayout = election.Layout{
	election.FieldOf[election.ID]("node"),
	election.FieldOf[int64]("clock"),
	election.FieldOf[[]election.ID]("neighbours"),
}

var layouts = map[string]election.Layout{
	knowledgeKind: mapLayout,
	resendKind:    mapLayout,
	digestKind:    {election.FieldOf[int64]("digest")},
	updatesKind: {
		election.FieldOf[election.ID]("node"),
		election.FieldOf[int64]("clock"),
		election.FieldOf[bool]("whole"),
		election.FieldOf[[]election.ID]("links"),
	},
}

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{withRepair(topologyAwareAlgorithm()), withRepair(celAlgorithm())}
}

// view is what is known of one node. Its list of neighbours is sorted, and is replaced but never edited.
type view struct {
	// clock grows with every change. It is 0 for a node that is unknown.
	clock      int64
	neighbours []election.ID
}

func (v view) lists(peer election.ID) bool {
	_, found := slices.BinarySearch(v.neighbours, peer)
	return found
}

// next is the view one tick later, with a link up or down.
func (v view) next(peer election.ID, up bool) view {
	v.clock++
	switch place, found := slices.BinarySearch(v.neighbours, peer); {
	case up && !found:
		v.neighbours = slices.Insert(slices.Clone(v.neighbours), place, peer)
	case !up && found:
		v.neighbours = slices.Delete(slices.Clone(v.neighbours), place, place+1)
	}
	return v
}

// knowledge is a node's map: the views by id.
type knowledge []view

func (k knowledge) of(id election.ID) view {
	if int(id) < len(k) {
		return k[id]
	}
	return view{}
}

func (k *knowledge) set(id election.ID, v view) {
	for int(id) >= len(*k) {
		*k = append(*k, view{})
	}
	(*k)[id] = v
}

func (k knowledge) message() election.Message {
	var data []byte
	for id, v := range k {
		if v.clock > 0 {
			data = election.AppendFields(data, id, v.clock, v.neighbours)
		}
	}
	return election.Message{Kind: knowledgeKind, Data: data}
}

// readViews calls visit with each view of a knowledge message.
func readViews(message election.Message, visit func(election.ID, view)) {
	for data := message.Data; len(data) > 0; {
		var id election.ID
		var v view
		data = election.ScanFields(data, &id, &v.clock, &v.neighbours)
		visit(id, v)
	}
}
