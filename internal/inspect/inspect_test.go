package inspect

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/agent"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/wire"
)

type chain struct{ next *chain }

type shared struct {
	leader election.ID
	count  int
	owner  election.Node
}

// sample has a field of every awkward kind.
type sample struct {
	election.Base
	*shared
	env     election.Env
	random  *rand.Rand
	handler func()
	count   float64
	wait    time.Duration
	heard   map[election.ID]struct{ best election.ID }
	loop    *chain
	many    []int
	missing *int
}

func (s *sample) Start() {
	s.env.SetTimer("tick", time.Second)
	s.env.Send(1, election.NewMessage("named", election.ID(2), 1.5))
}

func (s *sample) Timer(string) {
	s.leader = 1
	s.env.Broadcast(election.NewMessage("bare", 7, -300))
}

var sampler = election.Algorithm{
	Layouts: map[string]election.Layout{
		"named": {election.FieldOf[election.ID]("best"), election.FieldOf[float64]("value")},
	},
	New: func(env election.Env, _ election.Params) election.Node {
		s := &sample{
			env: env, random: rand.New(rand.NewPCG(1, 1)), handler: func() {}, count: 0.5, wait: 1500 * time.Millisecond,
			heard: map[election.ID]struct{ best election.ID }{10: {election.None}, 2: {0}},
			loop:  &chain{&chain{}}, many: make([]int, 1e6), missing: nil,
		}
		s.shared = &shared{leader: election.None, count: 3, owner: s}
		s.loop.next.next = s.loop.next
		return s
	},
}

func TestATapReadsVariablesTimersAndFields(t *testing.T) {
	tap := NewTap(sampler, []string{"ann", "bob", "cy"})
	agents := tap.Before(agent.NewHost(tap.Algorithm(), wire.Setup{Nodes: 3}))
	step := func(inputs ...wire.Input) (changes []string, actions []wire.Action) {
		actions, err := agents.Step(t.Context(), inputs)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range tap.Changes() {
			switch {
			case c.Gone:
				changes = append(changes, c.Name+" gone")
			case c.Timer:
				changes = append(changes, fmt.Sprint(c.Name, " due ", c.Due))
			default:
				changes = append(changes, c.Name+"="+c.Value)
			}
		}
		return changes, actions
	}

	changes, _ := step(wire.Input{T: time.Second, Type: wire.Start, Boot: &wire.Boot{}})
	want := []string{
		"tick due 2s", "leader=none", "count=3", "count'=0.5", "wait=1.5s", "heard={cy: {best: ann}, 10: {best: none}}",
		"loop.next=" + strings.Repeat("{next: ", deepest+1) + "…" + strings.Repeat("}", deepest+1),
		"many=[" + strings.Repeat("0, ", 99) + "0,…", "missing=nil",
	}
	if !slices.Equal(changes, want) {
		t.Errorf("got  %q\nwant %q", changes, want)
	}

	stale := wire.Input{T: 2 * time.Second, Type: wire.Timer, Name: "tick", Generation: 9}
	due := wire.Input{T: 2 * time.Second, Type: wire.Timer, Name: "tick", Generation: 1}
	changes, actions := step(stale, due)
	if !slices.Equal(changes, []string{"tick gone", "leader=bob"}) || len(actions) != 1 || actions[0].Cause != 1 {
		t.Errorf("the timer gave %q and %+v", changes, actions)
	}

	first := tap.Sent(&eventlog.Event{T: 1001 * time.Millisecond})
	if got := fmt.Sprint(tap.Fields(first)); got != "[{best cy} {value 1.5}]" {
		t.Errorf("the named fields are %s", got)
	}
	if got := fmt.Sprint(tap.Fields(tap.Sent(&eventlog.Event{T: 2001 * time.Millisecond}))); got != "[{#numbers "+
		"7, -300} {#bytes 0e d7 04}]" {
		t.Errorf("the bare fields are %s", got)
	}
}
