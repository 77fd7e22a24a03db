package trace

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"sort"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

const (
	// unixFrom is the least numeric time that is taken for a Unix time: March 1973.
	unixFrom = 1e8 * time.Second
	// fastest, in m/s, is about the speed of sound.
	fastest = 350
)

// world applies the rules that all formats share. It leaves the trace's length in r.end.
func (r *reading) world() (*mobility.World, error) {
	nodes := r.sortedNodes()
	if len(nodes) == 0 {
		return nil, r.errorf("read as %s, it holds no nodes", r.format.title)
	}
	world := &mobility.World{LinksGiven: r.format.content == links, Links: r.links}
	for _, n := range nodes {
		world.Tracks = append(world.Tracks, r.track(n))
	}
	origin := earliest(world)
	r.findEnd(world)
	world, err := r.chooseNodes(world)
	if err != nil {
		return nil, err
	}
	if r.degrees {
		if err := r.project(world, origin.Point); err != nil {
			return nil, err
		}
	}
	if err := r.checkSpeeds(world); err != nil {
		return nil, err
	}
	if err := r.setTimeOrigin(world, origin.At); err != nil {
		return nil, err
	}
	r.warnOfSpeeds(world)
	return r.applyOffset(world)
}

func (r *reading) warnOfSpeeds(world *mobility.World) {
	var fast tally
	for _, track := range world.Tracks {
		for from, to := range track.Legs(always.From, always.To) {
			if speed := mobility.Speed(from, to); speed > fastest {
				fast.add(lang.Text("node %s, %.0f m/s at %s", track.Name, speed, seconds(from.At)))
			}
		}
	}
	r.warnOf(fast, lang.Text("a node moves faster than sound (%v); check the units, and look for stray samples"))
}

// sortSamples puts each node's samples in time order. Of several at one time, the last in the file holds.
func (r *reading) sortSamples() {
	var conflicts tally
	for _, n := range r.sortedNodes() {
		slices.SortStableFunc(n.samples, byTime)
		slices.Sort(n.gaps)
		kept := n.samples[:0]
		for i, sample := range n.samples {
			if i+1 == len(n.samples) || n.samples[i+1].At != sample.At {
				kept = append(kept, sample)
			} else if n.samples[i+1].Point != sample.Point {
				conflicts.add(lang.Text("node %s at %s", n.name, r.spellTime(sample.At)))
			}
		}
		n.samples = kept
	}
	r.warnOf(conflicts, lang.Text("a time is repeated with another position (%v); the later one in the file is used"))
}

func (r *reading) spellTime(at time.Duration) lang.Message {
	if r.calendar && at >= unixFrom {
		return lang.Verbatim(time.Unix(0, int64(at)).UTC().Format("2006-01-02 15:04:05.999"))
	}
	return seconds(at)
}

// earliest returns the first sample or link change.
func earliest(world *mobility.World) mobility.Waypoint {
	first := mobility.Waypoint{At: mobility.Forever}
	if len(world.Links) > 0 {
		first.At = world.Links[0].At
	}
	for _, track := range world.Tracks {
		if len(track.Waypoints) > 0 && track.Waypoints[0].At < first.At {
			first = track.Waypoints[0]
		}
	}
	return first
}

func (r *reading) findEnd(world *mobility.World) {
	for _, track := range world.Tracks {
		if last := len(track.Waypoints) - 1; last >= 0 && !r.endStated {
			r.end = max(r.end, track.Waypoints[last].At)
		}
	}
}

func (r *reading) chooseNodes(world *mobility.World) (*mobility.World, error) {
	if len(r.spec.Only) == 0 {
		return world, nil
	}
	chosen := make([]bool, len(world.Tracks))
	for _, pattern := range r.spec.Only {
		found := false
		for id, track := range world.Tracks {
			if matches, _ := path.Match(pattern, track.Name); matches || pattern == track.Name {
				chosen[id], found = true, true
			}
		}
		if !found {
			return nil, r.errorf("mobility.only: no node is called %s; the names run from %s to %s",
				scan.Quote(pattern), scan.Quote(world.Tracks[0].Name), scan.Quote(world.Tracks[len(world.Tracks)-1].Name))
		}
	}
	return world.Select(func(id int) bool { return chosen[id] }), nil
}

