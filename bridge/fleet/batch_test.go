package fleet

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"electsim/election"
	"electsim/internal/wire"
)

// manyRuns makes batches of eight.
func manyRuns() int { return runtime.GOMAXPROCS(0) + 16 }

// compareAtOnce opens manyRuns sessions, and then plays the same steps to all of them at once.
func compareAtOnce(t *testing.T, f *Fleet, steps int) {
	var sessions []wire.Session
	for range manyRuns() {
		sessions = append(sessions, openSession(t, f))
	}
	var runs sync.WaitGroup
	for i, s := range sessions {
		runs.Go(func() {
			defer s.Close()
			if err := compare(t, s, steps, i); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
}

func TestRunsSharePublishesBothWays(t *testing.T) {
	s := newSite(t)
	var publishes, records [2]atomic.Int64
	s.relay(func(message *wire.Message) int {
		if message.Type == wire.BatchMessage {
			way := 0
			if message.Records[0].Type == wire.AnswerMessage {
				way = 1
			}
			publishes[way].Add(1)
			records[way].Add(int64(len(message.Records)))
		}
		return 1
	})
	options := s.options()
	options.beat = wire.Beat
	const steps = 40
	compareAtOnce(t, startFleet(t, options), steps)
	for way, name := range []string{"steps", "answers"} {
		got, in := records[way].Load(), publishes[way].Load()
		if got < int64(steps*manyRuns()) || got < 2*in {
			t.Errorf("%d %s in %d publishes", got, name, in)
		}
	}
}

func TestLostAndRepeatedBatchesChangeNothing(t *testing.T) {
	s := newSite(t)
	var mutex sync.Mutex
	random, lost := rand.New(rand.NewPCG(5, 6)), 0
	s.relay(func(message *wire.Message) int {
		mutex.Lock()
		defer mutex.Unlock()
		if len(message.Records) > 1 && random.IntN(6) == 0 {
			lost++
			return 0
		}
		return 1 + random.IntN(2)
	})
	compareAtOnce(t, startFleet(t, s.options()), 20)
	mutex.Lock()
	defer mutex.Unlock()
	if lost == 0 {
		t.Error("no batch was lost")
	}
}

func TestManyRunsOnSeveralHosts(t *testing.T) {
	t.Parallel()
	compareAtOnce(t, startFleet(t, Options{Broker: "embedded", Agents: "3"}), 20)
}

func TestARunThatHangsHoldsUpNoOtherOfItsBatch(t *testing.T) {
	t.Parallel()
	hanging := slowAlgorithm(func() { <-t.Context().Done() })[0]
	hanging.Name = "hanging"
	f := startFleet(t, Options{
		Broker: "embedded", Agents: "1", Algorithms: []election.Algorithm{chattyAlgorithm, hanging},
	})
	others := make([]wire.Session, manyRuns())
	for i := range others {
		others[i] = openSession(t, f)
	}
	s, err := f.OpenBatched(t.Context(), wire.Setup{Algorithm: "hanging", Nodes: testNodes})
	if err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() {
		_, err := s.Step(t.Context(), starts())
		ended <- err
	}()
	if err := compare(t, others[0], 5, 1); err != nil || len(ended) > 0 {
		t.Errorf("error %v; the hanging step has ended: %t", err, len(ended) > 0)
	}
}

func TestAHostThatAsksForAnotherVersionOfBatchesGetsJSON(t *testing.T) {
	s := newSite(t)
	s.relay(func(message *wire.Message) int {
		if message.Type == wire.BatchMessage {
			t.Error("a batch was sent")
		}
		if message.Batch != 0 {
			message.Batch++
			message.Payload = wire.MustEncode(message)
		}
		return 1
	})
	compareAtOnce(t, startFleet(t, s.options()), 5)
}
