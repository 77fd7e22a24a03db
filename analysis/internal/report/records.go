package report

import (
	"cmp"
	"slices"
	"strconv"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/internal/results"
	"electsim/internal/spreadsheet"
)

// data spells numbers for CSV.
var data = spreadsheet.Numbers

// addRecords gives the document its CSV files. Those of several studies are stacked, with a first column study.
func (c *chapter) addRecords() {
	files := map[string]func(*study) [][]string{
		results.TableFile: func(s *study) [][]string { return s.Table.Records() },
		"data.csv":        func(s *study) [][]string { return s.Table.DataRecords() },
		"summary.csv":     (*study).summaryRecords,
		"comparisons.csv": func(s *study) [][]string { return s.comparisonRecords(true) },
		"pairs.csv":       func(s *study) [][]string { return s.comparisonRecords(false) },
		"causes.csv":      (*study).causeRecords,
		"trends.csv":      (*study).trendRecords,
	}
	if slices.ContainsFunc(c.studies, func(s *study) bool { return s.Variants != nil }) {
		files["robustness.csv"] = (*study).robustnessRecords
	}
	if slices.ContainsFunc(c.studies, func(s *study) bool { return s.Tuned != nil }) {
		files["tuned.csv"], files["trials.csv"] = (*study).tunedRecords, (*study).trialRecords
	}
	if slices.ContainsFunc(c.studies, func(s *study) bool { return s.Claims != nil }) {
		files["claims.csv"] = (*study).claimRecords
	}
	warnings := [][]string{{"code", "text"}}
	for _, warning := range c.Warnings {
		warnings = append(warnings, []string{warning.Code, plainSpaces(warning.Text)})
	}
	c.Data = map[string][][]string{"warnings.csv": warnings}
	for name, records := range files {
		c.Data[name] = c.stacked(records)
	}
	c.MainRecords = c.stacked(func(s *study) [][]string { return s.wholeTable().Records() })
}

// stacked joins the studies' records, each list with a head, into one that has all their columns.
func (c *chapter) stacked(recordsOf func(*study) [][]string) [][]string {
	all := lists.Map(c.studies, recordsOf)
	if c.lone() {
		return all[0]
	}
	var head []string
	for _, records := range all {
		// A column that earlier studies lack goes before the one that it precedes here.
		next := len(head)
		for _, name := range slices.Backward(records[0]) {
			if known := slices.Index(head, name); known >= 0 {
				next = known
			} else {
				head = slices.Insert(head, next, name)
			}
		}
	}
	stacked := [][]string{append([]string{"study"}, head...)}
	for i, records := range all {
		places := lists.Map(records[0], func(name string) int { return 1 + slices.Index(head, name) })
		for _, record := range records[1:] {
			row := make([]string, 1+len(head))
			row[0] = c.studies[i].name
			for column, cell := range record {
				row[places[column]] = cell
			}
			stacked = append(stacked, row)
		}
	}
	return stacked
}

// head starts a list of records whose first columns are the swept keys.
func (s *study) head(columns ...string) [][]string {
	return [][]string{slices.Concat(s.Table.SweptKeys, columns)}
}

// placed starts a record with a group's swept keys and its algorithm.
func placed(group *estimate.Group, cells ...string) []string {
	return slices.Concat(group.Point.Labels, []string{group.Label}, cells)
}

func (s *study) summaryRecords() [][]string {
	const wantedWidth = 0.1
	records := s.head("algorithm", "metric", "n", "mean", "ci_low", "ci_high", "runs",
		"median", "median_low", "median_high", "unfinished", "runs_for_10_percent")
	for _, group := range s.Groups {
		for _, metric := range s.Table.Metrics {
			r := group.Results[metric.Name]
			records = append(records, append(placed(group, metric.Name), data(
				float64(r.Mean.N), r.Mean.Value, r.Mean.Low, r.Mean.High, float64(len(group.Runs)),
				r.Median.Value, r.Median.Low, r.Median.High, float64(r.Unfinished), r.Median.RunsFor(wantedWidth))...))
		}
	}
	return records
}

// rivals returns the baseline of a group, or else the other contenders that come before it.
func rivals(group *estimate.Group, baseline bool) []*estimate.Group {
	contest := group.Contest
	switch {
	case group == contest.Baseline || baseline && contest.Baseline == nil:
		return nil
	case baseline:
		return []*estimate.Group{contest.Baseline}
	}
	before := contest.Groups[:slices.Index(contest.Groups, group)]
	return lists.Filter(before, func(other *estimate.Group) bool { return other != contest.Baseline })
}

// comparisonRecords has the comparisons with the baseline, or else those among the other contenders.
func (s *study) comparisonRecords(withBaseline bool) [][]string {
	records := s.head("algorithm", "baseline", "metric", "pairs", "difference", "ci_low", "ci_high", "p", "p_holm",
		"wins", "losses", "ties", "verdict", "median", "baseline_median", "median_ratio", "cost_ratio", "trade_off")
	for _, group := range s.Groups {
		for _, rival := range rivals(group, withBaseline) {
			for _, metric := range s.Table.Metrics {
				result := group.Results[metric.Name]
				c := result.Against[rival]
				d := c.Difference
				records = append(records, slices.Concat(
					placed(group, rival.Labels[s.Compare], metric.Name),
					data(float64(d.N), d.Value, d.Low, d.High, c.P, c.Holm),
					data(float64(c.Wins), float64(c.Losses), float64(c.Ties)), []string{string(c.Verdict)},
					data(result.Median.Value, rival.Results[metric.Name].Median.Value, c.MedianRatio, c.CostRatio),
					[]string{flag(c.TradeOff)}))
			}
		}
	}
	return records
}

// trendRecords gives each trend the swept keys of its first point.
func (s *study) trendRecords() [][]string {
	records := s.head("algorithm", "metric", "along", "from", "to", "median_from", "median_to", "p", "p_holm",
		"shape", "power")
	for _, t := range s.Trends {
		first, last, power := t.Groups[0], t.Groups[len(t.Groups)-1], ""
		if t.Power != 0 {
			power = strconv.Itoa(t.Power)
		}
		records = append(records, slices.Concat(
			placed(first, t.Metric.Name, cmp.Or(t.Axis.Measure, t.Axis.Key)),
			data(t.Axis.X[first.Point], t.Axis.X[last.Point], first.Results[t.Metric.Name].Median.Value,
				last.Results[t.Metric.Name].Median.Value, t.Ends.P, t.Ends.Holm),
			[]string{string(t.Shape), power}))
	}
	return records
}

func (s *study) robustnessRecords() [][]string {
	head := s.head("algorithm", "baseline", "metric", "verdict", "base_verdict")[0]
	records := [][]string{append([]string{"variation"}, head...)}
	for _, variant := range s.Tried() {
		for _, group := range s.Groups {
			for _, metric := range s.Table.Metrics {
				if base := group.Versus(metric.Name); base != nil && base.Verdict != "" {
					verdict := variant.Verdict(group, group.Contest.Baseline, metric.Name)
					records = append(records, append([]string{variant.Label},
						placed(group, s.Baseline, metric.Name, string(verdict), string(base.Verdict))...))
				}
			}
		}
	}
	return records
}
