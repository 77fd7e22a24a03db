package truth

import "electsim/election"

// Census sums up the world at one moment.
type Census struct {
	Live, Links, Components int
	// Leaders counts the nodes that name themselves.
	Leaders int
	// Wrong counts the nodes that do not name their component's rightful leader or, where a leader within
	// some hops is promised, no such leader.
	Wrong int
	// Leaderless counts those that name nobody in their component.
	Leaderless int
	// Undecided counts those among them that name nobody at all.
	Undecided int
	// Led counts those that name a member which names itself. Following counts those among them that name the acting
	// leader, which is the one of these members that most name.
	Led, Following int
	// Split counts those in a component with several leaders.
	Split    int
	Electing int
	// Hops adds up the distances from the nodes that are not Leaderless to their leaders.
	Hops int64
	// Ranked counts those nodes, less any that are alone. Rank adds up, in units of RankScale, the share of the other
	// members whose merit is above their leader's.
	Ranked int
	Rank   int64
	// NotUnique and NotAgreed count the components without uniqueness and without agreement.
	NotUnique, NotAgreed int
	// Majorities counts the components with over half of all the nodes, live or not, and MajoritiesAgreed those of
	// them with agreement. Each is 0 or 1.
	Majorities, MajoritiesAgreed int
	// MostLeaders is the largest number of leaders that one component has had at any Census so far.
	MostLeaders int
}

// component is a connected part of the true graph. While it is stale, only members is right.
type component struct {
	members        []int32
	stale, touched bool
	// leaders counts the members that name themselves, and leaderIDs is the sum of their ids.
	leaders, leaderIDs int
	// attached counts the members that name a member.
	attached, undecided, electing int
	// led and following are as in Census, and as of the last one.
	led, following int
	// above adds up, over the attached members, the members whose merit is above their leader's.
	above int
	// best is Nobody where there is no criterion.
	best int
}

// only returns the one member that names itself, or Nobody.
func (c *component) only() int {
	if c.leaders != 1 {
		return Nobody
	}
	return c.leaderIDs
}

func (c *component) rightful() int {
	if c.best != Nobody {
		return c.best
	}
	return c.only()
}

// Census returns the state after the events so far. Call it after all the events of an instant.
func (w *World) Census() Census {
	w.recountStale()
	for _, c := range w.touched {
		if c.touched = false; c.members != nil {
			w.census.MostLeaders = max(w.census.MostLeaders, c.leaders)
			w.countFollowers(c)
		}
	}
	w.touched = w.touched[:0]
	w.plantTrees()
	census := w.census
	if w.promise == election.WithinHops {
		census.Wrong = 0
		for id := range w.nodes {
			if w.Live(id) && !w.covered(id) {
				census.Wrong++
			}
		}
	}
	return census
}

// countFollowers brings a component's counts of followers up to date, and its part of the census.
func (w *World) countFollowers(c *component) {
	led := w.supporters(c.only())
	following := led
	if c.leaders > 1 {
		for _, id := range c.members {
			if n := &w.nodes[id]; n.leader == int(id) {
				led, following = led+n.supporters, max(following, n.supporters)
			}
		}
	}
	w.census.Led += led - c.led
	w.census.Following += following - c.following
	c.led, c.following = led, following
}

// Kept reports whether the algorithm's promise holds in every component of a Census.
func (w *World) Kept(census Census) bool {
	switch w.promise {
	case election.Nothing:
		return false
	case election.WithinHops:
		return census.Wrong == 0
	case election.Majority:
		return census.MajoritiesAgreed == census.Majorities
	case election.Uniqueness:
		return census.NotUnique == 0
	}
	return census.NotAgreed == 0 && census.Wrong == 0
}

// covered reports whether a live node names a node that names itself and is within the promised hops.
func (w *World) covered(id int) bool {
	leader := w.nodes[id].leader
	return leader == id ||
		w.Together(id, leader) && w.nodes[leader].leader == leader && w.treeFrom(leader).hops[id] <= w.reach
}

// Agrees reports whether a live node names the only member of its component that names itself or,
// where a leader within some hops is promised, any such leader.
func (w *World) Agrees(id int) bool {
	if w.promise == election.WithinHops {
		return w.covered(id)
	}
	only := w.counted(id).only()
	return only != Nobody && w.nodes[id].leader == only
}

