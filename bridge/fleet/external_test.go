package fleet

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"electsim/agent"
	"electsim/bridge/fleet/internal/embedded"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

// site is a broker that is shared by a test's campaigns and agents.
type site struct {
	t *testing.T
	*embedded.Broker
	told notices
}

func newSite(t *testing.T) *site {
	t.Parallel()
	server, err := embedded.Start(false)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return &site{t: t, Broker: server}
}

func (s *site) options() Options {
	return Options{Broker: s.Address.String(), Agents: "external", Executable: "own", Notify: s.told.add, beat: quickBeat}
}

// serve starts an agent, and returns once it is on the broker.
func (s *site) serve(group, name, digest string, algorithms ...election.Algorithm) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	up, done := make(chan struct{}), make(chan error, 1)
	announce := sync.OnceFunc(func() { close(up) })
	service := agent.Service{Broker: s.Address, Group: group, Name: name, Digest: digest,
		Algorithms: algorithms, Notify: func(string) { announce() }}
	go func() { done <- service.Serve(ctx) }()
	select {
	case <-up:
	case err := <-done:
		s.t.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		cancel()
		if err := <-done; err != nil {
			s.t.Error(err)
		}
	})
	s.t.Cleanup(stop)
	return stop
}

func (s *site) join(
	group, name string, receive func(conn *broker.Conn, from string, message *wire.Message),
) *broker.Conn {
	conn, err := broker.Dial(s.t.Context(), s.Address, broker.Member{Group: group, Name: name,
		Receive: func(conn *broker.Conn, from string, message *wire.Message, _ error) { receive(conn, from, message) }})
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(conn.Close)
	return conn
}

// relay stands between the campaign and a real agent, and passes on each message as often as copies says.
func (s *site) relay(copies func(*wire.Message) int) {
	s.serve("behind", "far", "own", chattyAlgorithm)
	var campaign atomic.Value
	var front atomic.Pointer[broker.Conn]
	back := s.join("behind", "relay", func(_ *broker.Conn, _ string, message *wire.Message) {
		if to, ok := campaign.Load().(string); ok && message.Type != wire.GoneMessage {
			for range copies(message) {
				front.Load().Send(to, message.Payload)
			}
		}
	})
	front.Store(s.join(broker.DefaultGroup, "far", func(_ *broker.Conn, from string, message *wire.Message) {
		if message.Type == wire.CallMessage {
			campaign.Store(from)
		}
		for range copies(message) {
			back.Send("far", message.Payload)
		}
	}))
}

func TestLostAndRepeatedMessagesChangeNothing(t *testing.T) {
	s := newSite(t)
	var mutex sync.Mutex
	random, lost := rand.New(rand.NewPCG(3, 4)), 0
	s.relay(func(message *wire.Message) int {
		mutex.Lock()
		defer mutex.Unlock()
		if (message.Seq > 0 || message.Type == wire.BatchMessage) && random.IntN(8) == 0 {
			lost++
			return 0
		}
		return 1 + random.IntN(3)
	})
	err := compare(t, openSession(t, startFleet(t, s.options())), 100, 4)
	mutex.Lock()
	defer mutex.Unlock()
	if err != nil || lost == 0 {
		t.Errorf("%d messages lost, error %v", lost, err)
	}
}

func TestForeignMessagesChangeNothing(t *testing.T) {
	s := newSite(t)
	var session atomic.Value
	session.Store("")
	s.relay(func(message *wire.Message) int {
		if message.Session != "" {
			session.Store(message.Session)
		}
		return 1
	})
	f := startFleet(t, s.options())
	run := openSession(t, f)
	stranger := s.join(broker.DefaultGroup, "stranger", func(*broker.Conn, string, *wire.Message) {})
	behind := s.join("behind", "stranger", func(*broker.Conn, string, *wire.Message) {})
	noisy := &meddled{Session: run, before: func(seq int) {
		for _, text := range []string{
			"", "\xff", "[]", "{", `{"type":"gone"}`, `{"type":"part","whole":"x","size":-1}`, `{"type":"hello","protocol":1}`,
			fmt.Sprintf(`{"type":"answer","session":%q,"seq":%d,"actions":[{"cause":0,"type":"leader","peer":1}]}`,
				session.Load(), seq),
			fmt.Sprintf(`{"type":"step","session":%q,"seq":%d,"inputs":[{"type":"receive","kind":"boom"}]}`,
				session.Load(), seq),
			fmt.Sprintf(`{"type":"close","session":%q}`, session.Load()),
			`{"type":"step","session":"s","seq":1,"setup":{"algorithm":"chatty","nodes":-5}}`,
		} {
			stranger.Send(f.hubs.all[0].member.Name, []byte(text))
			behind.Send("far", []byte(text))
		}
	}}
	if err := compare(t, noisy, 20, 4); err != nil {
		t.Error(err)
	}
}

