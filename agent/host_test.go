package agent

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/internal/wire"
)

// scripted calls do for every event, with the event's name.
type scripted struct {
	env election.Env
	do  func(env election.Env, event string)
}

func (s scripted) Start()               { s.do(s.env, "start") }
func (s scripted) LinkUp(election.ID)   { s.do(s.env, "up") }
func (s scripted) LinkDown(election.ID) { s.do(s.env, "down") }
func (s scripted) Timer(name string)    { s.do(s.env, name) }
func (s scripted) ValueChanged()        { s.do(s.env, "value") }
func (s scripted) Receive(_ election.ID, m election.Message) {
	s.do(s.env, string(m.Data))
	clear(m.Data)
}

func hostOf(do func(env election.Env, event string)) *Host {
	algorithm := election.Algorithm{
		New: func(env election.Env, _ election.Params) election.Node { return scripted{env, do} },
	}
	return NewHost(algorithm, wire.Setup{Nodes: 4})
}

func start(node election.ID, neighbours ...election.ID) wire.Input {
	return wire.Input{T: 5 * time.Second, Node: node, Type: wire.Start, Value: 7,
		Boot: &wire.Boot{Neighbours: neighbours, Seed: uint64(node)}}
}

func step(t *testing.T, h *Host, inputs ...wire.Input) []wire.Action {
	t.Helper()
	actions, err := h.Step(t.Context(), inputs)
	if err != nil {
		t.Fatal(err)
	}
	return actions
}

func TestEnvShowsAChangeBeforeReportingIt(t *testing.T) {
	var neighbours [][]election.ID
	var values []float64
	h := hostOf(func(env election.Env, _ string) {
		neighbours, values = append(neighbours, env.Neighbours()), append(values, env.Value())
		clear(env.Neighbours())
	})
	step(t, h, start(0, 3, 1), wire.Input{Type: wire.LinkUp, Peer: 2}, wire.Input{Type: wire.LinkDown, Peer: 1},
		wire.Input{Type: wire.ValueChanged, Value: 2})
	if want := [][]election.ID{{1, 3}, {1, 2, 3}, {2, 3}, {2, 3}}; !reflect.DeepEqual(neighbours, want) {
		t.Errorf("neighbours %v, want %v", neighbours, want)
	}
	if want := []float64{7, 7, 7, 2}; !slices.Equal(values, want) {
		t.Errorf("values %v, want %v", values, want)
	}
}

func TestOnlyTheRunningTimerFires(t *testing.T) {
	timer := func(generation int64) wire.Input {
		return wire.Input{Type: wire.Timer, Name: "tick", Generation: generation}
	}
	replace, cancel := wire.Input{Type: wire.LinkUp}, wire.Input{Type: wire.LinkDown}
	for name, c := range map[string]struct {
		inputs []wire.Input
		fired  int
	}{
		"running":           {[]wire.Input{timer(1)}, 1},
		"twice":             {[]wire.Input{timer(1), timer(1)}, 1},
		"cancelled":         {[]wire.Input{cancel, timer(1)}, 0},
		"replaced":          {[]wire.Input{replace, timer(1)}, 0},
		"its replacement":   {[]wire.Input{replace, timer(2)}, 1},
		"of a life gone by": {[]wire.Input{start(0), timer(1)}, 0},
	} {
		fired := 0
		h := hostOf(func(env election.Env, event string) {
			switch event {
			case "start", "up":
				env.SetTimer("tick", time.Second)
			case "down":
				env.CancelTimer("tick")
			default:
				fired++
			}
		})
		step(t, h, append([]wire.Input{start(0)}, c.inputs...)...)
		if fired != c.fired {
			t.Errorf("%s: fired %d times, want %d", name, fired, c.fired)
		}
	}
}

func TestMessagesAreCopiedAsABrokerWouldCopyThem(t *testing.T) {
	var heard []string
	h := hostOf(func(env election.Env, event string) {
		if buffer := []byte("hello"); event == "start" {
			env.Broadcast(election.Message{Kind: "k", Data: buffer})
			clear(buffer)
		} else {
			heard = append(heard, event)
		}
	})
	data := step(t, h, start(0), start(1))[0].Data
	step(t, h, wire.Input{Node: 0, Type: wire.Receive, Data: data}, wire.Input{Node: 1, Type: wire.Receive, Data: data})
	if !slices.Equal(heard, []string{"hello", "hello"}) {
		t.Errorf("heard %q", heard)
	}
}

