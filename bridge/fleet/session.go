package fleet

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

// session is one run on the hosts of a broker. Node i lives on shares[i%len(shares)].
type session struct {
	hub    *hub
	conn   *broker.Conn
	id     string
	shares []*share
	beats  *time.Ticker
	// batcher is nil if the steps are sent at once.
	batcher *broker.Batcher
	// wake gets a token when the last answer of a step is in, or the session fails.
	wake    chan struct{}
	actions []wire.Action

	// The hub's mutex guards these.
	owed int
	err  error
}

// share is one host's part of a session.
type share struct {
	host   string
	binary bool
	// inputs are those of the current step, and causes their indices among all hosts' inputs.
	inputs []wire.Input
	causes []int
	// actions are those of the last answer.
	actions []wire.Action

	// The hub's mutex guards these. step is the encoded step seq, until its answer is in.
	seq    int64
	step   []byte
	answer *wire.Message
	// waited counts the beats since the host last sent news of the step. For a large step it starts below 0.
	waited int
}

// newSession is called with the hub's mutex held.
func newSession(h *hub, hosts []*host, batched bool) *session {
	s := &session{hub: h, conn: h.conn, id: uuid.NewString(), beats: time.NewTicker(h.beat), wake: make(chan struct{}, 1)}
	for _, host := range hosts {
		s.shares = append(s.shares, &share{host: host.name, binary: host.binary})
		batched = batched && host.binary
	}
	if batched {
		s.batcher = h.batcher
		h.batched.Add(1)
	}
	return s
}

func (s *session) share(host string) *share {
	if i := slices.IndexFunc(s.shares, func(sh *share) bool { return sh.host == host }); i >= 0 {
		return s.shares[i]
	}
	return nil
}

// begin sets the run up on every host, and checks that each declares the promise that the run will be judged by.
func (s *session) begin(ctx context.Context, setup wire.Setup, declared election.Declaration) error {
	if setup.Params == nil {
		setup.Params = election.Params{} // never null
	}
	for _, sh := range s.shares {
		step, err := wire.Encode(&wire.Message{Type: wire.StepMessage, Session: s.id, Seq: 1, Setup: &setup})
		if err != nil {
			return err
		}
		s.expectAnswer(sh, step)
		s.conn.Send(sh.host, step)
	}
	if err := s.collect(ctx); err != nil {
		return err
	}
	for _, sh := range s.shares {
		if failure := sh.answer.Failure; failure != nil {
			return blame(sh.host, fmt.Errorf("cannot set up the run: %s", failure.Message))
		}
		if theirs := sh.answer.Declared; theirs != nil && !sameDeclaration(*theirs, declared) {
			return badinput.Errorf("on agent %s these parameters change what %s declares, "+
				"in a way that this program does not know; use the agent's own program for `run`", sh.host, setup.Algorithm)
		}
	}
	return nil
}

// sameDeclaration compares as JSON does, to which an empty list and none are the same.
func sameDeclaration(a, b election.Declaration) bool {
	first, firstErr := json.Marshal(a)
	second, secondErr := json.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

// Step implements wire.Session, with one step for each host that has an input.
func (s *session) Step(ctx context.Context, inputs []wire.Input) ([]wire.Action, error) {
	for _, sh := range s.shares {
		sh.inputs, sh.causes = sh.inputs[:0], sh.causes[:0]
	}
	for i := range inputs {
		sh := s.shares[int(inputs[i].Node)%len(s.shares)]
		sh.inputs, sh.causes = append(sh.inputs, inputs[i]), append(sh.causes, i)
	}
	for _, sh := range s.shares {
		if len(sh.inputs) > 0 {
			if err := s.post(sh); err != nil {
				return nil, err
			}
		}
	}
	if s.batcher != nil {
		s.batcher.Commit(s.hub.runsPerBatch())
	}
	if err := s.collect(ctx); err != nil {
		return nil, err
	}
	return s.merge(inputs)
}

// merge orders the hosts' actions by cause. Of several failures it returns the first, as one host would.
func (s *session) merge(inputs []wire.Input) ([]wire.Action, error) {
	s.actions = s.actions[:0]
	var first *wire.Failure
	for _, sh := range s.shares {
		if len(sh.inputs) == 0 {
			continue
		}
		failure, err := s.read(sh)
		if err != nil {
			return nil, blame(sh.host, err)
		}
		if failure != nil && (first == nil || failure.Cause < first.Cause) {
			first = failure
		}
	}
	if first != nil {
		cause := inputs[first.Cause]
		return nil, &wire.AlgorithmError{
			Node: cause.Node, T: cause.T, Message: first.Message, Stack: first.Stack, Stuck: first.Stuck,
		}
	}
	if len(s.shares) > 1 {
		slices.SortStableFunc(s.actions, func(a, b wire.Action) int { return cmp.Compare(a.Cause, b.Cause) })
	}
	return s.actions, nil
}

// read appends a host's actions or returns its failure, with causes counted among all hosts' inputs.
func (s *session) read(sh *share) (*wire.Failure, error) {
	if sh.answer.Failure != nil {
		failure := *sh.answer.Failure
		if failure.Cause < 0 || failure.Cause >= len(sh.causes) {
			return nil, wire.Broke(wire.RuleCause, "a fault has cause %d in a step of %d inputs", failure.Cause, len(sh.causes))
		}
		failure.Cause = sh.causes[failure.Cause]
		return &failure, nil
	}
	var err error
	if sh.actions, err = sh.answer.ReadActions(sh.actions); err != nil {
		return nil, err
	}
	previous := 0
	for i, action := range sh.actions {
		if action.Cause < previous || action.Cause >= len(sh.causes) {
			return nil, wire.Broke(wire.RuleCause, "action %d has cause %d, where it could be %d to %d",
				i, action.Cause, previous, len(sh.causes)-1)
		}
		previous, action.Cause = action.Cause, sh.causes[action.Cause]
		s.actions = append(s.actions, action)
	}
	return nil, nil
}

// Close implements wire.Session. A host that misses the message forgets the run when the campaign ends.
func (s *session) Close() {
	s.beats.Stop()
	s.hub.mutex.Lock()
	delete(s.hub.sessions, s.id)
	if s.batcher != nil {
		s.batcher = nil
		s.hub.batched.Add(-1)
	}
	s.hub.mutex.Unlock()
	for _, sh := range s.shares {
		s.conn.Send(sh.host, wire.MustEncode(&wire.Message{Type: wire.CloseMessage, Session: s.id}))
	}
}
