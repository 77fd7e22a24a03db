package realnet

import (
	"maps"
	"net"
	"net/netip"
	"testing"
	"time"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
	"electsim/realnet/internal/namespaces"
	"electsim/realnet/internal/socket"
)

// pair is node 0's endpoint and a bare socket that it hears, in namespaces of their own.
type pair struct {
	*Endpoint
	t     *testing.T
	other *net.UDPConn
	// skipped moves the endpoint's clock on. The endpoint's mutex guards it.
	skipped time.Duration
}

func newPair(t *testing.T, key string) *pair {
	t.Helper()
	needNamespaces(t)
	network, err := namespaces.Build(2)
	if err == nil {
		err = network.Apply([]namespaces.Change{{A: 0, B: 1, Open: true}})
	}
	if err != nil {
		t.Fatal(err)
	}
	p := &pair{t: t, other: network.Sockets[1]}
	attached := attachment{name: "air0", addresses: []netip.Addr{netip.MustParseAddr("10.0.0.1")}}
	p.Endpoint = newEndpoint(network.Sockets[0], attached, EndpointConfig{
		Network: "vkt", Key: []byte(key), Inbox: NewInbox(func() time.Duration { return p.skipped }),
	})
	p.SetPower(true)
	t.Cleanup(func() { _, _, _ = p.Close(), p.other.Close(), network.Close() })
	return p
}

func (p *pair) broadcast(from int, sequence uint64) []byte {
	return p.encode(datagram.Datagram{From: from, To: radio.Everyone, Sequence: sequence, Frame: []byte{1}})
}

// accepts hands the endpoint a datagram, a while after the last.
func (p *pair) accepts(after time.Duration, data []byte) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.skipped += after
	p.receive(data, netip.MustParseAddrPort("10.0.0.2:61500"))
	return len(p.config.Inbox.Take(never)) > 0
}

func TestBadDatagramsAreCountedAndDropped(t *testing.T) {
	p := newPair(t, "a key")
	good := p.broadcast(1, 5)
	frame := datagram.Datagram{From: 1, To: radio.Everyone, Sequence: 9, Frame: []byte{1}}
	for _, data := range [][]byte{
		{}, []byte("hello"), good[:len(good)-1], append(p.broadcast(1, 6), make([]byte, 60_000)...),
		datagram.NewCodec("hatzis", p.config.Key).Encode(frame), datagram.NewCodec("vkt", nil).Encode(frame),
		p.broadcast(0, 5), good, good, p.broadcast(1, 4), p.broadcast(2, 1),
	} {
		if err := socket.Send(p.other, data, p.everyone); err != nil {
			t.Fatal(err)
		}
	}
	want := map[string]int64{
		"foreign": 2, "truncated": 1, "oversized": 1, "other_algorithm": 1, "wrong_key": 1, sameID: 1, stale: 2,
	}
	var heard []radio.Report
	for deadline := time.Now().Add(time.Minute); len(heard) < 2 || !maps.Equal(p.Dropped(), want); {
		if time.Now().After(deadline) {
			t.Fatalf("heard %+v and dropped %v, want %v", heard, p.Dropped(), want)
		}
		time.Sleep(time.Millisecond)
		heard = append(heard, p.config.Inbox.Take(never)...)
	}
	if len(heard) != 2 || heard[0].Peer != 1 || heard[1].Peer != 2 {
		t.Errorf("heard %+v", heard)
	}
}

func TestAKeyStopsReplaysForGood(t *testing.T) {
	for key, want := range map[string]bool{"a key": false, "": true} {
		p := newPair(t, key)
		if !p.accepts(0, p.broadcast(1, 5)) || p.accepts(time.Second, p.broadcast(1, 5)) {
			t.Errorf("with the key %q a frame is not taken exactly once", key)
		}
		if got := p.accepts(time.Hour, p.broadcast(1, 5)); got != want {
			t.Errorf("with the key %q, an hour later: accepted is %v", key, got)
		}
	}
}

func TestMemoryIsBounded(t *testing.T) {
	p := newPair(t, "")
	for id := 1; id <= 4*maxSenders; id++ {
		if got := p.accepts(0, p.broadcast(id, 1)); got != (id <= maxSenders) {
			t.Fatalf("sender %d: accepted is %v", id, got)
		}
	}
	if !p.accepts(time.Minute, p.broadcast(5000, 1)) || len(p.senders) != 1 {
		t.Errorf("silent senders keep their places: %d are left", len(p.senders))
	}

	p.mutex.Lock()
	for sequence := range uint64(2 * maxWaitingFrames) {
		p.receive(p.broadcast(1, sequence+1), netip.AddrPort{})
	}
	p.mutex.Unlock()
	if waiting := len(p.config.Inbox.Take(never)); waiting != maxWaitingFrames {
		t.Errorf("%d frames waited", waiting)
	}

	for range maxQueued + 3 {
		p.Send(radio.Frame{To: 9, Data: []byte{1}})
	}
	if refused := len(only(p.config.Inbox.Take(never), radio.Abandoned)); refused < 3 {
		t.Errorf("%d unicasts were refused", refused)
	}
}
