package runs_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/runs"
	"electsim/election"
	"electsim/internal/digest"
	"electsim/internal/eventlog"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/spreadsheet"
)

// campaign describes a results folder that sweeps nodes. Repetition r agrees r seconds after the start.
type campaign struct {
	nodes       []int
	labels      []string
	repetitions int
	params      election.Params
	adjust      func(*scenario.Settings)
	versions    results.Versions
	// shard of shards is written; 0 of 0 is all.
	shard, shards int
}

func small() campaign {
	return campaign{nodes: []int{2, 3}, labels: []string{"a", "b"}, repetitions: 2,
		versions: results.Versions{NS3: "3.37"}}
}

func (c campaign) plan(t testing.TB) *results.Plan {
	kinds := []election.Kind{{Name: "vote"}, {Name: "unused"}}
	plan := &results.Plan{
		Format: results.Format, Name: "small", SweptKeys: []string{"nodes"},
		Algorithms: []election.Declaration{{Name: "paper", Kinds: kinds}},
	}
	for index, nodes := range c.nodes {
		point := results.Point{Labels: []string{fmt.Sprint(nodes)}, Settings: scenario.DefaultSettings()}
		if point.Settings.Nodes = nodes; c.adjust != nil {
			c.adjust(&point.Settings)
		}
		settings, err := json.Marshal(point.Settings)
		logtest.Must(t, err)
		point.Fingerprint = digest.Bytes(settings)
		for _, label := range c.labels {
			point.Algorithms = append(point.Algorithms, scenario.Choice{Use: "paper", Label: label, Params: c.params})
			for repetition := 1; repetition <= c.repetitions; repetition++ {
				name := digest.Bytes(fmt.Append(nil, point.Fingerprint, label, c.params, repetition))[:12]
				plan.Runs = append(plan.Runs, results.PlannedRun{Run: name, Point: index, Algorithm: label, Repetition: repetition})
			}
		}
		plan.Points = append(plan.Points, point)
	}
	return plan
}

// write returns the folder of each planned run.
func (c campaign) write(t testing.TB, dir string) (runDirs []string) {
	plan := c.plan(t)
	for position, run := range plan.Runs {
		runDirs = append(runDirs, results.RunDir(dir, run.Run))
		if c.shards > 0 && position%c.shards != c.shard {
			continue
		}
		transcript := fmt.Sprintf("0 enter 0\n10 send 0 - vote\n%d leader 0 0", 10+run.Repetition)
		record := results.Record{Run: run.Run, Settings: plan.Points[run.Point].Settings, Versions: c.versions}
		logtest.WriteRun(t, runDirs[position], record, logtest.Parse(t, logtest.Header(c.nodes[run.Point]), transcript))
	}
	logtest.WritePlan(t, dir, plan)
	return runDirs
}

func load(t testing.TB, dirs ...string) *runs.Table {
	t.Helper()
	set, err := runs.Load(dirs...)
	logtest.Must(t, err)
	return set
}

