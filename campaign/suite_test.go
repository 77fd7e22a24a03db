package campaign

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/election/builtin"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// The point with 3 nodes is in both studies, and the variation's is the other point of `loss`.
const twoStudies = `algorithms: [vkt, flooding]
repetitions: 2
duration: 10s
nodes: 3
topology: {shape: line}
radio: {model: ideal}
studies:
  - {name: size, sweep: {nodes: [2, 3]}, robustness: [{label: lossy, set: {radio.loss: 0.5}}]}
  - {name: loss, sweep: {radio.loss: [0, 0.5]}, topology: {label: other}}
`

func suite(t *testing.T, text string, options Options) *Suite {
	t.Helper()
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, builtin.All())
	must(t, err)
	s, err := NewSuite(t.Context(), sc, inProcess(t, options))
	must(t, err)
	return s
}

func finishSuite(t *testing.T, s *Suite) Summary {
	t.Helper()
	summary, err := s.Run(t.Context(), nil)
	must(t, err)
	return summary
}

// logs counts the logs under a folder, and the files that they are.
func logs(t *testing.T, out string) (names, distinct int) {
	var found []fs.FileInfo
	must(t, filepath.Walk(out, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Name() == results.LogFile {
			names++
			if !slices.ContainsFunc(found, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				found = append(found, info)
			}
		}
		return err
	}))
	return names, len(found)
}

func TestSharedRunsAreDoneOnceWholeOrInShards(t *testing.T) {
	for _, count := range []int{1, 3} {
		out := t.TempDir()
		for index := count; index >= 1; index-- {
			runs, shards, err := suite(t, twoStudies, Options{Out: out}).Gaps(t.Context(), count)
			if err != nil || len(shards) != index || index == count && runs != 16 {
				t.Errorf("%d runs to do in the shards %v: %v", runs, shards, err)
			}
			finishSuite(t, suite(t, twoStudies, Options{Out: out, Shard: Shard{index, count}}))
		}
		if names, distinct := logs(t, out); names != 24 || distinct != 16 {
			t.Errorf("%d shards: %d logs, of which %d were simulated", count, names, distinct)
		}
		checks, err := Verify(t.Context(), inProcess(t, Options{Out: out}), 0)
		must(t, err)
		if len(checks) != 24 || slices.ContainsFunc(checks, func(c Check) bool { return c.Problem+c.Skipped != "" }) {
			t.Errorf("verify: %+v", checks)
		}
		for _, path := range files(t, filepath.Join(out, "loss"), results.RecordFile) {
			if !bytes.Contains(read(t, path), []byte(`"other"`)) {
				t.Errorf("%s has the lender's settings", path)
			}
		}
	}
}

func TestAFailedStudyLeavesTheOthersWhole(t *testing.T) {
	out := t.TempDir()
	s := suite(t, onNS3+"studies: [{name: broken}, {name: fine, radio: {model: ideal}}]", Options{Out: out})
	breakRadio(t, s.Parts[0].Campaign)
	reported := false
	summary, err := s.Run(t.Context(), func() error { reported = true; return nil })
	must(t, err)
	index, err := results.ReadStudies(out)
	must(t, err)
	if !reported || !slices.Equal(summary.Stopped, []string{"broken"}) || index.Studies[0].Error == "" ||
		index.Studies[1].Error != "" {
		t.Errorf("reported: %v, summary %+v, index %+v", reported, summary, index)
	}
	if fine := files(t, filepath.Join(out, "fine"), results.LogFile); len(fine) != 5 {
		t.Errorf("the other study has %d logs", len(fine))
	}
}

func TestAFolderCanGainAndLoseStudies(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, suite(t, onIdealRadio, Options{Out: out}))
	finishSuite(t, suite(t, onIdealRadio+"studies: [{name: a}]", Options{Out: out}))
	if names, distinct := logs(t, out); names != 12 || distinct != 6 || exists(filepath.Join(out, results.PlanFile)) {
		t.Errorf("%d logs, of which %d were simulated, or the earlier plan is still there", names, distinct)
	}
	finishSuite(t, suite(t, onIdealRadio, Options{Out: out}))
	if exists(filepath.Join(out, results.StudiesFile)) {
		t.Error("the folder still lists studies")
	}
}

func TestUntilAddsWholePairsWhereTheyAreNeededAndResumes(t *testing.T) {
	// With a fixed delay every run is the same; with a drawn one no 14 runs give the median within 0.1%.
	const text = "algorithms: [vkt, vkt-opt]\nduration: 10s\nnodes: 3\ntopology: {shape: line}\nradio: {model: ideal}\n" +
		"sweep: {radio.delay: [5ms, [2ms, 90ms]]}\nrepetitions: {until: agreed_s, within: 0.1%, min: 6, max: 14}"
	out, notes := t.TempDir(), ""
	options := Options{Out: out, Notify: func(text string) { notes += text + "\n" }}
	finishSuite(t, suite(t, text, options))
	plan, err := results.ReadPlan(out)
	must(t, err)
	counts := map[string]int{}
	for _, run := range plan.Runs {
		counts[fmt.Sprint(plan.Points[run.Point].Stopped, " ", run.Algorithm)]++
	}
	if want := "map[max vkt:14 max vkt-opt:14 narrow vkt:6 narrow vkt-opt:6]"; fmt.Sprint(counts) != want {
		t.Errorf("got %v, want %s", counts, want)
	}
	if !strings.Contains(notes, "max stopped the repetitions at [2ms, 90ms] after 14") {
		t.Errorf("notes:\n%s", notes)
	}
	first := read(t, out, results.PlanFile)
	stored := files(t, out, results.LogFile)
	kept, err := os.Stat(stored[1])
	must(t, err)
	must(t, os.RemoveAll(filepath.Dir(stored[0])))
	finishSuite(t, suite(t, text, options))
	again, err := os.Stat(stored[1])
	must(t, err)
	if !bytes.Equal(first, read(t, out, results.PlanFile)) || !exists(stored[0]) || !os.SameFile(kept, again) {
		t.Error("the second command did not come to the same plan over the stored runs")
	}
}
