package logtest

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"pgregory.net/rapid"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
)

// Chaos generates logs of a few nodes in which anything may happen in any order, often at one instant.
// Now and then all name one node, so that promises are kept as well as broken.
func Chaos() *rapid.Generator[[]eventlog.Event] {
	return rapid.Custom(func(t *rapid.T) []eventlog.Event {
		nodes := rapid.IntRange(1, 12).Draw(t, "nodes")
		header := Header(nodes)
		header.Start, header.Warmup = 2*time.Second, time.Duration(rapid.IntRange(0, 8).Draw(t, "warmup"))*time.Second
		header.Battery = rapid.IntRange(0, 7).Draw(t, "battery") == 7
		header.Criterion = rapid.SampledFrom([]election.Criterion{
			election.ByCloseness, election.ByValue, "", election.ByID, election.BySmallestID,
		}).Draw(t, "criterion")
		if header.Criterion == "" {
			header.Promise = rapid.SampledFrom([]election.Promise{
				election.Agreement, election.Uniqueness, election.WithinHops,
			}).Draw(t, "promise")
			header.Hops = rapid.IntRange(1, 3).Draw(t, "hops")
		}
		c := chaos{
			Rand: rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), nodes: nodes,
			density: rapid.Float64Range(0.1, 0.8).Draw(t, "density"),
		}
		for id := range nodes {
			c.add(eventlog.Event{Type: eventlog.Enter, Node: id})
			for peer := range id {
				c.add(eventlog.Event{Type: eventlog.Link, Node: peer, Peer: id, Up: c.Float64() < c.density})
			}
		}
		steps := rapid.IntRange(1, 200).Draw(t, "steps")
		for range steps {
			// Half of the events share their instant with the one before.
			c.now = min(c.now+time.Duration(c.IntN(2)*(1+c.IntN(1+160/steps)))*500*time.Millisecond, header.Duration)
			c.act(c.now >= header.Start)
		}
		return Frame(header, c.events)
	})
}

type chaos struct {
	*rand.Rand
	nodes   int
	density float64
	now     time.Duration
	events  []eventlog.Event
}

func (c *chaos) add(event eventlog.Event) {
	event.T = c.now
	c.events = append(c.events, event)
}

func (c *chaos) act(started bool) {
	id, peer := c.IntN(c.nodes), c.IntN(c.nodes)
	switch choice := c.IntN(20); {
	case choice < 6 && id != peer:
		c.add(eventlog.Event{Type: eventlog.Link, Node: min(id, peer), Peer: max(id, peer), Up: c.Float64() < c.density})
	case choice < 9:
		types := []eventlog.Type{
			eventlog.Crash, eventlog.Restart, eventlog.Restart, eventlog.Leave, eventlog.Enter, eventlog.Enter,
		}
		c.add(eventlog.Event{Type: types[c.IntN(len(types))], Node: id})
	case choice < 10:
		c.add(eventlog.Event{Type: eventlog.Value, Node: id, Value: float64(c.IntN(c.nodes))})
	case choice < 11:
		c.add(eventlog.Event{Type: eventlog.Neighbour, Node: id, Peer: peer, Up: c.IntN(3) == 0})
	case !started:
	case choice < 13:
		c.add(eventlog.Event{Type: eventlog.Leader, Node: id, Peer: []int{peer, id, eventlog.None}[c.IntN(3)]})
	case choice < 15:
		leader := []int{peer, c.nodes - 1}[c.IntN(2)]
		for follower := range c.nodes {
			c.add(eventlog.Event{Type: eventlog.Leader, Node: follower, Peer: leader})
		}
	case choice < 18:
		c.add(eventlog.Event{
			Type: eventlog.State, Node: id, Text: []string{election.Electing, election.Idle, "other"}[c.IntN(3)],
		})
	default:
		c.add(eventlog.Event{
			Type: eventlog.Send, Node: id, Peer: []int{peer, eventlog.Everyone}[c.IntN(2)],
			Text: []string{"vote", "beat"}[c.IntN(2)],
		})
	}
}

