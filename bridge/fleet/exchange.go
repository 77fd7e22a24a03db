package fleet

import (
	"bytes"
	"context"
	"fmt"

	"electsim/internal/wire"
)

// bytesPerBeat is the slowest rate at which a host may read a step. A large step is not sent again any sooner,
// since that would only slow the host further.
const bytesPerBeat = 64 << 10

// post sends a host its inputs, or adds them to the next batch.
func (s *session) post(sh *share) error {
	step, err := wire.EncodeStep(sh.binary, s.id, sh.seq+1, sh.inputs)
	if err != nil {
		return err
	}
	s.expectAnswer(sh, step)
	if s.batcher != nil {
		s.batcher.Add(sh.host, step)
	} else {
		s.conn.Send(sh.host, step)
	}
	return nil
}

// expectAnswer records a host's next step, before that is sent.
func (s *session) expectAnswer(sh *share, step []byte) {
	s.hub.mutex.Lock()
	defer s.hub.mutex.Unlock()
	sh.seq, sh.step, sh.waited = sh.seq+1, step, -len(step)/bytesPerBeat
	s.owed++
}

// collect waits until every posted step has its answer.
func (s *session) collect(ctx context.Context) error {
	for {
		s.hub.mutex.Lock()
		owed, err := s.owed, s.err
		s.hub.mutex.Unlock()
		if owed == 0 || err != nil {
			return err
		}
		select {
		case <-s.wake:
		case <-ctx.Done():
			return ctx.Err()
		case <-s.beats.C:
			for host, step := range s.overdue() {
				s.conn.Send(host, step)
			}
		}
	}
}

// overdue counts a beat, and returns the steps to send again because they or their answers may be lost.
func (s *session) overdue() map[string][]byte {
	s.hub.mutex.Lock()
	defer s.hub.mutex.Unlock()
	steps := map[string][]byte{}
	for _, sh := range s.shares {
		if sh.step == nil || s.conn.Assembling() {
			continue
		}
		sh.waited++
		if sh.waited > answerBeats {
			s.fail(blame(sh.host, wire.Broke(wire.RuleAnswer, "it answers calls, but no answer to step %d came in %v",
				sh.seq, answerBeats*s.hub.beat)))
		} else if sh.waited > 0 && sh.waited%repeatBeats == 0 {
			steps[sh.host] = sh.step
		}
	}
	return steps
}

// receive takes a message that names this session. The hub's mutex is held.
func (s *session) receive(from string, message *wire.Message, err error) {
	if sh := s.share(from); sh != nil {
		if err == nil {
			err = s.take(sh, message)
		}
		if err != nil {
			s.fail(blame(from, err))
		}
	}
}

// take keeps the first answer to the step that awaits one. Repeats and stray messages never reach the run.
func (s *session) take(sh *share, message *wire.Message) error {
	switch owed := sh.step != nil && message.Seq == sh.seq; {
	case message.Type != wire.AnswerMessage && message.Type != wire.WorkingMessage:
		return wire.Broke(wire.RuleFields, "it sent a message of type %q in place of an answer", message.Type)
	case message.Seq < 1 || message.Seq > sh.seq:
		return wire.Broke(wire.RuleSequence, "it answered step %d, and the last one sent is %d", message.Seq, sh.seq)
	case message.Type == wire.WorkingMessage:
		if owed {
			sh.waited = -len(sh.step) / bytesPerBeat
		}
	case message.Refusal != "":
		return fmt.Errorf("refused a step: %s", message.Refusal)
	case owed:
		sh.step, sh.answer = nil, message
		s.owed--
		if s.owed == 0 {
			s.signal()
		}
	case message.Seq == sh.answer.Seq && !bytes.Equal(message.Payload, sh.answer.Payload):
		return wire.Broke(wire.RuleRepeat, "it gave two different answers to step %d", message.Seq)
	}
	return nil
}

// fail ends the session with its first error. The hub's mutex is held.
func (s *session) fail(err error) {
	if s.err == nil {
		s.err = err
		s.signal()
	}
}

func (s *session) signal() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
