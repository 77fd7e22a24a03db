package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/table"
	"electsim/internal/tuning"
)

// edgeMark follows a value at the edge of its range.
const edgeMark = "*"

// onlyBudget spells the budget of a study of several that is compared at just one. Sentences and captions then give it,
// and it makes no column. It is empty for any other study.
func (s *study) onlyBudget() string {
	budgets := lists.Distinct(s.Tuned, func(t *estimate.Tuned) float64 { return t.Budget })
	if len(budgets) != 1 || s.name == "" || s.Groups == nil {
		return ""
	}
	return s.values(s.Groups, scenario.BudgetKey)
}

func (s *study) shownKeys(keys []string) []string {
	if s.onlyBudget() == "" {
		return keys
	}
	return lists.Filter(keys, func(key string) bool { return key != scenario.BudgetKey })
}

func (s *study) budgetCaption() string {
	if s.onlyBudget() == "" {
		return ""
	}
	return s.Lang.Say("Each algorithm is tuned to a budget of %s.", s.onlyBudget())
}

// tuningMethod says how the settings of some studies were chosen. Those that were tuned alike share a paragraph.
func (c *chapter) tuningMethod() []document.Block {
	l := c.Lang
	tuned := lists.Filter(c.studies, func(s *study) bool { return s.Tuned != nil })
	methods := lists.GroupBy(tuned, (*study).tuningMethod)
	return lists.Map(methods, func(alike []*study) document.Block {
		sentences := []string{alike[0].tuningMethod()}
		if slices.ContainsFunc(alike, func(s *study) bool { return len(s.Tuned[0].Search.Where) > 0 }) {
			sentences = append(sentences,
				l.Say("The search was made anew for each network, unless a caption says otherwise."))
		}
		switch untuned := lists.Filter(c.studies, func(s *study) bool { return s.Tuned == nil }); {
		case len(methods) > 1:
			sentences = append(sentences, l.Say("This holds for %s.", c.titles(alike)))
		case untuned != nil:
			sentences = append(sentences, l.Say("Nothing was tuned in %s.", c.titles(untuned)))
		}
		return document.Headed(l.Say("Tuning"), document.Span{Text: words(sentences...)})
	})
}

func (s *study) tuningMethod() string {
	l, t := s.Lang, s.Table.Tuning
	return words(
		l.Say("Time-outs and periods trade frames for quality, so algorithms are compared at equal cost."),
		l.Say("Each algorithm ran with the settings that gave it the least “%s” while its “%s” kept to a budget.",
			metrics.Named(t.Minimize)[0].Title, metrics.Named(t.Cost)[0].Title),
		l.Say("A search tried up to %d settings of each, in %d rounds: first spread evenly over the ranges, then "+
			"close to the best so far.", t.Trials, t.Rounds),
		l.Say("A setting was judged by its means over %d training worlds, none of which is among those reported.", t.Worlds),
		l.Say("One whose cost varied between them had to leave room under the budget."))
}

// trainedAt says what the trials had in place of the study's own settings, if anything.
func (s *study) trainedAt() string {
	if s.Tuned == nil || len(s.Table.Tuning.At) == 0 {
		return ""
	}
	return s.Lang.Say("The settings were tuned with %s, and then held.", assignments(s.Lang, s.Table.Tuning.At))
}

func spellTuned(l lang.Lang, r tuning.Range, value float64) string {
	if r.Duration {
		return followedBy(l.Exact(value), "s")
	}
	return l.Exact(value)
}

// settingName is a range's key as the table of the algorithms has it.
func settingName(r tuning.Range) string { return strings.TrimPrefix(r.Key, "params.") }

// tunedSettings spells what tuning chose, with a mark on what is at the edge of its range if one is given.
func tunedSettings(l lang.Lang, t *estimate.Tuned, mark string) string {
	values := map[string]string{}
	for i, r := range t.Search.Ranges {
		if values[settingName(r)] = spellTuned(l, r, t.Trial.Values[i]); slices.Contains(t.AtEdge, r.Key) {
			values[settingName(r)] += mark
		}
	}
	return assignments(l, values)
}

// tunedTables give the chosen settings, once for each search and budget.
func (s *study) tunedTables() []*table.Table {
	if s.Tuned == nil {
		return nil
	}
	l := s.Lang
	apart := lists.Filter(s.Table.Dimensions(), func(key string) bool { return s.Tuned[0].Search.Where[key] != "" })
	keys := s.shownKeys(append(apart, scenario.BudgetKey, options.AlgorithmKey))
	t := &table.Table{
		Lang: l, Name: s.fileName("tuned"), Title: s.titled(l.Say("The settings that tuning chose")), Keys: s.keys(keys),
		Caption: words(s.budgetCaption(), s.trainedAt()),
		Columns: []table.Column{{Heading: l.Say("Settings"), Fields: []string{"settings"}, Prose: true, Share: 0.62}},
	}
	for _, same := range lists.GroupBy(s.Tuned, func(t *estimate.Tuned) string {
		return fmt.Sprintf("%q", lists.Map(keys, func(key string) string { return t.Labels[key] }))
	}) {
		tuned, text := same[0], l.Say("Every trial failed.")
		switch {
		case tuned.Feasible:
			text = cmp.Or(tunedSettings(l, tuned, edgeMark), l.Say("Nothing to tune."))
		case tuned.Trial != nil:
			text = l.Say("Cannot keep to the budget: its least cost is %s.", l.Digits(tuned.Trial.Cost, leastDigits+1))
		}
		row := proseRow(table.Label{}, text)
		row.Labels = lists.Map(keys, func(key string) table.Label {
			raw := tuned.Labels[key]
			return table.Label{Raw: raw, Text: cmp.Or(s.labelWords[key][raw], raw)}
		})
		row.Labels[len(keys)-1].Text = tuned.Name
		if t.Rows = append(t.Rows, row); tuned.Feasible && tuned.AtEdge != nil {
			t.Notes = []string{l.Say("%s: at the edge of its range, so a wider range might do better.", edgeMark)}
		}
	}
	return []*table.Table{t}
}

