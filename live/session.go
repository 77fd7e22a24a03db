package live

import (
	"context"
	"time"

	"electsim/analysis"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// coarseStep is how far the runs go between two checks of the real time and of the limits.
const coarseStep = 20 * time.Millisecond

// session plays a script: each algorithm in the same world and under the same actions.
type session struct {
	script   script
	instance *scenario.Instance
	lanes    []*lane
	now      time.Duration
	// readyAt is the time that the session had reached when it was first shown, if firstSight chose that.
	readyAt time.Duration
	// ended says why the runs can go no further.
	ended lang.Message
}

// play makes a script's runs up to a time.
func (l *lab) play(ctx context.Context, s script, until time.Duration) (*session, error) {
	algorithms := l.machinery.Fleet.Algorithms()
	if err := s.check(algorithms); err != nil {
		return nil, err
	}
	setup := s.whole()
	instance, err := setup.Draw(s.repetition)
	if err != nil {
		return nil, err
	}
	played := &session{script: s, instance: instance}
	for _, choice := range s.shown {
		declared, err := declarationOf(choice, algorithms)
		if err != nil {
			played.close()
			return nil, err
		}
		ln := newLane(instance, choice.Label, declared)
		if l.logOf != nil {
			ln.also = l.logOf()
		}
		ln.run, err = l.machinery.start(ctx, instance, choice, func(tap *inspect.Tap) eventlog.Sink {
			ln.feed = analysis.NewFeed(tap, s.places)
			return ln
		})
		if err != nil {
			played.close()
			return nil, err
		}
		played.lanes = append(played.lanes, ln)
	}
	played.advance(max(until, s.firstPause()), time.Second, func() bool { return false })
	return played, nil
}

// firstSight returns the time at which to open a run whose start would show nothing of interest: where a
// counterexample breaks its rule, or where a trace that has no node at the start first has one.
func (s *session) firstSight() (at time.Duration, special bool) {
	if c := s.script.counterexample; c != nil {
		return c.At.Std(), true
	}
	world := s.instance.World
	if world.PresentAt(s.script.firstPause()) > 0 {
		return 0, false
	}
	// Take the first entry after the start or, in a trace that is over by then, the last one before it.
	for _, change := range world.PresenceChanges() {
		if change.Present && at < s.script.firstPause() {
			at, special = change.At, true
		}
	}
	return at, special
}

func (s *session) close() {
	for _, ln := range s.lanes {
		ln.close()
	}
}

// advance goes on in steps until a time, the end, or a step after which stop is true.
func (s *session) advance(until, step time.Duration, stop func() bool) {
	until = min(until, s.instance.Settings.Duration.Std())
	for s.now < until && s.ended.IsZero() {
		s.now = min(s.now.Truncate(tick)+step, until)
		for _, ln := range s.lanes {
			if why := ln.advanceTo(s.now); s.ended.IsZero() {
				s.ended = why
			}
		}
		if stop() {
			return
		}
	}
}

// advanceTo returns why the run can go no further, if so.
func (l *lane) advanceTo(now time.Duration) lang.Message {
	if err := l.advance(now); err != nil {
		return lang.Text("%s has failed: %s. Go back in time, or press Reset.", l.label, err.Error())
	}
	l.reach(now)
	l.countFrames(now)
	switch {
	case l.outcome == eventlog.MessageLimit:
		return lang.Text("%s has reached the scenario's limit on messages. Go back in time, or press Reset.", l.label)
	case l.outcome != "":
		return lang.Text("The run has reached its end. Go back in time, or press Reset.")
	case l.feed.Full():
		return lang.Text("The page's history is full. Save the scenario, go back in time, or press Reset.")
	}
	return lang.Message{}
}

// count adds up a figure of the lanes.
func (s *session) count(of func(*lane) int) int {
	sum := 0
	for _, ln := range s.lanes {
		sum += of(ln)
	}
	return sum
}

// arranging reports whether the algorithms have yet to start, so that an action belongs at time 0.
func (s *session) arranging() bool { return s.now <= s.script.firstPause() }

func (s *session) inject(fault scenario.Fault, algorithms []election.Algorithm) error {
	if err := s.script.with(fault).check(algorithms); err != nil {
		return err
	}
	for _, ln := range s.lanes {
		if err := ln.Inject(fault); err != nil {
			return err
		}
		ln.expectChange(fault.At.Std())
	}
	s.script = s.script.with(fault)
	return nil
}