// Crowd returns the log of nodes that wander a square in straight lines, with a range of 250 m.
// Every 2 s each broadcasts a beat to its neighbours, and all in a component name its largest id,
// one node after another.
func Crowd(nodes int, side float64, duration time.Duration) []eventlog.Event {
	const radioRange, period = 250, 2 * time.Second
	header := Header(nodes)
	header.Range, header.Start, header.Duration = radioRange, period, duration
	random := rand.New(rand.NewPCG(1, 2))
	var events []eventlog.Event
	var world mobility.World
	for id := range nodes {
		track, legs := wander(random, id, side, duration)
		world.Tracks, events = append(world.Tracks, track), append(events, legs...)
	}
	changes := world.LinkChanges(radioRange, duration)
	for _, change := range changes {
		events = append(events, eventlog.Event{
			T: change.At, Type: eventlog.Link, Node: change.A, Peer: change.B, Up: change.Up,
		})
	}
	adjacent, named := make([][]int, nodes), slices.Repeat([]int{eventlog.None}, nodes)
	for round := period; round+period <= duration; round += period {
		for ; len(changes) > 0 && changes[0].At <= round; changes = changes[1:] {
			for _, ends := range [][2]int{{changes[0].A, changes[0].B}, {changes[0].B, changes[0].A}} {
				if adjacent[ends[0]] = slices.DeleteFunc(adjacent[ends[0]],
					func(id int) bool { return id == ends[1] }); changes[0].Up {
					adjacent[ends[0]] = append(adjacent[ends[0]], ends[1])
				}
			}
		}
		events = append(events, flood(random, round, adjacent, named)...)
	}
	slices.SortStableFunc(events, func(a, b eventlog.Event) int { return cmp.Compare(a.T, b.T) })
	return Frame(header, events)
}

func wander(random *rand.Rand, id int, side float64, duration time.Duration) (mobility.Track, []eventlog.Event) {
	track := mobility.Track{Presence: mobility.Always()}
	events := []eventlog.Event{{Type: eventlog.Enter, Node: id}}
	at := mobility.Waypoint{Point: mobility.Point{X: side * random.Float64(), Y: side * random.Float64()}}
	for track.Waypoints = append(track.Waypoints, at); at.At < duration; {
		near := func(x float64) float64 { return min(max(x+300*(random.Float64()-0.5), 0), side) }
		next := mobility.Waypoint{At: at.At + 20*time.Second, Point: mobility.Point{X: near(at.X), Y: near(at.Y)}}
		leg := &eventlog.Leg{At: [3]float64{at.X, at.Y}, Toward: [3]float64{next.X, next.Y}, Until: next.At}
		events, track.Waypoints = append(events,
			eventlog.Event{T: at.At, Type: eventlog.Move, Node: id, Leg: leg}), append(track.Waypoints, next)
		at = next
	}
	return track, events
}

func flood(random *rand.Rand, now time.Duration, adjacent [][]int, named []int) (events []eventlog.Event) {
	reached := make([]bool, len(named))
	for leader := len(named) - 1; leader >= 0; leader-- {
		for queue := []int{leader}; len(queue) > 0; queue = queue[1:] {
			id := queue[0]
			if reached[id] {
				continue
			}
			reached[id], queue, now = true, append(queue, adjacent[id]...), now+time.Duration(random.IntN(1e6))
			if named[id] != leader {
				named[id], events = leader, append(events, eventlog.Event{T: now, Type: eventlog.Leader, Node: id, Peer: leader})
			}
			events = append(events, eventlog.Event{
				T: now, Type: eventlog.Send, Node: id, Peer: eventlog.Everyone, Text: "beat", Bytes: 9,
			})
			for _, peer := range adjacent[id] {
				heard := now + time.Millisecond + time.Duration(random.IntN(1e7))
				events = append(events, eventlog.Event{
					T: heard, Type: eventlog.Receive, Node: peer, Peer: id, Text: "beat", Sent: now,
				})
			}
		}
	}
	return events
}
