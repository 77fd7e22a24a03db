package bridge_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/agent"
	"electsim/bridge"
	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	"electsim/internal/units"
	"electsim/internal/wire"
)

func TestTheEndOfACutLeavesALaterCutInForce(t *testing.T) {
	run := runScript(t, script{}, `
topology: {edges: [[0, 1]]}
faults:
  - {at: 6s, cut: [0, 1], for: 9s}
  - {at: 8s, join: [1, 0]}
  - {at: 11s, cut: [0, 1]}`)
	expect(t, transcript(run, eventlog.Link), `
0s link 0-1 true
6s link 0-1 false
8s link 0-1 true
11s link 0-1 false`)
}

func TestTheEndOfAJoinRestoresWhatWasThere(t *testing.T) {
	run := runScript(t, script{}, `
nodes: 3
topology: {shape: line}
faults:
  - {at: 6s, join: [0, 1], for: 2s}
  - {at: 10s, join: [0, 2], for: 2s}
  - {at: 13s, cut: [1, 2]}
  - {at: 14s, join: [1, 2], for: 2s}`)
	expect(t, transcript(run, eventlog.Link), `
0s link 0-1 true
0s link 1-2 true
10s link 0-2 true
12s link 0-2 false
13s link 1-2 false
14s link 1-2 true
16s link 1-2 false`)
}

const (
	overlapNodes   = 3
	overlapSeconds = 12
)

// witness is a radio that carries nothing and a log, and keeps what each was last told.
type witness struct {
	radio.Radio
	open, linked map[[2]int]bool
	loss         float64
}

func (w *witness) Send(radio.Frame)                             {}
func (w *witness) SetPower(time.Duration, int, bool)            {}
func (w *witness) SetLink(_ time.Duration, a, b int, open bool) { w.open[[2]int{a, b}] = open }
func (w *witness) SetLoss(_ time.Duration, probability float64) { w.loss = probability }
func (w *witness) Sample() (radio.Sample, error)                { return radio.Sample{}, nil }

func (w *witness) Advance(deadline time.Duration) (time.Duration, []radio.Report, error) {
	return deadline, nil, nil
}

func (w *witness) Record(event *eventlog.Event) {
	if event.Type == eventlog.Link {
		w.linked[[2]int{event.Node, event.Peer}] = event.Up
	}
}

func ref(id int) scenario.NodeRef { return scenario.NodeRef(strconv.Itoa(id)) }

func drawOverlappingFault(t *rapid.T) scenario.Fault {
	seconds := func(label string) units.Duration {
		return units.Duration(time.Second) * units.Duration(rapid.IntRange(0, overlapSeconds-2).Draw(t, label))
	}
	fault := scenario.Fault{At: seconds("at"), For: seconds("for")}
	ids := rapid.Permutation([]int{0, 1, 2}).Draw(t, "nodes")
	switch rapid.SampledFrom([]string{"cut", "join", "partition", "loss"}).Draw(t, "kind") {
	case "cut":
		fault.Cut = []scenario.NodeRef{ref(ids[0]), ref(ids[1])}
	case "join":
		fault.Join = []scenario.NodeRef{ref(ids[0]), ref(ids[1])}
	case "partition":
		fault.Partition = &scenario.Partition{Nodes: []scenario.NodeRef{ref(ids[0])}}
	default:
		fault.Loss = rapid.SampledFrom([]float64{0.2, 0.5, 1}).Draw(t, "loss")
	}
	return fault
}

// naiveState works out one pair and the loss at one time, from the list of faults alone.
func naiveState(settings *scenario.Settings, pair [2]int, at units.Duration) (joined, blocked bool, loss float64) {
	a, b := ref(pair[0]), ref(pair[1])
	names := func(ends []scenario.NodeRef) bool {
		return ends != nil && (ends[0] == a && ends[1] == b || ends[0] == b && ends[1] == a)
	}
	var newest *scenario.Fault
	survival := 1 - settings.Radio.Loss
	for _, f := range settings.Faults {
		if at < f.At || f.For > 0 && at >= f.At+f.For {
			continue
		}
		if (names(f.Cut) || names(f.Join)) && (newest == nil || f.At >= newest.At) {
			newest = &f
		}
		if f.Partition != nil && (f.Partition.Nodes[0] == a || f.Partition.Nodes[0] == b) {
			blocked = true
		}
		survival *= 1 - f.Loss
	}
	return newest != nil && newest.Join != nil, blocked || newest != nil && newest.Cut != nil, 1 - survival
}

