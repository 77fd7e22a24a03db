package bridge

import (
	"cmp"

	"electsim/bridge/internal/network"
	"electsim/internal/scenario"
)

// scheduleDelay does not wait for the fault's time as other faults do, so that a delay also applies to the events
// which an earlier fault of the same instant causes.
func (s *Simulation) scheduleDelay(f scenario.Fault) error {
	d := f.Delay
	node, err := s.config.Instance.Node(d.Node)
	if err != nil {
		return err
	}
	events := network.Delayed{Node: node, Notice: d.NoticeOf != "", Timer: d.Timer}
	if d.Timer == "" {
		if events.Peer, err = s.config.Instance.Node(cmp.Or(d.MessageFrom, d.NoticeOf)); err != nil {
			return err
		}
	}
	s.faults++
	s.delays.Add(events, f.At.Std(), d.Takes.Std())
	return nil
}
