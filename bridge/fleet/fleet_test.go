package fleet

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"electsim/agent"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/wire"
)

const (
	testNodes = 7
	// quickBeat still leaves a loaded machine most of a second before anything counts as frozen.
	quickBeat = 50 * time.Millisecond
)

// chatty answers with every type of action, each depending on all that the node has seen.
type chatty struct {
	election.Base
	env  election.Env
	seen int
}

func (c *chatty) Start() { c.env.SetTimer("t", time.Second) }

func (c *chatty) Receive(from election.ID, message election.Message) {
	if message.Kind == "boom" {
		panic("boom")
	}
	c.seen += 1 + c.env.Rand().IntN(100)
	c.env.Send(from, message)
	c.env.Broadcast(election.NewMessage("k", c.seen))
	c.env.SetLeader(from - 1)
	c.env.SetParent(from)
	c.env.SetState(fmt.Sprint("é<", c.seen))
	c.env.Note("n", float64(c.seen%3)/3*c.env.Value())
	c.env.CancelTimer("t")
	c.env.SetTimer("t", c.env.Now())
}

var chattyAlgorithm = election.Algorithm{
	Declaration: election.Declaration{Name: "chatty", Promise: election.Agreement, Kinds: []election.Kind{{Name: "k"}}},
	New:         func(env election.Env, _ election.Params) election.Node { return &chatty{env: env} },
}

var chattySetup = wire.Setup{Algorithm: "chatty", Nodes: testNodes}

// notices collects what a fleet tells the user.
type notices struct {
	mutex sync.Mutex
	lines []string
}

func (n *notices) add(line string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.lines = append(n.lines, line)
}

func (n *notices) String() string {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return strings.Join(n.lines, "\n")
}