// expectColumns compares some columns of runs.csv; spaces separate the rows.
func expectColumns(t *testing.T, set *runs.Table, columns, want string) {
	t.Helper()
	table, err := csv.NewReader(bytes.NewReader(spreadsheet.CSV(set.Records()))).ReadAll()
	logtest.Must(t, err)
	var rows []string
	for _, row := range table[1:] {
		var cells []string
		for column := range strings.SplitSeq(columns, ",") {
			if !slices.Contains(table[0], column) {
				t.Fatalf("no column %s in %v", column, table[0])
			}
			cells = append(cells, row[slices.Index(table[0], column)])
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	if got := strings.Join(rows, " "); got != want {
		t.Errorf("%s:\n got %s\nwant %s", columns, got, want)
	}
}

// expectWarnings takes a part of each warning, in order.
func expectWarnings(t *testing.T, set *runs.Table, parts ...string) {
	t.Helper()
	if len(set.Warnings) != len(parts) {
		t.Fatalf("warnings %q, want %q", set.Warnings, parts)
	}
	for i, warning := range set.Warnings {
		if !strings.Contains(warning.String(), parts[i]) || strings.Contains(warning.String()+warning.In("fr"), "%!") ||
			warning.In("fr") == warning.String() {
			t.Errorf("warning %q, want %q in both languages", warning, parts[i])
		}
	}
}

func editRecord(t testing.TB, runDir string, edit func(*results.Record)) {
	record, err := results.ReadRecord(runDir)
	logtest.Must(t, err)
	edit(record)
	logtest.WriteRecord(t, runDir, record)
}

// editLog zips a log again, with one replacement in its text.
func editLog(t *testing.T, runDir, old, replacement string) {
	path := filepath.Join(runDir, results.LogFile)
	file, err := os.ReadFile(path)
	logtest.Must(t, err)
	unzipped, err := gzip.NewReader(bytes.NewReader(file))
	logtest.Must(t, err)
	text, err := io.ReadAll(unzipped)
	logtest.Must(t, err)
	var again bytes.Buffer
	zip := gzip.NewWriter(&again)
	_, err = io.WriteString(zip, strings.Replace(string(text), old, replacement, 1))
	logtest.Must(t, errors.Join(err, zip.Close(), os.WriteFile(path, again.Bytes(), 0o666)))
}

func TestTable(t *testing.T) {
	c, dir := small(), t.TempDir()
	c.nodes, c.labels = []int{2}, []string{"=1+1", `a,"b"`}
	editRecord(t, c.write(t, dir)[1], func(r *results.Record) {
		r.Status, r.Outcome = results.Failed,
			eventlog.MessageLimit
	})
	set := load(t, dir)
	if head := strings.Join(set.Records()[0], ","); !strings.HasPrefix(head,
		"run,algorithm,repetition,nodes,status,outcome,") {
		t.Errorf("the table begins %.80s", head)
	}
	expectColumns(t, set,
		"algorithm,repetition,nodes,status,outcome,agreed_s,messages_vote,messages_unused,messages_beat,recovery_s",
		`'=1+1,1,2,ok,complete,1,1,0,0, '=1+1,2,2,failed,message-limit,inf,,,, `+
			`a,"b",1,2,ok,complete,1,1,0,0, a,"b",2,2,ok,complete,2,1,0,0,`)
	expectWarnings(t, set)
}

func TestPointsWithEqualSettingsShareTheirRuns(t *testing.T) {
	c, dir := small(), t.TempDir()
	c.nodes, c.labels = []int{2, 2}, []string{"a"}
	c.write(t, dir)
	plan := c.plan(t)
	plan.SweptKeys = []string{"mobility"}
	plan.Points[0].Labels, plan.Points[1].Labels = []string{"@town"}, []string{"again"}
	logtest.WritePlan(t, dir, plan)
	expectColumns(t, load(t, dir), "mobility,agreed_s", "'@town,1 '@town,2 again,1 again,2")
}

func TestTheCacheIsUsedOnlyForTheSameLogAndAnalysis(t *testing.T) {
	c, dir := small(), t.TempDir()
	c.nodes = []int{2}
	runDirs := c.write(t, dir)
	for _, runDir := range runDirs {
		editRecord(t, runDir, func(r *results.Record) { r.Analysis.Metrics["agreed_s"] = 99 })
	}
	editRecord(t, runDirs[1], func(r *results.Record) { r.Analysis.Version++ })
	editRecord(t, runDirs[2], func(r *results.Record) { r.Analysis.Digest = "another" })
	editLog(t, runDirs[3], "", "")
	set := load(t, dir)
	expectColumns(t, set, "agreed_s", "99 2 1 2")
	expectWarnings(t, set)
}

func TestDamagedRunsAreNamedAndLeftOut(t *testing.T) {
	dir := t.TempDir()
	runDirs := small().write(t, dir)
	log := func(i int) string { return filepath.Join(runDirs[i], results.LogFile) }
	editLog(t, runDirs[1], `"t":12000000000`, `"t":11000000000`)
	editRecord(t, runDirs[4], func(r *results.Record) { r.Run = "stranger" })
	logtest.Must(t, errors.Join(
		os.Truncate(log(0), 100), os.Remove(log(2)), os.Truncate(filepath.Join(runDirs[3], results.RecordFile), 10),
		os.RemoveAll(runDirs[5]),
	))
	set := load(t, dir)
	expectColumns(t, set, "nodes,algorithm,repetition", "3,b,1 3,b,2")
	expectWarnings(t, set,
		log(0)+" is truncated. This run (a, nodes=2, repetition 1) is left out.", log(1)+" was altered", log(2)+" is missing",
		filepath.Join(runDirs[3], results.RecordFile), "belongs to another run", "1 of 8 planned runs are missing: a, "+
			"nodes=3, repetition 2.")
	if len(set.Gaps) != 6 {
		t.Errorf("gaps %v", set.Gaps)
	}
}

func TestNewerFormatsAreRefused(t *testing.T) {
	for name, spoil := range map[string]func(dir, runDir string){
		results.LogFile:    func(_, runDir string) { editLog(t, runDir, `"format":1`, `"format":2`) },
		results.RecordFile: func(_, runDir string) { editRecord(t, runDir, func(r *results.Record) { r.Format++ }) },
		results.PlanFile: func(dir, _ string) {
			logtest.WritePlan(t, dir, &results.Plan{Format: results.Format + 1})
		},
	} {
		dir := t.TempDir()
		spoil(dir, small().write(t, dir)[3])
		if _, err := runs.Load(dir); !errors.Is(err, results.ErrNewerFormat) || !strings.Contains(err.Error(), name) {
			t.Errorf("a newer %s: %v", name, err)
		}
	}
}
