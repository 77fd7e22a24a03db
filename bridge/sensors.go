package bridge

import (
	"time"

	"electsim/bridge/internal/link"
	"electsim/election"
	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/wire"
)

// fixPeriod is how long one error of position lasts, as with a satellite receiver that gives a fix every second.
const fixPeriod = time.Second

// positionFix is a node's error of position, and the time until which it holds.
type positionFix struct {
	offset mobility.Point
	until  time.Duration
}

func (s *Simulation) readMotion(n *node) *wire.Motion {
	return &wire.Motion{
		Position: election.Vector(s.world.Position(n.id).Plus(s.positionError(n))),
		Velocity: election.Vector(s.world.Velocity(n.id)),
	}
}

// positionError depends only on the node and the time, and not on how often the position is read. So every algorithm
// meets the same errors.
func (s *Simulation) positionError(n *node) mobility.Point {
	if deviation := s.settings.Sensors.PositionError; deviation > 0 && s.Now() >= n.fix.until {
		fixes := s.Now() / fixPeriod
		random := s.config.Instance.Source.Stream("position error", int(fixes)*len(s.nodes)+n.id)
		offset := mobility.Point{X: random.NormFloat64(), Y: random.NormFloat64()}.Times(deviation)
		n.fix = positionFix{offset, (fixes + 1) * fixPeriod}
	}
	return n.fix.offset
}

// readSignal is in dBm. The ideal radio has no signal of its own, so there it follows from the distance.
func (s *Simulation) readSignal(node, from int, m link.Message) float64 {
	if s.config.Radio != nil {
		return m.Signal
	}
	return radio.IdealSignal(s.world.Position(node).Distance(s.world.Position(from)), s.settings.Radio.Range)
}
