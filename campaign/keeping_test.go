package campaign

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

// rebuilt makes a suite look like another build's.
func rebuilt(s *Suite) *Suite {
	for _, part := range s.Parts {
		part.executable = "b2"
	}
	return s
}

func toDo(t *testing.T, s *Suite) (missing int) {
	t.Helper()
	byPart, _, err := s.Estimate(t.Context())
	must(t, err)
	for _, group := range slices.Concat(byPart...) {
		missing += group.Missing
	}
	return missing
}

func TestARebuildThatFailsIsShownAndTheEarlierRunsAreKeptApart(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, suite(t, twoStudies, Options{Out: out}))
	table := read(t, out, "size", results.TableFile)

	broken := rebuilt(suite(t, twoStudies, Options{Out: out}))
	algorithms := builtin.All()
	i := slices.IndexFunc(algorithms, func(a election.Algorithm) bool { return a.Name == "flooding" })
	algorithms[i].New = func(election.Env, election.Params) election.Node { panic("broken") }
	agents := inProcessWith(t, Options{}, algorithms).Fleet
	for _, part := range broken.Parts {
		part.Fleet = agents
	}
	if summary := finishSuite(t, broken); len(summary.Failures) != 8 || summary.Done != 16 {
		t.Errorf("%d of %d runs failed, want 8 of 16", len(summary.Failures), summary.Done)
	}
	var text bytes.Buffer
	must(t, analysis.Report([]string{filepath.Join(out, "size")}, analysis.ReportOptions{}, &text, &text))
	if !strings.Contains(text.String(), results.AlgorithmFailed) || strings.Contains(text.String(), "different builds") {
		t.Errorf("the report is\n%s", &text)
	}

	earlier := results.EarlierFolders(out)[0]
	again, err := analysis.RunsTable(filepath.Join(earlier, "size"))
	must(t, err)
	checks, err := Verify(t.Context(), inProcess(t, Options{Out: earlier}), 0)
	must(t, err)
	if !bytes.Equal(again, table) || len(checks) != 24 {
		t.Errorf("%s has %d runs, and the table\n%s", earlier, len(checks), again)
	}
	if missing := toDo(t, suite(t, twoStudies, Options{Out: out})); missing != 0 {
		t.Errorf("the earlier build would do %d of its runs again", missing)
	}
}

func TestShardsOfARebuildKeepOneCopy(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, suite(t, twoStudies, Options{Out: out}))
	for index := 1; index <= 3; index++ {
		finishSuite(t, rebuilt(suite(t, twoStudies, Options{Out: out, Shard: Shard{index, 3}})))
	}
	if names, distinct := logs(t, out); names != 48 || distinct != 32 || len(results.EarlierFolders(out)) != 1 {
		t.Errorf("%d logs, of which %d were simulated, with %v", names, distinct, results.EarlierFolders(out))
	}
}

func TestARenamedStudyDoesNoRunAgain(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, suite(t, twoStudies, Options{Out: out}))
	renamed := strings.NewReplacer("name: size", "name: scale", "label: lossy", "label: bad").Replace(twoStudies)
	if missing := toDo(t, suite(t, renamed, Options{Out: out})); missing != 0 {
		t.Errorf("%d runs to do", missing)
	}
	finishSuite(t, suite(t, renamed, Options{Out: out}))
	if names, distinct := logs(t, out); names != 40 || distinct != 16 {
		t.Errorf("%d logs, of which %d were simulated", names, distinct)
	}
}

func TestProgressAndThePlanCountEachRunOnce(t *testing.T) {
	var shown []string
	s := suite(t, twoStudies, Options{Out: t.TempDir(), Progress: func(done, total int) {
		shown = append(shown, fmt.Sprint(done, "/", total))
	}})
	planned, summary := s.Runs(), finishSuite(t, s)
	if shown = slices.Compact(shown); planned != 16 || summary.Done != 16 || len(shown) != 17 || shown[16] != "16/16" {
		t.Errorf("%d planned and %d done, shown as %v", planned, summary.Done, shown)
	}
}

