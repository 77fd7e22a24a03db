package archive_test

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"electsim/cli"
)

const (
	scenario = "algorithms: [flooding]\nrepetitions: 2\nduration: 10s\nradio: {model: ideal}\n" +
		"report: {discussion: why.md}\nstudies: [{name: a}, {name: b}]\n"
	walk = "time,node,x,y\n0,a,0,0\n20,a,9,0\n0,b,100,0\n20,b,100,50\n"
)

func write(t *testing.T, files map[string]string) {
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// electsim expects an exit status, and returns all that was printed.
func electsim(t *testing.T, status int, args ...string) string {
	t.Helper()
	var output bytes.Buffer
	if got := cli.Run(t.Context(), args, &output, &output); got != status {
		t.Fatalf("%q gives the status %d:\n%s", args, got, &output)
	}
	return output.String()
}

func command(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, output)
	}
	return string(output)
}

// smallModule makes a module with results, on a stand-in for the checkout. Its program prints its arguments, and
// fails if it is given a sample.
func smallModule(t *testing.T) {
	t.Chdir(t.TempDir())
	write(t, map[string]string{
		"checkout/go.mod":       "module electsim\n\ngo 1.26.0\n",
		"checkout/cli/cli.go":   "package cli\n\nimport \"os\"\n\nfunc Main() {\n" + smallMain + "}\n",
		"checkout/Dockerfile":   "",
		"checkout/private.csv":  "",
		"checkout/.env":         "",
		"checkout/data/big.csv": "",
		"mine/go.mod":           "module mysim\n\ngo 1.26.0\n\nrequire electsim v0.0.0\n\nreplace electsim => ../checkout\n",
		"mine/main.go":          "package main\n\nimport \"electsim/cli\"\n\nfunc main() { cli.Main() }\n",
		"mine/mysim":            "\x7fELF",
		"mine/node.key":         "",
		"mine/s.yaml":           scenario,
		"mine/why.md":           "My own words.",
		"walk.csv":              walk,
	})
	electsim(t, 0, "run", "mine/s.yaml", "--trace", "walk.csv", "--set", "seed=7", "--broker", "none", "--no-report",
		"--out", "mine/results/s")
	write(t, map[string]string{"mine/results/s/notes.txt": "", "mine/results/s/earlier-runs/1/campaign.json": ""})
}

const smallMain = `for _, arg := range os.Args[1:] {
	if print(arg, " "); arg == "--sample" {
		os.Exit(1)
	}
}
`

func TestAnArchiveHoldsWhatRepeatsTheRunsAndNoMore(t *testing.T) {
	smallModule(t)
	said := electsim(t, 0, "archive", "mine/results/s", "--out", "it's.tar.gz", "--no-check", "--include", "walk.csv")
	names := command(t, ".", "tar", "-xvzf", "it's.tar.gz")
	for _, name := range []string{
		"/repeat.sh", "/README.md", "'s/Dockerfile", "/electsim/Dockerfile", "/electsim/cli/cli.go", "/module/main.go",
		"/results/notes.txt", "/results/why.md", "/results/.electsim-files.json", "/included/walk.csv",
	} {
		if !strings.Contains(names, name+"\n") {
			t.Errorf("%s is not among\n%s", name, names)
		}
	}
	for _, name := range []string{"private.csv", "big.csv", ".env", "mysim", ".key", "earlier-runs", "module/results"} {
		if strings.Contains(names, name) {
			t.Errorf("%s is among\n%s", name, names)
		}
	}
	if !strings.Contains(said, "node.key is left out") {
		t.Errorf("it said:\n%s", said)
	}
	command(t, ".", "rm", "-r", "checkout", "mine", "walk.csv")
	if got := command(t, ".", "it's/repeat.sh", "--jobs", "1"); !strings.Contains(got, "verify results --jobs 1") {
		t.Errorf("repeat.sh printed:\n%s", got)
	}
	electsim(t, 0, "verify", "it's/results")
	if got := electsim(t, 0, "run", "it's/results/scenario.yaml", "--dry-run", "--broker", "none", "--out",
		"it's/results"); !strings.Contains(got, "2 runs, 0 to do") {
		t.Errorf("the scenario gives other runs:\n%s", got)
	}
}

