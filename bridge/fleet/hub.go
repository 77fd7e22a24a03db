package fleet

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

// Time-outs, in beats of half a second.
const (
	dialBeats      = 6   // for a broker that is still starting
	firstHostBeats = 120 // for the first host
	settleBeats    = 3   // for more external hosts after the first
	silentBeats    = 16  // before a broker or a host counts as frozen
	returnBeats    = 30  // for a lost broker or host to come back
	repeatBeats    = 3   // before a step is sent again
	answerBeats    = 30  // for a live host to answer a step, or to say that it is working on it
)

// hub is a campaign's connection to a broker. It publishes a call at every beat. Getting its own call back
// shows that the broker is alive, and each host that is alive answers with a hello.
type hub struct {
	Options
	address broker.Address
	member  broker.Member
	hurry   chan struct{}
	cores   int
	// batched counts the open sessions whose steps may wait for each other.
	batched atomic.Int64

	mutex sync.Mutex
	// conn is nil while the broker is unreachable, and connErr then says why.
	conn    *broker.Conn
	batcher *broker.Batcher
	connErr error
	// unheard counts the beats since anything came from the broker.
	unheard  int
	hosts    map[string]*host
	sessions map[string]*session
	// refused holds why each host that broke a rule in its hello is not used.
	refused map[string]error
	// changed is closed and replaced when a host joins.
	changed chan struct{}
	opened  int
}

func newHub(options Options, address broker.Address, group, name string) *hub {
	h := &hub{
		Options: options, address: address, hurry: make(chan struct{}, 1), changed: make(chan struct{}),
		cores: runtime.GOMAXPROCS(0),
		hosts: map[string]*host{}, sessions: map[string]*session{}, refused: map[string]error{},
	}
	h.member = broker.Member{Group: group, Name: name, Receive: h.receive}
	return h
}

func (h *hub) firstDial(ctx context.Context) (*broker.Conn, error) {
	for giveUp := time.Now().Add(dialBeats * h.beat); ; time.Sleep(h.beat / 5) {
		conn, err := broker.Dial(ctx, h.address, h.member)
		switch {
		case err == nil:
			return conn, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case badinput.Is(err) || time.Now().After(giveUp):
			return nil, badinput.Mark(err)
		}
	}
}

// run keeps the campaign on the broker until ctx ends.
func (h *hub) run(ctx context.Context, conn *broker.Conn) {
	for conn != nil {
		h.setConn(conn, nil)
		h.callRoll(ctx, conn)
		if ctx.Err() != nil {
			conn.Close()
			return
		}
		h.setConn(nil, fmt.Errorf("lost the broker %v: %w", h.address, conn.Err()))
		conn = h.redial(ctx)
	}
}

func (h *hub) redial(ctx context.Context) *broker.Conn {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(h.beat / 2):
		}
		if conn, err := broker.Dial(ctx, h.address, h.member); err == nil {
			h.notef("the broker %v is back", h.address)
			return conn
		}
	}
}

// setConn replaces the connection. Every session and host of the old one is dropped.
func (h *hub) setConn(conn *broker.Conn, connErr error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.conn, h.connErr, h.unheard = conn, connErr, 0
	if conn != nil {
		h.batcher = conn.NewBatcher()
	}
	for _, s := range h.sessions {
		s.fail(connErr)
	}
	clear(h.sessions)
	clear(h.hosts)
}

func (h *hub) callRoll(ctx context.Context, conn *broker.Conn) {
	beats := time.NewTicker(h.beat)
	defer beats.Stop()
	for {
		go conn.Send(broker.Everyone, h.call()) // a frozen broker must not hold up the count of its silence
		select {
		case <-ctx.Done():
			return
		case <-conn.Done():
			return
		case <-h.hurry:
		case <-beats.C:
			if !conn.Assembling() && !h.countBeat() {
				conn.Abort(fmt.Errorf("it has been silent for %v, and seems frozen", silentBeats*h.beat))
				return
			}
		}
	}
}

// callSoon asks for a call before the next beat.
func (h *hub) callSoon() {
	select {
	case h.hurry <- struct{}{}:
	default:
	}
}

// countBeat drops the hosts that have been silent for too long, and reports whether the broker is alive.
// A beat in which the broker delivered nothing does not count against the hosts.
func (h *hub) countBeat() bool {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.unheard++
	if h.unheard > 1 {
		return h.unheard <= silentBeats
	}
	for _, host := range h.hosts {
		host.unheard++
		if host.unheard > silentBeats {
			h.drop(host, fmt.Errorf("has been silent for %v: it is frozen, or stuck in its algorithm", silentBeats*h.beat))
		}
	}
	return true
}

func (h *hub) receive(conn *broker.Conn, from string, message *wire.Message, err error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if conn != h.conn {
		return
	}
	h.unheard = 0
	host := h.hosts[from]
	if host == nil {
		// A hello that is not valid JSON is probably from an agent that someone is writing, so say what is wrong.
		if message.Type == wire.HelloMessage || err != nil && bytes.Contains(message.Payload, []byte(wire.HelloMessage)) {
			h.admit(from, message, err)
		}
		return
	}
	host.unheard = 0
	switch s := h.sessions[message.Session]; {
	case message.Type == wire.BatchMessage:
		for _, record := range message.Records {
			if s := h.sessions[record.Session]; s != nil {
				s.receive(from, record, nil)
			}
		}
	case s != nil:
		s.receive(from, message, err)
	case err != nil && message.Session == "":
		h.failSessions(host, err) // there is no telling which of them it was for
	case message.Type == wire.PartMessage:
		for _, s := range h.sessions {
			if sh := s.share(from); sh != nil {
				sh.waited = min(sh.waited, 0) // the answer may be this message, or behind it
			}
		}
	case message.Type == wire.GoneMessage:
		h.drop(host, errors.New("has died or been stopped"))
	case message.Digest != "" && message.Digest != host.digest:
		h.drop(host, errors.New("has been replaced by another program of the same name"))
	}
}

// runsPerBatch is half of the runs that the cores have no room for. So while one batch is with the hosts and the next
// is filling up, each core still has a run to work on.
func (h *hub) runsPerBatch() int { return (int(h.batched.Load()) - h.cores) / 2 }

// await calls ready with the mutex held, whenever a host joins and at every beat, until it
// reports true or the beats have run out.
func (h *hub) await(ctx context.Context, beats int, ready func(waited int) bool) (bool, error) {
	// Calls come faster meanwhile, so that a host that has just connected is found at once.
	const callsPerBeat = 20
	ticks := time.NewTicker(h.beat / callsPerBeat)
	defer ticks.Stop()
	for tick := 0; ; {
		h.mutex.Lock()
		done, changed := ready(tick/callsPerBeat), h.changed
		h.mutex.Unlock()
		if done || tick >= beats*callsPerBeat {
			return done, nil
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-changed:
		case <-ticks.C:
			tick++
			if tick < callsPerBeat {
				h.callSoon()
			}
		}
	}
}
