package scenario

import (
	"cmp"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/units"
)

// Radio is the physical side of a run.
type Radio struct {
	Model string  `json:"model"` // one of radioModels
	Range float64 `json:"range"`
	// Loss drops each reception independently, below the MAC's retries.
	Loss float64 `json:"loss"`
	// Delay is the ideal radio's time per hop, processing included.
	Delay units.DurationInterval `json:"delay,omitzero"`

	Propagation string  `json:"propagation,omitempty"` // two-ray, free-space or log-distance
	Exponent    float64 `json:"exponent,omitempty"`    // of log-distance
	Shadowing   float64 `json:"shadowing,omitempty"`   // standard deviation in dB
	Fading      string  `json:"fading"`                // none or nakagami
	// NakagamiM is the fading's shape at every distance; 0 keeps ns-3's, which varies with distance.
	NakagamiM  float64           `json:"nakagami_m,omitempty"`
	Rate       float64           `json:"rate,omitempty"` // Mb/s
	RTSCTS     bool              `json:"rts_cts,omitempty"`
	Background Background        `json:"background,omitzero"`
	Attributes map[string]string `json:"attributes,omitempty"`

	// MaxLag is read through LagLimit.
	MaxLag units.Duration `json:"max_lag,omitzero"`
}

const usualMaxLag = 500 * time.Millisecond

// LagLimit is how far a run on a real network may fall behind the wall clock.
func (r Radio) LagLimit() time.Duration { return cmp.Or(r.MaxLag.Std(), usualMaxLag) }

// Background is other traffic that contends for the air: Poisson broadcasts from every live node.
type Background struct {
	Rate  float64 `json:"rate"` // frames per node and second
	Bytes int     `json:"bytes"`
}

// Abilities are what a radio model can do.
type Abilities struct {
	// Frames means that the radio carries frames under the link layer. The ideal one delivers messages itself.
	Frames bool
	// NS3 means that ns-3 simulates the signal and the MAC: propagation, rates, attributes, captures.
	NS3 bool
	// Energy means that the radio tells how long it sent and received, and why frames were lost.
	Energy bool
	// FollowsLinks means that a radio which carries frames must be told of every change in the true graph.
	FollowsLinks bool
	// Repeats means that the same settings give the same log.
	Repeats bool
	// WallClock means that frames cross a real network, and so that a run takes as long as it lasts.
	WallClock bool
	// Nominal means that the radio never follows the true graph's disc exactly.
	Nominal bool
	// Exclusive means that a machine has room for one run at a time.
	Exclusive bool
}

// radioModel is one value of radio.model.
type radioModel struct {
	name string
	can  Abilities
	// rates are those that radio.rate may take, in Mb/s.
	rates     []float64
	usualRate float64
	// maxNodes is 0 where the radio sets no limit of its own.
	maxNodes int
}

var (
	simulated = Abilities{Frames: true, NS3: true, Energy: true, Repeats: true}
	ofdmRates = []float64{6, 9, 12, 18, 24, 36, 48, 54}
)

var radioModels = []radioModel{
	{name: "802.11b", can: simulated, rates: []float64{1, 2, 5.5, 11}, usualRate: 2},
	{name: "802.11g", can: simulated, rates: ofdmRates, usualRate: 6},
	{name: "802.11a", can: simulated, rates: ofdmRates, usualRate: 6},
	{name: "802.11p", can: simulated, rates: []float64{3, 4.5, 6, 9, 12, 18, 24, 27}, usualRate: 6},
	{name: "ideal", can: Abilities{Repeats: true}},
	{name: "udp", can: Abilities{Frames: true, FollowsLinks: true, WallClock: true}, maxNodes: 250},
	{name: "mininet-wifi", can: Abilities{Frames: true, WallClock: true, Nominal: true, Exclusive: true}, maxNodes: 100},
}

func (r Radio) model() radioModel {
	for _, model := range radioModels {
		if model.name == r.Model {
			return model
		}
	}
	return radioModel{}
}

// Can says what the radio's model can do.
func (r Radio) Can() Abilities { return r.model().can }

func radioModelNames() []string {
	var names []string
	for _, model := range radioModels {
		names = append(names, model.name)
	}
	return names
}