// meddled calls before ahead of each step, with the number that the step will have.
type meddled struct {
	wire.Session
	steps  int
	before func(seq int)
}

func (m *meddled) Step(ctx context.Context, inputs []wire.Input) ([]wire.Action, error) {
	m.steps++
	m.before(m.steps + 1)
	return m.Session.Step(ctx, inputs)
}

func TestTwoCampaignsShareTheAgents(t *testing.T) {
	s := newSite(t)
	s.serve(broker.DefaultGroup, "a", "own", chattyAlgorithm)
	s.serve(broker.DefaultGroup, "b", "own", chattyAlgorithm)
	first, second, leaving := startFleet(t, s.options()), startFleet(t, s.options()), startFleet(t, s.options())
	var campaigns sync.WaitGroup
	for _, run := range []wire.Session{openSession(t, first), openSession(t, second)} {
		campaigns.Go(func() {
			if err := compare(t, run, 50, 4); err != nil {
				t.Error(err)
			}
		})
	}
	leaving.Close()
	campaigns.Wait()
}

func TestAnAgentThatLeavesIsNamedAndTheOthersGoOn(t *testing.T) {
	s := newSite(t)
	stopA := s.serve(broker.DefaultGroup, "a", "own", chattyAlgorithm)
	stopB := s.serve(broker.DefaultGroup, "b", "own", chattyAlgorithm)
	f := startFleet(t, s.options())
	run := openSession(t, f)
	stopB()
	wantError(t, compare(t, run, 5, 1), "agent b has died")
	run = openSession(t, f)
	if err := compare(t, run, 5, 1); err != nil {
		t.Fatal(err)
	}

	stopA()
	wantError(t, compare(t, run, 1, 1), "agent a has died")
	s.serve(broker.DefaultGroup, "c", "another", chattyAlgorithm)
	if _, err := f.Open(t.Context(), chattySetup); !errors.Is(err, ErrGone) {
		t.Fatalf("with only another program's agent left: %v", err)
	}
	s.serve(broker.DefaultGroup, "d", "own", chattyAlgorithm)
	if err := compare(t, openSession(t, f), 5, 1); err != nil {
		t.Fatal(err)
	}
}

func TestAFrozenAgentIsNamedAndWelcomedBack(t *testing.T) {
	s := newSite(t)
	var copies atomic.Int32
	copies.Store(1)
	s.relay(func(*wire.Message) int { return int(copies.Load()) })
	f := startFleet(t, s.options())
	run := openSession(t, f)
	copies.Store(0)
	wantError(t, compare(t, run, 1, 1), "agent far has been silent", "frozen")
	copies.Store(1)
	if err := compare(t, openSession(t, f), 5, 1); err != nil {
		t.Fatal(err)
	}
}

func TestALostBrokerIsNamedAndThenGivenUp(t *testing.T) {
	s := newSite(t)
	options := s.options()
	options.Agents = "2"
	f := startFleet(t, options)
	run := openSession(t, f)
	s.Close()
	if err := compare(t, run, 1, 1); err == nil {
		t.Fatal("a step was answered without a broker")
	}
	_, err := f.Open(t.Context(), chattySetup)
	if wantError(t, err, "lost the broker "+s.Address.String()); !errors.Is(err, ErrGone) {
		t.Errorf("%v is not ErrGone", err)
	}
	_, err = Start(t.Context(), options)
	if wantError(t, err, "cannot reach the broker "+s.Address.String()); !badinput.Is(err) {
		t.Errorf("%v is not marked as bad input", err)
	}
}

func TestAlgorithmsAreBoundToThePrograms(t *testing.T) {
	s := newSite(t)
	theirs, local := chattyAlgorithm, chattyAlgorithm
	theirs.Name, local.Name = "theirs", "local"
	s.serve(broker.DefaultGroup, "a", "own", chattyAlgorithm)
	s.serve(broker.DefaultGroup, "b", "another", theirs)
	s.serve("elsewhere", "c", "third", chattyAlgorithm, local)
	options := s.options()
	options.Algorithms = []election.Algorithm{chattyAlgorithm, local}
	f := startFleet(t, options)
	for name, digest := range map[string]string{"chatty": "", "theirs": "another", "local": ""} {
		run, err := f.Open(t.Context(), wire.Setup{Algorithm: name, Nodes: testNodes})
		if err != nil {
			t.Fatal(err)
		}
		if err := compare(t, run, 3, 1); err != nil || f.Digest(name) != digest {
			t.Errorf("%s: digest %q, error %v", name, f.Digest(name), err)
		}
		run.Close()
	}
	told := s.told.String()
	if !strings.Contains(told, "no external agent has local") || strings.Contains(told, "has chatty") {
		t.Errorf("the user was told: %s", told)
	}

	s.serve(broker.DefaultGroup, "d", "fourth", theirs)
	_, err := Start(t.Context(), options)
	wantError(t, err, `agents b and d are different programs, and both have "theirs"`)
}

