package scenario

// BudgetKey is the last swept key of a tuned experiment. Its labels are the budgets.
const BudgetKey = "budget"

// Tune is a scenario's `tune` block, with its defaults filled in.
type Tune struct {
	// Minimize names the metric to make least, and Cost the one that the budgets bound.
	Minimize string `json:"minimize"`
	Cost     string `json:"cost"`
	// Budgets ascend. The search serves them all, though `only` may leave some out of the results.
	Budgets []float64 `json:"budgets"`
	// Trials is the most settings that one search tries, and Worlds how many training worlds each is run on.
	Trials int `json:"trials"`
	Worlds int `json:"worlds"`
	// Seed chooses the training worlds and the first settings. It has no part in the worlds that are reported.
	Seed int64 `json:"seed"`
	// At spells, by dotted key, the values that the trials have in place of the experiment's.
	At map[string]string `json:"at,omitempty"`
}
