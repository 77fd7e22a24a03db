package bridge

import (
	"fmt"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/network"
	"electsim/election"
	"electsim/internal/wire"
)

// exchange holds the inputs that the agents have not seen and the actions that have not taken effect.
type exchange struct {
	inputs []wire.Input
	// lives[i] is the state machine that inputs[i] is for.
	lives []*life
	// places[i] counts the inputs that the log shows its node getting at the same instant, before inputs[i].
	places []int
	// actions[applied:] are in time order, since all follow their causes by the same delay.
	actions []pendingAction
	applied int
}

type pendingAction struct {
	at   time.Duration
	life *life
	// on and input say in the log which input the action answers.
	on    string
	input int
	wire.Action
}

// due is when the answer to the oldest input would take effect.
func (e *exchange) due() time.Duration {
	if len(e.inputs) == 0 {
		return clock.Never
	}
	return e.inputs[0].T + lookahead
}

func (e *exchange) nextAction() time.Duration {
	if e.applied == len(e.actions) {
		return clock.Never
	}
	return e.actions[e.applied].at
}

// tell queues an input for a node whose algorithm is running.
func (s *Simulation) tell(n *node, input wire.Input) {
	if n.life == nil || s.err != nil {
		return
	}
	input.T, input.Node = s.Now(), election.ID(n.id)
	if s.declared.Needs.Position {
		input.Motion = s.readMotion(n)
	}
	s.agents.inputs = append(s.agents.inputs, input)
	s.agents.lives = append(s.agents.lives, n.life)
	s.agents.places = append(s.agents.places, n.placeOf(input))
	if s.config.Unbatched {
		s.exchange()
	}
}

// exchange sends the waiting inputs to the agents and queues their actions.
func (s *Simulation) exchange() {
	e := &s.agents
	inputs, lives, places := e.inputs, e.lives, e.places
	e.inputs, e.lives, e.places = inputs[:0], lives[:0], places[:0]
	actions, err := s.config.Agents.Step(s.ctx, inputs)
	if err != nil {
		s.fail(err)
		return
	}
	if e.applied > len(e.actions)/2 {
		e.actions, e.applied = append(e.actions[:0], e.actions[e.applied:]...), 0
	}
	previous := 0
	for i := range actions {
		action := &actions[i]
		if action.Cause < previous || action.Cause >= len(inputs) {
			s.fail(fmt.Errorf("an agent host answered input %d of %d out of turn", action.Cause, len(inputs)))
			return
		}
		previous = action.Cause
		cause, life := &inputs[action.Cause], lives[action.Cause]
		if broken := wire.CheckAction(cause.Node, len(s.nodes), &s.declared, action); broken != "" {
			s.fail(&wire.AlgorithmError{Node: cause.Node, T: cause.T, Message: broken})
			return
		}
		switch action.Type {
		case wire.SetTimer:
			s.setTimer(life, cause.T, action)
		case wire.CancelTimer:
			life.cancelTimer(action.Name)
			continue
		}
		// A timer is already running, and waits here only for its line in the log.
		pending := pendingAction{at: cause.T + lookahead, life: life, input: places[action.Cause], Action: *action}
		if cause.Type == wire.Timer {
			pending.on = cause.Name
		}
		e.actions = append(e.actions, pending)
	}
}

// setTimer starts a timer, counted from the input that caused it. If a later input of the same batch cancels it
// too late for the bridge to know, the host recognises the old generation and drops it.
func (s *Simulation) setTimer(l *life, from time.Duration, action *wire.Action) {
	l.cancelTimer(action.Name)
	after := max(action.After, s.delays.Take(network.Delayed{Node: l.node.id, Timer: action.Name}, from))
	if after >= s.end-from {
		return
	}
	name, generation := action.Name, action.Generation
	l.timers[name] = s.clock.Timer(from+after, func() {
		if !l.over() {
			delete(l.timers, name)
			s.tell(l.node, wire.Input{Type: wire.Timer, Name: name, Generation: generation})
		}
	})
}

func (l *life) cancelTimer(name string) {
	if running := l.timers[name]; running != nil {
		running.Cancel()
		delete(l.timers, name)
	}
}
