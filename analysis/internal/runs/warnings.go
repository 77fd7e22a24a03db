package runs

import (
	"fmt"
	"slices"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/results"
)

func (t *Table) warn(warning lang.Message) { t.Warnings = append(t.Warnings, warning) }

func (t *Table) warnOfGaps(slots []*slot) {
	const mostNamed = 8
	var missing lang.List
	for _, slot := range slots {
		switch {
		case slot.damage != nil && slot.run != nil:
			t.warn(lang.Warning("damaged-run", "%v. Another folder's copy of the run is used.", slot.damage))
		case slot.damage != nil:
			t.warn(lang.Warning("damaged-run", "%v. This run (%s) is left out.",
				slot.damage, t.describe(slot.PlannedRun)))
		case slot.run == nil:
			missing = append(missing, t.describe(slot.PlannedRun))
		}
	}
	if len(missing) == 0 {
		return
	}
	named := missing[0]
	for _, run := range missing[1:min(len(missing), mostNamed)] {
		named = lang.Text("%s; %s", named, run)
	}
	if len(missing) > mostNamed {
		named = lang.Text("%s; and %d more", named, len(missing)-mostNamed)
	}
	t.warn(lang.Warning("missing-runs", "%d of %d planned runs are missing: %s.", len(missing), len(slots), named))
}

func (t *Table) warnOfVersions(slots []*slot) {
	if versions := t.distinct(func(r *results.Record) string { return r.Versions.NS3 }); len(versions) > 1 {
		t.warn(lang.Warning("versions-differ",
			"These runs were made with different versions of ns-3 (%s), whose results can differ.",
			firstFew(versions)))
	}
	builds := t.distinct(func(r *results.Record) string {
		return fmt.Sprintf("%s %.8s", r.Versions.Electsim, r.Versions.Executable)
	})
	if len(builds) > 1 {
		t.warn(lang.Warning("versions-differ",
			"These runs were made by different builds of electsim (%s).",
			firstFew(builds)))
	}
	for _, algorithm := range t.Algorithms {
		agents := t.distinct(func(r *results.Record) string {
			if r.Algorithm.Use != algorithm.Name {
				return ""
			}
			return r.Versions.Agent
		})
		if len(agents) > 1 {
			t.warn(lang.Warning("versions-differ",
				"The runs of %s were made by %d different agent programs.",
				algorithm.Name, len(agents)))
		}
	}
	conflicts := slices.DeleteFunc(slices.Clone(slots), func(s *slot) bool { return s.conflicting == nil })
	if len(conflicts) > 0 {
		t.warn(lang.Warning("logs-differ",
			"%d runs have different logs in different folders, such as %s and %s. The first folder's are used.",
			len(conflicts), conflicts[0].run.Dir, conflicts[0].conflicting.Dir))
	}
}

// distinct lists what the finished runs' records say on one matter, if anything.
func (t *Table) distinct(of func(*results.Record) string) []string {
	var found []string
	for _, run := range t.Runs {
		if value := of(run.Record); run.OK() && value != "" && !slices.Contains(found, value) {
			found = append(found, value)
		}
	}
	slices.Sort(found)
	return found
}

func firstFew(items []string) string {
	const most = 8
	if len(items) > most {
		items = append(items[:most:most], fmt.Sprintf("... (+%d)", len(items)-most))
	}
	return strings.Join(items, ", ")
}
