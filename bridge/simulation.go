package bridge

import (
	"context"
	"errors"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/network"
	"electsim/bridge/internal/world"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/merit"
	"electsim/internal/scenario"
)

// lookahead is how long after its cause anything that a node does takes effect. All inputs
// inside one such window can therefore go to the agents together.
const lookahead = election.ProcessingDelay

// turnsPerContextCheck keeps the context's lock out of the hottest loop.
const turnsPerContextCheck = 256

// errMessageLimit ends a run that sends more messages than its limits allow.
var errMessageLimit = errors.New("message limit")

// Simulation is a run that its caller steps, from one goroutine at a time. Where the caller stops it
// never changes the log.
type Simulation struct {
	config   Config
	ctx      context.Context
	settings *scenario.Settings
	declared election.Declaration
	end      time.Duration

	clock   clock.Clock
	world   *world.World
	network network.Network
	delays  network.Delays
	nodes   []*node
	agents  exchange
	log     journal
	// merit is nil unless the scenario has a formula.
	merit *merit.Formula

	// started means that the algorithms have started, and finished that the log has its last line.
	started, finished bool
	// faults counts those scripted and those injected.
	faults        int
	turns         int
	messages      int64
	warnings      []lang.Message
	warnedOfRoute bool
	// err is the first failure; it ends the run at the next turn of the loop.
	err error
}

// New writes the log's first line, and returns a run at time 0 in which nothing has happened yet.
func New(ctx context.Context, config Config) (*Simulation, error) {
	s, err := prepare(ctx, config)
	if err != nil {
		return nil, err
	}
	s.clock.Exactly(s.settings.Start.Std(), clock.Start, s.startAlgorithms)
	if warmup := s.settings.Warmup; warmup > s.settings.Start {
		s.clock.Exactly(warmup.Std(), clock.Start, s.log.recordAllFrames)
	}
	if err := s.scheduleMerits(); err != nil {
		return nil, err
	}
	s.scheduleTraffic()
	first := header(config, s.declared)
	first.Prediction, err = predict(ctx, config)
	if err != nil {
		return nil, err
	}
	s.log.record(eventlog.Event{Type: eventlog.Begin, Header: first})
	return s, nil
}

// prepare sets up a run in which no algorithm starts.
func prepare(ctx context.Context, config Config) (*Simulation, error) {
	instance := config.Instance
	s := &Simulation{
		config:   config,
		ctx:      ctx,
		settings: &instance.Settings,
		declared: config.Algorithm.Declared(config.Params),
		delays:   network.Delays{},
		end:      instance.Settings.Duration.Std(),
	}
	for id, value := range instance.Values {
		s.nodes = append(s.nodes, &node{id: id, value: value})
	}
	if config.Radio == nil {
		s.network = network.Ideal(instance, s.delays, &s.clock, listener{s})
	} else {
		s.network = network.Wireless(instance, config.Radio, &s.clock, listener{s})
	}
	s.log = journal{sink: config.Log, clock: &s.clock, network: s.network}
	s.world = world.New(world.Config{
		Plan: instance.World, Range: s.settings.Radio.Range, SensingRange: s.settings.Link.SensingRange,
		Loss: s.settings.Radio.Loss, End: s.end,
	}, &s.clock, listener{s})

	for _, fault := range s.settings.Faults {
		if err := s.schedule(fault); err != nil {
			return nil, err
		}
	}
	if s.measuresEnergy() {
		s.scheduleSamples()
	}
	return s, nil
}

// measuresEnergy reports whether the radio can be sampled.
func (s *Simulation) measuresEnergy() bool {
	return s.config.Radio != nil && s.settings.Radio.Can().Energy
}

// Now is the run's current time. Everything before it has happened, and nothing of that instant.
func (s *Simulation) Now() time.Duration { return s.clock.Now() }

// Done reports whether the run can go no further: it is at its end or the message limit, or has failed.
func (s *Simulation) Done() bool { return s.Now() == s.end || s.err != nil }

// Warnings names the faults that have done nothing so far, and a route that was too long.
func (s *Simulation) Warnings() []lang.Message { return s.warnings }

// Advance runs everything before a time, or until the run is Done. After an error the run is over.
func (s *Simulation) Advance(to time.Duration) error {
	to = min(to, s.end)
	for s.Now() < to && s.err == nil {
		s.turn(to)
	}
	if errors.Is(s.err, errMessageLimit) {
		return nil
	}
	return s.err
}

// turn does what is due now, and advances to the next time at which the radio has to stop.
func (s *Simulation) turn(limit time.Duration) {
	s.clock.RunExact()
	s.applyActions()
	s.log.closeInstant()
	if s.turns%turnsPerContextCheck == 0 {
		s.fail(s.ctx.Err())
	}
	s.turns++
	if s.err != nil {
		return
	}

	deadline := min(limit, s.clock.NextExact(), s.clock.NextDelayed()+lookahead, s.agents.due(), s.agents.nextAction())
	reached, err := s.network.Advance(deadline)
	if err != nil {
		s.fail(err)
		return
	}
	s.clock.MoveTo(reached)
	if s.agents.due() <= reached {
		s.exchange()
	}
}

// Finish runs to the end and writes the log's last lines. It leaves Agents and Radio open.
func (s *Simulation) Finish() (Result, error) {
	if err := s.Advance(s.end); err != nil {
		return Result{}, err
	}
	result := Result{Outcome: eventlog.Complete}
	result.warn(s.warnings...)
	if errors.Is(s.err, errMessageLimit) {
		result.Outcome = eventlog.MessageLimit
	}
	if s.finished {
		return result, nil
	}
	if s.measuresEnergy() {
		if _, err := s.recordTotals(); err != nil {
			return Result{}, err
		}
	}
	s.log.recordMilestone(eventlog.Event{Type: eventlog.End, Text: result.Outcome})
	s.finished = true
	return result, nil
}

func (s *Simulation) fail(err error) {
	if s.err == nil {
		s.err = err
	}
}
