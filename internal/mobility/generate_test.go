package mobility

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/badinput"
	"electsim/internal/seed"
	"electsim/internal/units"
)

const tenSeconds = units.Duration(10 * time.Second)

func mustGenerate(t *testing.T, spec Spec, nodes int, duration time.Duration) *World {
	t.Helper()
	world, err := Generate(spec, nodes, duration, 0, 250, seed.Source{Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return world
}

func TestEveryModelKeepsItsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		high := rapid.SampledFrom([]float64{0, 2, 30}).Draw(t, "speed")
		spec := Spec{
			Model: rapid.SampledFrom(Models()).Draw(t, "model"),
			Area:  []float64{rapid.Float64Range(101, 900).Draw(t, "width"), 300},
			Speed: &units.Interval{min(high, 2), high},
			Pause: rapid.SampledFrom([]units.Duration{0, tenSeconds}).Draw(t, "pause"),
		}
		source := seed.Source{Seed: rapid.Int64().Draw(t, "seed")}
		short, err := Generate(spec, 5, time.Minute, 0, 250, source)
		long, longErr := Generate(spec, 6, 5*time.Minute, 0, 250, source)
		if err != nil || longErr != nil {
			t.Fatal(err, longErr)
		}
		if spec.Model == Group && high > 0 {
			high += 2 * 50.0 / 30
		}
		for id, track := range short.Tracks {
			if !slices.Equal(track.Between(0, time.Minute), long.Tracks[id].Between(0, time.Minute)) {
				t.Fatalf("more time and nodes change the motion of node %d", id)
			}
			for from, to := range long.Tracks[id].Legs(0, Forever) {
				inside := within(to.X, 0, spec.Area[0]) && within(to.Y, 0, spec.Area[1])
				if !inside || to.At <= from.At || from.Distance(to.Point) > high*(to.At-from.At).Seconds()+1e-6 {
					t.Fatalf("bad leg from %v to %v", from, to)
				}
			}
			if last := track.Waypoints[len(track.Waypoints)-1]; last.At < time.Minute && spec.Model != Static && high > 0 {
				t.Fatalf("node %d stops at %v", id, last.At)
			}
		}
	})
}

// crowdAt returns the nodes' mean speed, the share that pauses, and their mean distance from the centre.
func crowdAt(world *World, at time.Duration) (speed, paused, distance float64) {
	share := 1 / float64(len(world.Tracks))
	for _, track := range world.Tracks {
		here := track.PositionAt(at)
		moved := here.Distance(track.PositionAt(at + time.Millisecond))
		if moved == 0 {
			paused += share
		}
		speed += share * moved * 1000
		distance += share * here.Distance(Point{X: 250, Y: 250})
	}
	return speed, paused, distance
}

// With 3,000 nodes, the tolerances are about four standard errors of a difference.
func TestModelsStartInTheirSteadyState(t *testing.T) {
	const later = 400 * time.Second
	for _, model := range Models() {
		world := mustGenerate(t, Spec{Model: model, Pause: tenSeconds, Groups: 3000}, 3000, later+time.Second)
		speed, paused, distance := crowdAt(world, 0)
		laterSpeed, laterPaused, laterDistance := crowdAt(world, later)
		if math.Abs(speed-laterSpeed) > 0.25 || math.Abs(paused-laterPaused) > 0.04 || math.Abs(distance-laterDistance) > 7 {
			t.Errorf("%s: speed %.2f then %.2f, paused %.3f then %.3f, distance %.1f then %.1f",
				model, speed, laterSpeed, paused, laterPaused, distance, laterDistance)
		}
	}
}

// A leg in a square averages 0.5214 sides, and a metre at 1 to 9 m/s takes ln(9)/8 s on average.
func TestRandomWaypointMatchesTheory(t *testing.T) {
	leg := 0.5214 * 500
	cycle := leg*math.Log(9)/8 + 10
	speed, paused, _ := crowdAt(mustGenerate(t, Spec{Model: RandomWaypoint, Pause: tenSeconds}, 20_000, time.Second), 0)
	if math.Abs(speed-leg/cycle) > 0.06 || math.Abs(paused-10/cycle) > 0.008 {
		t.Errorf("speed %.3f, want %.3f; paused %.3f, want %.3f", speed, leg/cycle, paused, 10/cycle)
	}
}

func TestShapesOfMotion(t *testing.T) {
	onMultiple := func(value, of float64) bool { return math.Abs(math.Remainder(value, of)) < 1e-6 }
	for model, holds := range map[string]func(world *World, id int, from, to Waypoint) bool{
		RandomDirection: func(_ *World, _ int, from, to Waypoint) bool {
			return (onMultiple(to.X, 500) || onMultiple(to.Y, 500)) && from.X != to.X && from.Y != to.Y
		},
		Manhattan: func(_ *World, _ int, from, to Waypoint) bool {
			return onMultiple(to.X, 100) && onMultiple(to.Y, 100) && (from.X == to.X) != (from.Y == to.Y)
		},
		Group: func(world *World, id int, _, to Waypoint) bool {
			return to.At > time.Hour || to.Distance(world.Tracks[id%4].PositionAt(to.At)) <= 100
		},
	} {
		world := mustGenerate(t, Spec{Model: model}, 12, time.Hour)
		for id, track := range world.Tracks {
			for from, to := range track.Legs(0, Forever) {
				if !holds(world, id, from, to) {
					t.Fatalf("%s: node %d goes from %v to %v", model, id, from, to)
				}
			}
		}
	}
}

