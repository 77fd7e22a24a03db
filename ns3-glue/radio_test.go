package ns3glue

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
)

func TestTheRangeIsReallyTheRange(t *testing.T) {
	var radios []scenario.Radio
	ofdm := []float64{6, 9, 12, 18, 24, 36, 48, 54}
	for model, rates := range map[string][]float64{
		"802.11b": {1, 2, 5.5, 11}, "802.11g": ofdm, "802.11a": ofdm, "802.11p": {3, 4.5, 6, 9, 12, 18, 24, 27},
	} {
		for _, rate := range rates {
			radios = append(radios, scenario.Radio{Model: model, Rate: rate, Range: 250})
		}
	}
	for _, metres := range []float64{0.2, 30, 5000, 1e6} {
		radios = append(radios,
			scenario.Radio{Model: "802.11b", Range: metres, RTSCTS: true},
			scenario.Radio{Model: "802.11g", Range: metres, Propagation: "free-space"},
			scenario.Radio{Model: "802.11a", Range: metres, Propagation: "log-distance", Exponent: 10})
	}
	for _, settings := range radios {
		t.Run(fmt.Sprint(settings.Model, "/", settings.Rate, "/", settings.Range), func(t *testing.T) {
			config := onLine(0, 0.98*settings.Range, settings.Range, 1.0001*settings.Range, 1.02*settings.Range)
			config.Radio = settings
			r := start(t, config)
			const frames = 10
			for i := range time.Duration(frames) {
				r.send((2*i+1)*time.Second, 0, radio.Everyone, radio.MaxFrameBytes)
				r.send((2*i+2)*time.Second, 0, 2, radio.MaxFrameBytes)
			}
			got := r.runUntil(time.Minute)
			if hearers := got.of(radio.Received).nodes(); !slices.Equal(hearers, slices.Repeat([]int{1, 2, 2}, frames)) {
				t.Errorf("received by %v", hearers)
			}
			sent, acknowledged := len(got.of(radio.Transmitted)), len(got.of(radio.Acknowledged))
			if sent != 2*frames || acknowledged != frames {
				t.Errorf("%d transmissions and %d ACKs", sent, acknowledged)
			}
		})
	}
}

func TestAltitudeCountsOnlyAsDistance(t *testing.T) {
	for _, z := range []float64{-20, 400} {
		config := onLine(0, 245, 255, 0)
		for _, track := range config.World.Tracks {
			track.Waypoints[0].Z = z
		}
		config.World.Tracks[3].Waypoints[0].Z += 255
		r := start(t, config)
		r.send(0, 0, radio.Everyone, 10)
		if got := r.runUntil(time.Second).of(radio.Received).nodes(); !slices.Equal(got, []int{1}) {
			t.Errorf("at an altitude of %v m, received by %v", z, got)
		}
	}
}

