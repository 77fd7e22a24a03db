package scenario

import (
	"cmp"

	"electsim/internal/lang"
)

// maxPackets bounds a run's traffic, since the analysis keeps each packet's delay.
const maxPackets = 10_000_000

// Traffic is the packets that each node sends to the leader that it names, as a Poisson process.
type Traffic struct {
	// Rate is per node and second.
	Rate  float64 `json:"rate,omitzero"`
	Bytes int     `json:"bytes,omitzero"`
}

var withTraffic = condition{
	func(d *Description) bool { return d.Settings.Traffic.Rate != 0 },
	"there is no `traffic.rate`",
}

var trafficKeys = block{name: "traffic", title: lang.Text("Traffic"), sentence: lang.Text("Each node %s."), keys: []key{
	{
		name: "traffic.rate", title: lang.Text("Packets to the leader"), unit: "1/s", min: 0, max: 1000,
		when:   []condition{{holds: withTraffic.holds}},
		check:  checkTraffic,
		clause: lang.Text("sends packets to the leader that it names, at random times and a mean rate of %s"),
		doc:    "Packets per live node and second, at Poisson times; up to 10 million in a run",
	},
	{
		name: "traffic.bytes", title: lang.Text("Packet bytes"), min: 1, max: maxFrameBytes,
		derived: func(s *Settings) any { return onlyIf(s.Traffic.Rate != 0, 200) },
		when:    []condition{withTraffic},
		clause:  lang.Text("puts %s bytes in each"),
		doc:     "The size of each, without the headers of UDP, IP and 802.11", docDefault: "`200`",
	},
}}

func checkTraffic(d *Description) error {
	s := &d.Settings
	packets := s.Traffic.Rate * float64(s.Nodes+s.SpareNodes) * (s.Duration - s.Start).Std().Seconds()
	return cmp.Or(
		Require(!s.Radio.Can().WallClock, "traffic",
			"it needs routes, which the radio %s does not have; use an 802.11 radio or the ideal one", s.Radio.Model),
		Require(!s.Radio.Can().NS3 || s.Link.Routed(), "traffic",
			"on %s its packets need a routing protocol; set `link.routing` to aodv or olsr", s.Radio.Model),
		Require(packets <= maxPackets, "traffic.rate",
			"a run would have about %.0f packets, over the limit of %d", packets, maxPackets),
	)
}
