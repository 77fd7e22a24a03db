//go:build linux

package e2e

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"electsim/cli"
	"electsim/internal/digest"
	"electsim/internal/results"
)

// patience only keeps a broken test from hanging.
const patience = 7 * time.Minute

// asUserBuild makes the test's own program act as an electsim with one more algorithm.
const asUserBuild = "ELECTSIM_E2E_USER_BUILD"

var (
	// electsim is the program under test, and checkout its source.
	electsim, checkout string
	long               = os.Getenv("ELECTSIM_LONG") == "1"
)

func TestMain(m *testing.M) {
	if os.Getenv(asUserBuild) != "" {
		cli.Main(stuckAlgorithm)
	}
	dir := must(os.MkdirTemp("", "electsim-e2e-"))
	defer func() { _ = os.RemoveAll(dir) }()
	electsim, checkout = filepath.Join(dir, "electsim"), must(filepath.Abs("../../.."))
	output, err := exec.Command("go", "build", "-buildvcs=false", "-o", electsim, "electsim/cmd/electsim").CombinedOutput()
	if err != nil {
		panic(fmt.Sprintf("building electsim: %v\n%s", err, output))
	}
	// Many of these tests spend their time waiting for a part to be missed.
	if err := flag.Set("test.parallel", "6"); err != nil {
		panic(err)
	}
	m.Run()
}

// must is for the test's own plumbing.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lab is a folder in which a user works. When the test ends, it must hold no temporary file and
// nothing that was started in it may be running.
type lab struct {
	*testing.T
	dir, temporary string
	env            []string
}

func newLab(t *testing.T) *lab {
	t.Parallel()
	l := &lab{T: t, dir: t.TempDir(), temporary: t.TempDir()}
	l.write("s.yaml", scenario)
	t.Cleanup(func() {
		if left := must(os.ReadDir(l.temporary)); len(left) > 0 {
			t.Errorf("temporary files are left: %v", left)
		}
	})
	return l
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, name) }

func (l *lab) write(name, text string) {
	if err := os.WriteFile(l.path(name), []byte(text), 0o600); err != nil {
		l.Fatal(err)
	}
}

func (l *lab) until(what string, happened func() bool) {
	l.Helper()
	for giveUp := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			l.Fatalf("gave up waiting until %s", what)
		}
	}
}

// process leads a session of its own, by which its descendants can be found even after it has died.
type process struct {
	lab   *lab
	cmd   *exec.Cmd
	ended chan struct{}

	mutex sync.Mutex
	said  bytes.Buffer
}

func (l *lab) start(program string, args ...string) *process {
	l.Helper()
	p := &process{lab: l, cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = l.dir, p, p, time.Second
	p.cmd.Env = append(append(os.Environ(), "TMPDIR="+l.temporary, "PYTHONDONTWRITEBYTECODE=1"), l.env...)
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := p.cmd.Start(); err != nil {
		l.Fatal(err)
	}
	go func() {
		_ = p.cmd.Wait()
		close(p.ended)
	}()
	l.Cleanup(func() {
		p.end()
		l.until("the descendants of "+program+" have ended", func() bool { return len(p.descendants()) == 0 })
	})
	return p
}

func (p *process) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.said.Write(text)
}

// output holds both standard output and standard error.
func (p *process) output() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.said.String()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

func (p *process) signal(signal syscall.Signal) { _ = p.cmd.Process.Signal(signal) }

// stop suspends the process, and waits until it has taken the signal.
func (p *process) stop() {
	p.signal(syscall.SIGSTOP)
	p.lab.until("it has stopped", func() bool {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.cmd.Process.Pid))
		return !p.running() || bytes.Contains(stat, []byte(") T "))
	})
}

// kill fails the test if there was nothing left to kill.
func (p *process) kill() {
	p.lab.Helper()
	p.end()
	if p.cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		p.lab.Fatalf("%v had ended before it was killed:\n%s", p.cmd.Args, p.output())
	}
}

func (p *process) end() {
	p.signal(syscall.SIGKILL)
	<-p.ended
}

