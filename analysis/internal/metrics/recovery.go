package metrics

import (
	"cmp"
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/internal/eventlog"
)

// recovery times how long a component takes to agree again after its leader has crashed.
type recovery struct {
	open               []*outage
	crashes, recovered int64
	recoveredTime      float64
}

// outage is the leader crashes of one set of nodes, which all end at the same moment. Keeping them
// together bounds memory where an algorithm never recovers and its leaders keep crashing.
type outage struct {
	// members were in the leader's component, and are ascending.
	members []int32
	crashes int64
	// waited adds up the crashes' times until the latest of them.
	latest time.Duration
	waited float64
	// blocker is the place of the member that last kept it from ending.
	blocker int
}

func (o *outage) waitUntil(now time.Duration) {
	o.waited += float64(float64(o.crashes) * float64(now-o.latest))
	o.latest = now
}

// crash looks at a crash that the world has not taken in yet.
func (r *recovery) crash(world *truth.World, event *eventlog.Event) {
	if world.Leader(event.Node) != event.Node {
		return
	}
	members := world.Members(event.Node)
	if len(members) == 1 {
		return
	}
	place := slices.IndexFunc(r.open, func(o *outage) bool { return slices.Equal(o.members, members) })
	if place < 0 {
		place, r.open = len(r.open), append(r.open, &outage{members: members})
	}
	r.open[place].waitUntil(event.T)
	r.open[place].crashes++
	r.crashes++
}

func (r *recovery) judge(world *truth.World, now time.Duration) {
	r.open = slices.DeleteFunc(r.open, func(o *outage) bool {
		over := o.over(world)
		if over {
			o.waitUntil(now)
			r.recovered += o.crashes
			r.recoveredTime += o.waited
		}
		return over
	})
}

func (o *outage) over(world *truth.World) bool {
	anyLive := false
	// The member that was in the way last time most likely still is, so begin there.
	for range o.members {
		id := int(o.members[o.blocker])
		if world.Live(id) && !world.Agrees(id) {
			return false
		}
		anyLive = anyLive || world.Live(id)
		o.blocker = (o.blocker + 1) % len(o.members)
	}
	return anyLive
}

// unrecoveredFor returns how long the latest crash without a recovery has waited, or 0.
func (r *recovery) unrecoveredFor(now time.Duration) time.Duration {
	if len(r.open) == 0 {
		return 0
	}
	return now - slices.MaxFunc(r.open, func(a, b *outage) int { return cmp.Compare(a.latest, b.latest) }).latest
}

func (r *recovery) report(v values) {
	v["leader_crashes"], v["unrecovered_crashes"] = float64(r.crashes), float64(r.crashes-r.recovered)
	v.setRatio("recovery_s", r.recoveredTime, float64(r.recovered)*second)
}
