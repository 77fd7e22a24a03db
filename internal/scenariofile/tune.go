package scenariofile

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/scenario"
	"electsim/internal/tuning"
)

const (
	defaultTrials = 40
	defaultWorlds = 6
	maxWorlds     = 1000
	maxBudgets    = 20
)

// tuneBlock is `tune` as it is written.
type tuneBlock struct {
	Minimize string `json:"minimize"`
	Budget   *value `json:"budget"`
	Only     *value `json:"only"`
	Trials   int    `json:"trials"`
	Worlds   int    `json:"worlds"`
	Seed     int64  `json:"seed"`
	At       *value `json:"at"`
}

func isOff(v *value) bool {
	return v.form == scalar && slices.Contains([]string{"none", "off", "false"}, strings.ToLower(v.text))
}

// readTune reads an experiment's `tune` block, if it has one.
func (l *loader) readTune() error {
	written := l.experiment.tree.child("tune")
	if written == nil || isOff(written) {
		return nil
	}
	block := tuneBlock{Minimize: "outage", Trials: defaultTrials, Worlds: defaultWorlds, Seed: 1}
	if err := decode(written, "tune", &block); err != nil {
		return err
	}
	tune := &scenario.Tune{
		Minimize: strings.ToLower(block.Minimize), Trials: block.Trials, Worlds: block.Worlds, Seed: block.Seed,
	}
	var err error
	if tune.Cost, tune.Budgets, err = readBudget(block.Budget, written.place); err != nil {
		return err
	}
	if l.budgets, err = readOnly(block.Only, tune.Budgets); err != nil {
		return err
	}
	l.scenario.Tune = tune
	return cmp.Or(
		scenario.Require(1 <= tune.Trials && tune.Trials <= tuning.MaxTrials, "tune.trials",
			"must be from 1 to %d, not %d", tuning.MaxTrials, tune.Trials),
		scenario.Require(1 <= tune.Worlds && tune.Worlds <= maxWorlds, "tune.worlds",
			"must be from 1 to %d, not %d", maxWorlds, tune.Worlds),
		scenario.Require(tune.Minimize != tune.Cost, "tune.minimize",
			"%s is what the budget bounds; name what it is to buy, such as outage", tune.Cost),
		l.readAt(block.At),
	)
}

// readBudget returns the metric that is bounded, and the budgets in ascending order.
func readBudget(written *value, tune place) (cost string, budgets []float64, err error) {
	const example = "such as `budget: {frame_rate: [0.5, 1, 2]}`"
	if written == nil {
		return "", nil, tune.errorf("tune: give the cost at which the algorithms are compared, %s", example)
	}
	given := slices.DeleteFunc(slices.Clone(written.fields), func(f field) bool { return f.value.form == empty })
	if len(given) == 0 {
		return "", nil, written.errorf("tune.budget: name a metric and its budgets, %s", example)
	}
	if len(given) > 1 {
		return "", nil, given[1].at.errorf("tune.budget: it bounds one metric, not %s and %s; `%[1]s: null` drops one",
			given[0].key, given[1].key)
	}
	cost, list := strings.ToLower(given[0].key), given[0].value
	key := subkey("tune.budget", cost)
	if err := decode(list, key, &budgets); err != nil {
		return "", nil, err
	}
	slices.Sort(budgets)
	switch {
	case len(budgets) == 0 || len(budgets) > maxBudgets:
		err = list.errorf("%s: give from 1 to %d budgets, not %d", key, maxBudgets, len(budgets))
	case budgets[0] <= 0:
		err = list.errorf("%s: a budget must be above 0, not %v", key, budgets[0])
	case len(slices.Compact(slices.Clone(budgets))) < len(budgets):
		err = list.errorf("%s: a budget is listed twice", key)
	}
	return cost, budgets, err
}

// readOnly returns the budgets at which the algorithms are compared.
func readOnly(written *value, budgets []float64) ([]float64, error) {
	if written == nil {
		return budgets, nil
	}
	var only []float64
	if err := decode(written, "tune.only", &only); err != nil {
		return nil, err
	}
	slices.Sort(only)
	unknown := func(budget float64) bool { return !slices.Contains(budgets, budget) }
	if len(only) == 0 || slices.ContainsFunc(only, unknown) {
		return nil, written.errorf("tune.only: choose among the budgets, which are %v", budgets)
	}
	return slices.Compact(only), nil
}

// spreadOverBudgets makes the budget the last swept key, with a point for each of its values.
func (l *loader) spreadOverBudgets() {
	sc, points := l.scenario, l.scenario.Points
	sc.SweptKeys, sc.Points = append(sc.SweptKeys, scenario.BudgetKey), nil
	for _, p := range points {
		for _, budget := range l.budgets {
			own := *p
			own.Labels = append(slices.Clone(p.Labels), strconv.FormatFloat(budget, 'f', -1, 64))
			own.Budget = budget
			sc.Points = append(sc.Points, &own)
		}
	}
}

// countTrials holds the runs of an experiment's trials to the limit on all runs.
func (r *reader) countTrials(sc *Scenario) error {
	if sc.Tune == nil || sc.Held {
		return nil
	}
	counted := map[*Training]bool{}
	for _, p := range sc.Points {
		counted[p.Training] = true
	}
	r.size.runs += float64(len(counted) * len(sc.Points[0].Algorithms) * sc.Tune.Trials * sc.Tune.Worlds)
	return locate(scenario.Require(r.size.runs <= maxRuns, "tune", "with its trials, %.0f runs are over the limit of %d; "+
		"`at` tunes once for a whole sweep", r.size.runs, maxRuns), sc.written)
}

// sameTuning reports whether two experiments with the same points and algorithms would be tuned alike.
func sameTuning(a, b *Scenario) bool {
	return reflect.DeepEqual(a.Tune, b.Tune) && (a.Tune == nil || slices.EqualFunc(a.Points, b.Points, sameRanges))
}

func sameRanges(a, b *Point) bool { return slices.EqualFunc(a.Ranges, b.Ranges, slices.Equal) }

// tunes reports whether any algorithm has a dotted key tuned.
func (s *Scenario) tunes(key string) bool {
	return s.Tune != nil && slices.ContainsFunc(s.Points, func(p *Point) bool {
		return slices.ContainsFunc(slices.Concat(p.Ranges...), func(r tuning.Range) bool { return r.Key == key })
	})
}