// descendants returns the other live processes of the session.
func (p *process) descendants() (pids []int) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/stat")) {
		stat, _ := os.ReadFile(path)
		var state string
		var parent, group, session int
		_, err := fmt.Sscan(string(stat[bytes.LastIndexByte(stat, ')')+1:]), &state, &parent, &group, &session)
		pid := must(strconv.Atoi(filepath.Base(filepath.Dir(path))))
		if err == nil && state != "Z" && session == p.cmd.Process.Pid && pid != session {
			pids = append(pids, pid)
		}
	}
	return pids
}

// says waits until the process has written a text.
func (p *process) says(text string) *process {
	p.lab.Helper()
	p.lab.until("it says "+text, func() bool { return !p.running() || strings.Contains(p.output(), text) })
	if !strings.Contains(p.output(), text) {
		p.lab.Fatalf("%v ended without saying %q:\n%s", p.cmd.Args[1:], text, p.output())
	}
	return p
}

func (p *process) wait() (status int) {
	p.lab.Helper()
	select {
	case <-p.ended:
	case <-time.After(patience):
		p.lab.Fatalf("%v does not end:\n%s", p.cmd.Args[1:], p.output())
	}
	return p.cmd.ProcessState.ExitCode()
}

func (p *process) endsWith(want int) *process {
	p.lab.Helper()
	if status := p.wait(); status != want {
		p.lab.Fatalf("%v ended with status %d, want %d:\n%s", p.cmd.Args[1:], status, want, p.output())
	}
	return p
}

// scenario has runs on ns-3 that use every type of input but a changed value.
const scenario = `
duration: 40s
repetitions: 3
nodes: 9
values: random
algorithms: [vkt, {use: hatzis, params: {announce: true}}]
mobility: {model: random-waypoint, area: [600, 600], speed: [5, 20], pause: 0s}
radio: {loss: 0.05}
faults: [{at: 15s, crash: 2, restart_after: 10s}]
`

const scenarioRuns = 6

// run starts the scenario's campaign.
func (l *lab) run(out string, flags ...string) *process {
	l.Helper()
	return l.start(electsim, append([]string{"run", "s.yaml", "--no-report", "--out", out}, flags...)...)
}

// finished counts the runs that are in place.
func (l *lab) finished(out string) int {
	runs, _ := os.ReadDir(filepath.Join(l.path(out), results.RunsDir))
	return len(runs)
}

// underWay waits until a campaign has finished some runs, and fails if it has ended.
func (l *lab) underWay(runner *process, out string, runs int) {
	l.Helper()
	l.until("runs are finished", func() bool { return l.finished(out) >= runs || !runner.running() })
	if !runner.running() {
		l.Fatalf("the campaign ended too soon:\n%s", runner.output())
	}
}

// snapshot names every file and folder of some results, with the digest of each log and of runs.csv.
func (l *lab) snapshot(out string) map[string]string {
	files, root := map[string]string{}, os.DirFS(l.path(out))
	err := fs.WalkDir(root, ".", func(path string, _ fs.DirEntry, err error) error {
		switch filepath.Base(path) {
		case results.LogFile:
			files[path] = digest.Bytes(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(fs.ReadFile(root, path))))))))
		case "runs.csv":
			files[path] = digest.Bytes(must(fs.ReadFile(root, path)))
		default:
			files[path] = ""
		}
		return err
	})
	if err != nil {
		l.Fatal(err)
	}
	return files
}

var undisturbed struct {
	sync.Mutex
	files map[string]string
}

// reference returns the scenario's results from one job with no broker. The first call also compiles the radio.
func (l *lab) reference() map[string]string {
	l.Helper()
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if undisturbed.files == nil {
		l.run("reference", "--broker", "none", "--jobs", "1").endsWith(0)
		if got := l.finished("reference"); got != scenarioRuns {
			l.Fatalf("the reference has %d runs", got)
		}
		undisturbed.files = l.snapshot("reference")
	}
	return undisturbed.files
}

// wantReference demands the reference's logs and runs.csv byte for byte, and no other file.
func (l *lab) wantReference(out string) {
	l.Helper()
	got, want := l.snapshot(out), l.reference()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for path := range all {
		found, isThere := got[path]
		if wanted, isWanted := want[path]; isThere != isWanted || found != wanted {
			l.Errorf("%s/%s is not as in an undisturbed campaign (there: %t, wanted: %t)", out, path, isThere, isWanted)
		}
	}
}
