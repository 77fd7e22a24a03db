package realnet

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"electsim/election"
	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/results"
)

// never is later than any run's end, with room to add a delay.
const never = time.Duration(1 << 62)

// Config describes one run's radio.
type Config struct {
	World *mobility.World
	// Range is in metres.
	Range float64
	// MaxLag is how far the run may fall behind the wall clock before it fails.
	MaxLag time.Duration
	// Random decides which receptions are lost.
	Random *rand.Rand
}

// medium is the network under a radio's sockets.
type medium interface {
	// setLink opens or blocks a pair, by the next commit at the latest.
	setLink(a, b int, open bool)
	commit() error
	// blocks reports whether the receiver must drop a pair's frames, because the network itself cannot block them.
	// It is called from any goroutine.
	blocks(a, b int) bool
	// start is called as the run's clock starts.
	start(clock func() time.Duration, lag *lagMeter)
	close() error
}

// Radio is a radio.Radio whose time is the wall clock's. Advance waits for that clock. When the machine is
// too slow, events keep their scheduled times in the log but happen later. That delay is the run's lag.
type Radio struct {
	ctx       context.Context
	medium    medium
	endpoints []*Endpoint
	inbox     *Inbox
	lag       lagMeter
	// origin is time 0. It is set by the first Advance that goes further, before any frame is sent.
	origin atomic.Pointer[time.Time]
	// commands are in time order.
	commands []command
	alarm    *time.Timer

	lossMutex sync.Mutex
	loss      float64
	random    *rand.Rand
}

type command struct {
	at time.Duration
	do func()
	// frame is set if the command sends one.
	frame *radio.Frame
}

func newRadio(ctx context.Context, config Config, m medium, sockets []*net.UDPConn) *Radio {
	r := &Radio{
		ctx: ctx, medium: m, random: config.Random, alarm: time.NewTimer(never),
		lag: lagMeter{limit: config.MaxLag, counts: map[time.Duration]int64{}},
	}
	r.inbox = NewInbox(r.now)
	for id, conn := range sockets {
		r.endpoints = append(r.endpoints, newEndpoint(conn, attachment{}, EndpointConfig{
			ID: id, Inbox: r.inbox,
			hears: func(from int) bool { return !m.blocks(from, id) && !r.loses() },
		}))
	}
	return r
}

func (r *Radio) now() time.Duration {
	origin := r.origin.Load()
	if origin == nil {
		return 0
	}
	return time.Since(*origin)
}

func (r *Radio) loses() bool {
	r.lossMutex.Lock()
	defer r.lossMutex.Unlock()
	return r.loss > 0 && r.random.Float64() < r.loss
}

func (r *Radio) schedule(c command) {
	place := sort.Search(len(r.commands), func(i int) bool { return r.commands[i].at > c.at })
	r.commands = slices.Insert(r.commands, place, c)
}

// Send implements radio.Radio.
func (r *Radio) Send(frame radio.Frame) {
	r.schedule(command{at: frame.At, frame: &frame, do: func() { r.endpoints[frame.From].Send(frame) }})
}

// SetPower implements radio.Radio.
func (r *Radio) SetPower(at time.Duration, node int, on bool) {
	if !on {
		r.commands = slices.DeleteFunc(r.commands, func(c command) bool {
			return c.frame != nil && c.frame.From == node && c.at > at
		})
	}
	r.schedule(command{at: at, do: func() { r.endpoints[node].SetPower(on) }})
}

// SetLink implements radio.Radio.
func (r *Radio) SetLink(at time.Duration, a, b int, open bool) {
	r.schedule(command{at: at, do: func() { r.medium.setLink(min(a, b), max(a, b), open) }})
}

// SetLoss implements radio.Radio. Acknowledgements are lost too.
func (r *Radio) SetLoss(at time.Duration, probability float64) {
	r.schedule(command{at: at, do: func() {
		r.lossMutex.Lock()
		defer r.lossMutex.Unlock()
		r.loss = probability
	}})
}

// Advance implements radio.Radio. It fails with a *LagError once the run is too late.
func (r *Radio) Advance(deadline time.Duration) (time.Duration, []radio.Report, error) {
	if deadline == 0 {
		return 0, nil, nil
	}
	if r.origin.Load() == nil {
		if err := r.startClock(); err != nil {
			return 0, nil, err
		}
	}
	for {
		// The clock is read first, so that every report from before now is in the inbox.
		now := r.now()
		deadline = min(deadline, r.inbox.firstToAnswer()+election.ProcessingDelay)
		if err := r.runCommands(min(now+1, deadline)); err != nil {
			return 0, nil, err
		}
		if now >= deadline {
			r.lag.record(deadline, r.now())
			return deadline, r.inbox.Take(deadline), r.lag.err()
		}
		wake := deadline
		if len(r.commands) > 0 {
			wake = min(wake, r.commands[0].at)
		}
		r.alarm.Reset(wake - r.now())
		select {
		case <-r.alarm.C:
		case <-r.inbox.Arrived():
		case <-r.ctx.Done():
			return 0, nil, r.ctx.Err()
		}
	}
}

// startClock first sets up the world of time 0, which is no part of the run's lag.
func (r *Radio) startClock() error {
	for len(r.commands) > 0 && r.commands[0].at == 0 && r.commands[0].frame == nil {
		r.commands[0].do()
		r.commands = r.commands[1:]
	}
	if err := r.medium.commit(); err != nil {
		return err
	}
	r.origin.Store(new(time.Now()))
	r.medium.start(r.now, &r.lag)
	return nil
}

// runCommands carries out the commands from before a time.
func (r *Radio) runCommands(before time.Duration) error {
	for len(r.commands) > 0 && r.commands[0].at < before {
		c := r.commands[0]
		r.commands[0], r.commands = command{}, r.commands[1:]
		c.do()
		// The link changes of one instant go to the medium together, and before its frames.
		if len(r.commands) > 0 && r.commands[0].at == c.at && r.commands[0].frame == nil {
			continue
		}
		if err := r.medium.commit(); err != nil {
			return err
		}
		r.lag.record(c.at, r.now())
	}
	return nil
}

// Sample implements radio.Radio. A socket shows neither airtime nor why a frame was lost, so it is empty.
func (r *Radio) Sample() (radio.Sample, error) { return radio.Sample{}, nil }

// Lag sums up the run so far.
func (r *Radio) Lag() results.Lag { return r.lag.summary() }

// Overflows counts the datagrams that this machine had no room to send or to receive.
func (r *Radio) Overflows() int64 {
	var count int64
	for _, endpoint := range r.endpoints {
		dropped := endpoint.Dropped()
		count += dropped[noRoom] + dropped[unsent]
	}
	return count
}

// Close implements radio.Radio, and removes the network.
func (r *Radio) Close() error {
	r.alarm.Stop()
	var err error
	for _, endpoint := range r.endpoints {
		err = errors.Join(err, endpoint.Close())
	}
	return errors.Join(err, r.medium.close())
}
