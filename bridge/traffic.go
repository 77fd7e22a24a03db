package bridge

import (
	"math/rand/v2"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/units"
)

// scheduleTraffic gives each node a stream of its own, which runs on while the node is off. So the packets of every
// algorithm fall at the same times.
func (s *Simulation) scheduleTraffic() {
	if s.settings.Traffic.Rate == 0 {
		return
	}
	for _, n := range s.nodes {
		s.schedulePacket(n, s.settings.Start.Std(), s.config.Instance.Source.Stream("traffic", n.id))
	}
}

// schedulePacket makes a Poisson process. Unlike a fixed period, that cannot fall in step with a heartbeat.
func (s *Simulation) schedulePacket(n *node, after time.Duration, random *rand.Rand) {
	wait := random.ExpFloat64() / s.settings.Traffic.Rate
	if wait >= (s.end - after).Seconds() {
		return
	}
	s.clock.At(after+units.Seconds(wait), func() {
		if n.life != nil {
			s.sendPacket(n.id, n.life.leader)
		}
		s.schedulePacket(n, s.Now(), random)
	})
}

func (s *Simulation) sendPacket(from int, leader election.ID) {
	s.log.record(eventlog.Event{Type: eventlog.Packet, Node: from, Peer: int(leader)})
	switch leader {
	case election.None:
	case election.ID(from):
		listener{s}.PacketArrived(from, from, s.Now())
	default:
		s.network.SendPacket(from, int(leader))
	}
}

// PacketArrived implements network.User.
func (s listener) PacketArrived(node, from int, sent time.Duration) {
	s.log.record(eventlog.Event{Type: eventlog.Arrival, Node: node, Peer: from, Sent: sent})
}
