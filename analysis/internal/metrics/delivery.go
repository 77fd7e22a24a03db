package metrics

import (
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

var (
	deliveryRatio = Metric{
		Name: "delivery_ratio", Share: true, Better: Higher,
		Title: lang.Text("Delivery ratio"),
		Definition: lang.Text(
			"Share of the packets of traffic that reach a node which names itself at that moment. A packet of a node " +
				"that names nobody is lost, and a leader's own is delivered at once. It covers the packets sent in the " +
				"measured period, but for its last second."),
	}
	deliveryDelay = Metric{
		Name: "delivery_delay_s", Unit: "s",
		Title: lang.Text("Delivery delay"),
		Definition: lang.Text("Median time that the delivered packets took, leaving out those that " +
			"leaders sent to themselves."),
	}
	trafficFrames = Metric{
		Name: "traffic_frames", Better: Neither,
		Title: lang.Text("Frames of traffic"),
		Definition: lang.Text(
			"Frames that carried packets to the leader, and those with which AODV found their routes. No other count " +
				"of frames, bytes or losses includes them."),
	}
)

// lastPackets is the end of a run whose packets do not count, since they may still be on their way.
const lastPackets = time.Second

// delivery follows the packets of the scenario's traffic.
type delivery struct {
	// from and until bound the times at which the packets that count are sent.
	from, until     time.Duration
	hasTraffic      bool
	sent, delivered int
	delays          []time.Duration
}

func (d *delivery) counts(sent time.Duration) bool { return d.from <= sent && sent < d.until }

func (d *delivery) record(world *truth.World, event *eventlog.Event) {
	d.hasTraffic = true
	switch {
	case event.Type == eventlog.Packet && d.counts(event.T):
		d.sent++
	case event.Type == eventlog.Arrival && d.counts(event.Sent) && world.Leader(event.Node) == event.Node:
		d.delivered++
		if event.Node != event.Peer {
			d.delays = append(d.delays, event.T-event.Sent)
		}
	}
}

func (d *delivery) report(v values, frames *eventlog.FrameTotals) {
	if d.hasTraffic {
		v[trafficFrames.Name] = float64(frames.Traffic)
	}
	v.setRatio(deliveryRatio.Name, float64(d.delivered), float64(d.sent))
	if n := len(d.delays); n > 0 {
		slices.Sort(d.delays)
		v[deliveryDelay.Name] = seconds((d.delays[(n-1)/2] + d.delays[n/2]) / 2)
	}
}
