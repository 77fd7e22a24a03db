package bridge

import (
	"strconv"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/merit"
	"electsim/internal/mobility"
	"electsim/internal/radio"
)

const (
	meritPeriod = time.Second
	// meritDigits keeps apart any merits that a user means to differ, and hides the last bits of exp and log, which
	// differ between processors.
	meritDigits = 9
)

// scheduleMerits works out every node's merit just before the algorithms start, and then once a period.
func (s *Simulation) scheduleMerits() (err error) {
	if s.settings.Merit == "" {
		return nil
	}
	if s.merit, err = merit.Parse(s.settings.Merit); err != nil {
		return err
	}
	var sample func()
	sample = func() {
		s.updateMerits(s.nodes...)
		s.clock.Exactly(s.Now()+meritPeriod, clock.Sample, sample)
	}
	s.clock.Exactly(s.settings.Start.Std(), clock.Sample, sample)
	return nil
}

// updateMerits logs the merits that have changed among these nodes, and under `values: merit` tells the nodes.
func (s *Simulation) updateMerits(nodes ...*node) {
	if s.merit == nil {
		return
	}
	var usage radio.Sample
	if s.merit.Reads("battery") != "" {
		var err error
		if usage, err = s.config.Radio.Sample(); err != nil {
			s.fail(err)
			return
		}
	}
	graph := s.liveGraph()
	for _, n := range nodes {
		if !n.on {
			continue
		}
		value, err := s.merit.Of(s.trueState(n, graph[n.id], usage))
		if err != nil {
			name := s.config.Instance.World.Tracks[n.id].Name
			s.fail(badinput.Errorf("merit: for node %s at %.3fs %w", name, s.Now().Seconds(), err))
			return
		}
		value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', meritDigits, 64), 64) // It reads what it wrote.
		if n.merit == nil || *n.merit != value {
			n.merit = &value
			s.log.record(eventlog.Event{Type: eventlog.Merit, Node: n.id, Value: value})
		}
		if s.settings.Values.Merit() {
			s.setValue(n, value)
		}
	}
}

// trueState leaves the battery at 0 if usage is empty.
func (s *Simulation) trueState(n *node, neighbours []int, usage radio.Sample) *merit.State {
	at, velocity := s.world.Position(n.id), s.world.Velocity(n.id)
	state := &merit.State{
		ID: float64(n.id), Degree: float64(len(neighbours)),
		X: at.X, Y: at.Y, Z: at.Z, Speed: velocity.Distance(mobility.Point{}),
	}
	for _, neighbour := range neighbours {
		state.RelativeSpeed += velocity.Distance(s.world.Velocity(neighbour)) / state.Degree
	}
	if usage.Nodes != nil {
		state.Battery = max(s.charge(n, usage), 0)
	}
	return state
}
