package trace

import (
	"encoding/json"
	"slices"
	"sync"

	"electsim/internal/mobility"
	"electsim/internal/units"
)

// Cache lets the points of a sweep share one reading of a trace. Its zero value is ready for use.
type Cache struct {
	traces  map[string]*Trace
	sources map[string]*source
}

// Load is as the function of that name, but reads the files again only for keys that change what they say.
func (c *Cache) Load(spec mobility.Spec) (*Trace, error) {
	if c.traces == nil {
		c.traces, c.sources = map[string]*Trace{}, map[string]*source{}
	}
	spec.Label = ""
	if err := checkSpec(&spec); err != nil {
		return nil, err
	}
	if t := c.traces[keyOf(spec)]; t != nil {
		return t, nil
	}
	// Readers take no notice of these keys, but for whether max_gap is set.
	ofFiles := spec
	ofFiles.Offset, ofFiles.Only, ofFiles.MaxGap = mobility.Offset{}, nil, min(spec.MaxGap, 1)
	s := c.sources[keyOf(ofFiles)]
	if s == nil {
		r, err := readAsShown(spec)
		if err != nil {
			return nil, err
		}
		r.shared = true
		s = &source{reading: r}
		c.sources[keyOf(ofFiles)] = s
	}
	t, err := s.newTrace(spec)
	if err == nil {
		c.traces[keyOf(spec)] = t
	}
	return t, err
}

func keyOf(spec mobility.Spec) string {
	key, _ := json.Marshal(spec) // a spec that passed its checks has no value that JSON lacks
	return string(key)
}

// source is one reading of some files. Of the traces that are made from it, it holds the world of the one last used.
type source struct {
	reading *reading

	mutex sync.Mutex
	user  *Trace
	world *mobility.World
}

// World returns where the nodes are and when. Callers must not change it, and should not hold it for longer than a run.
func (t *Trace) World() *mobility.World {
	s := t.source
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.user != t {
		s.user, s.world = t, nil
		// The same steps succeeded when the trace was loaded.
		s.world, _ = s.reading.with(t.Spec).world()
	}
	return s.world
}

// WorldAt is World at another offset. It is for a trace from a Cache, whose samples no world changes.
func (t *Trace) WorldAt(offset units.Duration) (*mobility.World, error) {
	if offset == t.Spec.Offset[0] {
		return t.World(), nil
	}
	return t.source.reading.with(t.Spec.With(0, offset)).world()
}

// with returns a reading of the same samples that can be made into the world of another spec.
func (r *reading) with(spec mobility.Spec) *reading {
	other := *r
	other.spec = spec
	other.notes, other.warnings = slices.Clone(r.notes), slices.Clone(r.warnings)
	return &other
}

// own is called before a world's waypoints or links are changed, and copies them if other worlds use them too.
func (r *reading) own(world *mobility.World) {
	if !r.shared {
		return
	}
	r.shared = false
	world.Links = slices.Clone(world.Links)
	for id, track := range world.Tracks {
		world.Tracks[id].Waypoints = slices.Clone(track.Waypoints)
	}
}