func startFleet(t testing.TB, options Options) *Fleet {
	t.Helper()
	if options.Algorithms == nil {
		options.Algorithms = []election.Algorithm{chattyAlgorithm}
	}
	f, err := Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func openSession(t testing.TB, f *Fleet) wire.Session {
	t.Helper()
	s, err := f.OpenBatched(t.Context(), chattySetup)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func starts() (inputs []wire.Input) {
	for id := range election.ID(testNodes) {
		inputs = append(inputs, wire.Input{
			Node: id, Type: wire.Start, Value: float64(id) / 7, Boot: &wire.Boot{Seed: uint64(id)},
		})
	}
	return inputs
}

func receptions(random *rand.Rand, count, size int) (inputs []wire.Input) {
	for range count {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(random.Uint32())
		}
		node, peer := election.ID(random.IntN(testNodes)), election.ID(random.IntN(testNodes))
		inputs = append(inputs, wire.Input{
			T: time.Duration(random.Int64()), Node: node, Type: wire.Receive, Peer: peer, Kind: "k", Data: data,
		})
	}
	return inputs
}

// compare plays seeded steps to a session and to a host in this process, and fails the test if they
// ever answer differently. It returns the session's error.
func compare(t *testing.T, s wire.Session, steps, messageBytes int) error {
	t.Helper()
	reference, random := agent.NewHost(chattyAlgorithm, chattySetup), rand.New(rand.NewPCG(1, 2))
	inputs := starts()
	for step := range steps {
		got, err := s.Step(t.Context(), inputs)
		if err != nil {
			return err
		}
		if want, _ := reference.Step(t.Context(), inputs); !reflect.DeepEqual(got, want) {
			t.Errorf("step %d differs from the same step in-process", step)
		}
		inputs = receptions(random, 1+random.IntN(5), messageBytes)
	}
	return nil
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func TestHostsBehindTheBrokerAnswerAsOneInProcess(t *testing.T) {
	t.Parallel()
	for _, hosts := range []string{"1", "3", "9"} {
		f := startFleet(t, Options{Broker: "embedded", Agents: hosts})
		var jobs sync.WaitGroup
		for _, messageBytes := range []int{0, 3, 40} {
			s := openSession(t, f)
			jobs.Go(func() {
				if err := compare(t, s, 40, messageBytes); err != nil {
					t.Error(err)
				}
			})
		}
		jobs.Wait()
	}
}

func TestRunsAtOnceGetAHubForEachCoreUnlessTheyAreBatched(t *testing.T) {
	const cores = 3
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
	f := startFleet(t, Options{Broker: "embedded", Agents: "2"})
	unbatched := func() wire.Session {
		s, err := f.Open(t.Context(), chattySetup)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(s.Close)
		return s
	}
	for _, batched := range []wire.Session{openSession(t, f), openSession(t, f)} {
		batched.Close()
	}
	for range 2 {
		unbatched().Close()
	}
	if len(f.hubs.all) != 1 {
		t.Errorf("batched runs, and runs in turn, made %d hubs", len(f.hubs.all))
	}
	var runs sync.WaitGroup
	for range 2 * cores {
		s := unbatched()
		runs.Go(func() {
			if err := compare(t, s, 20, 10); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	if got := slices.Collect(maps.Values(f.hubs.runs)); !slices.Equal(got, []int{2, 2, 2}) {
		t.Errorf("runs on each hub: %v", got)
	}
}

func TestStepsOverTheBrokersLimitAreSplit(t *testing.T) {
	t.Parallel()
	if err := compare(t, openSession(t, startFleet(t, Options{Broker: "embedded", Agents: "2"})), 3, 1<<20); err != nil {
		t.Error(err)
	}
}

func TestTheFirstFailureWinsWhereverItsNodeIs(t *testing.T) {
	t.Parallel()
	inputs := starts()
	for _, node := range []election.ID{5, 0, 1} {
		inputs = append(inputs, wire.Input{T: time.Second, Node: node, Type: wire.Receive, Kind: "boom"})
	}
	var failures []*wire.AlgorithmError
	for _, options := range []Options{{Broker: "none", Agents: "1"}, {Broker: "embedded", Agents: "3"}} {
		f := startFleet(t, options)
		_, err := openSession(t, f).Step(t.Context(), inputs)
		wantError(t, err, "node 5 at 1.000s: panic: boom")
		failure, _ := errors.AsType[*wire.AlgorithmError](err)
		failures = append(failures, failure)
		if err := compare(t, openSession(t, f), 3, 1); err != nil {
			t.Errorf("the next run: %v", err)
		}
	}
	if *failures[0] != *failures[1] || !strings.Contains(failures[0].Stack, "(*chatty).Receive") {
		t.Errorf("in-process: %+v\nthrough MQTT: %+v", *failures[0], *failures[1])
	}
}

type slow struct {
	election.Base
	wait func()
}

func (s slow) Start() { s.wait() }

func slowAlgorithm(wait func()) []election.Algorithm {
	algorithm := chattyAlgorithm
	algorithm.New = func(election.Env, election.Params) election.Node { return slow{wait: wait} }
	return []election.Algorithm{algorithm}
}

func TestASlowStepIsNeitherFrozenNorDoneTwice(t *testing.T) {
	t.Parallel()
	done := make(chan struct{}, 100)
	f := startFleet(t, Options{Broker: "embedded", Agents: "1", beat: quickBeat, Algorithms: slowAlgorithm(func() {
		time.Sleep(2 * answerBeats * quickBeat)
		done <- struct{}{}
	})})
	if _, err := openSession(t, f).Step(t.Context(), starts()[:1]); err != nil || len(done) != 1 {
		t.Errorf("done %d times, error %v", len(done), err)
	}
}

func TestAStepCanBeInterrupted(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	f := startFleet(t, Options{
		Broker: "embedded", Agents: "1", Algorithms: slowAlgorithm(func() { cancel(); <-t.Context().Done() }),
	})
	if _, err := openSession(t, f).Step(ctx, starts()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBadOptions(t *testing.T) {
	twice := slices.Repeat([]election.Algorithm{chattyAlgorithm}, 2)
	for want, options := range map[string]Options{
		`--agents "0"`:          {Broker: "embedded", Agents: "0"},
		`--agents "257"`:        {Broker: "none", Agents: "257"},
		"or external":           {Broker: "embedded", Agents: "extern"},
		"give --broker URL":     {Broker: "none", Agents: "external"},
		"add --agents external": {Broker: "embedded", Agents: "1", Group: "a"},
		`--group "a/#"`:         {Broker: "embedded", Agents: "external", Group: "a/#"},
		"or embedded, or none":  {Broker: "embeded", Agents: "1"},
		"declared twice":        {Broker: "none", Agents: "1", Algorithms: twice},
	} {
		_, err := Start(t.Context(), options)
		if wantError(t, err, want); !badinput.Is(err) {
			t.Errorf("%v is not marked as bad input", err)
		}
	}
}

// BenchmarkRoundTrip is a typical step of a 20-node run: five receptions, and one host.
func BenchmarkRoundTrip(b *testing.B) {
	s := openSession(b, startFleet(b, Options{Broker: "embedded", Agents: "1", Algorithms: slowAlgorithm(func() {})}))
	inputs, typical := starts(), receptions(rand.New(rand.NewPCG(1, 2)), 5, 8)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := s.Step(b.Context(), inputs); err != nil {
			b.Fatal(err)
		}
		inputs = typical
	}
}
