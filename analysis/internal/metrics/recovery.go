package metrics

import (
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
)

// recovery times how long a component takes to agree again after its leader has crashed.
type recovery struct {
	open               []*vacancy
	crashes, recovered int64
	recoveredTime      float64
}

// vacancy is the leader crashes of one set of nodes, which all end at the same moment. Keeping them
// together bounds memory where an algorithm never recovers and its leaders keep crashing.
type vacancy struct {
	// members were in the leader's component, and are ascending.
	members []int32
	crashes int64
	// waited adds up the crashes' times until the latest of them.
	latest time.Duration
	waited float64
	// blocker is the place of the member that last kept it from ending.
	blocker int
}

func (v *vacancy) waitUntil(now time.Duration) {
	v.waited += float64(float64(v.crashes) * float64(now-v.latest))
	v.latest = now
}

// crash looks at a crash that the world has not taken in yet. It returns the vacancy that it belongs to, if any.
func (r *recovery) crash(world *truth.World, event *eventlog.Event) *vacancy {
	if world.Leader(event.Node) != event.Node {
		return nil
	}
	members := world.Members(event.Node)
	if len(members) == 1 {
		return nil
	}
	place := slices.IndexFunc(r.open, func(v *vacancy) bool { return slices.Equal(v.members, members) })
	if place < 0 {
		place, r.open = len(r.open), append(r.open, &vacancy{members: members})
	}
	r.open[place].waitUntil(event.T)
	r.open[place].crashes++
	r.crashes++
	return r.open[place]
}

// judge ends the vacancies that are over, and tells ended of each.
func (r *recovery) judge(world *truth.World, now time.Duration, ended func(*vacancy, time.Duration)) {
	r.open = slices.DeleteFunc(r.open, func(v *vacancy) bool {
		over := v.over(world)
		if over {
			v.waitUntil(now)
			r.recovered += v.crashes
			r.recoveredTime += v.waited
			ended(v, now)
		}
		return over
	})
}

func (v *vacancy) over(world *truth.World) bool {
	anyLive := false
	// The member that was in the way last time most likely still is, so begin there.
	for range v.members {
		id := int(v.members[v.blocker])
		if world.Live(id) && !world.Agrees(id) {
			return false
		}
		anyLive = anyLive || world.Live(id)
		v.blocker = (v.blocker + 1) % len(v.members)
	}
	return anyLive
}

// leastMean returns the seconds that the mean time of recovery is known to exceed, or 0 if no crash is still waiting.
func (r *recovery) leastMean(now time.Duration) float64 {
	if len(r.open) == 0 {
		return 0
	}
	waited := r.recoveredTime
	for _, v := range r.open {
		v.waitUntil(now)
		waited += v.waited
	}
	return waited / float64(r.crashes) / second
}

func (r *recovery) report(v values) {
	v["leader_crashes"], v["unrecovered_crashes"] = float64(r.crashes), float64(r.crashes-r.recovered)
	if r.recovered == r.crashes {
		v.setRatio("recovery_s", r.recoveredTime, float64(r.recovered)*second)
	}
}
