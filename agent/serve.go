package agent

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

const (
	lateBeats = 2
	// forgetBeats is how long a host keeps the sessions of a campaign that has stopped calling.
	forgetBeats = 120
)

// Service is an agent host on a broker. It serves every campaign of its group.
type Service struct {
	Broker      broker.Address
	Group, Name string
	Algorithms  []election.Algorithm
	// Digest identifies the algorithms' code.
	Digest string
	// Wait is how long the broker may take to let the host in for the first time.
	Wait time.Duration
	// Notify gets notices for the user. It may be nil.
	Notify func(string)
	// Joined is called whenever the host has got on the broker, and can hear a call. It may be nil.
	Joined func()
}

// Serve answers campaigns until ctx ends, which is not an error. It reconnects when it loses the broker.
func (s Service) Serve(ctx context.Context) error {
	giveUp, reached, complaint := time.Now().Add(s.Wait), false, ""
	for ctx.Err() == nil {
		server := &server{Service: s, campaigns: map[string]*campaign{}}
		conn, err := broker.Dial(ctx, s.Broker, broker.Member{Group: s.Group, Name: s.Name, Receive: server.receive})
		switch {
		case err == nil:
			reached, complaint = true, ""
			s.notef("agent %s serves the group %q on %v", s.Name, s.Group, s.Broker)
			if s.Joined != nil {
				s.Joined()
			}
			server.serve(ctx, conn)
		case ctx.Err() != nil:
		case badinput.Is(err) || !reached && time.Now().After(giveUp):
			return badinput.Mark(err)
		case complaint == "":
			complaint = err.Error()
			s.notef("%s; trying again", complaint)
		}
		select {
		case <-ctx.Done():
		case <-time.After(wire.Beat / 2):
		}
	}
	return nil
}

func (s Service) notef(format string, args ...any) {
	if s.Notify != nil {
		s.Notify(fmt.Sprintf(format, args...))
	}
}

// server is the state of a Service during one connection to the broker.
type server struct {
	Service
	mutex     sync.Mutex
	campaigns map[string]*campaign
}

type campaign struct {
	sessions    map[string]*session
	silentBeats int
}

func (s *server) serve(ctx context.Context, conn *broker.Conn) {
	defer s.forget(func(string, *campaign) bool { return true })
	defer conn.Close()
	beats := time.NewTicker(wire.Beat)
	defer beats.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-conn.Done():
			s.notef("lost the broker %v: %v", s.Broker, conn.Err())
			return
		case <-beats.C:
			s.countBeat(conn)
		}
	}
}

// countBeat sends a hello to each campaign whose call is late, as happens when a large step is ahead of it.
func (s *server) countBeat(conn *broker.Conn) {
	var late []string
	s.forget(func(name string, c *campaign) bool {
		c.silentBeats++
		if c.silentBeats > lateBeats {
			late = append(late, name)
		}
		return c.silentBeats > forgetBeats
	})
	for _, name := range late {
		go conn.Send(name, wire.MustEncode(&wire.Message{Type: wire.HelloMessage, Protocol: wire.Version}))
	}
}

// forget ends the sessions of the chosen campaigns.
func (s *server) forget(chosen func(name string, c *campaign) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for name, c := range s.campaigns {
		if chosen(name, c) {
			for id := range c.sessions {
				c.close(id)
			}
			delete(s.campaigns, name)
		}
	}
}

func (c *campaign) close(id string) {
	if session := c.sessions[id]; session != nil {
		close(session.steps)
		delete(c.sessions, id)
	}
}

// receive ignores what it cannot read: a campaign sends again whatever gets no answer.
func (s *server) receive(conn *broker.Conn, from string, message *wire.Message, err error) {
	if err != nil {
		return
	}
	send := func(payload []byte) { conn.Send(from, payload) }
	messages := []*wire.Message{message}
	switch message.Type {
	case wire.CallMessage, wire.StepMessage, wire.CloseMessage:
	case wire.BatchMessage:
		if messages = message.Records; len(messages) > 1 {
			send = answerTogether(conn, from, len(messages))
		}
	case wire.GoneMessage:
		s.forget(func(name string, _ *campaign) bool { return name == from })
		return
	default:
		return
	}
	for _, message := range messages {
		if reply := s.handle(from, task{message, send}); reply != nil {
			send(reply)
		}
	}
}

// answerTogether returns a function that gathers the answers to the steps of one batch into another.
func answerTogether(conn *broker.Conn, to string, steps int) func([]byte) {
	batcher := conn.NewBatcher()
	return func(answer []byte) {
		if wire.IsBatch(answer) {
			batcher.Add(to, answer)
		} else {
			conn.Send(to, answer)
		}
		batcher.Commit(steps)
	}
}

// handle returns the reply that can be given at once, if there is one.
func (s *server) handle(from string, message task) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	c := s.campaigns[from]
	if c == nil {
		c = &campaign{sessions: map[string]*session{}}
		s.campaigns[from] = c
	}
	c.silentBeats = 0
	switch session := c.sessions[message.Session]; {
	case message.Type == wire.CallMessage:
		return s.hello(message.Message)
	case message.Type == wire.CloseMessage:
		c.close(message.Session)
		return nil
	case message.Type != wire.StepMessage:
		return nil
	case session != nil:
		return session.accept(message)
	case message.Seq != 1 || message.Setup == nil:
		return refusal(message.Message, "it does not know the run, having lost the broker or restarted")
	}
	i := slices.IndexFunc(s.Algorithms, func(a election.Algorithm) bool { return a.Name == message.Setup.Algorithm })
	if i < 0 {
		return refusal(message.Message, fmt.Sprintf("it has no algorithm %q", message.Setup.Algorithm))
	}
	session := newSession()
	c.sessions[message.Session] = session
	go session.run(s.Algorithms[i], message)
	return nil
}

func (s *server) hello(call *wire.Message) []byte {
	hello := &wire.Message{Type: wire.HelloMessage, Protocol: wire.Version}
	if !slices.Contains(call.Known, s.Name) {
		hello.Digest, hello.Algorithms, hello.Batch = s.Digest, Declarations(s.Algorithms), wire.BatchVersion
	}
	return wire.MustEncode(hello)
}

// Declarations returns what algorithms declare before any parameter is set.
func Declarations(algorithms []election.Algorithm) []election.Declaration {
	var declarations []election.Declaration
	for _, algorithm := range algorithms {
		declarations = append(declarations, algorithm.Declaration)
	}
	return declarations
}
