package runs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"electsim/analysis/internal/lists"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// merger joins the plans of one experiment. They may have other repetitions, algorithms and values of the swept
// keys. Any other difference would pool runs that are not alike, and is refused.
type merger struct {
	table *Table
	// points finds a point of the table by its labels.
	points map[string]int
	slots  map[row]*slot
}

// row places a run in the table; algorithm indexes the point's.
type row struct{ point, algorithm, repetition int }

// ErrNotOneExperiment marks folders that cannot be merged.
var ErrNotOneExperiment = errors.New("they are not one experiment; --bind makes each a study of one chapter")

// merge returns a table without runs, and the slots of its rows in order.
func merge(folders []folder) (*Table, []*slot, error) {
	first := folders[0].plan
	m := merger{
		table: &Table{
			Name: first.Name, Title: first.Title, Baseline: first.Baseline, Report: first.Report,
			Argument: first.Argument, Until: first.Until,
			SweptKeys: first.SweptKeys, Linked: first.Linked,
		},
		points: map[string]int{}, slots: map[row]*slot{},
	}
	if first.Tuning != nil {
		m.table.Tuning = new(*first.Tuning)
		m.table.Tuning.Searches = slices.Clone(first.Tuning.Searches)
	}
	fixed := map[string]map[string]string{}
	for _, f := range folders {
		difference := cmp.Or(m.differenceOfSweep(f.plan), m.differenceOfTuning(f.plan))
		if difference == "" && len(folders) > 1 {
			difference = differenceOfSettings(fixed, f.plan)
		}
		if difference = cmp.Or(difference, m.addVariations(f)); difference == "" {
			difference = m.addRuns(f)
		}
		if difference != "" {
			return nil, nil, badinput.Errorf("%s differs from the folders before it in %s, so %w",
				f.dir, difference, ErrNotOneExperiment)
		}
	}
	var slots []*slot
	for _, key := range slices.SortedFunc(maps.Keys(m.slots), func(a, b row) int {
		return cmp.Or(a.point-b.point, a.algorithm-b.algorithm, a.repetition-b.repetition)
	}) {
		slots = append(slots, m.slots[key])
	}
	return m.table, slots, nil
}

func (m *merger) differenceOfSweep(plan *results.Plan) string {
	if slices.Equal(plan.SweptKeys, m.table.SweptKeys) && maps.Equal(plan.Linked, m.table.Linked) {
		return ""
	}
	return fmt.Sprintf("what it sweeps (%v against %v)", plan.SweptKeys, m.table.SweptKeys)
}

// differenceOfSettings compares the settings that a plan does not sweep with those of earlier plans, and adds its
// own to them. They are kept by the algorithm's label, and under "" for the points themselves.
func differenceOfSettings(earlier map[string]map[string]string, plan *results.Plan) string {
	own := fixedSettings(plan)
	for _, label := range slices.Sorted(maps.Keys(own)) {
		if earlier[label] == nil {
			earlier[label] = own[label]
		}
		keys := slices.Concat(slices.Sorted(maps.Keys(own[label])), slices.Sorted(maps.Keys(earlier[label])))
		for _, key := range keys {
			ours, theirs := cmp.Or(own[label][key], "none"), cmp.Or(earlier[label][key], "none")
			if ours != theirs && ours != varies && theirs != varies && !isSwept(key, plan.SweptKeys) {
				return strings.TrimSuffix(key+" of "+label, " of ") + fmt.Sprintf(" (%s against %s)", ours, theirs)
			}
		}
	}
	return ""
}

// varies stands for the value of a setting that follows a swept key, as the number of nodes follows the trace.
const varies = "\x00"

func fixedSettings(plan *results.Plan) map[string]map[string]string {
	fixed := map[string]map[string]string{}
	add := func(label string, settings []scenario.Plain) {
		own := map[string]string{}
		for _, setting := range settings {
			own[setting.Key] = plainCell(setting.Value)
		}
		if fixed[label] == nil {
			fixed[label] = own
		}
		for _, key := range slices.Concat(slices.Collect(maps.Keys(own)), slices.Collect(maps.Keys(fixed[label]))) {
			if own[key] != fixed[label][key] {
				fixed[label][key] = varies
			}
		}
	}
	table := Table{Algorithms: plan.Algorithms}
	for _, point := range plan.Points {
		add("", point.Describe().Plain())
		for _, choice := range point.Algorithms {
			// A later release may have added a parameter, which leaves the runs alone while it has its default.
			choice.Params = table.Declaration(choice.Use).Recorded(choice.Params)
			add(choice.Label, table.settingsOf(Point{point, point.Describe()}, choice))
		}
	}
	return fixed
}