// AnyElecting reports whether any member of a live node's component is electing.
func (w *World) AnyElecting(id int) bool { return w.counted(id).electing > 0 }

func (w *World) counted(id int) *component {
	w.recountStale()
	return w.nodes[id].component
}

func (w *World) newComponent(members []int32) {
	c := &component{members: members, stale: true}
	for _, id := range members {
		w.nodes[id].component = c
	}
	w.stale = append(w.stale, c)
}

func (w *World) dissolve(c *component) {
	w.invalidate(c)
	c.members = nil
}

func (w *World) invalidate(c *component) {
	if !c.stale {
		w.enrol(c, -1)
		c.stale = true
		w.stale = append(w.stale, c)
	}
}

func (w *World) recountStale() {
	for _, c := range w.stale {
		if c.members == nil {
			continue
		}
		*c = component{members: c.members, touched: c.touched, best: w.best(c.members)}
		w.rankMembers(c)
		for _, id := range c.members {
			w.nodes[id].supporters = 0
		}
		for _, id := range c.members {
			w.tally(int(id), +1)
		}
		w.enrol(c, +1)
	}
	w.stale = w.stale[:0]
}

// update changes what a node says, in constant time.
func (w *World) update(id, leader int, electing bool) {
	n := &w.nodes[id]
	c := n.component
	if c == nil {
		return
	}
	w.follow(id, leader)
	if c.stale {
		n.leader, n.electing = leader, electing
		return
	}
	w.enrol(c, -1)
	w.tally(id, -1)
	n.leader, n.electing = leader, electing
	w.tally(id, +1)
	w.enrol(c, +1)
}

// tally adds a node to its component's counts, or takes it out.
func (w *World) tally(id, sign int) {
	n := &w.nodes[id]
	c := n.component
	if w.Together(id, n.leader) {
		c.attached += sign
		c.above += sign * w.nodes[n.leader].above
		w.nodes[n.leader].supporters += sign
	}
	if n.leader == id {
		c.leaders += sign
		c.leaderIDs += sign * id
	}
	if n.leader == Nobody {
		c.undecided += sign
	}
	if n.electing {
		c.electing += sign
	}
}

// enrol adds a component to the census, or takes it out.
func (w *World) enrol(c *component, sign int) {
	size, census := len(c.members), &w.census
	w.enrolRanks(c, sign)
	census.Components += sign
	census.Live += sign * size
	census.Leaders += sign * c.leaders
	census.Wrong += sign * (size - w.supporters(c.rightful()))
	census.Leaderless += sign * (size - c.attached)
	census.Undecided += sign * c.undecided
	census.Led += sign * c.led
	census.Following += sign * c.following
	census.Electing += sign * c.electing
	if c.leaders > 1 {
		census.Split += sign * size
	}
	if c.leaders != 1 {
		census.NotUnique += sign
	}
	if w.supporters(c.only()) != size {
		census.NotAgreed += sign
	}
	if w.isMajority(c) {
		census.Majorities += sign
		if w.supporters(c.only()) == size {
			census.MajoritiesAgreed += sign
		}
	}
	if !c.touched {
		c.touched = true
		w.touched = append(w.touched, c)
	}
}

func (w *World) isMajority(c *component) bool { return 2*len(c.members) > len(w.nodes) }

func (w *World) supporters(id int) int {
	if id == Nobody {
		return 0
	}
	return w.nodes[id].supporters
}

func (w *World) best(members []int32) int {
	best := Nobody
	if w.criterion == "" {
		return best
	}
	var most float64
	for _, member := range members {
		id := int(member)
		if score := w.score(id); best == Nobody || score > most || score == most && id > best {
			best, most = id, score
		}
	}
	return best
}

// score orders the members of a component by the criterion; the larger id breaks ties.
func (w *World) score(id int) float64 {
	switch w.criterion {
	case election.ByValue:
		return w.nodes[id].value
	case election.BySmallestID:
		return -float64(id)
	case election.ByCloseness:
		return -float64(w.treeFrom(id).total)
	default:
		return 0
	}
}
