// Package flooding is the simplest election that copes with any change: every node keeps
// broadcasting the best leader that it has recently heard of.
package flooding

import (
	"time"

	"electsim/election"
)

const (
	beaconKind  = "beacon"
	beaconTimer = "beacon"
	expiryTimer = "expiry"
)

var layouts = map[string]election.Layout{
	beaconKind: {
		election.FieldOf[float64]("value"),
		election.FieldOf[election.ID]("leader"),
		election.FieldOf[time.Duration]("stamp"),
	},
}

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{{
		Declaration: election.Declaration{
			Name:      "flooding",
			Promise:   election.Best,
			Criterion: election.ByValue,
			Kinds:     []election.Kind{{Name: beaconKind, Upkeep: true}},
			Params: []election.Param{
				election.DurationParam("period", time.Second, "time between a node's beacons").Tuned(0.2, 20),
				election.IntParam("max_missed", 3,
					"periods without news of the leader before a node gives it up").AtLeast(1).AtMost(1000).Tuned(1, 10),
			},
			NoHellos:        true,
			Tolerates:       election.SilentChanges,
			ToleratesValues: election.AnyValues,
			About: election.About{
				Title: "Flooding", Origin: election.Reconstruction,
				Summary: "Every node periodically broadcasts its leader, adopts a better one, and falls back on itself " +
					"when news of its leader stops. There is no election phase, and the cost never stops.",
				Assumptions: "Unique ids. It needs neither neighbour sensing nor reliable links.",
				Complexity:  "n broadcasts a period, for ever; news travels at least one hop a period.",
				Source: "A reconstruction of the periodic-flooding rival in Favier, Guittonneau, Arantes, " +
					"Fladenmuller, Lejeune and Sens, PRDC 2020.",
				BibTeX: `@inproceedings{favier2020topology,
  author = {Favier, Arnaud and Guittonneau, Nicolas and Arantes, Luciana and Fladenmuller, Anne and ` +
					`Lejeune, Jonathan and Sens, Pierre},
  title = {Topology Aware Leader Election Algorithm for Dynamic Networks},
  booktitle = {IEEE Pacific Rim International Symposium on Dependable Computing (PRDC)},
  year = {2020}
}`,
			},
		},
		New:     newNode,
		Layouts: layouts,
	}}
}

// claim is a node's bid to lead. Only that node stamps it, with its clock, which unlike a
// counter keeps growing across a restart.
type claim struct {
	value float64
	id    election.ID
	stamp time.Duration
}

func (c claim) beats(other claim) bool {
	return c.value > other.value || c.value == other.value && c.id > other.id
}

type node struct {
	election.Base
	env             election.Env
	period, timeout time.Duration
	leader          claim
	// newest is the latest stamp heard from each node. A claim counts only once, so that
	// neighbours cannot keep a departed leader alive between them.
	newest map[election.ID]time.Duration
}

func newNode(env election.Env, params election.Params) election.Node {
	period := params.Duration("period")
	// The extra half period keeps the time-out from racing the last beacon that it waits for.
	timeout := time.Duration(params.Int("max_missed"))*period + period/2
	return &node{env: env, period: period, timeout: timeout, newest: map[election.ID]time.Duration{}}
}

func (n *node) Start() {
	n.lead()
	phase := time.Duration(n.env.Rand().Float64() * float64(n.period))
	n.env.SetTimer(beaconTimer, election.ProcessingDelay+phase)
}

func (n *node) Receive(_ election.ID, message election.Message) {
	var heard claim
	message.Scan(&heard.value, &heard.id, &heard.stamp)
	if heard.id == n.env.ID() || heard.stamp <= n.newest[heard.id] {
		return
	}
	n.newest[heard.id] = heard.stamp
	if heard.id == n.leader.id || heard.beats(n.leader) {
		n.follow(heard)
	}
}

func (n *node) Timer(name string) {
	if name == expiryTimer {
		n.lead()
		return
	}
	if n.leader.id == n.env.ID() {
		n.leader = n.ownClaim()
	}
	n.env.Broadcast(election.NewMessage(beaconKind, n.leader.value, n.leader.id, n.leader.stamp))
	n.env.SetTimer(beaconTimer, n.period)
}

func (n *node) ValueChanged() {
	if n.leader.id == n.env.ID() || n.ownClaim().beats(n.leader) {
		n.lead()
	}
}

func (n *node) follow(leader claim) {
	if n.ownClaim().beats(leader) { // the leader's value has fallen
		n.lead()
		return
	}
	n.leader = leader
	n.env.SetLeader(leader.id)
	n.env.SetTimer(expiryTimer, n.timeout)
}

func (n *node) lead() {
	n.leader = n.ownClaim()
	n.env.SetLeader(n.leader.id)
	n.env.CancelTimer(expiryTimer)
}

func (n *node) ownClaim() claim {
	return claim{n.env.Value(), n.env.ID(), n.env.Now()}
}
