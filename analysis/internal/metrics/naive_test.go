package metrics_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/analysis/internal/logtest"
	"electsim/election"
	"electsim/internal/eventlog"
)

// TestAgainstNaiveReference holds the incremental collector to a reference that shares no code with
// it and works everything out afresh from the definitions.
func TestAgainstNaiveReference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events := logtest.Chaos().Draw(t, "events")
		collector := collect(events)
		got, _ := collector.Result()
		want := reference(events)
		maps.Copy(want, clusterReference(events))
		for _, name := range []string{
			"frames", "hello_frames", "routing_frames", "bytes", "background_frames", "agreed_frames", "frame_rate", "byte_rate",
		} {
			delete(got, name)
		}
		for name, value := range want {
			if _, has := got[name]; !has || !near(got[name], value) {
				t.Errorf("%s = %v (present: %v), want %v", name, got[name], has, value)
			}
		}
		if len(got) != len(want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if kept, judged := want["promise_at_end"]; (collector.Breach() == "") != (kept == 1 || !judged) {
			t.Errorf("the breach is %q, and promise_at_end %v", collector.Breach(), kept)
		}
	})
}

const far = 1 << 20

type naiveNode struct {
	present, crashed, electing bool
	leader, lastLeader         int
	value                      float64
	entered                    time.Duration
}

type naiveWorld struct {
	*eventlog.Header
	nodes []naiveNode
	near  map[[2]int]bool
	// hops has all distances between live nodes.
	hops [][]int
}

func (w *naiveWorld) live(id int) bool { return w.nodes[id].present && !w.nodes[id].crashed }

