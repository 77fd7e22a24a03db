package network

import (
	"fmt"
	"time"

	"electsim/bridge/internal/link"
	"electsim/bridge/internal/world"
	"electsim/election"
	"electsim/internal/radio"
	"electsim/internal/scenario"
)

// wireless is a station for every node, on one radio.
type wireless struct {
	counters
	clock    Clock
	radio    radio.Radio
	user     User
	stations []*link.Station
	// payload is the data of every packet of the scenario's traffic.
	payload []byte
	// followsLinks means that the radio is told the true graph. Otherwise it works out the range for
	// itself, and is only told which pairs a fault blocks.
	followsLinks bool
	// sensed holds the pairs within link.sensing_range. It is nil where that is not set.
	sensed map[world.Pair]bool
}

// Wireless returns a network on a radio that carries frames, with every node off.
func Wireless(instance *scenario.Instance, air radio.Radio, clock Clock, user User) Network {
	followsLinks := instance.World.LinksGiven || instance.Settings.Radio.Can().FollowsLinks
	w := &wireless{
		clock: clock, radio: air, user: user, followsLinks: followsLinks,
		payload: make([]byte, instance.Settings.Traffic.Bytes),
	}
	if instance.Settings.Link.SensingRange > 0 {
		w.sensed = map[world.Pair]bool{}
	}
	for id := range instance.Values {
		var senses func(peer int) bool
		if w.sensed != nil {
			senses = func(peer int) bool { return w.sensed[world.PairOf(id, peer)] }
		}
		w.stations = append(w.stations, link.NewStation(link.Config{
			ID:         id,
			Settings:   instance.Settings.Link,
			Background: instance.Settings.Radio.Background,
			Source:     instance.Source,
			Clock:      clock,
			Radio:      air,
			User:       user,
			Senses:     senses,
			Queued:     &w.inFlight,
		}))
	}
	return w
}

func (w *wireless) Advance(deadline time.Duration) (time.Duration, error) {
	reached, reports, err := w.radio.Advance(deadline)
	if err != nil {
		return 0, err
	}
	for i := range reports {
		report := &reports[i]
		w.clock.RunDelayed(report.At + 1)
		w.clock.MoveTo(report.At)
		switch {
		case report.Kind == radio.Transmitted:
			w.count(report)
		case report.Class == radio.TrafficFrame:
			w.user.PacketArrived(report.Node, report.Peer, time.Duration(report.Tag))
		default:
			if err := w.stations[report.Node].Handle(report); err != nil {
				return 0, fmt.Errorf("the radio gave node %d a %w at %v", report.Node, err, report.At)
			}
		}
	}
	w.clock.RunDelayed(reached)
	return reached, nil
}

func (w *wireless) count(report *radio.Report) {
	switch report.Class {
	case radio.BackgroundFrame:
		w.frames.Background++
		return
	case radio.TrafficFrame:
		w.frames.Traffic++
		return
	}
	w.frames.Frames++
	w.frames.Bytes += int64(report.Bytes)
	switch report.Class {
	case radio.HelloFrame:
		w.frames.HelloFrames++
	case radio.RoutingFrame:
		w.frames.Routing++
	}
}

func (w *wireless) Send(from, to int, m link.Message) { w.stations[from].Send(to, m) }

// SendPacket goes straight to the routing protocol, as an application's UDP datagram would. No station sees it.
func (w *wireless) SendPacket(from, to int) {
	now := w.clock.Now()
	w.radio.Send(radio.Frame{
		At: now + election.ProcessingDelay, From: from, To: to, Class: radio.TrafficFrame, Tag: int64(now), Data: w.payload,
	})
}

func (w *wireless) SetPower(node int, on bool) {
	w.radio.SetPower(w.clock.Now(), node, on)
	if on {
		w.stations[node].SwitchOn()
	} else {
		w.stations[node].SwitchOff()
	}
}

// PairChanged tells only the radio. Stations find their links by listening.
func (w *wireless) PairChanged(pair world.Pair, before, after world.Status) {
	if w.sensed != nil && after.Sensed {
		w.sensed[pair] = true
	} else {
		delete(w.sensed, pair)
	}
	wasOpen, open := !before.Blocked, !after.Blocked
	if w.followsLinks {
		wasOpen, open = before.Linked, after.Linked
	}
	if open != wasOpen {
		w.radio.SetLink(w.clock.Now(), pair.A, pair.B, open)
	}
}

func (w *wireless) SetLoss(probability float64) { w.radio.SetLoss(w.clock.Now(), probability) }
