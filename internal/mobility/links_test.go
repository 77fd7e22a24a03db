package mobility

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/seed"
)

// along makes a track on the x axis from pairs of seconds and metres.
func along(pairs ...float64) Track {
	track := Track{Presence: Always()}
	for pair := range slices.Chunk(pairs, 2) {
		track.Waypoints = append(track.Waypoints, Waypoint{time.Duration(pair[0] * 1e9), Point{X: pair[1]}})
	}
	return track
}

func TestCrossingsAreExact(t *testing.T) {
	up := func(seconds time.Duration) LinkChange { return LinkChange{seconds * time.Second, 0, 1, true} }
	down := func(seconds time.Duration) LinkChange { return LinkChange{seconds * time.Second, 0, 1, false} }
	for name, c := range map[string]struct {
		first, second Track
		want          []LinkChange
	}{
		"separating": {along(0, 0), along(0, 200, 100, 300), []LinkChange{up(0), down(50)}},
		"passing": {
			along(0, 0, 100, 1000), along(0, 1000, 100, 0),
			[]LinkChange{{37500 * time.Millisecond, 0, 1, true}, {62500 * time.Millisecond, 0, 1, false}},
		},
		"jumping in and out": {along(0, 0), along(7, 900, 7, 10, 9, 10, 9, 900), []LinkChange{up(7), down(9)}},
		"abreast at range":   {along(0, 0.1, 30, 30.1, 100, 100.1), along(0, 250.1, 100, 350.1), []LinkChange{up(0)}},
		"stopping at range":  {along(0, 0), along(0, 300, 50, 250), []LinkChange{up(50)}},
		"just out of range":  {along(0, 0), along(0, 250.001), nil},
		"after the end":      {along(0, 0), along(0, 0, 1000, 1000), []LinkChange{up(0)}},
	} {
		world := &World{Tracks: []Track{c.first, c.second}}
		if got := world.LinkChanges(250, 100*time.Second); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// anyWorld has jumps, heights and absences.
func anyWorld(t *rapid.T) *World {
	world := &World{Tracks: make([]Track, rapid.IntRange(1, 8).Draw(t, "nodes"))}
	step := rapid.Map(rapid.IntRange(0, 20), func(n int) time.Duration { return time.Duration(n) * time.Second })
	coordinate := rapid.Map(rapid.IntRange(0, 60), func(n int) float64 { return float64(n) * 13 })
	for id := range world.Tracks {
		track, at := &world.Tracks[id], time.Duration(0)
		for range rapid.IntRange(1, 8).Draw(t, "waypoints") {
			at += step.Draw(t, "step")
			track.Waypoints = append(track.Waypoints,
				Waypoint{at, Point{coordinate.Draw(t, "x"), coordinate.Draw(t, "y"), coordinate.Draw(t, "z") / 10}})
		}
		entry := step.Draw(t, "entry")
		exit := entry + step.Draw(t, "stay")
		track.Presence = []Span{{entry, exit}, {exit + 1e9 + step.Draw(t, "away"), Forever}}
	}
	return world
}

func TestLinkChangesAgreeWithDistances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		world := anyWorld(t)
		changes := world.LinkChanges(250, Forever)
		early := world.LinkChanges(250, 30*time.Second)
		if !slices.Equal(early, changes[:len(early)]) || len(early) < len(changes) &&
			changes[len(early)].At <= 30*time.Second {
			t.Fatalf("until 30 s %v, for ever %v", early, changes)
		}
		up := map[[2]int]bool{}
		for at := time.Duration(0); at < 170*time.Second; at += time.Second / 2 {
			for ; len(changes) > 0 && changes[0].At <= at; changes = changes[1:] {
				pair := [2]int{changes[0].A, changes[0].B}
				if up[pair] == changes[0].Up {
					t.Fatalf("%v changes nothing", changes[0])
				}
				up[pair] = changes[0].Up
			}
			for b := range world.Tracks {
				for a := range b {
					distance := world.Tracks[a].PositionAt(at).Distance(world.Tracks[b].PositionAt(at))
					together := world.Tracks[a].PresentAt(at) && world.Tracks[b].PresentAt(at)
					if up[[2]int{a, b}] != (together && distance < 250) && math.Abs(distance-250) > 1e-5 {
						t.Fatalf("at %v nodes %d and %d are %g m apart, and the link is wrong", at, a, b, distance)
					}
				}
			}
		}
	})
}

// countGraph looks at every pair.
func countGraph(world *World, at time.Duration) (nodes, links, components int) {
	label := map[int]int{}
	for b, second := range world.Tracks {
		if !second.PresentAt(at) {
			continue
		}
		label[b] = b
		nodes++
		components++
		for a, first := range world.Tracks[:b] {
			if !first.PresentAt(at) || first.PositionAt(at).Distance(second.PositionAt(at)) > 250 {
				continue
			}
			links++
			if old := label[a]; old != b {
				components--
				for id := range label {
					if label[id] == old {
						label[id] = b
					}
				}
			}
		}
	}
	return nodes, links, components
}

func TestConnectivityAgreesWithDistances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		world, reached := anyWorld(t), time.Duration(0)
		for s := range world.Connectivity(250, 3*time.Minute) {
			nodes, links, components := countGraph(world, s.From+(s.To-s.From)/3)
			if s.From != reached || s.To-s.From > time.Microsecond &&
				(s.Nodes != nodes || s.Links != links || s.Components != components) {
				t.Fatalf("after %v comes %+v; want %d nodes, %d links, %d components", reached, s, nodes, links, components)
			}
			reached = s.To
		}
		if reached != 3*time.Minute {
			t.Fatalf("it ends at %v", reached)
		}
	})
}

func TestOnlyABridgeThatComesAndGoesMergesAndPartitions(t *testing.T) {
	bridge, visitor := along(0, 200), along(0, -10)
	bridge.Presence, visitor.Presence = []Span{{2e9, 3e9}}, []Span{{5e9, 6e9}}
	world := &World{Tracks: []Track{along(0, 0), along(0, 400), bridge, visitor}}
	stretches := slices.Collect(world.Connectivity(250, 9e9))
	if last := stretches[len(stretches)-1]; last.Merges != 1 || last.Partitions != 1 || last.LinksMade != 3 {
		t.Errorf("got %+v", last)
	}
}

func TestCrowdingIsRefused(t *testing.T) {
	world := &World{Tracks: slices.Repeat([]Track{along(0, 0)}, 4000)}
	if world.CheckCrowding(250, time.Hour) == nil {
		t.Error("4,000 nodes in one spot pass")
	}
	for id := range world.Tracks {
		world.Tracks[id].Presence = []Span{{time.Duration(id) * time.Second, time.Duration(id+2) * time.Second}}
	}
	if err := world.CheckCrowding(250, 2*time.Hour); err != nil {
		t.Errorf("4,000 nodes that take turns: %v", err)
	}
}

func BenchmarkLinkChanges(b *testing.B) {
	world, err := Generate(Spec{Model: RandomWaypoint, Area: []float64{5000, 5000}}, 1000, 300*time.Second, 0, 250,
		seed.Source{})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		world.LinkChanges(250, 300*time.Second)
	}
}
