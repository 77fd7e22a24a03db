package runs

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// merger joins plans. Points are one only if their settings and labels are equal, and algorithms
// only if their labels and parameters are.
type merger struct {
	set *Set
	// points finds a point of the set by its fingerprint and labels.
	points map[string]int
	slots  map[row]*slot
	// meanings holds what each algorithm's label has stood for.
	meanings map[string][]meaning
	// declared has every folder's declarations.
	declared []election.Declaration
}

// row places a run in runs.csv; algorithm indexes the point's.
type row struct{ point, algorithm, repetition int }

// meaning is one algorithm with its parameters, and the label that the set gives it.
type meaning struct {
	choice scenario.Choice
	label  string
	// dir is the first folder to use it. Within one folder a label is never split.
	dir string
}

func merge(folders []folder) (*Set, []*slot) {
	first := folders[0].plan
	m := merger{
		set: &Set{
			Name: first.Name, Title: first.Title, Baseline: first.Baseline, Report: first.Report,
			Until: first.Until, Robustness: first.Robustness, Linked: maps.Clone(first.Linked),
		},
		points: map[string]int{}, slots: map[row]*slot{}, meanings: map[string][]meaning{},
	}
	for f, labels := range m.set.labelPoints(folders) {
		m.add(folders[f], labels)
	}
	var slots []*slot
	for _, key := range slices.SortedFunc(maps.Keys(m.slots), func(a, b row) int {
		return cmp.Or(a.point-b.point, a.algorithm-b.algorithm, a.repetition-b.repetition)
	}) {
		slots = append(slots, m.slots[key])
	}
	return m.set, slots
}

func (m *merger) add(f folder, labels [][]string) {
	m.declared = append(m.declared, f.plan.Algorithms...)
	m.set.Caveats = append(m.set.Caveats, f.plan.Caveats...)
	maps.DeleteFunc(m.set.Linked, func(follower, leader string) bool { return f.plan.Linked[follower] != leader })
	for _, declared := range f.plan.Algorithms {
		if !slices.ContainsFunc(m.set.Algorithms, func(d election.Declaration) bool { return d.Name == declared.Name }) {
			m.set.Algorithms = append(m.set.Algorithms, declared)
		}
	}
	points, places := make([]int, len(labels)), make([]map[string]int, len(labels))
	for p, point := range f.plan.Points {
		points[p], places[p] = m.point(point, labels[p]), map[string]int{}
		for _, choice := range point.Algorithms {
			places[p][choice.Label] = m.algorithm(points[p], m.relabel(choice, f, points[p]))
		}
	}
	for _, run := range f.plan.Runs {
		key := row{points[run.Point], places[run.Point][run.Algorithm], run.Repetition}
		if m.slots[key] == nil {
			run.Point, run.Algorithm = key.point, m.set.Points[key.point].Algorithms[key.algorithm].Label
			m.slots[key] = &slot{PlannedRun: run}
		}
		m.slots[key].dirs = append(m.slots[key].dirs, f.dir)
	}
}

func (m *merger) point(point results.Point, labels []string) int {
	identity := fmt.Sprintf("%s %q", point.Fingerprint, labels)
	if _, known := m.points[identity]; !known {
		m.points[identity] = len(m.set.Points)
		point.Labels, point.Algorithms = labels, nil
		m.set.Points = append(m.set.Points, point)
	}
	return m.points[identity]
}

// algorithm returns a choice's place among a point's algorithms.
func (m *merger) algorithm(point int, choice scenario.Choice) int {
	chosen := &m.set.Points[point].Algorithms
	place := slices.IndexFunc(*chosen, func(other scenario.Choice) bool { return other.Label == choice.Label })
	if place < 0 {
		place, *chosen = len(*chosen), append(*chosen, choice)
	}
	return place
}

// relabel adds the folder's name to a label that another folder uses for something else.
func (m *merger) relabel(choice scenario.Choice, f folder, point int) scenario.Choice {
	// A swept parameter may differ under one label, and the others may not. Where whole algorithms
	// or blocks are swept, a label means something else at each value.
	scope, fixed := choice.Label, choice
	fixed.Params = maps.Clone(choice.Params)
	for i, key := range m.set.SweptKeys {
		if name, ok := sweptParameter(key, choice); ok {
			delete(fixed.Params, name)
		} else if !isSetting(key) || choice.Link != nil && within(key, "link") {
			scope += "\x00" + m.set.Points[point].Labels[i]
		}
	}
	known := m.meanings[scope]
	place := slices.IndexFunc(known, func(other meaning) bool { return other.dir == f.dir || m.same(other.choice, fixed) })
	if place < 0 {
		label := choice.Label
		place = len(known)
		if place > 0 {
			label = fmt.Sprintf("%s (%s)", choice.Label, f.dir)
			m.set.warn(lang.Warning("settings-differ",
				"%s has other parameters in %s than in an earlier folder, so its runs there are shown as %s.",
				choice.Label, f.dir, label))
		}
		m.meanings[scope] = append(known, meaning{fixed, label, f.dir})
	}
	choice.Label = m.meanings[scope][place].label
	return choice
}

// same compares two choices. A parameter that only one has was added by a later release, and must have its default.
func (m *merger) same(a, b scenario.Choice) bool {
	for _, declared := range m.declared {
		if declared.Name == a.Use {
			a.Params, b.Params = declared.Recorded(a.Params), declared.Recorded(b.Params)
		}
	}
	return a.Use == b.Use && maps.Equal(a.Params, b.Params) && reflect.DeepEqual(a.Link, b.Link)
}
