package campaign

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"electsim/bridge/fleet"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

const (
	onIdealRadio = "algorithms: [vkt, flooding]\nrepetitions: 3\nduration: 10s\ntopology: {edges: [[0, 1]]}\n" +
		"radio: {model: ideal}\n"
	onNS3 = "algorithms: [vkt]\nrepetitions: 5\nduration: 6s\ntopology: {edges: [[0, 1]]}\n"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inProcess(t *testing.T, options Options) Options {
	return inProcessWith(t, options, builtin.All())
}

func inProcessWith(t *testing.T, options Options, algorithms []election.Algorithm) Options {
	agents, err := fleet.Start(t.Context(), fleet.Options{Broker: "none", Agents: "1", Algorithms: algorithms})
	must(t, err)
	t.Cleanup(agents.Close)
	options.Fleet, options.Jobs = agents, 1
	return options
}

func planned(t *testing.T, text string, options Options) *Campaign {
	t.Helper()
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, builtin.All())
	must(t, err)
	c, err := New(t.Context(), sc, inProcess(t, options))
	must(t, err)
	return c
}

func finish(t *testing.T, c *Campaign) Summary {
	t.Helper()
	summary, err := c.Run(t.Context(), nil)
	must(t, err)
	return summary
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

func files(t *testing.T, out, name string) []string {
	found, err := filepath.Glob(filepath.Join(out, results.RunsDir, "*", name))
	must(t, err)
	return found
}

// breakRadio swaps ns-3 for a program that dies at once.
func breakRadio(t *testing.T, c *Campaign) *Campaign {
	broken := filepath.Join(t.TempDir(), "radio")
	must(t, os.WriteFile(broken, []byte("#!/bin/sh\nkill -SEGV $$\n"), 0o755))
	c.program.Path = broken
	return c
}

func TestShardsDoEveryRunOnceAndGiveTheTableOfTheWhole(t *testing.T) {
	whole, shared := t.TempDir(), t.TempDir()
	finish(t, planned(t, onIdealRadio, Options{Out: whole}))
	for index := 1; index <= 4; index++ {
		c := planned(t, onIdealRadio, Options{Out: shared, Shard: Shard{index, 4}})
		before := len(files(t, shared, results.RecordFile))
		done := finish(t, c).Done
		if added := len(files(t, shared, results.RecordFile)) - before; added != done || done < 1 || done > 2 {
			t.Errorf("shard %d of 4 counts %d runs of 6, and added %d", index, done, added)
		}
	}
	if !bytes.Equal(read(t, whole, results.TableFile), read(t, shared, results.TableFile)) {
		t.Error("the shards give another runs.csv")
	}
}

func TestARunsNameFollowsOnlyWhatDecidesItsLog(t *testing.T) {
	name := func(text string) string { return planned(t, text, Options{}).jobs[0].Run }
	for change, same := range map[[2]string]bool{
		{"repetitions: 3", "repetitions: 9"}:               true,
		{"[vkt, flooding]", "[vkt]"}:                       true,
		{"duration: 10s", "duration: 10000ms"}:             true,
		{"duration: 10s", "duration: 11s"}:                 false,
		{"repetitions: 3", "seed: 2"}:                      false,
		{"[vkt,", "[{use: vkt, params: {heartbeat: 7s}},"}: false,
	} {
		if got := name(strings.Replace(onIdealRadio, change[0], change[1], 1)) == name(onIdealRadio); got != same {
			t.Errorf("%q: the name is kept: %v", change, got)
		}
	}
}

func TestAFailedRedoForACaptureKeepsTheWholeRun(t *testing.T) {
	out := t.TempDir()
	text := strings.Replace(onNS3, "repetitions: 5", "repetitions: 2", 1)
	finish(t, planned(t, text, Options{Out: out}))
	table := read(t, out, results.TableFile)

	summary := finish(t, breakRadio(t, planned(t, text, Options{Out: out, Capture: true})))
	if len(summary.Failures) != 2 || !strings.Contains(summary.Failures[0], "stored stays") {
		t.Errorf("the failures are %q", summary.Failures)
	}
	if len(files(t, out, results.LogFile)) != 2 || !bytes.Equal(table, read(t, out, results.TableFile)) {
		t.Error("a failed run replaced a whole one")
	}
	finish(t, planned(t, text, Options{Out: out, Capture: true}))
	if len(files(t, out, results.CaptureFile)) != 2 || exists(filepath.Join(out, results.EarlierDir)) {
		t.Error("the runs have no captures, or the same logs are kept twice")
	}
}

func TestACampaignStopsWhenEveryRunFailsAlike(t *testing.T) {
	out := t.TempDir()
	_, err := breakRadio(t, planned(t, onNS3, Options{Out: out})).Run(t.Context(), nil)
	tried := len(files(t, out, results.RecordFile))
	if err == nil || !strings.Contains(err.Error(), "with the same error") || tried != maxSameFailures {
		t.Fatalf("after %d runs: %v", tried, err)
	}
	if summary := finish(t, breakRadio(t, planned(t, onNS3, Options{Out: out}))); len(summary.Failures) != 5 {
		t.Errorf("the runs that failed before bar the way to the rest: %+v", summary)
	}
}

func TestAUsersOwnFilesAreNeverOverwritten(t *testing.T) {
	refused := func(out, name, text string) {
		t.Helper()
		_, err := planned(t, onIdealRadio, Options{Out: out}).Run(t.Context(), nil)
		if !badinput.Is(err) || string(read(t, out, name)) != text {
			t.Errorf("beside the user's %s: %v", name, err)
		}
	}
	for _, name := range []string{results.ScenarioFile, results.TableFile, results.PlanFile} {
		out := t.TempDir()
		must(t, os.WriteFile(filepath.Join(out, name), []byte("mine"), 0o666))
		refused(out, name, "mine")
	}
	// A scenario may be run into its own folder, and is still the user's afterwards.
	out, own := t.TempDir(), onIdealRadio+"# mine\n"
	must(t, os.WriteFile(filepath.Join(out, results.ScenarioFile), []byte(own), 0o666))
	finish(t, planned(t, own, Options{Out: out}))
	refused(out, results.ScenarioFile, own)
}

func TestVerifyWorksTheMetricsOutAgain(t *testing.T) {
	out := t.TempDir()
	finish(t, planned(t, onIdealRadio, Options{Out: out}))
	record := files(t, out, results.RecordFile)[0]
	altered := regexp.MustCompile(`"agreed_s": [\d.]+`).ReplaceAll(read(t, record), []byte(`"agreed_s": 99`))
	must(t, os.WriteFile(record, altered, 0o666))
	checks, err := Verify(t.Context(), inProcess(t, Options{Out: out}), 0)
	must(t, err)
	problems := slices.DeleteFunc(checks, func(check Check) bool { return check.Problem == "" })
	if len(problems) != 1 || !strings.Contains(problems[0].Problem, "its agreed_s is 99") {
		t.Errorf("the problems are %+v", problems)
	}
}

func TestTracesOfDifferentNamesGetDifferentFolders(t *testing.T) {
	for trace, want := range map[string]string{
		"run.1.csv": "s-run.1", "data/run.2.csv.gz": "s-run.2", "run.3": "s-run.3", "run.a.csv": "s-run.a",
		"town.fcd.xml.gz": "s-town", "rwp_10.ns_movements": "s-rwp_10", "city walk.tcl": "s-city_walk",
	} {
		if got := DefaultOut(&scenariofile.Scenario{Name: "s"}, []string{trace}); got != filepath.Join("results", want) {
			t.Errorf("%s goes to %s, want %s", trace, got, want)
		}
	}
}

func TestASampleHasEveryAlgorithm(t *testing.T) {
	var stored []storedRun
	for _, name := range strings.Split("a a a a a a b c c c a a a a", " ") {
		stored = append(stored, storedRun{job: job{choice: scenario.Choice{Use: name}}})
	}
	for size, want := range map[int]string{1: "a", 3: "bca", 7: "aabccca", 13: "aaaaabcccaaaa"} {
		got := ""
		for _, run := range sampleOf(stored, size) {
			got += run.job.choice.Use
		}
		if slices.Compare(slices.Sorted(slices.Values([]byte(got))), slices.Sorted(slices.Values([]byte(want)))) != 0 {
			t.Errorf("a sample of %d is %s, want %s", size, got, want)
		}
	}
}
