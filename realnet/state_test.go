package realnet

import (
	"net/netip"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
)

func (p *pair) encode(d datagram.Datagram) []byte {
	return datagram.NewCodec(p.config.Network, p.config.Key).Encode(d)
}

func (p *pair) announcement(from int, process int64, s State) []byte {
	return p.encode(datagram.Datagram{
		Type: datagram.Announcement, From: from, To: radio.Everyone, Tag: process,
		Sequence: uint64(s.Clock), Starts: uint64(s.Starts), Epoch: s.Epoch,
	})
}

// next returns the next datagram that the endpoint has sent.
func (p *pair) next() datagram.Datagram {
	p.t.Helper()
	data := make([]byte, datagram.MaxBytes)
	_ = p.other.SetReadDeadline(time.Now().Add(time.Minute))
	size, err := p.other.Read(data)
	if err != nil {
		p.t.Fatal(err)
	}
	d, _ := datagram.NewCodec(p.config.Network, p.config.Key).Decode(data[:size])
	return d
}

func TestANodeThatIsBehindIsReminded(t *testing.T) {
	for name, c := range map[string]struct {
		process         int64
		announced, want State
	}{
		"a lost file":          {2, State{Starts: 1, Clock: 900}, State{Starts: 4, Epoch: 70, Clock: 600}},
		"a clock that is back": {2, State{Starts: 4, Clock: 20}, State{Starts: 4, Epoch: 70, Clock: 600}},
		"a replay":             {1, State{Starts: 3, Clock: 500}, State{Starts: 3, Epoch: 70, Clock: 600}},
	} {
		for _, key := range []string{"a key", ""} {
			p := newPair(t, key)
			p.accepts(0, p.announcement(1, 1, State{Starts: 3, Epoch: 70, Clock: 500}))
			p.accepts(0, p.broadcast(1, 600))
			p.accepts(time.Hour, p.announcement(1, c.process, c.announced))
			if got := p.next(); got.Type != datagram.Reminder || got.To != 1 || got.Tag != c.process ||
				stateOf(&got) != c.want {
				t.Errorf("%s, with the key %q: the answer is %+v, want %+v", name, key, got, c.want)
			}
		}
	}
}

func TestAReminderCountsOnlyForItsProcess(t *testing.T) {
	p := newPair(t, "a key")
	reminder := datagram.Datagram{
		Type: datagram.Reminder, From: 1, Tag: p.process + 1, Sequence: 9, Starts: 8, Epoch: 7,
	}
	if p.accepts(0, p.encode(reminder)); p.Reminded() != (State{}) {
		t.Errorf("a reminder for another process gave %+v", p.Reminded())
	}
	reminder.Tag = p.process
	if p.accepts(0, p.encode(reminder)); p.Reminded() != (State{Starts: 8, Epoch: 7, Clock: 9}) {
		t.Errorf("got %+v", p.Reminded())
	}
}

func TestAClashIsToldFromARestart(t *testing.T) {
	p := newPair(t, "a key")
	for id, processes := range map[int][]int64{1: {10, 10, 11, 12}, 2: {20, 21, 20, 21}} {
		for i, process := range processes {
			p.accepts(0, p.announcement(id, process, State{Starts: i + 1, Clock: time.Duration(i + 1)}))
		}
	}
	p.accepts(0, p.announcement(1, 11, State{Starts: 3, Clock: 3})) // a replay
	if got := p.Clashes(); !slices.Equal(got, []int{2}) {
		t.Errorf("the clashes are %v", got)
	}

	p.mutex.Lock()
	for _, process := range []int64{p.process, p.process + 1} {
		p.receive(p.announcement(0, process, State{Starts: 1, Clock: 1}), netip.MustParseAddrPort("10.0.0.1:61500"))
	}
	p.mutex.Unlock()
	if got := p.Dropped()[sameID]; got != 1 {
		t.Errorf("of two announcements from this machine, %d came from a node with the same id", got)
	}
}

// Whatever processes with one id announce, and however long they pause, no frame counts twice.
func TestNoRecoveryLetsAReplayThrough(t *testing.T) {
	p := newPair(t, "a key")
	rapid.Check(t, func(t *rapid.T) {
		p.mutex.Lock()
		clear(p.senders)
		p.mutex.Unlock()
		var recorded [][]byte
		for range 20 {
			pause := rapid.SampledFrom([]time.Duration{0, time.Hour}).Draw(t, "pause")
			clock := rapid.Int64Range(1, 50).Draw(t, "clock")
			data := p.broadcast(1, uint64(clock))
			if rapid.Bool().Draw(t, "announces") {
				state := State{Starts: rapid.IntRange(1, 5).Draw(t, "starts"), Clock: time.Duration(clock)}
				data = p.announcement(1, rapid.Int64Range(1, 3).Draw(t, "process"), state)
			}
			p.accepts(pause, data)
			recorded = append(recorded, data)
			before := p.Dropped()[stale]
			if p.accepts(pause, rapid.SampledFrom(recorded).Draw(t, "replay")) || p.Dropped()[stale] != before+1 {
				t.Fatal("a replay was not refused")
			}
		}
	})
}