// budgetFigures draw each algorithm's quality against its measured cost, with a point for each budget.
func (s *study) budgetFigures() []*figure.Figure {
	l, front := s.Lang, s.Front
	if s.Tuned == nil || front == nil || !slices.Equal(front.Keys, []string{scenario.BudgetKey}) {
		return nil
	}
	panels := s.curvePanels(front.Worlds, front.Keys, func(groups []*estimate.Group) []figure.Series {
		return []figure.Series{seriesOf(groups[0], lists.Map(groups, s.frontPoint))}
	})
	return s.figures(figure.Figure{
		Name: "tradeoff", Kind: figure.Scatter, XTitle: s.quantity(front.X).Title,
		Title:   l.Say("%s against %s", front.Y.Title, l.Uncapitalised(front.X.Title.In(l))),
		Caption: words(l.Say("Each point is an algorithm tuned to one budget."), s.statisticCaption(s.Groups)),
	}, []metrics.Metric{front.X, front.Y}, withY(s.quantity(front.Y), panels))
}

// searches are those behind the study's outcomes, and rangeKeys all the settings that they tuned.
func (s *study) searches() (searches []*results.Search, rangeKeys []string) {
	searches = lists.Distinct(s.Tuned, func(t *estimate.Tuned) *results.Search { return t.Search })
	for _, search := range searches {
		for _, r := range search.Ranges {
			rangeKeys = lists.AppendNew(rangeKeys, r.Key)
		}
	}
	slices.Sort(rangeKeys)
	return searches, rangeKeys
}

// trialCells has a trial's value for each of the keys that its search tuned.
func trialCells(search *results.Search, trial *tuning.Trial, keys []string) []string {
	cells := make([]string, len(keys))
	for i, r := range search.Ranges {
		if trial != nil {
			cells[slices.Index(keys, r.Key)] = data(trial.Values[i])[0]
		}
	}
	return cells
}

func flag(holds bool) string {
	if holds {
		return "1"
	}
	return "0"
}

// sweptButBudget lists the swept keys that come before the budget.
func (s *study) sweptButBudget() []string {
	return lists.Filter(s.Table.SweptKeys, func(key string) bool { return key != scenario.BudgetKey })
}

// tunedRecords gives no settings where none kept to the budget, and the least cost there as the training cost.
func (s *study) tunedRecords() [][]string {
	_, keys := s.searches()
	place := append(s.sweptButBudget(), options.AlgorithmKey, scenario.BudgetKey)
	records := [][]string{slices.Concat(place, []string{"feasible"}, keys,
		[]string{"at_edge", "training_quality", "training_cost"})}
	for _, t := range s.Tuned {
		settings, figures := make([]string, 1+len(keys)), make([]string, 2)
		if t.Feasible {
			settings = append(trialCells(t.Search, t.Trial, keys), strings.Join(t.AtEdge, " "))
		}
		if t.Trial != nil {
			figures = data(t.Trial.Quality, t.Trial.Cost)
		}
		records = append(records, slices.Concat(lists.Map(place, func(key string) string { return t.Labels[key] }),
			[]string{flag(t.Feasible)}, settings, figures))
	}
	return records
}

func (s *study) trialRecords() [][]string {
	searches, keys := s.searches()
	place := s.sweptButBudget()
	records := [][]string{slices.Concat(place, []string{"algorithm", "trial", "round"}, keys,
		[]string{"failed", "unfinished", "training_quality", "training_cost"})}
	for _, search := range searches {
		for i, trial := range search.Trials {
			figures := data(float64(trial.Unfinished), trial.Quality, trial.Cost)
			if trial.Failed {
				figures = make([]string, len(figures))
			}
			records = append(records, slices.Concat(lists.Map(place, func(key string) string { return search.Where[key] }),
				[]string{search.Algorithm, strconv.Itoa(i + 1), strconv.Itoa(trial.Round)},
				trialCells(search, &trial, keys), []string{flag(trial.Failed)}, figures))
		}
	}
	return records
}

// withoutBudgeted leaves out the cost that tuning has made equal.
func (s *study) withoutBudgeted(shown []metrics.Metric) []metrics.Metric {
	return lists.Filter(shown, func(m metrics.Metric) bool { return s.Tuned == nil || m.Name != s.Table.Tuning.Cost })
}
