package bridge

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/world"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/wire"
)

// An effect applies a fault now. It returns the step that ends the fault after its `for`, or why it did nothing.
type effect func(*Simulation, fault) (undo func(), err error)

// effects has one entry for each kind of fault that package scenario defines, but for a delay.
var effects = map[string]effect{
	"crash":      (*Simulation).crashFault,
	"restart":    (*Simulation).restartFault,
	"value":      (*Simulation).valueFault,
	"cut":        (*Simulation).cutFault,
	"join":       (*Simulation).joinFault,
	"partition":  (*Simulation).partitionFault,
	"loss":       (*Simulation).lossFault,
	"move":       (*Simulation).moveFault,
	"add":        (*Simulation).addFault,
	"remove":     (*Simulation).removeFault,
	"radio_loss": (*Simulation).radioLossFault,
	"churn":      (*Simulation).churnFault,
	"elect":      (*Simulation).electFault,
}

// fault is a scenario's fault with its place in the list, which selects its random streams.
type fault struct {
	scenario.Fault
	index int
}

// Inject adds a fault. The log is that of a scenario with this fault at the end of its list. A fault that is
// refused leaves the run as it was.
func (s *Simulation) Inject(f scenario.Fault) error {
	switch {
	case s.Done():
		return errors.New("the run is over")
	case f.Drawn():
		return errors.New("an injected fault has one time, not an interval")
	case f.At.Std() < s.Now():
		return fmt.Errorf("the fault is for %v, and the run has reached %v", f.At, s.Now())
	case f.At <= s.settings.Start:
		// The log's first line, which is already written, names the initiators that such faults leave alive.
		return fmt.Errorf("a fault up to the start, at %v, has to be in the scenario", s.settings.Start)
	}
	if err := s.config.Instance.CheckFault(&f); err != nil {
		return err
	}
	return s.schedule(f)
}

// schedule puts a fault on the clock. Faults from the scenario and injected ones both go through it.
func (s *Simulation) schedule(given scenario.Fault) error {
	if given.Delay != nil {
		return s.scheduleDelay(given)
	}
	kind := given.Kind()
	strike, known := effects[kind]
	if !known {
		return fmt.Errorf("the fault at %v is of the kind %q, which has no effect defined", given.At, kind)
	}
	f := fault{given, s.faults}
	s.faults++
	s.clock.Exactly(f.At.Std(), clock.Fault, func() {
		undo, err := strike(s, f)
		if err != nil {
			s.warnings = append(s.warnings, lang.Text("the fault at %s did nothing: %s", f.At.String(), lang.Of(err)))
		} else if undo != nil && f.For > 0 {
			s.clock.Exactly(s.Now()+f.For.Std(), clock.FaultFollowUp, undo)
		}
	})
	return nil
}

func (s *Simulation) crashFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Crash)
	if err != nil {
		return nil, err
	}
	if s.crash(n, "") && f.RestartAfter > 0 {
		s.restartAt(n, s.Now()+f.RestartAfter.Std())
	}
	return nil, nil
}

func (s *Simulation) restartFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Restart)
	if err != nil {
		return nil, err
	}
	s.restart(n)
	return nil, nil
}

func (s *Simulation) valueFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Value.Node)
	if err != nil {
		return nil, err
	}
	s.setValue(n, f.Value.To)
	return nil, nil
}

func (s *Simulation) electFault(f fault) (undo func(), err error) {
	if !s.declared.ElectsOnDemand {
		return nil, lang.Errorf("%s cannot be told to start an election", s.declared.Name)
	}
	n, err := s.resolve(f.Elect)
	if err != nil {
		return nil, err
	}
	if n.life == nil {
		return nil, lang.Errorf("the algorithm was not running at node %d then", n.id)
	}
	s.tell(n, wire.Input{Type: wire.Elect})
	return nil, nil
}

func (s *Simulation) cutFault(f fault) (undo func(), err error) {
	pair, err := s.resolvePair(f.Cut)
	if err != nil {
		return nil, err
	}
	return s.world.Cut(pair), nil
}

func (s *Simulation) joinFault(f fault) (undo func(), err error) {
	pair, err := s.resolvePair(f.Join)
	if err != nil {
		return nil, err
	}
	return s.world.Join(pair), nil
}

func (s *Simulation) partitionFault(f fault) (undo func(), err error) {
	inside := make([]bool, len(s.nodes))
	for _, ref := range f.Partition.Nodes {
		n, err := s.resolve(ref)
		if err != nil {
			return nil, err
		}
		inside[n.id] = true
	}
	if area := f.Partition.Area; area != nil {
		for id := range s.nodes {
			at := s.world.Position(id)
			if area[0] <= at.X && at.X <= area[2] && area[1] <= at.Y && at.Y <= area[3] {
				inside[id] = true
			}
		}
	}
	if !slices.Contains(inside, true) || !slices.Contains(inside, false) {
		return nil, lang.Errorf("all %d nodes were on one side of the partition", len(s.nodes))
	}
	return s.world.Partition(inside), nil
}

func (s *Simulation) lossFault(f fault) (undo func(), err error) {
	return s.world.AddLoss(f.Loss), nil
}

// churnFault gives each node its own stream, so that every algorithm meets the same crashes.
// Nodes that are down when it ends restart then.
func (s *Simulation) churnFault(f fault) (undo func(), err error) {
	until := s.end
	if f.For > 0 {
		until = min(until, s.Now()+f.For.Std())
	}
	for _, n := range s.nodes {
		random := s.config.Instance.Source.Stream(fmt.Sprint("churn ", f.index), n.id)
		after := func(from, mean time.Duration) time.Duration {
			return from + lookahead + time.Duration(min(random.ExpFloat64()*float64(mean), float64(s.end)))
		}
		var cycle func(from time.Duration)
		cycle = func(from time.Duration) {
			down := after(from, f.Churn.Uptime.Std())
			up := min(after(down, f.Churn.Downtime.Std()), until)
			if down >= until {
				return
			}
			s.clock.Exactly(down, clock.FaultFollowUp, func() {
				if s.crash(n, "") {
					s.restartAt(n, up)
				}
				cycle(up)
			})
		}
		cycle(s.Now())
	}
	return nil, nil
}

// restartAt ends the node's current crash, and no later one.
func (s *Simulation) restartAt(n *node, at time.Duration) {
	crash := n.crashes
	s.clock.Exactly(at, clock.FaultFollowUp, func() {
		if n.crashes == crash {
			s.restart(n)
		}
	})
}

func (s *Simulation) resolve(ref scenario.NodeRef) (*node, error) {
	if ref == scenario.LeaderRef {
		return s.leader()
	}
	id, err := s.config.Instance.Node(ref)
	if err != nil {
		return nil, err
	}
	return s.nodes[id], nil
}

func (s *Simulation) resolvePair(ends []scenario.NodeRef) (world.Pair, error) {
	a, err := s.resolve(ends[0])
	if err != nil {
		return world.Pair{}, err
	}
	b, err := s.resolve(ends[1])
	if err != nil {
		return world.Pair{}, err
	}
	if a == b {
		return world.Pair{}, lang.Errorf("both ends were node %d", a.id)
	}
	return world.PairOf(a.id, b.id), nil
}
