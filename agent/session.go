package agent

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"electsim/election"
	"electsim/internal/wire"
)

// maxNodes is far above any scenario's limit. It keeps a bad message from allocating all the memory.
const maxNodes = 1 << 20

// session is a host's share of one run. It has its own goroutine, so that calls are answered while it works.
type session struct {
	steps chan task

	mutex sync.Mutex
	// seq is the last step accepted, and answer is its answer once there is one.
	seq    int64
	answer []byte
}

// task is a step, and the way to send its answer.
type task struct {
	*wire.Message
	send func(payload []byte)
}

func newSession() *session { return &session{steps: make(chan task, 1), seq: 1} }

// accept queues the next step, so that each is done once. For a repeat of the last it returns the reply.
func (s *session) accept(step task) []byte {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case step.Seq == s.seq+1 && s.answer != nil:
		s.seq, s.answer = step.Seq, nil
		s.steps <- step
	case step.Seq == s.seq && s.answer == nil:
		return wire.MustEncode(&wire.Message{Type: wire.WorkingMessage, Session: step.Session, Seq: step.Seq})
	case step.Seq == s.seq:
		return s.answer
	}
	return nil
}

// run answers the opening step and then every other, until the session is closed or the algorithm fails.
func (s *session) run(algorithm election.Algorithm, step task) {
	host, declared, err := open(algorithm, *step.Setup)
	if err == nil {
		s.reply(step, &wire.Message{Declared: declared})
		err = host.Guard(func() error {
			var inputs []wire.Input
			for step = range s.steps {
				var err error
				if inputs, err = step.ReadInputs(inputs); err != nil {
					return err
				}
				actions, err := host.Step(context.Background(), inputs)
				if err != nil {
					return err
				}
				answer, err := wire.EncodeAnswer(step.Message, actions)
				s.send(step, answer, err)
			}
			return nil
		})
	}
	if failure, ok := errors.AsType[*wire.AlgorithmError](err); ok {
		s.reply(step, &wire.Message{
			Failure: &wire.Failure{Cause: host.cause, Message: failure.Message, Stack: failure.Stack, Stuck: failure.Stuck},
		})
	} else if err != nil {
		s.reply(step, &wire.Message{Refusal: err.Error()})
	}
}

// open makes a run's host. The parameters come from another program, and Adjust panics on wrong ones.
func open(algorithm election.Algorithm, setup wire.Setup) (host *Host, declared *election.Declaration, err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("it cannot set up the run: %v", value)
		}
	}()
	if setup.Nodes < 1 || setup.Nodes > maxNodes {
		return nil, nil, fmt.Errorf("it cannot host %d nodes", setup.Nodes)
	}
	if algorithm.Adjust != nil {
		declared = new(algorithm.Declared(setup.Params))
	}
	return NewHost(algorithm, setup), declared, nil
}

func (s *session) reply(step task, answer *wire.Message) {
	answer.Type, answer.Session, answer.Seq = wire.AnswerMessage, step.Session, step.Seq
	payload, err := wire.Encode(answer)
	s.send(step, payload, err)
}

// send keeps an encoded answer and sends it. If the encoding failed, the answer is a refusal.
func (s *session) send(step task, answer []byte, encoding error) {
	if encoding != nil {
		answer = refusal(step.Message, encoding.Error())
	}
	s.mutex.Lock()
	s.answer = answer
	s.mutex.Unlock()
	step.send(answer)
}

func refusal(step *wire.Message, reason string) []byte {
	return wire.MustEncode(&wire.Message{Type: wire.AnswerMessage, Session: step.Session, Seq: step.Seq, Refusal: reason})
}
