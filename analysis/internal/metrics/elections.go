package metrics

import (
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/election"
	"electsim/internal/eventlog"
)

// elections follows each node's stays in the state electing, and its changes of leader.
type elections struct {
	voters []voter
	// reported is false for an algorithm that never uses the state. It then has no F, R, T or M:
	// zeros would make it look as if it never needed an election.
	reported bool
	needless int64
	// The rest are of the measured period.
	entries, completed, changes int64
	completedTime               float64
	times                       histogram
}

type voter struct {
	// lastLeader is the last node that it has named since it started.
	lastLeader int
	// entered is when it began electing, if timed.
	entered time.Duration
	timed   bool
	// departed means that it went off during the measured period.
	departed bool
}

func newElections(nodes int) elections {
	return elections{voters: slices.Repeat([]voter{{lastLeader: truth.Nobody}}, nodes)}
}

// before looks at an event that the world has not taken in yet.
func (e *elections) before(world *truth.World, event *eventlog.Event, measured bool) {
	switch id := event.Node; event.Type {
	case eventlog.Crash, eventlog.Leave:
		e.voters[id] = voter{lastLeader: truth.Nobody, departed: e.voters[id].departed || measured && world.Live(id)}
	case eventlog.Leader:
		if v := &e.voters[id]; world.Live(id) && event.Peer != truth.Nobody {
			if measured && v.lastLeader != truth.Nobody && v.lastLeader != event.Peer {
				e.changes++
			}
			v.lastLeader = event.Peer
		}
	case eventlog.State:
		switch electing := event.Text == election.Electing; {
		case !world.Live(id) || electing == world.Electing(id):
		case electing:
			e.enter(world, id, event.T, measured)
		case e.voters[id].timed:
			stay := event.T - e.voters[id].entered
			e.completed++
			e.completedTime += float64(stay)
			e.times.add(stay)
		}
	}
}

func (e *elections) enter(world *truth.World, id int, now time.Duration, measured bool) {
	v := &e.voters[id]
	e.reported, v.entered, v.timed = true, now, measured
	if measured {
		e.entries++
	}
	if last := v.lastLeader; last != id && world.Together(id, last) && world.Leader(last) == last &&
		!world.AnyElecting(id) {
		e.needless++
	}
}

func (e *elections) report(v values, world *truth.World, sums *averages, sent *traffic) {
	nodes := 0
	for id, voter := range e.voters {
		if voter.departed || world.Live(id) {
			nodes++
		}
	}
	if sums.peopled > 0 {
		v.setRatio("leader_changes", float64(e.changes), float64(nodes))
	}
	if !e.reported {
		return
	}
	v["false_elections"] = float64(e.needless)
	entries := float64(e.entries)
	v.setRatio("electing_fraction", sums.electing, sums.peopled)
	v.setRatio("election_rate", entries, sums.nodeTime/float64(time.Minute))
	v.setRatio("election_time_s", e.completedTime, float64(e.completed)*second)
	v.setRatio("messages_per_election", float64(sent.broadcasts+sent.unicasts), entries)
	v.setRatio("broadcasts_per_election", float64(sent.broadcasts), entries)
	v.setRatio("unicasts_per_election", float64(sent.unicasts), entries)
}

// binBounds go from 1 ms to past the longest run by the R10 series, ten nearly equal ratios to a decade.
var binBounds = func() (bounds []time.Duration) {
	for decade := 10 * time.Microsecond; decade <= 1e15; decade *= 10 {
		for _, step := range []time.Duration{100, 125, 160, 200, 250, 315, 400, 500, 630, 800} {
			bounds = append(bounds, step*decade)
		}
	}
	return append(bounds, 1e18)
}()

// histogram has a count for each of binBounds, up to the last that is in use.
type histogram []int64

func (h *histogram) add(stay time.Duration) {
	bin, _ := slices.BinarySearch(binBounds[:len(binBounds)-1], stay)
	for len(*h) <= bin {
		*h = append(*h, 0)
	}
	(*h)[bin]++
}

func (h histogram) bins() (bins []Bin) {
	for bin, count := range h {
		if count > 0 {
			bins = append(bins, Bin{seconds(binBounds[bin]), count})
		}
	}
	return bins
}
