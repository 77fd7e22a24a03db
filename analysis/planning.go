package analysis

import (
	"errors"
	"fmt"
	"slices"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/options"
	"electsim/analysis/internal/report"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// planned returns the table that a scenario will give, without its runs.
func planned(sc *scenariofile.Scenario, kinds []string) *runs.Table {
	table := &runs.Table{
		Baseline: sc.Baseline, Report: sc.Report, SweptKeys: sc.SweptKeys, Linked: sc.Linked,
		Metrics: metrics.All(kinds...),
	}
	for _, point := range sc.Points {
		table.Points = append(table.Points, runs.Point{
			Point:       results.Point{Labels: point.Labels, Settings: point.Settings, Algorithms: point.Algorithms},
			Description: point.Describe(),
		})
	}
	return table
}

// CheckReport refuses a scenario's report block before anything runs, as Report would afterwards.
func CheckReport(sc *scenariofile.Scenario, algorithms []election.Algorithm) error {
	var kinds []string
	for _, point := range sc.Points {
		for _, choice := range point.Algorithms {
			i := slices.IndexFunc(algorithms, func(a election.Algorithm) bool { return a.Name == choice.Use })
			if i < 0 {
				return fmt.Errorf("the scenario uses %s, which is not among the algorithms", choice.Use)
			}
			for _, kind := range algorithms[i].Declared(choice.Params).Kinds {
				kinds = lists.AppendNew(kinds, kind.Name)
			}
		}
	}
	if sc.Until != nil {
		if err := checkUntil(sc.Until.Metric, metrics.Names(kinds...)); err != nil {
			return sc.KeyError("repetitions", err)
		}
	}
	if sc.Tune != nil {
		if err := checkTune(sc, metrics.Names(kinds...)); err != nil {
			return err
		}
	}
	table := planned(sc, kinds)
	table.Argument = sc.Argument
	_, err := options.Resolve(table, sc.Report)
	switch fault, ok := errors.AsType[*options.Error](err); {
	case ok && fault.InClaim():
		return sc.KeyError(fault.Key, errors.New(fault.Problem))
	case ok:
		return sc.ReportError(fault.Key, err)
	}
	return err
}

func checkUntil(name string, known []string) error {
	_, isNote := metrics.NoteOf(name)
	if !isNote && !slices.Contains(known, name) {
		return fmt.Errorf("until: there is no metric %q; %s", name, badinput.Suggest(name, known))
	}
	if metrics.Named(name)[0].Flag {
		return fmt.Errorf("until: %s is 0 or 1 in each run, so the interval of its median says nothing", name)
	}
	return nil
}

// Forecast returns the caveats that a scenario's report will have whatever its runs give: too few of them for
// any test to succeed, or faults at a fixed time. The scenario must have passed CheckReport.
func Forecast(sc *scenariofile.Scenario) []string {
	// The kinds of message are not known here, and these keys change no forecast.
	table, block := planned(sc, nil), sc.Report
	block.Metrics, block.Tradeoff = nil, nil
	resolved, err := options.Resolve(table, block)
	if err != nil {
		return nil
	}
	study := estimate.New(table, resolved.Selection)
	caveats := report.Caveats(lang.English, study)
	repetitions := sc.Repetitions
	if sc.Until != nil {
		repetitions = sc.Until.Max
	}
	if needed := study.RepetitionsNeeded(); repetitions < needed {
		caveats = append(caveats, estimate.TooFewRunsFor(needed).String())
	}
	return caveats
}

// MedianWidth returns, for each point of a results folder's plan, the widest interval that an algorithm's median of
// a metric has there: half its length as a share of the median, or +Inf. Points that lack the metric have no entry.
func MedianWidth(dir, metric string) (map[int]float64, error) {
	table, err := runs.Load(dir)
	if err != nil {
		return nil, err
	}
	widths := map[int]float64{}
	for _, same := range lists.GroupBy(table.Runs, func(run *runs.Run) string {
		return fmt.Sprint(run.Point, " ", run.Algorithm)
	}) {
		if values := (&estimate.Group{Runs: same}).Values(metric); values != nil {
			widths[same[0].Point] = max(widths[same[0].Point], stats.Median(values).Width())
		}
	}
	return widths, nil
}