func TestAFrameKeepsItsDataTagAndClassWhateverTheOrderGiven(t *testing.T) {
	r := start(t, onLine(0, 100))
	r.Send(radio.Frame{At: 30 * ms, From: 1, To: 0, Tag: -7, Data: []byte("late")})
	r.Send(radio.Frame{At: 20 * ms, To: radio.Everyone, Class: radio.BackgroundFrame, Data: []byte("noise")})
	r.Send(radio.Frame{At: 10 * ms, To: radio.Everyone, Class: radio.HelloFrame, Tag: math.MaxInt64, Data: []byte("h")})
	var got []string
	for _, report := range r.runUntil(time.Second) {
		got = append(got, fmt.Sprintf("%d %d %d %d %d %d %q",
			report.Kind, report.Node, report.Peer, report.Class, report.Bytes, report.Tag, report.Data))
	}
	// On the air a frame has 36 bytes more: the 802.11 and LLC headers, and the checksum.
	want := []string{
		`3 0 -1 1 37 9223372036854775807 ""`, `0 1 0 1 1 9223372036854775807 "h"`, `3 0 -1 2 41 0 ""`,
		`3 1 0 0 40 -7 ""`, `0 0 1 0 4 -7 "late"`, `1 1 0 0 4 -7 "late"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}

func TestEveryUnicastGetsOneVerdict(t *testing.T) {
	for _, rts := range []bool{false, true} {
		for to, name := range map[int]string{1: "near", 2: "far"} {
			config := onLine(0, 100, 900)
			config.Radio.RTSCTS = rts
			r := start(t, config)
			// The queue holds 500 frames for 500 ms, so some overflow and some expire.
			const frames = 700
			for i := range time.Duration(frames) {
				r.send(i*i*2*time.Microsecond/(1+(frames-i)/100), 0, to, 1000)
			}
			for i := range time.Duration(frames) {
				r.send(2*time.Second+i, 0, to, 1000)
			}
			got, verdicts := r.runUntil(5*time.Second), map[int64]int{}
			for _, verdict := range slices.Concat(got.of(radio.Acknowledged), got.of(radio.Abandoned)) {
				verdicts[verdict.Tag]++
			}
			losses := r.sample().Losses
			acknowledged, abandoned := len(got.of(radio.Acknowledged)), len(got.of(radio.Abandoned))
			if len(verdicts) != 2*frames || acknowledged+abandoned != 2*frames || (acknowledged > 0) != (name == "near") ||
				losses.Queue < 200 || losses.Queue+losses.Retries != int64(abandoned) {
				t.Errorf("%s, RTS %v: %d frames had %d ACKs and %d drops; %+v",
					name, rts, len(verdicts), acknowledged, abandoned, losses)
			}
		}
	}
}

func TestUnderRTSAUnicastToNobodyIsGivenUpAfterSevenRTS(t *testing.T) {
	const rtsAirtime = (192 + 20*8) * time.Microsecond
	config := onLine(0, 900)
	config.Radio.RTSCTS = true
	r := start(t, config)
	r.send(ms, 0, 1, 100)
	r.send(2*ms, 0, 1, 100)
	abandoned := r.runUntil(time.Second).of(radio.Abandoned)
	sample := r.sample()
	if len(abandoned) != 2 || sample.Nodes[0].Transmit != 2*7*rtsAirtime ||
		sample.Losses != (eventlog.LossTotals{Retries: 2}) {
		t.Errorf("%d frames were given up; %+v", len(abandoned), sample)
	}
}

func TestUnderRTSTheDataHasSevenAttemptsToo(t *testing.T) {
	config := onLine(0, 100)
	config.Radio.RTSCTS = true
	r := start(t, config)
	r.SetLoss(0, 0.25)
	for i := range time.Duration(1000) {
		r.send(i*100*ms, 0, 1, 10)
	}
	attempts := map[int64]int{}
	for _, transmission := range r.runUntil(101 * time.Second).of(radio.Transmitted) {
		attempts[transmission.Tag]++
	}
	// Each attempt loses its data or ACK with probability 1/4, so about ten frames go out five times or more.
	most := slices.Max(slices.Collect(maps.Values(attempts)))
	if losses := r.sample().Losses; most < 5 || most > 7 || losses.Retries == 0 || losses.Queue != 0 {
		t.Errorf("a frame went out at most %d times; %+v", most, losses)
	}
}

func TestAnAcknowledgedFrameHasArrivedEvenWhenSequenceNumbersWrap(t *testing.T) {
	r := start(t, onLine(0, 100))
	r.send(0, 0, 1, 1)
	r.SetLink(5*ms, 0, 1, false)
	for i := range time.Duration(4095) {
		r.send((i+10)*ms, 0, radio.Everyone, 1)
	}
	// This frame has the first one's number, and only its retry gets through.
	r.send(5*time.Second, 0, 1, 1)
	r.SetLink(5*time.Second+200*time.Microsecond, 0, 1, true)
	got := r.runUntil(6 * time.Second)
	received, acknowledged := len(got.of(radio.Received)), len(got.of(radio.Acknowledged))
	if acknowledged != received || acknowledged+len(got.of(radio.Abandoned)) != 2 {
		t.Errorf("%d receptions, %d ACKs and %d drops", received, acknowledged, len(got.of(radio.Abandoned)))
	}
}

func TestLossesAreCountedByReason(t *testing.T) {
	for name, c := range map[string]struct {
		give func(*rig)
		want eventlog.LossTotals
	}{
		"none":         {func(r *rig) { r.send(ms, 0, radio.Everyone, 9); r.send(9*ms, 0, 1, 9) }, eventlog.LossTotals{}},
		"out of range": {func(r *rig) { r.send(ms, 0, 2, 9) }, eventlog.LossTotals{Range: 7, Retries: 1}},
		"cut": {
			func(r *rig) { r.SetLink(0, 1, 0, false); r.send(ms, 0, 1, 9) }, eventlog.LossTotals{Range: 7, Retries: 1},
		},
		"hidden senders": {func(r *rig) {
			r.send(ms, 0, radio.Everyone, 9)
			r.send(ms, 2, radio.Everyone, 9)
		}, eventlog.LossTotals{Collision: 2}},
		"injected": {
			func(r *rig) { r.SetLoss(0, 1); r.send(ms, 1, radio.Everyone, 9) }, eventlog.LossTotals{Injected: 2},
		},
		"injected, retry": {
			func(r *rig) { r.SetLoss(0, 1); r.send(ms, 1, 0, 9) }, eventlog.LossTotals{Injected: 7, Retries: 1},
		},
	} {
		r := start(t, onLine(0, 200, 400))
		c.give(r)
		if r.runUntil(time.Second); r.sample().Losses != c.want {
			t.Errorf("%s: %+v, want %+v", name, r.sample().Losses, c.want)
		}
	}
}

// delivery returns the share of node 0's broadcasts that each node gets.
func delivery(r *rig, nodes, frames int) []float64 {
	for i := range time.Duration(frames) {
		r.send(r.now+(i+1)*5*ms, 0, radio.Everyone, 20)
	}
	shares := make([]float64, nodes)
	for _, node := range r.runUntil(r.now + time.Duration(frames+2)*5*ms).of(radio.Received).nodes() {
		shares[node] += 1 / float64(frames)
	}
	return shares
}

func TestLossDropsItsShareUntilItIsTakenAway(t *testing.T) {
	r := start(t, onLine(0, 100))
	for _, loss := range []float64{0.3, 0} {
		r.SetLoss(r.now, loss)
		if got := delivery(r, 2, 3000)[1]; math.Abs(got-(1-loss)) > loss/10+1e-9 {
			t.Errorf("loss %v: %v delivered", loss, got)
		}
	}
}

func TestShadowingIsLogNormal(t *testing.T) {
	metres := []float64{0, 150, 250, 400}
	config := onLine(metres...)
	config.Radio.Propagation, config.Radio.Exponent, config.Radio.Shadowing = "log-distance", 3, 6
	for node, got := range delivery(start(t, config), len(metres), 3000) {
		want := math.Erfc(30*math.Log10(metres[node]/250)/6/math.Sqrt2) / 2
		if node > 0 && math.Abs(got-want) > 0.03 {
			t.Errorf("%v m: %.3f delivered, want %.3f", metres[node], got, want)
		}
	}
}

func TestGivenLinksDecideWhoHears(t *testing.T) {
	config := onLine()
	config.World = &mobility.World{Tracks: make([]mobility.Track, 4), LinksGiven: true}
	r := start(t, config)
	r.send(10*ms, 0, radio.Everyone, 1)
	r.SetLink(20*ms, 0, 1, true)
	r.SetLink(20*ms, 3, 0, true)
	r.send(30*ms, 0, radio.Everyone, 1)
	r.SetLink(40*ms, 1, 0, false)
	r.send(50*ms, 0, radio.Everyone, 1)
	if got := r.runUntil(time.Second).of(radio.Received).nodes(); !slices.Equal(got, []int{1, 3, 3}) {
		t.Errorf("received by %v", got)
	}
}

func TestSwitchingOffVoidsEveryEarlierFrame(t *testing.T) {
	r := start(t, onLine(0, 100, 900))
	for i := range time.Duration(20) {
		r.send(ms+i, 0, 2, 1000)
	}
	r.send(200*ms, 0, radio.Everyone, 1)
	r.SetPower(3*ms, 0, false)
	r.send(50*ms, 0, radio.Everyone, 2)
	r.send(60*ms, 1, radio.Everyone, 3)
	r.SetPower(100*ms, 0, true)
	r.send(150*ms, 0, radio.Everyone, 4)
	got := r.runUntil(time.Second)
	senders, received := got.of(radio.Transmitted).nodes(), got.of(radio.Received)
	if !slices.Equal(senders, []int{0, 1, 0}) ||
		len(received) != 1 || len(received[0].Data) != 4 || len(got.of(radio.Abandoned)) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestNoNodeIsLeftDeafOrDumbByCrashes(t *testing.T) {
	for seed := range 2 * seeds() {
		const nodes = 6
		config := onLine(0, 40, 80, 120, 160, 200)
		config.Radio.RTSCTS, config.Run = seed%2 == 0, seed
		r := start(t, config)
		for i := range 1500 {
			at, node := time.Duration(i)*997*time.Microsecond, i*7%nodes
			r.send(at, node, (node+1)%nodes, 600)
			if i%5 == 0 {
				r.SetPower(at, i/5%nodes, false)
				r.SetPower(at+time.Duration(i%7)*300*time.Microsecond, i/5%nodes, true)
			}
			r.runUntil(at)
		}
		r.runUntil(3 * time.Second)
		for node := range nodes {
			r.send(r.now, node, radio.Everyone, 1)
			if got := r.runUntil(r.now + 50*ms).of(radio.Received).nodes(); len(got) != nodes-1 {
				t.Errorf("seed %d: node %d was heard by %v", seed, node, got)
			}
		}
	}
}

func TestStateTimesAreAirtime(t *testing.T) {
	// At 2 Mb/s a frame takes 192 µs and 4 µs a byte; 100 bytes of data make 136, and an ACK has 14.
	const data, ack = (192 + 4*136) * time.Microsecond, (192 + 4*14) * time.Microsecond
	r := start(t, onLine(0, 100, 200, 400))
	r.SetPower(0, 2, false)
	r.send(10*ms, 0, radio.Everyone, 100)
	r.send(20*ms, 0, 1, 100)
	began := r.runUntil(10*ms + data/2)[0].At
	if got := r.sample().Nodes[0].Transmit; got != r.now-began {
		t.Errorf("%v into a frame, the sender had sent for %v", r.now-began, got)
	}
	r.runUntil(time.Second)
	want := [][2]time.Duration{{2 * data, ack}, {ack, 2 * data}, {}, {}}
	for node, got := range r.sample().Nodes {
		if [2]time.Duration{got.Transmit, got.Receiving} != want[node] {
			t.Errorf("node %d: %+v, want %v", node, got, want[node])
		}
	}
}

func TestPositionsAreThoseOfTheTracks(t *testing.T) {
	config := wandering(10, 1000, 1)
	config.World.Tracks[0].Waypoints = []mobility.Waypoint{
		{At: 5 * time.Second, Point: mobility.Point{X: 1, Y: 2, Z: 3}}, {At: 9 * time.Second},
	}
	r := start(t, config)
	for at := time.Duration(0); at < 70*time.Second; at += 750 * ms {
		r.runUntil(at)
		for node, got := range r.sample().Nodes {
			want := config.World.Tracks[node].PositionAt(at)
			if math.Abs(got.Position.X-want.X)+math.Abs(got.Position.Y-want.Y)+math.Abs(got.Position.Z-want.Z) > 1e-9 {
				t.Fatalf("node %d at %v: %v, want %v", node, at, got.Position, want)
			}
		}
	}
}

func TestAttributesTakeEffect(t *testing.T) {
	heard := func(attributes map[string]string) reports {
		config := onLine(0, 900)
		config.Radio.Attributes = attributes
		r := start(t, config)
		r.send(ms, 0, 1, 1200)
		return r.runUntil(time.Second)
	}
	for _, name := range []string{
		"ns3::WifiPhy::TxGain", "ns3::YansWifiPhy::RxGain", "/NodeList/*/DeviceList/*/$ns3::WifiNetDevice/Phy/TxGain",
	} {
		if got := heard(map[string]string{name: "30"}); len(got.of(radio.Acknowledged)) != 1 {
			t.Errorf("%s did not carry 900 m", name)
		}
	}
	// The standard sets the slot after the defaults. A frame waits 10 µs and two slots.
	if got := heard(map[string]string{"ns3::WifiPhy::Slot": "100us"}); got[0].At < ms+210*time.Microsecond {
		t.Errorf("with a slot of 100 µs the frame began at %v", got[0].At)
	}
	got := heard(map[string]string{
		"ns3::WifiPhy::TxGain": "30", "ns3::WifiRemoteStationManager::FragmentationThreshold": "500",
	})
	received := got.of(radio.Received)
	if len(got.of(radio.Transmitted)) != 3 || len(received) != 1 || !bytes.Equal(received[0].Data, make([]byte, 1200)) ||
		got[len(got)-1].Kind != radio.Acknowledged {
		t.Errorf("fragments: %+v", got)
	}
}

func TestABadAttributeIsBadInput(t *testing.T) {
	for _, c := range [][3]string{
		{"TxGain", "1", "TxGain names no class"},
		{"ns3::WifiFy::TxGain", "1", "names no class"},
		{"ns3::WifiPhy::TxGian", "1", " TxGain "},
		{"ns3::WifiPhy::TxGain", "loud", `TxGain cannot be "loud"`},
		{"ns3::WifiPhy::TxGain", "3 dB", `TxGain cannot be "3 dB"`},
		{"ns3::WifiPhy::Slot", "soon", `Slot cannot be "soon"`},
		{"ns3::WifiPhy::Antennas", "99", `Antennas cannot be "99"`},
		{"ns3::ConstantRateWifiManager::DataMode", "Fast", `DataMode cannot be "Fast"`},
		{"ns3::FcfsWifiQueueScheduler::DropPolicy", "Never", `DropPolicy cannot be "Never"`},
		{"ns3::ConstantRateWifiManager::DataMode", "OfdmRate54Mbps", "DataMode is OfdmRate54Mbps"},
		{"/NodeList/*/Nothing", "1", "matches no attribute"},
	} {
		config := onLine(0, 100)
		config.Radio.Attributes = map[string]string{c[0]: c[1]}
		if _, err := program(t).Start(t.Context(), config); !badinput.Is(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s=%s: %v", c[0], c[1], err)
		}
	}
}

func TestACommandOutsideTheContractFailsTheRun(t *testing.T) {
	for want, give := range map[string]func(*rig){
		"had reached 1s": func(r *rig) { r.runUntil(time.Second); r.SetPower(ms, 0, true) },
		"no node 2":      func(r *rig) { r.send(0, 0, 2, 1) },
		"not 1501":       func(r *rig) { r.send(0, 0, 1, radio.MaxFrameBytes+1) },
	} {
		r := start(t, onLine(0, 100))
		give(r)
		if _, _, err := r.Advance(2 * time.Second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
