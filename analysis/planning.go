package analysis

import (
	"errors"
	"fmt"
	"slices"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// planned returns the set that a scenario will give, without its runs.
func planned(sc *scenariofile.Scenario) *runs.Set {
	set := &runs.Set{Baseline: sc.Baseline, SweptKeys: sc.SweptKeys, Linked: sc.Linked}
	for _, point := range sc.Points {
		set.Points = append(set.Points, results.Point{Labels: point.Labels, Settings: point.Settings, Algorithms: point.Algorithms})
	}
	return set
}

// CheckReport refuses a scenario's report block before anything runs, as Report would afterwards.
func CheckReport(sc *scenariofile.Scenario, algorithms []election.Algorithm) error {
	set := planned(sc)
	for _, point := range sc.Points {
		for _, choice := range point.Algorithms {
			i := slices.IndexFunc(algorithms, func(a election.Algorithm) bool { return a.Name == choice.Use })
			if i < 0 {
				return fmt.Errorf("the scenario uses %s, which is not among the algorithms", choice.Use)
			}
			for _, kind := range algorithms[i].Declared(choice.Params).Kinds {
				set.Kinds = study.AppendNew(set.Kinds, kind.Name)
			}
		}
	}
	if sc.Until != nil {
		if err := checkUntil(sc.Until.Metric, set); err != nil {
			return sc.KeyError("repetitions", err)
		}
	}
	_, err := study.Resolve(set, sc.Report)
	if fault, ok := errors.AsType[*study.OptionError](err); ok {
		return sc.ReportError(fault.Key, err)
	}
	return err
}

func checkUntil(name string, set *runs.Set) error {
	known := metrics.Names(set.Kinds...)
	_, isNote := metrics.NoteOf(name)
	if !isNote && !slices.Contains(known, name) {
		return fmt.Errorf("until: there is no metric %q; %s", name, badinput.Suggest(name, known))
	}
	if study.Lookup(name)[0].Flag {
		return fmt.Errorf("until: %s is 0 or 1 in each run, so the interval of its median says nothing", name)
	}
	return nil
}

// Forecast returns the caveats that a scenario's report will have whatever its runs give: too few of them for
// any test to succeed, or faults at a fixed time. The scenario must have passed CheckReport.
func Forecast(sc *scenariofile.Scenario) []lang.Message {
	set := planned(sc)
	// The kinds of message are not known here, and these keys change no forecast.
	block := sc.Report
	block.Metrics, block.Tradeoff, block.Lang = nil, nil, ""
	options, err := study.Resolve(set, block)
	if err != nil {
		return nil
	}
	s := wording.New(study.New(set, options))
	caveats := s.Doubts()
	tests := 0
	for _, group := range s.Groups {
		if group.Results[study.Converged].Versus != nil {
			tests++
		}
	}
	repetitions := sc.Repetitions
	if sc.Until != nil {
		repetitions = sc.Until.Max
	}
	if needed := stats.PairsToPass(tests); tests > 0 && repetitions < needed {
		caveats = append(caveats, wording.TooFewRuns(needed))
	}
	return caveats
}

// MedianWidth returns, for each point of a results folder's plan, the widest interval that an algorithm's median of
// a metric has there: half its length as a share of the median, or +Inf. Points that lack the metric have no entry.
func MedianWidth(dir, metric string) (map[int]float64, error) {
	set, err := runs.Load(dir)
	if err != nil {
		return nil, err
	}
	measured, known := metrics.Lookup(metric)
	if !known {
		return nil, badinput.Errorf("there is no metric %q", metric)
	}
	widths := map[int]float64{}
	for _, group := range study.Split(set.Runs, func(run *runs.Run) string { return fmt.Sprint(run.Point, " ", run.Algorithm) }) {
		var values []float64
		for _, run := range group {
			if value, applies := run.Value(measured); applies {
				values = append(values, value)
			}
		}
		if point := group[0].Point; values != nil {
			widths[point] = max(widths[point], stats.Median(values).Width())
		}
	}
	return widths, nil
}