var (
	onNS3 = condition{
		func(d *Description) bool { return d.Settings.Radio.Can().NS3 },
		"it is for the 802.11 radios of ns-3",
	}
	onIdealRadio = condition{
		func(d *Description) bool { return !d.Settings.Radio.Can().Frames },
		"it is for `radio.model: ideal`",
	}
	onRealNetwork = condition{
		func(d *Description) bool { return d.Settings.Radio.Can().WallClock },
		"it is for `radio.model: udp` and `mininet-wifi`, which run in wall-clock time",
	}
	withDistances = condition{
		func(d *Description) bool { return !d.LinksGiven },
		"these nodes have links but no distances",
	}
	underLogDistance = condition{
		func(d *Description) bool { return d.Settings.Radio.Propagation == "log-distance" },
		"it is for `radio.propagation: log-distance`",
	}
	underNakagami = condition{
		func(d *Description) bool { return d.Settings.Radio.Fading == "nakagami" },
		"it is for `radio.fading: nakagami`",
	}
	withBackground = condition{holds: func(d *Description) bool { return d.Settings.Radio.Background.Rate != 0 }}
	withAttributes = condition{holds: func(d *Description) bool { return len(d.Settings.Radio.Attributes) > 0 }}
)

const megabits = "Mb/s"

// onlyIf is a derived default that some settings have.
func onlyIf(has bool, value any) any {
	if !has {
		return nil
	}
	return value
}