func TestGaussMarkovSpeedHasMemoryAlpha(t *testing.T) {
	var previous, product, square float64
	for from, to := range mustGenerate(t, Spec{Model: GaussMarkov, Area: []float64{1e7, 1e7}, Alpha: new(0.6)}, 1,
		5*time.Hour).Tracks[0].Legs(0, Forever) {
		deviation := Speed(from, to) - 5
		previous, product, square = deviation, product+previous*deviation, square+deviation*deviation
	}
	if math.Abs(product/square-0.6) > 0.03 {
		t.Errorf("successive speeds correlate by %.3f, want 0.6", product/square)
	}
}

func TestGrid(t *testing.T) {
	var got []Point
	for _, track := range mustGenerate(t, Spec{Model: Static, Placement: "grid", Area: []float64{600, 400}}, 5,
		time.Minute).Tracks {
		got = append(got, track.PositionAt(0))
	}
	want := []Point{{100, 100, 0}, {300, 100, 0}, {500, 100, 0}, {100, 300, 0}, {300, 300, 0}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestConnectedHoldsAtTheStart(t *testing.T) {
	const start = 40 * time.Second
	spec := Spec{Model: RandomWaypoint, Area: []float64{900, 900}, Connected: true}
	seen := map[Point]bool{}
	for repetition := range 20 {
		world, err := Generate(spec, 8, time.Minute, start, 250, seed.Source{Repetition: repetition})
		if err != nil {
			t.Fatal(err)
		}
		if _, _, components := countGraph(world, start); components != 1 {
			t.Errorf("repetition %d has %d components", repetition, components)
		}
		seen[world.Tracks[0].PositionAt(0)] = true
	}
	if len(seen) != 20 {
		t.Errorf("20 repetitions give %d worlds", len(seen))
	}
}

func TestResolveFillsAndDrops(t *testing.T) {
	spec := Spec{Model: Static, Speed: &units.Interval{1, 2}, Pause: tenSeconds}
	if ignored := spec.Ignored(); !slices.Equal(ignored, []string{"pause", "speed"}) {
		t.Errorf("ignored %v", ignored)
	}
	for range 2 {
		err := spec.Resolve()
		if err != nil || !reflect.DeepEqual(spec, Spec{Model: Static, Area: []float64{500, 500}, Placement: "random"}) {
			t.Errorf("got %+v, %v", spec, err)
		}
	}
}

func TestImpossibleSpecsNameTheirKey(t *testing.T) {
	for want, spec := range map[string]Spec{
		`model: unknown model "random-waypont"; did you mean`: {Model: "random-waypont"},
		"model: give a trace or a model":                      {},
		"model: give a model or a trace, not both":            {Model: Static, Trace: []string{"a"}},
		"area: write":                      {Model: Static, Area: []float64{500, math.NaN()}},
		"area: it applies to a model":      {Trace: []string{"a"}, Area: []float64{1, 1}},
		"offset: it applies to a trace":    {Model: Static, Offset: FixedOffset(1)},
		"speed: write":                     {Model: RandomWalk, Speed: &units.Interval{9, 1}},
		"speed: with a lowest speed of 0":  {Model: RandomWaypoint, Speed: &units.Interval{0, 9}},
		"pause: -1ns is negative":          {Model: Manhattan, Pause: -1},
		"alpha: 2":                         {Model: GaussMarkov, Alpha: new(2.0)},
		"blocks: write":                    {Model: Manhattan, Blocks: []int{0, 3}},
		"group_radius: 300":                {Model: Group, GroupRadius: 300},
		"positions: there are 1 positions": {Positions: [][]float64{{0, 0}}},
		"connected: these fixed positions": {Model: Static, Placement: "grid", Area: []float64{9000, 9000}, Connected: true},
		"connected: 1000 nodes on":         {Model: Static, Area: []float64{1e5, 1e5}, Connected: true},
		"model: 1000 nodes would turn":     {Model: RandomWalk, Step: units.Duration(shortestStep)},
	} {
		_, err := Generate(spec, 1000, time.Hour, 0, 250, seed.Source{})
		_, keyed := errors.AsType[*KeyError](err)
		if !keyed || !badinput.Is(err) || !strings.HasPrefix(err.Error(), "mobility."+want) {
			t.Errorf("got %v, want mobility.%s", err, want)
		}
	}
}