func (w *naiveWorld) where(holds func(id int) bool) (ids []int) {
	for id := range w.nodes {
		if w.live(id) && holds(id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (w *naiveWorld) all(holds func(id int) bool) bool {
	return len(w.where(func(id int) bool { return !holds(id) })) == 0
}

func (w *naiveWorld) floydWarshall() {
	w.hops = nil
	for a := range w.nodes {
		w.hops = append(w.hops, slices.Repeat([]int{far}, len(w.nodes)))
		for b := range w.nodes {
			if w.live(a) && a == b {
				w.hops[a][b] = 0
			} else if w.live(a) && w.live(b) && w.near[[2]int{min(a, b), max(a, b)}] {
				w.hops[a][b] = 1
			}
		}
	}
	for via := range w.nodes {
		for a := range w.nodes {
			for b := range w.nodes {
				w.hops[a][b] = min(w.hops[a][b], w.hops[a][via]+w.hops[via][b])
			}
		}
	}
}

func (w *naiveWorld) together(id, other int) bool { return other >= 0 && w.hops[id][other] < far }

func (w *naiveWorld) component(id int) []int {
	return w.where(func(other int) bool { return w.together(id, other) })
}

func (w *naiveWorld) leaders(id int) []int {
	return w.where(func(other int) bool { return w.together(id, other) && w.nodes[other].leader == other })
}

func (w *naiveWorld) unique(id int) bool { return len(w.leaders(id)) == 1 }

func (w *naiveWorld) agrees(id int) bool {
	return slices.Equal(w.leaders(id), []int{w.nodes[id].leader})
}

// acting is the acting leader of a node's component, or -2, which nobody names.
func (w *naiveWorld) acting(id int) int {
	acting, most := -2, 0
	for _, leader := range w.leaders(id) {
		naming := w.where(func(other int) bool { return w.together(id, other) && w.nodes[other].leader == leader })
		if len(naming) >= most {
			acting, most = leader, len(naming)
		}
	}
	return acting
}

// led is agrees, or where a leader within some hops is promised, that.
func (w *naiveWorld) led(id int) bool {
	if w.Promise != election.WithinHops {
		return w.agrees(id)
	}
	leader := w.nodes[id].leader
	return slices.Contains(w.leaders(id), leader) && w.hops[id][leader] <= w.Hops
}

func (w *naiveWorld) right(id int) bool {
	if w.Promise != election.Best || w.Battery {
		return w.led(id)
	}
	rank := func(id int) []float64 {
		total := 0
		for _, other := range w.component(id) {
			total += w.hops[id][other]
		}
		merits := map[election.Criterion]float64{
			election.ByValue: w.nodes[id].value, election.BySmallestID: float64(-id), election.ByCloseness: float64(-total),
		}
		return []float64{merits[w.Criterion], float64(id)}
	}
	return w.nodes[id].leader == slices.MaxFunc(w.component(id),
		func(a, b int) int { return slices.Compare(rank(a), rank(b)) })
}

// naiveRun adds up what reference needs. Keys of sums that begin with a capital are not metrics.
type naiveRun struct {
	naiveWorld
	from    time.Duration
	sums    map[string]float64
	metrics map[string]float64
	outages map[*eventlog.Event][]int
	// measured holds the nodes that were live in the measured period.
	measured map[int]bool
	// agreements has the time and message count at which each agreement began, and when it ended.
	agreements []naiveAgreement
	steady     bool
}

type naiveAgreement struct {
	from, until time.Duration
	messages    float64
}

func reference(events []eventlog.Event) map[string]float64 {
	header := events[0].Header
	r := naiveRun{
		naiveWorld: naiveWorld{Header: header, near: map[[2]int]bool{}}, from: max(header.Start, header.Warmup),
		sums: map[string]float64{}, outages: map[*eventlog.Event][]int{}, measured: map[int]bool{},
		metrics: map[string]float64{
			"converged": 0, "most_leaders": 0, "messages": 0, "messages_vote": 0, "messages_beat": 0, "false_link_downs": 0,
			"leader_crashes": 0,
		},
	}
	for _, value := range header.Values {
		r.nodes = append(r.nodes, naiveNode{leader: -1, lastLeader: -1, value: value})
	}
	r.steady = header.Warmup > header.Start
	if header.Battery {
		r.metrics["flat_batteries"], r.metrics["leader_deaths"] = 0, 0
	}
	r.floydWarshall()
	for i := range events {
		event, next := &events[i], events[min(i+1, len(events)-1)].T
		r.count(event)
		r.apply(event)
		if event.T >= header.Start && (next > event.T || event.Type == eventlog.End) {
			r.judge(event.T, next)
			r.integrate(max(next-max(event.T, r.from), 0).Seconds())
		}
	}
	return r.result()
}

func (r *naiveRun) count(e *eventlog.Event) {
	inPeriod, node := 0.0, &r.nodes[e.Node]
	if e.T >= r.from {
		inPeriod = 1
		for _, id := range r.where(func(int) bool { return true }) {
			r.measured[id] = true
		}
	}
	switch {
	case e.Type == eventlog.Send:
		r.metrics["messages"]++
		r.metrics["messages_"+e.Text]++
		if r.steady {
			r.sums["Steady sent"] += inPeriod
		}
		if r.sums["Sent "+e.Text] += inPeriod; e.Text == "vote" && e.Peer < 0 {
			r.sums["Broadcasts"] += inPeriod
		}
	case !r.live(e.Node):
	case e.Type == eventlog.Neighbour && !e.Up && r.hops[e.Node][e.Peer] == 1:
		r.metrics["false_link_downs"]++
	case e.Type == eventlog.Crash && node.leader == e.Node && len(r.component(e.Node)) > 1:
		r.metrics["leader_crashes"]++
		r.outages[e] = r.component(e.Node)
	case e.Type == eventlog.Leader && e.Peer >= 0 && node.lastLeader >= 0 && e.Peer != node.lastLeader:
		r.sums["Changes"] += inPeriod
	case e.Type == eventlog.State && e.Text == election.Electing && !node.electing:
		r.sums["Entries ever"]++
		r.sums["Entries"] += inPeriod
		node.entered = e.T
		calm := !slices.ContainsFunc(r.component(e.Node), func(id int) bool { return r.nodes[id].electing })
		if calm && node.lastLeader != e.Node && slices.Contains(r.leaders(e.Node), node.lastLeader) {
			r.sums["False"]++
		}
	case e.Type == eventlog.State && e.Text != election.Electing && node.electing && node.entered >= r.from:
		r.sums["Stays"]++
		r.sums["Stay time"] += (e.T - node.entered).Seconds()
	}
}

func (w *naiveWorld) apply(e *eventlog.Event) {
	node := &w.nodes[e.Node]
	switch e.Type {
	case eventlog.Enter, eventlog.Leave:
		node.present = e.Type == eventlog.Enter
	case eventlog.Crash, eventlog.Restart:
		node.crashed = e.Type == eventlog.Crash
	case eventlog.Link:
		w.near[[2]int{e.Node, e.Peer}] = e.Up
	case eventlog.Value:
		node.value = e.Value
	case eventlog.State:
		node.electing = e.Text == election.Electing
	case eventlog.Leader:
		if node.leader = e.Peer; e.Peer >= 0 {
			node.lastLeader = e.Peer
		}
	}
	if !w.live(e.Node) {
		node.leader, node.lastLeader, node.electing = -1, -1, false
	}
	if e.Type != eventlog.Leader {
		w.floydWarshall()
	}
}

func (r *naiveRun) judge(now, next time.Duration) {
	live := r.where(func(int) bool { return true })
	first := func(name string, holds bool, value float64) {
		if _, has := r.metrics[name]; holds && !has && len(live) > 0 {
			r.metrics[name] = value
		}
	}
	since, unique, agreed := (now - r.Start).Seconds(), r.all(r.unique), r.all(r.agrees)
	first("unique_s", unique, since)
	first("unique_messages", unique, r.metrics["messages"])
	first("agreed_s", agreed, since)
	first("agreed_messages", agreed, r.metrics["messages"])

	kept := len(live) > 0 && (r.Promise == election.Uniqueness && unique || r.all(r.right))
	components := 0.0
	for _, id := range live {
		if r.component(id)[0] == id {
			components++
		}
	}
	if now == r.Start {
		r.metrics["present_at_start"] = float64(len(live))
	}
	first("components_at_agreement", agreed, components)
	first("components_at_convergence", kept, components)
	first("converged_s", kept, since)
	first("converged_messages", kept, r.metrics["messages"])
	elected := kept
	if r.Promise == election.Agreement || r.Promise == election.Best {
		elected = agreed && len(live) > 0
	}
	first("rounds", elected, 0) // These logs have no receptions.
	r.steady = r.steady || elected
	if last := len(r.agreements) - 1; agreed && len(live) > 0 {
		if last < 0 || r.agreements[last].until != now {
			r.agreements = append(r.agreements, naiveAgreement{from: now, messages: r.metrics["messages"]})
		}
		r.agreements[len(r.agreements)-1].until = next
	}
	delete(r.metrics, "promise_at_end")
	first("promise_at_end", kept, 1)
	first("promise_at_end", true, 0)
	if first("settled_s", kept, since); kept {
		r.metrics["converged"] = 1
	} else {
		delete(r.metrics, "settled_s")
	}
	for _, id := range live {
		r.metrics["most_leaders"] = max(r.metrics["most_leaders"], float64(len(r.leaders(id))))
	}
	for crash, members := range r.outages {
		if slices.ContainsFunc(members, r.live) &&
			r.all(func(id int) bool { return !slices.Contains(members, id) || r.led(id) }) {
			r.sums["Recoveries"]++
			r.sums["Recovery time"] += (now - crash.T).Seconds()
			delete(r.outages, crash)
		}
	}
}

func (r *naiveRun) integrate(span float64) {
	r.sums["Time"] += span
	live := r.where(func(int) bool { return true })
	for _, id := range live {
		add := func(name string, holds bool, amount float64) {
			if holds {
				r.sums[name] += span * amount
			}
		}
		share, leader := 1/float64(len(live)), r.nodes[id].leader
		add("Peopled", true, share)
		add("Node time", true, 1)
		add("instability", !r.right(id), share)
		add("leaderless_fraction", !r.together(id, leader), share)
		add("outage", leader != r.acting(id), share)
		add("outage_none", leader < 0, share)
		add("outage_gone", leader >= 0 && !r.together(id, leader), share)
		add("outage_rival", leader != r.acting(id) && slices.Contains(r.leaders(id), leader), share)
		add("outage_stale", r.together(id, leader) && !slices.Contains(r.leaders(id), leader), share)
		add("split_fraction", len(r.leaders(id)) > 1, share)
		add("electing_fraction", r.nodes[id].electing, share)
		add("connected_fraction", len(r.component(id)) == len(live), share)
		add("links", true, float64(len(r.where(func(peer int) bool { return r.hops[id][peer] == 1 })))/2)
		add("Steady peopled", r.steady, share)
		add("Steady node time", r.steady, 1)
		add("steady_instability", r.steady && !r.right(id), share)
		add("steady_leaderless_fraction", r.steady && !r.together(id, leader), share)
		add("Attached", r.together(id, leader), 1)
		members := r.component(id)
		if r.together(id, leader) && len(members) > 1 {
			notAbove := func(m int) bool { return r.nodes[m].value <= r.nodes[leader].value }
			above := slices.DeleteFunc(slices.Clone(members), notAbove)
			add("Ranked", true, 1)
			add("leader_rank", true, float64(len(above))/float64(len(members)-1))
		}
		add("leader_hops", r.together(id, leader), float64(r.hops[id][max(leader, 0)]))
	}
}

func (r *naiveRun) result() map[string]float64 {
	s := r.sums
	ratio := func(name string, amount, per float64) {
		if per > 0 {
			r.metrics[name] = amount / per
		}
	}
	for _, name := range []string{"instability", "leaderless_fraction", "split_fraction"} {
		ratio(name, s[name], s["Peopled"])
	}
	if r.Promise != election.Uniqueness && r.Promise != election.WithinHops {
		for _, name := range []string{"outage", "outage_none", "outage_gone", "outage_rival", "outage_stale"} {
			ratio(name, s[name], s["Peopled"])
		}
	}
	ratio("links", s["links"], s["Time"])
	ratio("live_nodes", s["Node time"], s["Time"])
	ratio("mean_degree", 2*s["links"], s["Node time"])
	ratio("steady_instability", s["steady_instability"], s["Steady peopled"])
	ratio("steady_leaderless_fraction", s["steady_leaderless_fraction"], s["Steady peopled"])
	ratio("steady_message_rate", s["Steady sent"], s["Steady node time"])
	for _, agreement := range slices.Backward(r.agreements) {
		if agreement.until-agreement.from >= min(10*time.Second, (r.Duration-r.Start)/4) {
			r.metrics["agreed_lasting_s"] = (agreement.from - r.Start).Seconds()
			r.metrics["agreed_lasting_messages"] = agreement.messages
		}
	}
	ratio("connected_fraction", s["connected_fraction"], s["Time"])
	ratio("leader_rank", s["leader_rank"], s["Ranked"])
	ratio("leader_hops", s["leader_hops"], s["Attached"])
	ratio("message_rate", s["Sent vote"]+s["Sent beat"], s["Node time"])
	ratio("upkeep_rate", s["Sent beat"], s["Node time"])
	if len(r.outages) == 0 {
		ratio("recovery_s", s["Recovery time"], s["Recoveries"])
	}
	r.metrics["unrecovered_crashes"] = float64(len(r.outages))
	if s["Peopled"] > 0 {
		ratio("leader_changes", s["Changes"], float64(len(r.measured)))
	}
	if s["Entries ever"] > 0 {
		r.metrics["false_elections"] = s["False"]
		ratio("electing_fraction", s["electing_fraction"], s["Peopled"])
		ratio("election_rate", 60*s["Entries"], s["Node time"])
		ratio("election_time_s", s["Stay time"], s["Stays"])
		ratio("messages_per_election", s["Sent vote"], s["Entries"])
		ratio("broadcasts_per_election", s["Broadcasts"], s["Entries"])
		ratio("unicasts_per_election", s["Sent vote"]-s["Broadcasts"], s["Entries"])
	}
	return r.metrics
}
