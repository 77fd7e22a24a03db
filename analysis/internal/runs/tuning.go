package runs

import (
	"reflect"
	"slices"

	"electsim/internal/results"
)

// differenceOfTuning compares how a plan was tuned with how the first one was.
func (m *merger) differenceOfTuning(plan *results.Plan) string {
	ours, theirs := plan.Tuning, m.table.Tuning
	if (ours == nil) != (theirs == nil) || ours != nil && !reflect.DeepEqual(ours.Tune, theirs.Tune) {
		return "its `tune` block"
	}
	return ""
}

// addTuned adds to a point of the table the outcomes that a plan's point has for further algorithms.
func (m *merger) addTuned(to *Point, plan *results.Plan, outcomes []results.Tuned) (difference string) {
	for _, tuned := range outcomes {
		search, searches := plan.Tuning.Searches[tuned.Search], &m.table.Tuning.Searches
		tuned.Search = slices.IndexFunc(*searches, func(other results.Search) bool {
			return reflect.DeepEqual(other, search)
		})
		if tuned.Search < 0 {
			tuned.Search, *searches = len(*searches), append(*searches, search)
		}
		i := slices.IndexFunc(to.Tuned, func(other results.Tuned) bool { return other.Algorithm == tuned.Algorithm })
		if i < 0 {
			to.Tuned = append(to.Tuned, tuned)
		} else if to.Tuned[i].Search != tuned.Search {
			return "the trials of " + tuned.Algorithm
		}
	}
	return ""
}