func TestAnArchiveWithoutLogsStillVerifies(t *testing.T) {
	smallModule(t)
	electsim(t, 0, "archive", "mine/results/s", "--out", "small.tgz", "--no-check", "--no-logs")
	if names := command(t, ".", "tar", "-xvzf", "small.tgz"); strings.Contains(names, "events.jsonl.gz") {
		t.Errorf("it holds\n%s", names)
	}
	command(t, ".", "grep", "verify results --no-logs", "small/repeat.sh")
	electsim(t, 1, "verify", "small/results")
	if got := electsim(t, 0, "verify", "small/results", "--no-logs"); !strings.Contains(got, "4 of 4 runs match") {
		t.Errorf("verify printed:\n%s", got)
	}
	command(t, ".", "sh", "-c", `sed -i.old 's/"messages": /&9/' small/results/b/runs/*/run.json`)
	if got := electsim(t, 1, "verify", "small/results", "--no-logs", "--jobs", "1"); !strings.Contains(got, "2 of 4") {
		t.Errorf("with altered metrics, verify printed:\n%s", got)
	}
}

func TestWhatWouldNotRepeatIsRefusedAndNothingIsWritten(t *testing.T) {
	smallModule(t)
	write(t, map[string]string{"there.tar.gz": "mine", "radio.cc": ""})
	for want, args := range map[string][]string{
		"does not give the runs":   {"mine/results/s"},
		"is not a results folder":  {"mine"},
		"--source must name":       {"mine/results/s", "--source", "."},
		"were not made with radio": {"mine/results/s", "--ns3-program", "radio.cc"},
		"--include: stat nothing":  {"mine/results/s", "--include", "nothing"},
		"replaces nothing":         {"mine/results/s", "--out", "there.tar.gz"},
		"ends in .tar.gz":          {"mine/results/s", "--out", "a.zip"},
		"cannot write no/":         {"mine/results/s", "--out", "no/a.tar.gz", "--no-check"},
	} {
		if got := electsim(t, 2, append([]string{"archive", "--out", "a.tar.gz"}, args...)...); !strings.Contains(got, want) {
			t.Errorf("%q printed:\n%s", args, got)
		}
	}
	if left, _ := filepath.Glob("*tar.gz*"); len(left) != 1 {
		t.Errorf("these were written: %q", left)
	}
}

// This builds all of electsim twice.
func TestTheArchiveOfAMovedInitModuleRepeats(t *testing.T) {
	if os.Getenv("ELECTSIM_LONG") == "" {
		t.Skip("it runs under ELECTSIM_LONG")
	}
	checkout, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	write(t, map[string]string{
		"first/walk.csv": walk, "first/s.yaml": strings.Replace(scenario, "flooding", "maxflood", 1),
	})
	command(t, "first", "ln", "-s", checkout, "electsim")
	if cli.Run(t.Context(), []string{"init", "first/mine", "--source", "first/electsim"}, io.Discard, io.Discard) != 0 {
		t.Fatal("init failed")
	}
	command(t, ".", "cp", filepath.Join(checkout, "ns3-glue/examples/buildings.cc"), "first/mine/ns3")
	command(t, ".", "mv", "first", "moved")
	command(t, "moved/mine", "go", "build", "-trimpath")
	command(t, "moved/mine", "./mysim", "run", "../s.yaml", "--trace", "../walk.csv", "--set", "seed=7", "--out", "out")
	command(t, "moved/mine", "./mysim", "archive", "out", "--out", "../../a.tar.gz")
	command(t, ".", "rm", "-r", "moved")
	command(t, ".", "tar", "-xzf", "a.tar.gz")
	if got := command(t, ".", "a/repeat.sh"); !strings.Contains(got, "4 of 4 runs match") {
		t.Errorf("repeat.sh printed:\n%s", got)
	}
}
