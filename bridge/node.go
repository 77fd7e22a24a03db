package bridge

import (
	"slices"
	"time"

	"electsim/bridge/internal/clock"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/wire"
)

// node is the bridge's view of one node.
type node struct {
	id    int
	value float64

	present, crashed, flat bool
	// crashes counts the node's crashes, so that a scheduled restart can tell whether it is for the current one.
	crashes int
	// on is present && !crashed, once the network has been told.
	on bool
	// timeOn and timeLeading are what its battery pays for, beside the radio's work.
	timeOn, timeLeading stopwatch
	// merit is nil until the scenario's formula has been worked out for it.
	merit *float64
	// starts counts the state machines that the node has had.
	starts int
	// saved is what its algorithm has put in stable storage.
	saved []byte
	// routeWatched is when watchRouteLength next looks at a unicast of the node.
	routeWatched time.Duration
	fix          positionFix

	// neighbours is what the link layer believes, ascending.
	neighbours []election.ID
	// life is nil unless the algorithm is running here.
	life *life
	// logged counts its receive and neighbour lines at the time loggedAt.
	logged   int
	loggedAt time.Duration
}

// life is one state machine, from its start until a crash or a departure.
type life struct {
	node           *node
	leader, parent election.ID
	state          string
	timers         map[string]*clock.Timer
}

func (l *life) over() bool { return l.node.life != l }

// countInput is called for each receive or neighbour line, before the algorithm is told.
func (n *node) countInput(now time.Duration) {
	if now != n.loggedAt {
		n.logged, n.loggedAt = 0, now
	}
	n.logged++
}

// placeOf returns how many such lines of the same instant come before an input's own. It is 0 for an input with none.
func (n *node) placeOf(input wire.Input) int {
	if input.Type == wire.Receive || input.Type == wire.LinkUp || input.Type == wire.LinkDown {
		return n.logged - 1
	}
	return 0
}

func (s *Simulation) startAlgorithms() {
	s.started = true
	s.log.recordMilestone(eventlog.Event{Type: eventlog.Start})
	initiates := make([]bool, len(s.nodes))
	for _, id := range s.config.Instance.Initiators {
		initiates[id] = true
	}
	for _, n := range s.nodes {
		if n.on {
			s.boot(n, initiates[n.id])
		}
	}
}

func (s *Simulation) boot(n *node, initiator bool) {
	boot := &wire.Boot{
		Neighbours:  append([]election.ID{}, n.neighbours...),
		Initiator:   initiator,
		Incarnation: n.starts,
		Seed:        s.config.Instance.Source.Number("node", n.starts*len(s.nodes)+n.id),
		Routed:      s.settings.Link.Routed(),
		Saved:       n.saved,
		Successor:   election.None,
		Predecessor: election.None,
	}
	ring := s.config.Instance.Ring
	if place := slices.Index(ring, n.id); place >= 0 {
		boot.Successor = election.ID(ring[(place+1)%len(ring)])
		boot.Predecessor = election.ID(ring[(place+len(ring)-1)%len(ring)])
	}
	n.starts++
	n.life = &life{
		node: n, leader: election.None, parent: election.None, state: election.Idle,
		timers: map[string]*clock.Timer{},
	}
	s.tell(n, wire.Input{Type: wire.Start, Boot: boot, Value: n.value})
}

// crash reports whether the node was not crashed already.
func (s *Simulation) crash(n *node, cause string) bool {
	if n.crashed {
		return false
	}
	n.crashed = true
	n.crashes++
	s.log.recordMilestone(eventlog.Event{Type: eventlog.Crash, Node: n.id, Text: cause})
	s.updatePower(n)
	return true
}

func (s *Simulation) restart(n *node) {
	if !n.crashed || n.flat {
		return
	}
	n.crashed = false
	s.log.recordMilestone(eventlog.Event{Type: eventlog.Restart, Node: n.id})
	s.updatePower(n)
}

func (s *Simulation) updatePower(n *node) {
	on := n.present && !n.crashed
	if on == n.on {
		return
	}
	n.timeOn.set(s.Now(), on)
	n.timeLeading.set(s.Now(), false)
	n.on = on
	n.life = nil
	n.neighbours = nil
	s.network.SetPower(n.id, on)
	if on && s.started {
		s.updateMerits(n)
		s.boot(n, false)
	}
}

func (s *Simulation) setValue(n *node, value float64) {
	if value == n.value {
		return
	}
	n.value = value
	s.log.record(eventlog.Event{Type: eventlog.Value, Node: n.id, Value: value})
	s.tell(n, wire.Input{Type: wire.ValueChanged, Value: value})
}

// leader is the node that names itself and has the most followers. The larger id breaks a tie.
func (s *Simulation) leader() (*node, error) {
	followers := make([]int, len(s.nodes))
	for _, n := range s.nodes {
		if n.life != nil && n.life.leader != election.None {
			followers[n.life.leader]++
		}
	}
	var leader *node
	for id, n := range s.nodes {
		namesItself := n.life != nil && int(n.life.leader) == id
		if namesItself && (leader == nil || followers[id] >= followers[leader.id]) {
			leader = n
		}
	}
	if leader == nil {
		return nil, lang.Errorf("no node named itself leader then")
	}
	return leader, nil
}
