package runs

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// checkTuned says why a plan's tuning has left it with nothing to compare, or returns nil.
func checkTuned(dir string, plan *results.Plan) error {
	switch {
	case plan.Tuning == nil || len(plan.Runs) > 0:
		return nil
	case plan.Tuning.Pending:
		return badinput.Errorf("%s has no results yet, since its tuning is not finished; "+
			"the command that began it does the rest", dir)
	}
	var least []string
	for _, search := range plan.Tuning.Searches {
		text := "none for " + search.Algorithm + ", whose trials all failed"
		if cheapest, _ := search.Best(0); cheapest >= 0 {
			text = fmt.Sprintf("%.3g for %s", search.Trials[cheapest].Cost, search.Algorithm)
		}
		least = append(least, text)
	}
	return badinput.Errorf("%s has nothing to compare, since no algorithm kept to a budget; the least %s was %s",
		dir, plan.Tuning.Cost, strings.Join(least, ", "))
}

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