// overlapWorld has 0 and 1 always near, 1 and 2 near until 5.25 s, and 0 and 2 never.
func overlapWorld(linksGiven bool) *mobility.World {
	const parting = 5250 * time.Millisecond
	world := &mobility.World{LinksGiven: linksGiven}
	for id := range overlapNodes {
		track := mobility.Track{Name: strconv.Itoa(id), Presence: mobility.Always()}
		if !linksGiven {
			track.Waypoints = []mobility.Waypoint{{At: parting, Point: mobility.Point{X: 200 * float64(id)}}}
		}
		world.Tracks = append(world.Tracks, track)
	}
	if linksGiven {
		world.Links = []mobility.LinkChange{{A: 0, B: 1, Up: true}, {A: 1, B: 2, Up: true}, {At: parting, A: 1, B: 2}}
	} else {
		last := &world.Tracks[2]
		last.Waypoints = append(last.Waypoints, mobility.Waypoint{At: parting, Point: mobility.Point{X: 900}})
	}
	return world
}

func TestOverlappingFaultsAgreeWithANaiveModel(t *testing.T) {
	base := loadStepped(t, "algorithms: [vkt]\nnodes: 3\ntopology: {shape: line}\nradio: {model: ideal, loss: 0.1}")
	rapid.Check(t, func(t *rapid.T) {
		linksGiven := rapid.Bool().Draw(t, "links given")
		instance := *base.instance
		instance.World = overlapWorld(linksGiven)
		instance.Settings.Faults = rapid.SliceOfN(rapid.Custom(drawOverlappingFault), 0, 12).Draw(t, "faults")
		seen := &witness{open: map[[2]int]bool{}, linked: map[[2]int]bool{}}
		pairs := [][2]int{{0, 1}, {0, 2}, {1, 2}}
		for _, pair := range pairs {
			seen.open[pair] = !linksGiven
		}
		algorithm := script{}.algorithm()
		agents := agent.NewHost(algorithm, wire.Setup{Nodes: overlapNodes})
		defer agents.Close()
		sim, err := bridge.New(t.Context(), bridge.Config{
			Instance: &instance, Algorithm: algorithm, Agents: agents, Radio: seen, Log: seen,
		})
		if err != nil {
			t.Fatal(err)
		}
		for at := 500 * time.Millisecond; at < 2*overlapSeconds*time.Second; at += time.Second {
			if err := sim.Advance(at); err != nil {
				t.Fatal(err)
			}
			for _, pair := range pairs {
				joined, blocked, loss := naiveState(&instance.Settings, pair, units.Duration(at))
				near := pair == [2]int{0, 1} || pair == [2]int{1, 2} && at < 5*time.Second
				linked := (near || joined && linksGiven) && !blocked
				open := linked || !linksGiven && !blocked
				if seen.linked[pair] != linked || seen.open[pair] != open || math.Abs(seen.loss-loss) > 1e-12 {
					t.Fatalf("at %v, pair %v: linked %v, open %v, loss %v; want %v, %v, %v",
						at, pair, seen.linked[pair], seen.open[pair], seen.loss, linked, open, loss)
				}
			}
		}
	})
}

func TestElectStartsAnElectionOnlyWhereItIsDeclared(t *testing.T) {
	const settings = `
nodes: 3
duration: 30s
topology: {shape: line}
radio: {model: ideal}
faults: [{at: 20s, elect: 1}, {at: 22s, crash: 0}, {at: 23s, elect: 0}]
`
	elections := 0
	for _, send := range simtest.Run(t, "algorithms: [vkt]\nrepetitions: 1"+settings)[0].Of(eventlog.Send) {
		if send.Text == "election" && send.T > 10*time.Second {
			elections++
			if send.Node != 1 || send.T != 20*time.Second+election.ProcessingDelay {
				t.Errorf("an Election from node %d at %v", send.Node, send.T)
			}
		}
	}
	if elections != 2 {
		t.Errorf("%d Elections; want one to each neighbour of node 1", elections)
	}

	// The host of an algorithm that does not declare it would fail on the input.
	for name, want := range map[string][]string{
		"vkt": {"the fault at 23s did nothing: the algorithm was not running at node 0 then"},
		"flooding": {
			"the fault at 20s did nothing: flooding cannot be told to start an election",
			"the fault at 23s did nothing: flooding cannot be told to start an election",
		},
	} {
		loadStepped(t, "algorithms: ["+name+"]"+settings).digest(t, 3, func(sim *bridge.Simulation) {
			must(t, sim.Advance(time.Minute))
			if fmt.Sprintf("%q", sim.Warnings()) != fmt.Sprintf("%q", want) {
				t.Errorf("%s: warnings %q", name, sim.Warnings())
			}
		})
	}
}
