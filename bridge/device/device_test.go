//go:build linux

package device

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
	"electsim/realnet"
)

func reopen(t *testing.T, path string) *storage {
	t.Helper()
	s, err := openStorage(path)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStateOutlivesAProcessAndAClockThatGoesBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "state.json")
	first := reopen(t, path)
	first.origin.Add(int64(24 * time.Hour))
	farEpoch := first.firstEpoch() + 1<<40
	if starts, err := first.countStart(); starts != 0 || err != nil {
		t.Fatal(starts, err)
	}
	for epoch := range uint64(3) {
		if err := first.reserveEpoch(farEpoch + epoch); err != nil {
			t.Fatal(err)
		}
	}

	second := reopen(t, path)
	if starts, err := second.countStart(); starts != 1 || err != nil {
		t.Error(starts, err)
	}
	if second.firstEpoch() <= farEpoch+2 {
		t.Errorf("the first epoch is %d, after %d was used", second.firstEpoch(), farEpoch+2)
	}
	if latest := first.state.Clock + savePeriod; second.now() < latest {
		t.Errorf("the clock reads %v, and may have read %v before", second.now(), latest)
	}
}

func TestAStoredStateOfFormat1Opens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	const stored = `{"electsim_node_state":1,"starts":4,"epoch":7,"clock":9}`
	if err := os.WriteFile(path, []byte(stored), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := reopen(t, path).state; !reflect.DeepEqual(got, state{Format: 1, Starts: 4, Epoch: 7, Clock: 9}) {
		t.Errorf("got %+v", got)
	}
}

func TestSavedBytesOutliveTheProcess(t *testing.T) {
	path := filepath.Join(t.TempDir(), "state.json")
	for _, data := range []string{"term 7\x00\xff", ""} {
		if err := reopen(t, path).keep([]byte(data)); err != nil {
			t.Fatal(err)
		}
		if got := reopen(t, path).state.Saved; string(got) != data {
			t.Errorf("saved %q, and read %q", data, got)
		}
	}
}

// inOwnNamespace reports whether the test has a network namespace of its own. If not, it runs the test again in one.
func inOwnNamespace(t *testing.T) bool {
	const inside = "ELECTSIM_TEST_IN_NAMESPACE"
	if os.Getenv(inside) != "" {
		return true
	}
	enter := []string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	if output, err := exec.Command("unshare", append(enter, "true")...).CombinedOutput(); err != nil {
		fmt.Printf("SKIPPED %s: no network namespace: %v %s\n", t.Name(), err, output)
		t.SkipNow()
	}
	again := exec.Command("unshare", append(enter, os.Args[0], "-test.run", "^"+t.Name()+"$")...)
	again.Env = append(os.Environ(), inside+"=1")
	if output, err := again.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return false
}

// fragile names its incarnation as its leader, and cannot read what its neighbours first send it.
type fragile struct {
	election.Base
	env election.Env
}

func (f fragile) Start() { f.env.SetLeader(election.ID(f.env.Incarnation())) }

func (f fragile) LinkUp(peer election.ID) {
	if f.env.ID() == 1 {
		f.env.Send(peer, election.NewMessage("word"))
	}
}

func (f fragile) Receive(_ election.ID, message election.Message) {
	if f.env.Incarnation() == 0 {
		message.Scan(new(int))
	}
	f.env.SetLeader(99)
}

type leaders chan int

func (l leaders) Record(event *eventlog.Event) {
	if event.Type == eventlog.Leader && event.Node == 0 {
		l <- event.Peer
	}
}

func TestAMessageThatBreaksTheAlgorithmDoesNotStopTheNode(t *testing.T) {
	if !inOwnNamespace(t) {
		return
	}
	algorithm := election.Algorithm{
		Declaration: election.Declaration{Name: "fragile", Kinds: []election.Kind{{Name: "word"}}},
		New:         func(env election.Env, _ election.Params) election.Node { return fragile{env: env} },
	}
	link := scenario.DefaultSettings().Link
	link.Hello, link.MaxMissed = scenario.Period(50*time.Millisecond), 10_000
	named, notices, ended := make(leaders, 100), make(chan string, 100), make(chan error)
	ctx, stop := context.WithCancel(t.Context())
	for id := range 2 {
		config := Config{
			Device: scenario.Device{Link: link}, Algorithm: algorithm, ID: id,
			Interface: "lo", Port: realnet.DefaultPort, StateFile: filepath.Join(t.TempDir(), "state"),
			Log: named, Notify: func(text string) { notices <- text },
		}
		go func() { ended <- Run(ctx, config) }()
	}

	var got []int
	for len(got) < 4 {
		select {
		case leader := <-named:
			got = append(got, leader)
		case err := <-ended:
			t.Fatalf("a node ended after %v: %v", got, err)
		case <-time.After(time.Minute):
			t.Fatalf("node 0 named only %v", got)
		}
	}
	if want := []int{0, eventlog.None, 1, 99}; !slices.Equal(got, want) {
		t.Errorf("node 0 named %v, want %v", got, want)
	}
	if notice := <-notices; !strings.Contains(notice, "and restarts") {
		t.Errorf("the user was told %q", notice)
	}
	stop()
	for range 2 {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	}
}