// isSwept reports whether a sweep sets a key, as a whole or through a block that holds it.
func isSwept(key string, sweptKeys []string) bool {
	return slices.ContainsFunc(sweptKeys, func(swept string) bool {
		if swept == "algorithms" {
			return key == "use" || strings.HasPrefix(key, "params.")
		}
		return strings.HasPrefix(key+".", swept+".") || strings.HasSuffix(swept, "."+key)
	})
}

func (m *merger) addVariations(f folder) (difference string) {
	for _, variation := range f.plan.Robustness {
		known := &m.table.Variations
		place := slices.IndexFunc(*known, func(other Variation) bool { return other.Label == variation.Label })
		if place < 0 {
			place, *known = len(*known), append(*known, Variation{Variation: variation})
		}
		if theirs := (*known)[place].Set; !maps.Equal(variation.Set, theirs) {
			return fmt.Sprintf("the variation %s (%s against %s)", variation.Label, spell(variation.Set), spell(theirs))
		}
		if variation.Skipped == nil {
			(*known)[place].dirs = append((*known)[place].dirs, filepath.Join(f.dir, variation.Dir))
		}
	}
	return ""
}

func spell(settings map[string]string) string {
	return strings.Join(lists.Map(slices.Sorted(maps.Keys(settings)), func(key string) string {
		return key + "=" + settings[key]
	}), ", ")
}

func (m *merger) addRuns(f folder) (difference string) {
	t := m.table
	for _, caveat := range f.plan.Caveats {
		if !slices.ContainsFunc(t.Warnings, func(other lang.Message) bool { return other.String() == caveat.String() }) {
			t.warn(caveat)
		}
	}
	for _, declared := range f.plan.Algorithms {
		if !slices.ContainsFunc(t.Algorithms, func(d election.Declaration) bool { return d.Name == declared.Name }) {
			t.Algorithms = append(t.Algorithms, declared)
		}
	}
	rows := map[group]row{}
	for p, point := range f.plan.Points {
		place := m.addPoint(point)
		where := strings.Join(point.Labels, ", ")
		if t.Points[place].Fingerprint != point.Fingerprint {
			return strings.TrimSuffix("the settings or the trace at "+where, " at ")
		}
		if difference := m.addTuned(&t.Points[place], f.plan, point.Tuned); difference != "" {
			return difference
		}
		for _, choice := range point.Algorithms {
			chosen := &t.Points[place].Algorithms
			i := slices.IndexFunc(*chosen, func(other scenario.Choice) bool { return other.Label == choice.Label })
			if i < 0 {
				i, *chosen = len(*chosen), append(*chosen, choice)
			}
			if !sameChoice(f.plan.Algorithms, (*chosen)[i], choice) && !sameChoice(t.Algorithms, (*chosen)[i], choice) {
				return fmt.Sprintf("the parameters of %s at %s", choice.Label, where)
			}
			rows[group{p, choice.Label}] = row{point: place, algorithm: i}
		}
	}
	for _, run := range f.plan.Runs {
		key := rows[group{run.Point, run.Algorithm}]
		key.repetition, run.Point = run.Repetition, key.point
		if m.slots[key] == nil {
			m.slots[key] = &slot{PlannedRun: run}
		}
		m.slots[key].dirs = append(m.slots[key].dirs, f.dir)
	}
	return ""
}

// addPoint returns the place of the table's point with the same labels.
func (m *merger) addPoint(point results.Point) int {
	labels := fmt.Sprintf("%q", point.Labels)
	if _, known := m.points[labels]; !known {
		m.points[labels] = len(m.table.Points)
		point.Algorithms, point.Tuned = nil, nil
		m.table.Points = append(m.table.Points, Point{point, point.Describe()})
	}
	return m.points[labels]
}

// sameChoice leaves out the parameters that these declarations record only away from their defaults.
func sameChoice(declarations []election.Declaration, a, b scenario.Choice) bool {
	declared := (&Table{Algorithms: declarations}).Declaration(a.Use)
	return a.Use == b.Use && reflect.DeepEqual(a.Link, b.Link) &&
		maps.Equal(declared.Recorded(a.Params), declared.Recorded(b.Params))
}
