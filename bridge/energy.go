package bridge

import (
	"math"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/units"
)

const (
	samplePeriod = 10 * time.Second
	// deathResolution is how late a flat battery may be noticed.
	deathResolution = 100 * time.Millisecond
)

func (s *Simulation) scheduleSamples() {
	s.clock.Exactly(samplePeriod, clock.Sample, s.sample)
	if s.settings.Batteries() {
		s.clock.Exactly(0, clock.Sample, s.watchBatteries)
	}
}

// sample logs the radio's totals, and makes each node's charge its value if values are batteries.
func (s *Simulation) sample() {
	totals, err := s.recordTotals()
	if err != nil {
		s.fail(err)
		return
	}
	for _, n := range s.nodes {
		if s.settings.Values.Battery() && !n.flat {
			s.setValue(n, math.Round(1000*max(s.charge(n, totals), 0))/1000)
		}
	}
	s.clock.Exactly(s.Now()+samplePeriod, clock.Sample, s.sample)
}

// recordTotals logs the radio's running totals and returns them.
func (s *Simulation) recordTotals() (radio.Sample, error) {
	sample, err := s.config.Radio.Sample()
	if err != nil {
		return sample, err
	}
	joules := 0.0
	for _, usage := range sample.Nodes {
		joules += s.aboveIdle(usage)
	}
	s.log.recordFrames()
	s.log.record(eventlog.Event{Type: eventlog.Losses, Losses: &sample.Losses})
	s.log.record(eventlog.Event{Type: eventlog.Energy, Value: math.Round(joules*1e9) / 1e9})
	if s.settings.Energy.Drain {
		for _, n := range s.nodes {
			drawn := s.config.Instance.Charges[n.id] - max(s.charge(n, sample), 0)
			s.log.record(eventlog.Event{Type: eventlog.Drawn, Node: n.id, Value: math.Round(drawn*1e6) / 1e6})
		}
	}
	return sample, nil
}

// watchBatteries stops the nodes whose battery is flat. It runs again at the earliest time that another could be.
func (s *Simulation) watchBatteries() {
	sample, err := s.config.Radio.Sample()
	if err != nil {
		s.fail(err)
		return
	}
	draw := s.settings.Energy
	soonest := s.end.Seconds()
	for _, n := range s.nodes {
		if n.flat {
			continue
		}
		if charge := s.charge(n, sample); charge > 0 {
			soonest = min(soonest, charge/(max(draw.TransmitW, draw.ReceiveW, draw.IdleW)+draw.LeaderW))
		} else {
			n.flat = true
			s.crash(n, eventlog.FlatBattery)
		}
	}
	s.clock.Exactly(s.Now()+max(units.Seconds(soonest), deathResolution), clock.Sample, s.watchBatteries)
}

func (s *Simulation) aboveIdle(usage radio.NodeSample) float64 {
	draw := s.settings.Energy
	return usage.Transmit.Seconds()*(draw.TransmitW-draw.IdleW) + usage.Receiving.Seconds()*(draw.ReceiveW-draw.IdleW)
}

func (s *Simulation) charge(n *node, sample radio.Sample) float64 {
	draw := s.settings.Energy
	on := n.timeOn.read(s.Now()).Seconds()
	charge := s.config.Instance.Charges[n.id] - on*draw.IdleW - s.aboveIdle(sample.Nodes[n.id])
	return charge - float64(n.timeLeading.read(s.Now()).Seconds()*draw.LeaderW)
}

// stopwatch adds up the time for which something holds.
type stopwatch struct {
	running bool
	// earlier is the total when it was last set.
	earlier, lastSet time.Duration
}

func (w *stopwatch) set(now time.Duration, running bool) {
	*w = stopwatch{running: running, earlier: w.read(now), lastSet: now}
}

func (w *stopwatch) read(now time.Duration) time.Duration {
	if w.running {
		return w.earlier + now - w.lastSet
	}
	return w.earlier
}
