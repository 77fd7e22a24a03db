package ns3glue

import (
	"bytes"
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
)

const ms = time.Millisecond

var builtIn = sync.OnceValues(func() (*Program, error) { return Build(context.Background(), BuildOptions{}) })

func program(t testing.TB) *Program {
	t.Helper()
	p, err := builtIn()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// onLine is the default radio with still nodes at some distances along a line.
func onLine(metres ...float64) Config {
	world := &mobility.World{}
	for _, x := range metres {
		world.Tracks = append(world.Tracks, mobility.Track{Waypoints: []mobility.Waypoint{{Point: mobility.Point{X: x}}}})
	}
	return Config{Radio: scenario.Radio{Model: "802.11b", Range: 250}, World: world, Run: 1, Lookahead: ms}
}

// wandering is the default radio with nodes that dash about a square, and sometimes jump.
func wandering(nodes int, side float64, seed uint64) Config {
	config, random := onLine(), rand.New(rand.NewPCG(seed, 1))
	for range nodes {
		var track mobility.Track
		for at := time.Duration(0); at < time.Minute; at += time.Duration(random.IntN(4)) * 3 * time.Second {
			point := mobility.Point{X: side * random.Float64(), Y: side * random.Float64()}
			track.Waypoints = append(track.Waypoints, mobility.Waypoint{At: at, Point: point})
		}
		config.World.Tracks = append(config.World.Tracks, track)
	}
	config.Run = seed
	return config
}

// rig is a radio whose nodes are all switched on, and that fails its test on any error.
type rig struct {
	radio.Radio
	t   testing.TB
	now time.Duration
}

func start(t testing.TB, config Config) *rig { return startProgram(t, program(t), config) }

func startProgram(t testing.TB, p *Program, config Config) *rig {
	t.Helper()
	air, err := p.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = air.Close() })
	for node := range config.World.Tracks {
		air.SetPower(0, node, true)
	}
	return &rig{Radio: air, t: t}
}

func (r *rig) send(at time.Duration, from, to, size int) {
	r.Send(radio.Frame{At: at, From: from, To: to, Tag: int64(at), Data: bytes.Repeat([]byte{byte(from)}, size)})
}

func (r *rig) runUntil(end time.Duration) (all reports) {
	r.t.Helper()
	for r.now < end {
		reached, some, err := r.Advance(end)
		if err != nil {
			r.t.Fatal(err)
		}
		r.now, all = reached, append(all, some...)
	}
	return all
}

func (r *rig) sample() radio.Sample {
	r.t.Helper()
	sample, err := r.Sample()
	if err != nil {
		r.t.Fatal(err)
	}
	return sample
}

type reports []radio.Report

func (all reports) of(kind radio.ReportKind) reports {
	return slices.DeleteFunc(slices.Clone(all), func(r radio.Report) bool { return r.Kind != kind })
}

func (all reports) nodes() (nodes []int) {
	for _, report := range all {
		nodes = append(nodes, report.Node)
	}
	return nodes
}

// order is a command and its time.
type order struct {
	at   time.Duration
	give func(*rig)
}

// storm returns seeded commands in time order. Frames come in bursts, many at one instant, so that
// they overlap in every way; among them nodes crash, links are cut and loss comes and goes.
func storm(nodes, frames int, seed uint64) (orders []order) {
	random := rand.New(rand.NewPCG(seed, 2))
	gaps := []time.Duration{0, 0, time.Microsecond, 4 * time.Microsecond, 100 * time.Microsecond, ms, 2 * ms, 30 * ms}
	var now time.Duration
	for range frames {
		now += gaps[random.IntN(len(gaps))]
		at, node, size := now, random.IntN(nodes), 1+random.IntN(300)
		other := (node + 1 + random.IntN(nodes-1)) % nodes
		switch dice := random.IntN(100); {
		case dice < 3:
			back := at + gaps[random.IntN(len(gaps))]
			orders = append(orders,
				order{at, func(r *rig) { r.SetPower(at, node, false) }}, order{back, func(r *rig) { r.SetPower(back, node, true) }})
		case dice < 8:
			orders = append(orders, order{at, func(r *rig) { r.SetLink(at, node, other, dice > 3) }})
		case dice < 9:
			orders = append(orders, order{at, func(r *rig) { r.SetLoss(at, float64(size%2)/5) }})
		case dice < 25:
			orders = append(orders, order{at, func(r *rig) { r.send(at, node, other, size) }})
		default:
			orders = append(orders, order{at, func(r *rig) { r.send(at, node, radio.Everyone, size) }})
		}
	}
	slices.SortStableFunc(orders, func(a, b order) int { return int(a.at - b.at) })
	return orders
}

// outcome is all that can be seen of a run.
type outcome struct {
	reports reports
	sample  radio.Sample
}

// play gives all commands at the start, and runs until the air is quiet.
func (r *rig) play(orders []order) outcome {
	r.t.Helper()
	for _, o := range orders {
		o.give(r)
	}
	return outcome{r.runUntil(orders[len(orders)-1].at + time.Second), r.sample()}
}