func TestADryRunLooksOnlyWhereARunCanBeAndStopsAtOnce(t *testing.T) {
	text := onIdealRadio + "studies:\n"
	for seed := range 30 {
		text += fmt.Sprintf("  - {name: s%d, seed: %[1]d}\n", seed+1)
	}
	s := suite(t, text, Options{Out: t.TempDir()})
	must(t, s.resume())
	for run, folders := range s.Parts[0].foldersOfRun {
		if len(folders) != 1 {
			t.Fatalf("%s is looked for in %v", run, folders)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := s.Parts[0].missingRuns(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("after Ctrl-C: %v", err)
	}
}

func TestAResumedUntilNeverShrinksItsPlan(t *testing.T) {
	const text = "algorithms: [vkt]\nduration: 10s\nnodes: 3\ntopology: {shape: line}\n" +
		"radio: {model: ideal, delay: [2ms, 90ms]}\nrepetitions: {until: agreed_s, within: 0.1%, min: 6, max: 30}"
	out, whole := t.TempDir(), t.TempDir()
	stopAt := func(runs int) (planned int, report string) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		_, err := suite(t, text, Options{Out: out, Progress: func(done, _ int) {
			if done >= runs {
				cancel()
			}
		}}).Run(ctx, nil)
		if (err == nil) != (runs > 30) {
			t.Fatalf("stopping at %d runs: %v", runs, err)
		}
		plan, err := results.ReadPlan(out)
		must(t, err)
		var printed strings.Builder
		must(t, analysis.Report([]string{out}, analysis.ReportOptions{Format: "csv"}, &printed, &printed))
		return len(plan.Runs), printed.String()
	}
	for _, runs := range []int{16, 0} {
		if planned, report := stopAt(runs); planned != 21 || !strings.Contains(report, "still being added") {
			t.Errorf("stopped at %d runs, the plan has %d, and the report is\n%s", runs, planned, report)
		}
	}
	_, report := stopAt(99)
	finishSuite(t, suite(t, text, Options{Out: whole}))
	if !bytes.Equal(read(t, out, results.PlanFile), read(t, whole, results.PlanFile)) ||
		strings.Contains(report, "still being added") {
		t.Errorf("the stops led to another plan, or the report is\n%s", report)
	}
}

func TestEachStoredScenarioRepeatsItsRunsAfterAMove(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("walk.csv", []byte("time,node,x,y\n0,a,0,0\n20,a,9,0\n0,b,100,0\n20,b,100,50\n"), 0o666))
	const text = onIdealRadio + "report: {discussion: why.md}\n" +
		"studies: [{name: a, robustness: [{label: v, set: {seed: 2}}]}, {name: b, seed: 3}]"
	load := func(file string, text []byte, overrides scenariofile.Overrides) *Suite {
		sc, err := scenariofile.Parse(file, text, overrides, builtin.All())
		must(t, err)
		s, err := NewSuite(t.Context(), sc, inProcess(t, Options{Out: "out"}))
		must(t, err)
		return s
	}
	names := func(parts []*Part) (runs []string) {
		for _, part := range parts {
			for _, j := range part.jobs {
				runs = append(runs, part.Name+"/"+j.Run)
			}
		}
		return runs
	}
	flags := scenariofile.Overrides{Sets: []string{"duration=9s"}, Traces: []string{"walk.csv"}}
	first := load("mine.yaml", []byte(text), flags)
	queued, copied := first.QueuedScenario("slurm")
	must(t, first.WritePlans(t.Context(), map[string][]byte{queued: copied}))
	must(t, errors.Join(os.Remove("walk.csv"), os.Rename("out", "moved")))
	for file, parts := range map[string][]*Part{
		"scenario.yaml": first.Parts, queued: first.Parts, "a/scenario.yaml": first.Parts[:2],
		"a/robustness/v/scenario.yaml": first.Parts[:2], "b/scenario.yaml": first.Parts[2:],
	} {
		again := load(filepath.Join("moved", file), read(t, "moved", file), scenariofile.Overrides{})
		if !slices.Equal(names(again.Parts), names(parts)) || again.scenario.Name != "mine" ||
			again.scenario.Report.Discussion != first.scenario.Report.Discussion {
			t.Errorf("%s gives other runs, or %s and %+v", file, again.scenario.Name, again.scenario.Report)
		}
	}
}

func TestARebuildKeepsTheTrialsWithTheRunsThatTheyChose(t *testing.T) {
	out := t.TempDir()
	finishSuite(t, tunedSuite(t, tunedLine, Options{Out: out}))
	runs, _ := logs(t, out)
	records, err := filepath.Glob(filepath.Join(out, results.TrialsDir, "*", results.RunsDir, "*", results.RecordFile))
	must(t, err)
	for _, path := range slices.Concat(records, files(t, out, results.RecordFile)) {
		must(t, os.WriteFile(path, bytes.Replace(read(t, path), []byte(`"executable": "`), []byte(`"executable": "0`), 1), 0))
	}
	finishSuite(t, tunedSuite(t, tunedLine, Options{Out: out}))
	earlier := results.EarlierFolders(out)
	if all, _ := logs(t, out); len(earlier) != 1 || all != 2*runs || storedPlan(t, earlier[0]).Tuning.Pending {
		t.Errorf("%d logs in all after %d, with %v", all, runs, earlier)
	}
}
