package bridge_test

import (
	"fmt"
	"strings"
	"time"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/eventlog"
)

// script is an algorithm made of the handlers that a test needs.
type script struct {
	start   func(election.Env)
	timer   func(election.Env, string)
	receive func(election.Env, election.ID, election.Message)
}

type scriptNode struct {
	election.Base
	script
	env election.Env
}

func (s script) algorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name: "script", Promise: election.Uniqueness, Kinds: []election.Kind{{Name: "ping"}},
		},
		New: func(env election.Env, _ election.Params) election.Node { return &scriptNode{script: s, env: env} },
	}
}

func (n *scriptNode) Start() {
	if n.start != nil {
		n.start(n.env)
	}
}

func (n *scriptNode) Timer(name string) { n.timer(n.env, name) }

func (n *scriptNode) Receive(from election.ID, message election.Message) {
	if n.receive != nil {
		n.receive(n.env, from, message)
	}
}

var ping = election.NewMessage("ping")

// chatter sends a message of a size to every neighbour, every period, until a time.
func chatter(period, until time.Duration, size int) election.Algorithm {
	return script{
		start: func(env election.Env) { env.SetTimer("tick", period) },
		timer: func(env election.Env, _ string) {
			for _, peer := range env.Neighbours() {
				env.Send(peer, election.Message{Kind: "ping", Data: make([]byte, size)})
			}
			if env.Now()+period < until {
				env.SetTimer("tick", period)
			}
		},
	}.algorithm()
}

// transcript spells the events of some types, one to a line.
func transcript(run *simtest.Result, types ...eventlog.Type) string {
	var text strings.Builder
	for _, event := range run.Events {
		for _, wanted := range types {
			if event.Type != wanted {
				continue
			}
			fmt.Fprintf(&text, "\n%v %s %d", event.T, event.Type, event.Node)
			switch event.Type {
			case eventlog.Link, eventlog.Neighbour:
				fmt.Fprintf(&text, "-%d %v", event.Peer, event.Up)
			case eventlog.Send, eventlog.Receive, eventlog.Leader:
				fmt.Fprintf(&text, " %d", event.Peer)
			case eventlog.Note, eventlog.Value:
				fmt.Fprintf(&text, " %v", event.Value)
			}
		}
	}
	return text.String()
}
