package mobility

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"electsim/internal/seed"
)

// The built-in models.
const (
	Static          = "static"
	RandomWaypoint  = "random-waypoint"
	RandomWalk      = "random-walk"
	RandomDirection = "random-direction"
	GaussMarkov     = "gauss-markov"
	Manhattan       = "manhattan"
	Group           = "group"
)

const (
	// MaxWaypoints bounds a world, generated or read, at 32 bytes each.
	MaxWaypoints = 50_000_000
	// connectEffort is how many waypoints may be drawn in search of a connected world.
	connectEffort = 600_000
	leastAttempts = 100
)

type model struct {
	// keys are those that it takes beside area.
	keys []string
	// step is the default of that key.
	step time.Duration
	// timed means that a leg ends after a time and not at a place, so that a speed near 0 does no harm.
	timed bool
	// move draws one node's path.
	move func(d *drawing, id int) *path
}

var models = map[string]model{
	Static:          {keys: []string{"placement"}, move: place},
	RandomWaypoint:  {keys: []string{"speed", "pause"}, move: randomWaypoint},
	RandomDirection: {keys: []string{"speed", "pause"}, move: randomDirection},
	RandomWalk:      {keys: []string{"speed", "pause", "step"}, step: 10 * time.Second, timed: true, move: randomWalk},
	GaussMarkov:     {keys: []string{"speed", "step", "alpha"}, step: time.Second, timed: true, move: gaussMarkov},
	Manhattan:       {keys: []string{"speed", "pause", "blocks"}, move: manhattan},
	Group: {
		keys: []string{"speed", "pause", "step", "groups", "group_radius"}, step: 30 * time.Second, move: followGroup,
	},
}

// Models lists the names of the built-in models.
func Models() []string { return slices.Sorted(maps.Keys(models)) }

// Generate draws a model's world. Each node has its own random stream, so a longer duration
// only adds to the motion of a shorter one. If the spec asks for a connected world, it is one component
// at connectedAt.
func Generate(
	spec Spec, nodes int, duration, connectedAt time.Duration, radioRange float64, source seed.Source,
) (*World, error) {
	if err := spec.Resolve(); err != nil {
		return nil, err
	}
	if spec.Model == "" {
		return nil, keyErrorf("trace", "a trace is read, not generated")
	}
	if spec.Positions != nil && len(spec.Positions) != nodes {
		return nil, keyErrorf("positions", "there are %d positions for %d nodes", len(spec.Positions), nodes)
	}
	d := &drawing{Spec: spec, nodes: nodes, source: source}
	if spec.Connected {
		if err := d.findConnected(connectedAt, radioRange); err != nil {
			return nil, err
		}
	}
	return d.world(duration)
}

// drawing is one attempt at a world.
type drawing struct {
	Spec
	nodes   int
	source  seed.Source
	attempt int
	until   time.Duration
	// drawn counts the waypoints of all attempts.
	drawn int
}

func (d *drawing) stream(purpose string, index int) *rand.Rand {
	return d.source.Stream(purpose+"/"+strconv.Itoa(d.attempt), index)
}

func (d *drawing) world(until time.Duration) (*World, error) {
	d.until = until
	world := &World{Tracks: make([]Track, d.nodes)}
	for id := range world.Tracks {
		p := models[d.Model].move(d, id)
		if len(p.waypoints) > p.room {
			return nil, keyErrorf("model",
				"%d nodes would turn more than the limit of %d times in all; shorten the run, or make them turn less often",
				d.nodes, MaxWaypoints)
		}
		d.drawn += len(p.waypoints)
		// The copy sheds the spare room that appending left.
		world.Tracks[id] = Track{Name: strconv.Itoa(id), Waypoints: slices.Clone(p.waypoints), Presence: Always()}
	}
	return world, nil
}

// findConnected advances to the first attempt that is connected. Throwing whole worlds away,
// unlike moving stray nodes, leaves the model's distribution as it is but for that condition.
func (d *drawing) findConnected(at time.Duration, radioRange float64) error {
	for ; d.attempt < leastAttempts || d.drawn < connectEffort; d.attempt++ {
		world, err := d.world(at)
		if err != nil || world.connectedAt(at, radioRange) {
			return err
		}
		if d.Positions != nil || d.Placement == gridPlacement {
			return keyErrorf("connected", "these fixed positions are not connected at a range of %g m", radioRange)
		}
	}
	return keyErrorf("connected", "%d nodes on %g x %g m with a range of %g m were not connected in any of %d draws; "+
		"use a smaller area, a longer range or connected: false",
		d.nodes, d.Area[0], d.Area[1], radioRange, d.attempt)
}
