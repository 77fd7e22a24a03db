// Package device runs one node of an algorithm on a real network interface, with no simulator or broker.
// It is the bridge for a world of one node: the same agent and link layer, on the wall clock.
//
// One goroutine runs the loop in device.go. life.go steps the algorithm, storage.go keeps the state file,
// recovery.go brings the node back after a fault, and drops.go reports the datagrams that were dropped.
//
// Its names are for electsim's own packages: other programs go through package cli.
package device

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"electsim/agent"
	"electsim/bridge/internal/clock"
	"electsim/bridge/internal/link"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	"electsim/internal/seed"
	"electsim/internal/wire"
	"electsim/realnet"
)

// maxStall is the longest pause, as after Ctrl-Z, after which a node carries on. After a longer one its
// neighbours have timed it out, so it restarts as after a crash.
const maxStall = 10 * time.Second

// Config is one node.
type Config struct {
	scenario.Device
	Algorithm election.Algorithm
	ID        int
	Value     float64

	Interface string
	Port      int
	// Key may be empty.
	Key []byte
	// StateFile keeps what must outlive the process.
	StateFile string

	Log eventlog.Sink
	// Notify tells the user of a problem that does not stop the node. Neither it nor Log may block.
	Notify func(text string)
}

type device struct {
	Config
	declared election.Declaration
	storage  *storage
	clock    clock.Clock
	inbox    *realnet.Inbox
	endpoint *realnet.Endpoint
	station  *link.Station
	host     *agent.Host
	life     *life
	drops    drops

	lastRecovery  time.Time
	interfaceLost bool
	// err is the first failure; it ends the loop.
	err error
}

// Run runs the node until the context ends, which is no error.
func Run(ctx context.Context, config Config) error {
	d := &device{Config: config, declared: config.Algorithm.Declared(config.Params)}
	d.drops.counted = map[string]int64{}
	var err error
	d.storage, err = openStorage(config.StateFile)
	if err != nil {
		return err
	}
	d.inbox = realnet.NewInbox(d.storage.now)
	d.endpoint, err = realnet.Listen(config.Interface, config.Port, realnet.EndpointConfig{
		ID: config.ID, Network: networkOf(d.declared), Key: config.Key, Inbox: d.inbox,
	})
	if err != nil {
		return err
	}
	d.station = d.newStation()
	setup := wire.Setup{Algorithm: d.declared.Name, Params: config.Params, Nodes: d.ids()}
	d.host = agent.NewHost(config.Algorithm, setup)
	err = d.host.Guard(func() error { return d.loop(ctx) })
	return errors.Join(err, d.endpoint.Close())
}

func (d *device) newStation() *link.Station {
	return link.NewStation(link.Config{
		ID: d.ID, Settings: d.Link, Source: seed.Source{Seed: rand.Int64()},
		Clock: &d.clock, Radio: d, User: d,
		FirstEpoch: d.storage.firstEpoch(),
		OnEpoch: func(epoch uint64) {
			d.fail(d.storage.reserveEpoch(epoch))
			d.announce() // at once, in case the file is lost before the next announcement
		},
	})
}

// networkOf names what nodes must share to read each other's messages. Kinds travel as their places in the list.
func networkOf(declared election.Declaration) string {
	network := declared.Name
	for _, kind := range declared.Kinds {
		network += " " + kind.Name
	}
	return network
}

// ids is how many ids there may be.
func (d *device) ids() int {
	if d.Nodes > 0 {
		return d.Nodes
	}
	return realnet.MaxID + 1
}

func (d *device) loop(ctx context.Context) error {
	d.clock.MoveTo(d.storage.now())
	d.switchOn()
	d.every(savePeriod, d.saveClock)
	d.every(dropsPeriod, d.logDrops)
	d.every(announcePeriod, d.announce)
	d.every(interfacePeriod, d.followInterface)
	alarm := time.NewTimer(0)
	defer alarm.Stop()
	for d.err == nil && ctx.Err() == nil {
		select {
		case <-alarm.C:
		case <-d.inbox.Arrived():
		case <-ctx.Done():
		}
		d.catchUp(d.storage.now())
		d.recoverState()
		alarm.Reset(d.clock.NextDelayed() - d.storage.now())
	}
	d.logDrops()
	d.switchOff()
	return d.err
}

// catchUp does, in time order, all that has come due or been heard.
func (d *device) catchUp(now time.Duration) {
	if stall := now - d.clock.NextDelayed(); stall > maxStall {
		d.Notify(fmt.Sprintf("the node was suspended for %v, and restarts", stall.Round(time.Second)))
		d.switchOff()
		d.restart()
		return
	}
	reports := d.inbox.Take(now)
	for i := range reports {
		report := &reports[i]
		d.clock.RunDelayed(report.At + 1)
		d.clock.MoveTo(report.At)
		if report.Peer >= d.ids() {
			d.drops.add(unknownID)
		} else if d.station.Handle(report) != nil {
			d.drops.add(malformed)
		}
	}
	d.clock.RunDelayed(now)
	d.clock.MoveTo(now)
}

// restart switches a node on that is off, at the present time. What it heard before that is discarded.
func (d *device) restart() {
	now := d.storage.now()
	d.inbox.Take(now)
	d.clock.RunDelayed(now)
	d.clock.MoveTo(now)
	d.switchOn()
}

// every repeats a step for as long as the node runs.
func (d *device) every(period time.Duration, do func()) {
	d.clock.At(d.storage.now()+period, func() {
		do()
		d.every(period, do)
	})
}

// saveClock does not stop the node if the disk is full. The stored clock is then old, which the neighbours correct
// after a restart.
func (d *device) saveClock() {
	if err := d.storage.save(); err != nil {
		d.Notify(err.Error())
	}
}

// Send implements link.Radio.
func (d *device) Send(frame radio.Frame) {
	d.during(frame.At, func() { d.endpoint.Send(frame) })
}

// record stamps an event with the system's time, since the node's own clock may have been raised far beyond it.
func (d *device) record(event eventlog.Event) {
	event.T, event.Node = time.Duration(time.Now().UnixNano()), d.ID
	d.Log.Record(&event)
}

func (d *device) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}
