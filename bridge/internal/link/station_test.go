package link_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/link"
	"electsim/internal/radio"
	"electsim/internal/scenario"
)

// bench joins stations by a wire that takes no time, with no simulation around them.
type bench struct {
	clock.Clock
	stations []*link.Station
	// loses, if set, chooses the frames that do not arrive.
	loses func(frame radio.Frame) bool
	// told holds what the stations told their users.
	told []string
}

func newBench(settings scenario.Link, stations int) *bench {
	b := &bench{}
	for id := range stations {
		b.stations = append(b.stations, link.NewStation(b.config(id, settings)))
		b.stations[id].SwitchOn()
	}
	return b
}

func (b *bench) config(id int, settings scenario.Link) link.Config {
	return link.Config{ID: id, Settings: settings, Clock: b, Radio: b, User: b}
}

func (b *bench) Send(frame radio.Frame) {
	b.At(frame.At, func() {
		verdict := radio.Abandoned
		for id, station := range b.stations {
			addressed := frame.To == id || frame.To == radio.Everyone && id != frame.From
			if addressed && (b.loses == nil || !b.loses(frame)) {
				verdict = radio.Acknowledged
				_ = station.Handle(&radio.Report{Kind: radio.Received, Peer: frame.From, Data: frame.Data})
			}
		}
		if frame.To != radio.Everyone {
			_ = b.stations[frame.From].Handle(&radio.Report{Kind: verdict, Peer: frame.To, Data: frame.Data})
		}
	})
}

func (b *bench) LinkChanged(node, peer int, up bool) {
	b.told = append(b.told, fmt.Sprintf("%d: link to %d %v", node, peer, up))
}

func (b *bench) Deliver(node, from int, m link.Message) {
	b.told = append(b.told, fmt.Sprintf("%d: %s from %d", node, m.Data, from))
}

// expect runs for a while, and compares what was told meanwhile, in any order.
func (b *bench) expect(t *testing.T, within time.Duration, want ...string) {
	t.Helper()
	until := b.Now() + within
	b.RunDelayed(until)
	b.MoveTo(until)
	slices.Sort(b.told)
	if !slices.Equal(b.told, want) {
		t.Fatalf("by %v: got %q, want %q", until, b.told, want)
	}
	b.told = nil
}

var bothUp = []string{"0: link to 1 true", "1: link to 0 true"}

func TestStationsNeedNoSimulation(t *testing.T) {
	b := newBench(scenario.DefaultSettings().Link, 2)
	b.expect(t, 3*time.Second, bothUp...)
	b.loses = func(radio.Frame) bool { return b.Now() < 4*time.Second }
	b.stations[0].Send(1, link.Message{Data: []byte("ping")})
	b.expect(t, time.Second)
	b.expect(t, time.Second, "1: ping from 0")
	b.stations[1].SwitchOff()
	b.expect(t, 4*time.Second, "0: link to 1 false")
}

func TestAPeerNoticesARestartThatKeptOnlyTheEpoch(t *testing.T) {
	b := newBench(scenario.DefaultSettings().Link, 2)
	var stored uint64
	b.stations[1].OnEpoch = func(epoch uint64) { stored = epoch + 1 }
	b.expect(t, 3*time.Second, bothUp...)

	b.stations[1].OnEpoch = nil
	b.stations[1].SwitchOff()
	config := b.config(1, scenario.DefaultSettings().Link)
	config.FirstEpoch = stored
	b.stations[1] = link.NewStation(config)
	// The first hello of the new station would give the restart away, since it lists nobody.
	b.loses = func(frame radio.Frame) bool { return len(frame.Data) == 1 }
	b.stations[1].SwitchOn()
	b.expect(t, 3*time.Second, "0: link to 1 false", "0: link to 1 true", "1: link to 0 true")
}

func TestMalformedFramesAreRefused(t *testing.T) {
	b := newBench(scenario.DefaultSettings().Link, 1)
	for name, data := range map[string][]byte{
		"empty":            {},
		"another version":  {0x21, 0},
		"unknown type":     {0x17, 0},
		"no kind":          {0x11},
		"no sequence":      {0x12, 5},
		"cut in a number":  {0x12, 0x80},
		"half a hello":     {0x10, 0},
		"too many pieces":  {0x19, 1, 0, 0xff, 0x7f, 0},
		"larger than fits": append([]byte{0x11}, make([]byte, radio.MaxFrameBytes)...),
	} {
		if err := b.stations[0].Handle(&radio.Report{Kind: radio.Received, Peer: 9, Data: data}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	b.expect(t, time.Second)
}

func TestFeedbackBreaksALinkAtTheFirstFailedUnicast(t *testing.T) {
	for _, reliable := range []bool{true, false} {
		settings := scenario.DefaultSettings().Link
		settings.Feedback, settings.Reliable = true, reliable
		b := newBench(settings, 2)
		b.expect(t, 3*time.Second, bothUp...)
		b.loses = func(frame radio.Frame) bool { return frame.To != radio.Everyone }
		b.stations[0].Send(1, link.Message{Data: []byte("lost")})
		b.expect(t, time.Microsecond, "0: link to 1 false")
		b.expect(t, 3*time.Second, "0: link to 1 true", "1: link to 0 false", "1: link to 0 true")
	}
}

func TestUpAfterNeedsItsHellosInARow(t *testing.T) {
	settings := scenario.DefaultSettings().Link
	settings.UpAfter = 3
	b := newBench(settings, 2)
	hellos := 0
	b.loses = func(frame radio.Frame) bool {
		if frame.From != 0 || frame.Class != radio.HelloFrame {
			return false
		}
		hellos++
		return hellos%3 == 0
	}
	b.stations[0].Send(1, link.Message{Data: []byte("ping")})
	b.expect(t, time.Minute, "1: ping from 0")
	lossy := b.loses
	b.loses = nil
	b.expect(t, 6*time.Second, bothUp...)
	b.loses = lossy
	b.expect(t, time.Minute)
}