var radioKeys = block{name: "radio", title: lang.Text("Radio"), sentence: lang.Text("The radio %s."), keys: []key{
	{
		name: "radio.model", title: lang.Text("Radio"), usual: "802.11b", choices: radioModelNames(),
		builtInRadio: true,
		clause:       lang.Text("is IEEE %s in ad hoc mode"),
		words: map[string]word{
			"ideal": {lang.Text("ideal"), lang.Text("is an ideal one without collisions")},
			"udp":   {lang.Verbatim("UDP"), lang.Text("is collision-free UDP between Linux network namespaces")},
			"mininet-wifi": {
				lang.Verbatim("Mininet-WiFi"), lang.Text("is Mininet-WiFi's emulation of IEEE 802.11g in ad hoc mode"),
			},
		},
		check: func(d *Description) error {
			s, most := &d.Settings, d.Settings.Radio.model().maxNodes
			return Require(most == 0 || s.Nodes <= most, "nodes",
				"the radio %s has room for %d nodes, not %d", s.Radio.Model, most, s.Nodes)
		},
		doc: "`802.11b`, `802.11g`, `802.11a` or `802.11p` on ns-3; `ideal`; or `udp` or `mininet-wifi`, " +
			"which are [real networks](real-networks.md)",
	},
	{
		name: "radio.range", title: lang.Text("Range"), unit: "m", quantity: units.Length,
		usual: 250, above: 0, max: 1e6, when: []condition{withDistances},
		clause: lang.Text("has a range of %s"),
		doc:    "How far a node is heard",
	},
	{
		name: "radio.loss", title: lang.Text("Extra loss"), quantity: units.Share,
		check:  func(d *Description) error { return probability("radio.loss", d.Settings.Radio.Loss) },
		clause: lang.Text("drops %s of receptions at random"),
		doc: "Probability that a reception is dropped, below the MAC's retries. " +
			"On the ideal radio it spares reliable unicasts",
	},
	{
		name: "radio.delay", title: lang.Text("Delay per hop"), min: election.ProcessingDelay, max: maxDuration,
		derived: func(s *Settings) any {
			const ms = units.Duration(time.Millisecond)
			return onlyIf(!s.Radio.Can().Frames, units.DurationInterval{2 * ms, 10 * ms})
		},
		when:   []condition{onIdealRadio},
		clause: lang.Text("takes %s per hop"),
		doc: "Ideal radio: time per hop, fixed or drawn uniformly. " +
			"It includes the 1 ms that a node takes to act",
	},
	{
		name: "radio.max_lag", title: lang.Text("Lag allowed"), zeroMeans: usualMaxLag,
		min: time.Millisecond, max: maxDuration, when: []condition{onRealNetwork},
		clause: lang.Text("follows the wall clock to within %s, so that runs do not repeat byte for byte"),
		doc:    "Real networks: a run that falls further behind the wall clock fails",
	},
	{
		name: "radio.propagation", title: lang.Text("Propagation"),
		builtInRadio: true,
		choices:      []string{"two-ray", "free-space", "log-distance"},
		derived:      func(s *Settings) any { return onlyIf(s.Radio.Can().NS3, "two-ray") },
		when:         []condition{onNS3, withDistances},
		words: map[string]word{
			"two-ray":      {lang.Text("two-ray ground"), lang.Text("follows two-ray ground propagation")},
			"free-space":   {lang.Text("free space"), lang.Text("follows free-space propagation")},
			"log-distance": {lang.Text("log-distance"), lang.Text("follows log-distance propagation")},
		},
		doc: "`two-ray`, `free-space` or `log-distance`",
	},
	{
		name: "radio.exponent", title: lang.Text("Path-loss exponent"), min: 1, max: 10,
		builtInRadio: true,
		derived:      func(s *Settings) any { return onlyIf(s.Radio.Propagation == "log-distance", 3) },
		when:         []condition{underLogDistance},
		clause:       lang.Text("has a path-loss exponent of %s"),
		doc:          "Of `log-distance`",
	},
	{
		name: "radio.shadowing", title: lang.Text("Shadowing"), unit: "dB", quantity: units.Gain, min: 0, max: 30,
		builtInRadio: true,
		when:         []condition{onNS3, withDistances},
		clause:       lang.Text("suffers %s of shadowing"),
		doc:          "Standard deviation",
	},
	{
		name: "radio.fading", title: lang.Text("Fading"), usual: "none", choices: []string{"none", "nakagami"},
		builtInRadio: true,
		when:         []condition{onNS3, withDistances},
		words: map[string]word{
			"none":     {value: lang.Text("none")},
			"nakagami": {lang.Verbatim("Nakagami"), lang.Text("suffers Nakagami fading")},
		},
		doc: "`none` or `nakagami`",
	},
	{
		name: "radio.nakagami_m", title: lang.Text("Nakagami m"), min: 0.5, max: 1000,
		builtInRadio: true,
		when:         []condition{underNakagami},
		words:        map[string]word{"0": {value: lang.Text("by distance, as in ns-3")}},
		doc:          "The fading's shape", docDefault: "ns-3's, which varies with distance",
	},
	{
		name: "radio.rate", title: lang.Text("Data rate"), unit: megabits, quantity: units.DataRate, above: 0,
		builtInRadio: true,
		derived:      func(s *Settings) any { return s.Radio.model().usualRate },
		check: func(d *Description) error {
			r := d.Settings.Radio
			return Require(slices.Contains(r.model().rates, r.Rate), "radio.rate",
				"%s has no rate of %v Mb/s; choose from %s", r.Model, r.Rate, spellAll(r.model().rates))
		},
		when:   []condition{onNS3},
		clause: lang.Text("sends at %s"),
		doc: "1, 2, 5.5 or 11 on 802.11b; 3, 4.5, 6, 9, 12, 18, 24 or 27 on 802.11p; " +
			"6, 9, 12, 18, 24, 36, 48 or 54 on the others",
		docDefault: "2 on 802.11b, else 6",
	},
	{
		name: "radio.rts_cts", title: lang.Text("RTS/CTS"), when: []condition{onNS3},
		builtInRadio: true,
		words:        map[string]word{"true": {clause: lang.Text("uses RTS/CTS")}},
		doc:          "RTS/CTS before unicasts",
	},
	{
		name: "radio.background.rate", title: lang.Text("Background frames"), unit: "1/s", min: 0, max: 10_000,
		when: []condition{onNS3, withBackground},
		doc:  "Other traffic: Poisson broadcasts per live node and second, as in `background: {rate: 5, bytes: 500}`",
	},
	{
		name: "radio.background.bytes", title: lang.Text("Background frame bytes"),
		check: func(d *Description) error {
			return between("radio.background.bytes", d.Settings.Radio.Background.Bytes, 1, maxFrameBytes)
		},
		when:   []condition{onNS3, withBackground},
		clause: lang.Text("also carries background frames of %s bytes"),
		doc:    "The size of each, from 1 to 1500",
	},
	{
		name: "radio.attributes", title: lang.Text("ns-3 attributes"), when: []condition{onNS3, withAttributes},
		doc: "ns-3 attributes by their full names, such as `{\"ns3::WifiPhy::RxNoiseFigure\": 9}`",
	},
}}