func TestFailuresNameTheNodeTheTimeAndTheLine(t *testing.T) {
	var first election.Env
	for want, do := range map[string]func(election.Env){
		"panic: boom":                  func(election.Env) { panic("boom") },
		"index out of range":           func(env election.Env) { env.SetLeader(env.Neighbours()[0]) },
		"without declaring Needs.Size": func(env election.Env) { env.Size() },
		"read Successor without":       func(env election.Env) { env.Successor() },
		"a note is a finite number":    func(env election.Env) { env.Note("x", math.NaN()) },
		"a name is UTF-8":              func(env election.Env) { env.SetState("\xff") },
		"through the Env of node 0":    func(election.Env) { first.SetLeader(0) },
		"is it in a loop?": func(env election.Env) {
			for {
				env.Broadcast(election.Message{Data: make([]byte, 1<<20)})
			}
		},
	} {
		h := hostOf(func(env election.Env, _ string) {
			if env.ID() == 0 {
				first = env
			} else {
				do(env)
			}
		})
		_, err := h.Step(t.Context(), []wire.Input{start(0), start(2)})
		failure, ok := errors.AsType[*wire.AlgorithmError](err)
		if !ok || !strings.HasPrefix(err.Error(), "node 2 at 5.000s: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		} else if !strings.Contains(failure.Stack, "host_test.go:") || strings.Contains(failure.Stack, "0x") ||
			strings.Contains(failure.Stack, "node.go") {
			t.Errorf("%s: the stack should hold just the algorithm's calls:\n%s", want, failure.Stack)
		}
	}
}

func TestActingInNewIsRefused(t *testing.T) {
	h := NewHost(election.Algorithm{New: func(env election.Env, _ election.Params) election.Node {
		env.SetLeader(env.ID())
		return election.Base{}
	}}, wire.Setup{Nodes: 1})
	if _, err := h.Step(t.Context(), []wire.Input{start(0)}); err == nil ||
		!strings.Contains(err.Error(), "acts only from Start on") {
		t.Errorf("got %v", err)
	}
}

func TestInputsOutOfPlaceAreNotBlamedOnTheAlgorithm(t *testing.T) {
	for _, input := range []wire.Input{
		start(4), start(-1), {Node: 1, Type: wire.LinkUp}, {Type: "dance"}, {Type: wire.Start},
	} {
		_, err := hostOf(func(election.Env, string) {}).Step(t.Context(), []wire.Input{start(0), input})
		if err == nil || errors.As(err, new(*wire.AlgorithmError)) {
			t.Errorf("%+v: got %v", input, err)
		}
	}
}

func TestGuardNamesAStuckAlgorithmAndNeverResumesIt(t *testing.T) {
	release, ended := make(chan struct{}), make(chan struct{})
	h := hostOf(func(election.Env, string) { <-release })
	err := h.guard(time.Millisecond, func() error {
		defer close(ended)
		_, err := h.Step(context.Background(), []wire.Input{start(3)})
		t.Error("the work went on after it was given up")
		return err
	})
	close(release)
	<-ended
	failure, ok := errors.AsType[*wire.AlgorithmError](err)
	if !ok || !failure.Stuck || failure.Node != 3 || !strings.Contains(failure.Stack, "host_test.go:") {
		t.Errorf("got %+v", err)
	}
}

func TestGuardLeavesAHostAloneBetweenSteps(t *testing.T) {
	h := hostOf(func(election.Env, string) {})
	step(t, h, start(0))
	if err := h.guard(time.Millisecond, func() error {
		time.Sleep(5 * stuckBeats * time.Millisecond)
		return nil
	}); err != nil {
		t.Error(err)
	}
}

func BenchmarkReceiveAndSend(b *testing.B) {
	message := election.NewMessage("k", 1, 2)
	h := hostOf(func(env election.Env, _ string) { env.Send(1, message) })
	inputs := []wire.Input{start(0)}
	for b.Loop() {
		if _, err := h.Step(b.Context(), inputs); err != nil {
			b.Fatal(err)
		}
		inputs[0] = wire.Input{Type: wire.Receive, Kind: "k", Data: message.Data}
	}
}