// setTimeOrigin makes calendar and Unix times count from the first sample, or each node's from its own.
func (r *reading) setTimeOrigin(world *mobility.World, first time.Duration) error {
	switch {
	case r.spec.Align:
		r.end = 0
		r.own(world)
		for id, track := range world.Tracks {
			shiftTrack(&world.Tracks[id], track.Waypoints[0].At)
			r.end = max(r.end, track.Waypoints[len(track.Waypoints)-1].At)
		}
	case r.calendar || first >= unixFrom && first != mobility.Forever:
		r.calendar = true
		r.notef("time 0 is the earliest sample, %s", r.spellTime(first))
		r.shift(world, first)
	case first+max(-r.spec.Offset.Std(), 0) < 0:
		r.warn(lang.Text("it begins at %s, and what happens before time 0 is left out; set mobility.offset to %s to keep it",
			seconds(first), FormatSeconds(first)))
	}
	if r.end > scan.MaxSeconds*time.Second {
		return r.errorf("it lasts %s, more than the limit of %g s; is one of its times wrong, or their unit?",
			seconds(r.end), scan.MaxSeconds)
	}
	return nil
}

func (r *reading) shift(world *mobility.World, by time.Duration) {
	if by == 0 {
		return
	}
	r.own(world)
	r.end -= by
	for id := range world.Tracks {
		shiftTrack(&world.Tracks[id], by)
	}
	for i := range world.Links {
		world.Links[i].At -= by
	}
}

func shiftTrack(track *mobility.Track, by time.Duration) {
	for i := range track.Waypoints {
		track.Waypoints[i].At -= by
	}
	for i := range track.Presence {
		span := &track.Presence[i]
		if span.From != always.From {
			span.From -= by
		}
		if span.To != always.To {
			span.To -= by
		}
	}
}

// applyOffset shifts the world and cuts off what then lies before time 0.
func (r *reading) applyOffset(world *mobility.World) (*mobility.World, error) {
	if offset := r.spec.Offset.Std(); offset > 0 && offset > r.end {
		return nil, r.errorf("mobility.offset is %s, but the trace ends at %s", seconds(offset), seconds(r.end))
	}
	r.shift(world, r.spec.Offset.Std())
	r.end = max(r.end, 0)
	var gone tally
	for id := range world.Tracks {
		track := &world.Tracks[id]
		past := sort.Search(len(track.Waypoints), func(i int) bool { return track.Waypoints[i].At > 0 })
		if past > 0 {
			first := mobility.Waypoint{Point: track.PositionAt(0)}
			track.Waypoints = track.Waypoints[past-1:]
			// A zero's sign would show in the log, so they are compared as text.
			if fmt.Sprint(track.Waypoints[0]) != fmt.Sprint(first) {
				r.own(world)
				track.Waypoints[0] = first
			}
		}
		track.Presence = slices.DeleteFunc(track.Presence, func(span mobility.Span) bool { return span.To < 0 })
		if len(track.Presence) == 0 {
			gone.add(nodeCalled(track.Name))
		} else {
			track.Presence[0].From = max(track.Presence[0].From, 0)
		}
	}
	if len(world.Links) > 0 && world.Links[0].At < 0 {
		r.own(world)
		world.Links = foldPast(world.Links)
	}
	if gone.n == len(world.Tracks) {
		return nil, r.errorf("no node is present from time 0 on; check mobility.offset")
	} else if gone.n > 0 {
		r.notef("left out, being never present from time 0 on: %v", gone)
	}
	return world.Select(func(id int) bool { return len(world.Tracks[id].Presence) > 0 }), nil
}

// foldPast replaces the changes up to time 0 by the links that they leave.
func foldPast(changes []mobility.LinkChange) []mobility.LinkChange {
	past := 0
	for ; past < len(changes) && changes[past].At <= 0; past++ {
		changes[past].At = 0
	}
	left := netChanges(changes[:past])
	changes = changes[past-len(left):]
	copy(changes, left)
	return changes
}

func byTime(a, b mobility.Waypoint) int { return cmp.Compare(a.At, b.At) }
