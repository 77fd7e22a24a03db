//go:build linux

package e2e

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"electsim/election"
)

func TestCtrlCStopsAndSaysHowToResume(t *testing.T) {
	r := newLab(t).rig(true, "--jobs", "1")
	r.underWay(r.runner, "out", 1)
	r.hold()
	// A terminal signals the whole group, ns-3 included.
	if err := syscall.Kill(-r.runner.cmd.Process.Pid, syscall.SIGINT); err != nil {
		t.Fatal(err)
	}
	r.release()
	r.runner.endsWith(1).says("The same command does the rest")
	left := r.runner.descendants()
	if len(left) > 0 || r.finished("out") == scenarioRuns || strings.Contains(r.runner.output(), "trying again") {
		t.Errorf("%d runs finished and the processes %v are left:\n%s", r.finished("out"), left, r.runner.output())
	}
	r.run("out").endsWith(0).says("already in out")
	r.wantReference("out")
}

// The disk is a small tmpfs in a mount namespace of the test's own.
func TestAFullDiskLosesNoFinishedRun(t *testing.T) {
	l := newLab(t)
	if output, err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "disk", l.dir).CombinedOutput(); err != nil {
		t.Skipf("cannot mount a tmpfs: %v: %s", err, output)
	}
	l.reference()
	const script = `
		mkdir disk && mount -t tmpfs -o size=64k disk disk
		"$0" run s.yaml --no-report --jobs 1 --out disk/out
		echo "full: status $?"
		mount -o remount,size=16m disk
		"$0" run s.yaml --no-report --out disk/out && cp -r disk/out out`
	l.start("unshare", "-rm", "sh", "-c", script, electsim).endsWith(0).
		says("no space left on device").says("full: status 1").says("already in disk/out")
	l.wantReference("out")
}

type stuck struct {
	election.Base
	env election.Env
}

func (s stuck) Start() {
	for s.env.ID() == 3 {
		time.Sleep(time.Second) // spares the test's processor
	}
}

var stuckAlgorithm = election.Algorithm{
	Declaration: election.Declaration{Name: "stuck", Promise: election.Uniqueness},
	New:         func(env election.Env, _ election.Params) election.Node { return stuck{env: env} },
}

func TestAStuckAlgorithmFailsOnlyItsOwnRuns(t *testing.T) {
	l := newLab(t)
	l.reference()
	l.env = []string{asUserBuild + "=1"}
	runners := map[string]*process{}
	for _, broker := range []string{"none", "embedded"} {
		runners[broker] = l.start(must(os.Executable()), "run", "s.yaml", "--no-report", "--jobs", "3", "--broker", broker,
			"--out", broker,
			"--set", "algorithms=[stuck, vkt]", "--set", "repetitions=6", "--set", "duration=30s")
	}
	for out, runner := range runners {
		runner.endsWith(1).says("node 3 at 5.000s: it has not returned from one start event").says("survival_test.go").
			says("not tried").says("6 of 12 runs failed")
		if table := string(must(os.ReadFile(l.path(out + "/runs.csv")))); strings.Count(table, ",ok,") != 6 {
			t.Errorf("%s: the other algorithm's runs should be there:\n%s", out, table)
		}
	}
}
