// Package link is one node's link layer. On top of a radio that loses frames it gives what the algorithms'
// proofs assume: known neighbours (neighbours.go), reliable FIFO unicast (reliable.go) and messages of any
// size (frame.go). With link.routing, unicasts also reach other nodes (routed.go). docs/link-layer.md describes it.
//
// A Station learns nothing that did not reach it in a frame, and knows neither the world nor other
// stations. So it runs as well alone on a real socket as in a simulation.
package link

import (
	"math/rand/v2"
	"time"

	"electsim/election"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	"electsim/internal/seed"
)

// Clock runs a station's steps, one at a time and never during another call of the station.
type Clock interface {
	Now() time.Duration
	At(at time.Duration, do func())
}

// Radio takes a station's frames, each for its own time. Its reports go to Station.Handle.
type Radio interface {
	Send(frame radio.Frame)
}

// User is the layer above. It must not call the station back before it has returned.
type User interface {
	LinkChanged(node, peer int, up bool)
	Deliver(node, from int, message Message)
}

// Message is an algorithm's message on its way.
type Message struct {
	// Kind is an index into the algorithm's declaration.
	Kind int
	Data []byte
	// Sent is when the sender's station got it. A real radio does not carry it.
	Sent time.Duration
	// Signal is the strength in dBm with which its last frame arrived, where the radio measures that.
	Signal float64
}

// Size includes the byte that names the kind.
func (m Message) Size() int { return 1 + len(m.Data) }

// Config is all that a station knows of its surroundings.
type Config struct {
	ID         int
	Settings   scenario.Link
	Background scenario.Background
	Source     seed.Source
	Clock      Clock
	Radio      Radio
	User       User
	// Senses, if set, says whether a node that is heard now is near enough to be a neighbour.
	// It stands for a threshold on the signal's strength.
	Senses func(peer int) bool
	// Queued, if set, is kept up to date with the frames that wait for an acknowledgement.
	// Stations may share it.
	Queued *int64
	// OnEpoch, if set, is called before the station uses an epoch above all its earlier ones. A station that
	// replaces it after a real crash must get a FirstEpoch above the last of these.
	OnEpoch    func(epoch uint64)
	FirstEpoch uint64
}

// Station is one node's link layer. It starts switched off.
type Station struct {
	Config
	hello time.Duration
	// Hellos and background traffic have their own streams, so that their times do not depend on the algorithm.
	helloRandom, backgroundRandom, jitterRandom *rand.Rand

	on bool
	// switches counts the times that the station was switched, so that a scheduled step can tell that it is stale.
	switches int
	// peers are the nodes heard lately, by ascending id.
	peers []*peer
	// nextEpoch exceeds the epoch of every link that the station has given up. It survives SwitchOff,
	// as a counter in stable storage would.
	nextEpoch uint64
	// unusedEpoch exceeds every epoch that OnEpoch has been told.
	unusedEpoch uint64
	// These say that expirePeers and breakOnFailure have a step on the clock.
	expiryScheduled, extraHelloScheduled bool
	// bodies numbers the hellos and messages sent, for their fragments.
	bodies uint64
	// routedPeers is nil without link.routing. serials numbers the frames sent to them, and survives SwitchOff.
	routedPeers map[int]*routedPeer
	serials     uint64

	promptLane, jitteredLane lane
}

// lane keeps frames in order and 1 ns apart, since the MAC may reorder those that it gets at one instant.
type lane struct{ last time.Duration }

// admit returns the time at which a frame that is ready at a time goes to the MAC.
func (l *lane) admit(ready time.Duration) time.Duration {
	l.last = max(ready, l.last+1)
	return l.last
}

// NewStation returns a station that is switched off.
func NewStation(config Config) *Station {
	if config.Queued == nil {
		config.Queued = new(int64)
	}
	var routedPeers map[int]*routedPeer
	if config.Settings.Routed() {
		routedPeers = map[int]*routedPeer{}
	}
	return &Station{
		routedPeers:      routedPeers,
		Config:           config,
		hello:            time.Duration(config.Settings.Hello),
		helloRandom:      config.Source.Stream("hello", config.ID),
		backgroundRandom: config.Source.Stream("background", config.ID),
		jitterRandom:     config.Source.Stream("jitter", config.ID),
		nextEpoch:        config.FirstEpoch,
	}
}