func TestAPromiseThatOnlyTheAgentKnowsIsRefused(t *testing.T) {
	s := newSite(t)
	adjusted := chattyAlgorithm
	adjusted.Adjust = func(declared election.Declaration, _ election.Params) election.Declaration {
		declared.Promise = election.Uniqueness
		return declared
	}
	s.serve(broker.DefaultGroup, "a", "another", adjusted)
	options := s.options()
	_, err := startFleet(t, options).Open(t.Context(), chattySetup)
	wantError(t, err, "these parameters change what chatty declares")
	options.Algorithms = []election.Algorithm{adjusted}
	openSession(t, startFleet(t, options))
}

const goodHello = `{"type":"hello","protocol":1,"digest":"d",` +
	`"algorithms":[{"name":"chatty","promise":"agreement","kinds":[]}]}`

// script is an agent that says what it is told to. In answers, HEAD stands for the type, session and seq.
func (s *site) script(hello string, answers ...string) {
	s.join(broker.DefaultGroup, "mine", func(conn *broker.Conn, from string, message *wire.Message) {
		head := strings.NewReplacer("HEAD",
			fmt.Sprintf(`"type":"answer","session":%q,"seq":%d`, message.Session, message.Seq))
		switch {
		case message.Type == wire.CallMessage:
			conn.Send(from, []byte(hello))
		case message.Seq == 1:
			conn.Send(from, []byte(head.Replace("{HEAD}")))
		case message.Seq == 2:
			for _, answer := range answers {
				conn.Send(from, []byte(head.Replace(answer)))
			}
		}
	})
}

func TestAnotherProgramUnderAKnownNameIsNotUsed(t *testing.T) {
	s := newSite(t)
	s.script(goodHello)
	f := startFleet(t, s.options())
	run := openSession(t, f)
	s.script(strings.Replace(goodHello, `"d"`, `"edited"`, 1))
	wantError(t, compare(t, run, 1, 1), "agent mine has been replaced")
}

func TestAnAgentThatBreaksARuleInItsHello(t *testing.T) {
	t.Parallel()
	for want, change := range map[string][2]string{
		`"version": it speaks version 2`:             {`"protocol":1`, `"protocol":2`},
		`"declaration": its digest`:                  {`"d"`, `""`},
		`"declaration": algorithm "My Own": a name`:  {"chatty", "My Own"},
		`its promise is "peace"`:                     {"agreement", "peace"},
		`"fields": "algorithms.kinds" cannot be a J`: {"[]", `["beacon"]`},
		`"json"`: {`}]}`, `}]`},
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.script(strings.Replace(goodHello, change[0], change[1], 1))
			_, err := Start(t.Context(), s.options())
			wantError(t, err, "agent mine broke the protocol's rule", want)
		})
	}
}

func TestAnAgentThatBreaksARuleInItsAnswer(t *testing.T) {
	t.Parallel()
	for want, answers := range map[string][]string{
		`"json"`: {`{HEAD,"actions":[{"cause":0,"type":"note","name":"n","value":NaN}]}`},
		`"fields": a "leader" action has no "peer"`: {`{HEAD,"actions":[{"cause":0,"type":"leader","leader":3}]}`},
		`"fields": a "state" action has no "cause"`: {`{HEAD,"actions":[{"type":"state","name":"x"}]}`},
		`"fields": "actions.after" cannot be`: {
			`{HEAD,"actions":[{"cause":0,"type":"set_timer","name":"x","after":0.5,"generation":1}]}`,
		},
		`"fields": it sent a message of type "act"`: {`{HEAD,"type":"act"}`},
		`"cause": action 0 has cause 7`:             {`{HEAD,"actions":[{"cause":7,"type":"state","name":"x"}]}`},
		`"cause": action 1 has cause 0`: {
			`{HEAD,"actions":[{"cause":1,"type":"state","name":"x"},{"cause":0,"type":"state","name":"x"}]}`,
		},
		`"cause": a fault has cause -1`:  {`{HEAD,"fault":{"cause":-1,"message":"x"}}`},
		`"sequence": it answered step 9`: {`{HEAD,"seq":9}`},
		`"repeat"`:                       {`{HEAD}`, `{HEAD,"actions":[{"cause":0,"type":"leader","peer":1}]}`},
		`"answer"`:                       {},
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.script(goodHello, answers...)
			run := openSession(t, startFleet(t, s.options()))
			_, err := run.Step(t.Context(), starts())
			if err == nil {
				_, err = run.Step(t.Context(), starts())
			}
			wantError(t, err, "agent mine broke the protocol's rule "+want)
		})
	}
}