// SwitchOn starts a station that is off, with no neighbours.
func (st *Station) SwitchOn() {
	st.on = true
	if st.hello > 0 {
		st.scheduleHello(st.Clock.Now() + time.Duration(st.helloRandom.Int64N(int64(st.hello))))
	}
	if st.Background.Rate > 0 {
		st.scheduleBackground()
	}
}

// SwitchOff drops the station's links and queued frames, and does not tell its user.
func (st *Station) SwitchOff() {
	st.on = false
	st.switches++
	for _, p := range st.peers {
		st.breakLink(p)
	}
	st.peers = nil
	st.resetRoutedPeers()
	st.expiryScheduled = false
	st.extraHelloScheduled = false
}

// Send takes a message for one node, or for radio.Everyone.
func (st *Station) Send(to int, m Message) {
	body := append(make([]byte, 0, m.Size()), byte(m.Kind))
	body = append(body, m.Data...)
	if to == radio.Everyone {
		st.broadcast(body)
	} else if st.Settings.Routed() {
		st.sendNumbered(to, body)
	} else if p := st.peer(to); p != nil && p.up && st.Settings.Reliable {
		st.enqueue(p, st.fragment(reliableFrame, body))
	} else {
		st.transmitAll(to, &st.promptLane, st.Clock.Now(), st.fragment(datagramFrame, body))
	}
}

func (st *Station) broadcast(body []byte) {
	lane, at := &st.promptLane, st.Clock.Now()
	if jitter := st.Settings.Jitter.Std(); jitter > 0 {
		lane = &st.jitteredLane
		at += time.Duration(st.jitterRandom.Int64N(int64(jitter)))
	}
	st.transmitAll(radio.Everyone, lane, at, st.fragment(broadcastFrame, body))
}

// Handle takes a reception, or the radio's verdict on a unicast. The error is ErrMalformed, after which
// the station goes on as if the frame had been lost.
func (st *Station) Handle(report *radio.Report) error {
	if !st.on || report.Kind == radio.Transmitted {
		return nil
	}
	f, err := decodeFrame(report.Data)
	if err != nil {
		return err
	}
	switch {
	case f.hasSerial() && !st.Settings.Routed():
		return ErrMalformed
	case report.Kind != radio.Received:
		st.onUnicastReport(report, &f)
	case f.hasSerial():
		st.receiveNumbered(report, &f)
	default:
		return st.receive(report, &f)
	}
	return nil
}

func (st *Station) receive(report *radio.Report, f *frame) error {
	from := st.hear(report.Peer)
	if f.frameType == reliableFrame && !st.accept(from, f) {
		return nil
	}
	body, whole := from.assemblies[f.frameType].add(f)
	if !whole {
		return nil
	}
	if f.frameType == helloFrame {
		return st.readHello(from, body)
	}
	st.deliver(report, body)
	return nil
}

func (st *Station) deliver(last *radio.Report, body []byte) {
	st.User.Deliver(st.ID, last.Peer, Message{
		Kind: int(body[0]), Data: body[1:], Sent: time.Duration(last.Tag), Signal: last.Signal,
	})
}

func (st *Station) fragment(t frameType, body []byte) []frame {
	st.bodies++
	return fragment(t, st.bodies, body)
}

func (st *Station) transmitAll(to int, lane *lane, at time.Duration, frames []frame) {
	for i := range frames {
		st.transmit(to, lane, at, &frames[i], st.Clock.Now())
	}
}

func (st *Station) transmit(to int, lane *lane, at time.Duration, f *frame, sent time.Duration) {
	class := radio.MessageFrame
	if f.frameType == helloFrame {
		class = radio.HelloFrame
	}
	st.Radio.Send(radio.Frame{At: lane.admit(at), From: st.ID, To: to, Class: class, Tag: int64(sent), Data: f.encode()})
}

// afterProcessing is when what the station decides now takes effect. Algorithms have the same delay.
func (st *Station) afterProcessing() time.Duration { return st.Clock.Now() + election.ProcessingDelay }

// later runs a step at a time, unless the station is switched off before.
func (st *Station) later(at time.Duration, do func()) {
	switches := st.switches
	st.Clock.At(at, func() {
		if st.switches == switches {
			do()
		}
	})
}
