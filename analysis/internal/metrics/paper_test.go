package metrics_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
	"electsim/analysis/internal/metrics"
	"electsim/election"
	"electsim/internal/eventlog"
)

// empty expects a metric to have no value.
var empty = math.NaN()

const line3 = "0 enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up\n"

func agreement(h *eventlog.Header) { h.Promise, h.Criterion = election.Agreement, "" }
func majority(h *eventlog.Header)  { h.Promise, h.Criterion = election.Majority, "" }

// onPaper holds small logs with their metrics worked out on paper. Unless a case changes the header,
// the measured period is the 10 s from 10 s to 20 s, and the largest id is the best.
var onPaper = []struct {
	name   string
	nodes  int
	header func(*eventlog.Header)
	log    string
	want   map[string]float64
	breach string
}{
	{
		name: "one election on a line", nodes: 3,
		log: line3 + `
			9   frames 27 27 270
			10  state 0 electing; send 0 - vote
			11  state 1 electing; send 1 2 vote
			12  frames 38 36 380; leader 2 2; send 2 1 vote
			13  leader 1 2; state 1 idle; send 1 0 vote
			14  frames 46 42 460; leader 0 2; state 0 idle
			15  send 2 - beat
			20  frames 65 60 650 7 3; losses 1 2 3 4 5 6; energy 0.25`,
		want: map[string]float64{
			"unique_s": 2, "unique_messages": 3, "agreed_s": 4, "agreed_messages": 4, "agreed_frames": 46 - 27,
			"converged": 1, "promise_at_end": 1, "settled_s": 4, "most_leaders": 1,
			"messages": 5, "messages_vote": 4, "messages_beat": 1, "message_rate": 5.0 / 30, "upkeep_rate": 1.0 / 30,
			"frames": 65, "hello_frames": 60, "bytes": 650, "background_frames": 7, "energy_j": 0.25,
			"lost_range": 1, "lost_collision": 2, "lost_queue": 3, "lost_retries": 4, "lost_injected": 5,
			"routing_frames": 3, "lost_route": 6, "frame_rate": (65 - 27) / 30.0, "byte_rate": (650 - 270) / 30.0,
			// The nodes wait 2, 3 and 4 s for a leader, and two of them elect for 4 and 2 s.
			"instability": 9.0 / 30, "leaderless_fraction": 9.0 / 30, "split_fraction": 0,
			"electing_fraction": 6.0 / 30, "election_rate": 2 / (30.0 / 60), "election_time_s": 3,
			"messages_per_election": 2, "broadcasts_per_election": 0.5, "unicasts_per_election": 1.5,
			"leader_hops": (8*0 + 7*1 + 6*2) / (8 + 7 + 6.0), "leader_changes": 0,
			"links": 2, "connected_fraction": 1, "false_link_downs": 0, "false_elections": 0,
			"recovery_s": empty, "leader_crashes": 0, "unrecovered_crashes": 0, "first_death_s": empty,
		},
	},
	{
		name: "each part of an outage", nodes: 4,
		log: line3 + `
			0  enter 3; link 2 3 up
			11 leader 0 0; leader 1 0; leader 2 0; leader 3 3   # 0 acts, though 3 is the best
			13 leader 0 3                                       # 1 and 2 name a former leader
			16 leader 1 3; leader 2 3
			18 link 2 3 down`,
		want: map[string]float64{
			"outage_none": 4.0 / 40, "outage_rival": 2.0 / 40, "outage_stale": 2 * 3.0 / 40, "outage_gone": 3 * 2.0 / 40,
			"outage": 18.0 / 40, "leaderless_fraction": 10.0 / 40,
		},
		breach: "in the component {0, 1, 2}, no node names itself: node 0 names node 3, which is out of reach",
	},
	{
		name: "naming oneself does not hide an outage", nodes: 3, header: agreement,
		log:    line3 + "10 leader 0 0; leader 1 1; leader 2 2",
		want:   map[string]float64{"leaderless_fraction": 0, "outage": 2.0 / 3, "outage_rival": 2.0 / 3},
		breach: "in the component {0, 1, 2}, 3 nodes name themselves: 0, 1, 2",
	},
	{
		name: "rates leave out the frames of the warm-up", nodes: 3,
		header: func(h *eventlog.Header) { h.Promise, h.Criterion, h.Warmup = election.Nothing, "", 12*time.Second },
		log:    line3 + "11 frames 50 0 500\n12 frames 70 0 700\n16 crash 0\n20 frames 100 0 900",
		want:   map[string]float64{"frame_rate": 30.0 / 20, "byte_rate": 200.0 / 20, "outage": empty},
	},
	{
		name: "rates begin with the first totals after the warm-up", nodes: 3,
		header: func(h *eventlog.Header) { h.Promise, h.Criterion, h.Warmup = election.Nothing, "", 12*time.Second },
		log:    line3 + "11 frames 50 0 500\n15 frames 70 0 700\n20 frames 100 0 900",
		want:   map[string]float64{"frame_rate": 30.0 / 15},
	},
	{
		// In the 8 s from 12 s the clusters have the sizes 3 and 1 for 2 s, 2 and 1 for 1 s, 2 and 2 for 3 s,
		// 2 alone for 1 s, and 2 and 1 for 1 s.
		name: "clusters", nodes: 4,
		header: func(h *eventlog.Header) {
			h.Promise, h.Criterion, h.Hops, h.Warmup = election.WithinHops, "", 1, 12*time.Second
		},
		log: line3 + `0 enter 3
			10 leader 0 0; leader 1 0; leader 2 0; leader 3 3
			14 leader 2 -
			15 leader 2 2; leader 2 3   # it is a head for no time
			18 crash 3
			19 leader 2 2`,
		want: map[string]float64{
			"heads": (2*7 + 1) / 8.0, "head_tenure_s": (8 + 6 + 1) / 3.0, "member_tenure_s": (8 + 2 + 4) / 3.0,
			"head_change_rate": 1 / (8.0 / 60), "reaffiliation_rate": 1 / (30.0 / 60),
			"load_balance": (2*16/20.0 + 9/10.0 + 3 + 1 + 9/10.0) / 8,
		},
	},
	{
		name: "half of the nodes are no majority, so nothing is broken and nothing achieved", nodes: 6, header: majority,
		log:  line3,
		want: map[string]float64{"promise_at_end": 1, "converged": 0, "converged_s": empty, "instability": 1},
	},
	{
		name: "a majority agrees beside a node without a leader", nodes: 4, header: majority,
		log:  line3 + "0 enter 3\n13 leader 0 0; leader 1 0\n14 leader 2 0",
		want: map[string]float64{"promise_at_end": 1, "converged_s": 4, "settled_s": 4, "agreed_s": empty},
	},
	{
		name: "a majority that does not agree", nodes: 4, header: majority,
		log:    "0 enter 0; enter 1; enter 2; enter 3; link 1 2 up; link 2 3 up\n13 leader 1 1; leader 2 1",
		want:   map[string]float64{"promise_at_end": 0, "converged": 0},
		breach: "in the component {1, 2, 3}, node 1 leads, but node 3 names nobody",
	},
	{
		name: "an agreement that is only touched, and by isolation", nodes: 3,
		log: `0 enter 0; enter 1; enter 2
			10 leader 0 0; leader 1 1; leader 2 2
			11 link 0 1 up; link 1 2 up
			12 send 2 - vote; send 1 - vote
			14 leader 0 2; leader 1 2
			16 send 2 - beat`,
		want: map[string]float64{
			"agreed_s": 0, "components_at_agreement": 3, "agreed_lasting_s": 4, "agreed_lasting_messages": 2,
			"present_at_start": 3, "mean_degree": 2 * 2 * 9 / 30.0,
		},
	},
	{
		name: "the steady period begins with agreement, and rounds follow the longest chain", nodes: 3,
		log: line3 + `
			10 send 0 1 vote; send 2 1 vote
			11 receive 1 0 vote 10
			12 send 1 2 vote
			13 receive 1 2 vote 10; receive 2 1 vote 12
			14 send 2 - vote
			15 receive 1 2 vote 14; leader 0 2; leader 1 2; leader 2 2
			16 send 1 0 beat
			17 receive 0 1 beat 16; leader 0 -
			18 leader 0 2`,
		want: map[string]float64{
			"rounds": 3, "leaderless_fraction": 16.0 / 30, "steady_leaderless_fraction": 1.0 / 15,
			"steady_message_rate": 1.0 / 15,
			"steady_instability":  1.0 / 15, "converged_messages": 4, "components_at_convergence": 1, "live_nodes": 3,
		},
	},
	{
		name: "a message carries the chain that its sender had when it left", nodes: 3,
		log: line3 + `
			10 send 1 2 vote; send 0 1 vote
			11 receive 1 0 vote 10
			12 send 1 0 vote
			13 receive 2 1 vote 10; leader 0 2; leader 1 2; leader 2 2`,
		want: map[string]float64{"rounds": 1},
	},
	{
		name: "an announcement is part of the first election", nodes: 2,
		header: func(h *eventlog.Header) {
			h.Promise, h.Criterion, h.Params = election.Uniqueness, "", election.Params{"announce": true}
		},
		log:  "0 enter 0; enter 1; link 0 1 up\n11 leader 1 1\n12 send 1 - vote\n15 receive 0 1 vote 12; leader 0 1",
		want: map[string]float64{"converged_s": 1, "rounds": 1, "steady_leaderless_fraction": 0},
	},
	{
		name: "notes and batteries", nodes: 2, header: func(h *eventlog.Header) { h.Drain = true },
		log: `0 enter 0; enter 1
			10 note 0 depth 4; leader 1 1; note 0 electsim.state_bytes 80; note 1 electsim.state_bytes 48
			12 note 0 depth -2; note 1 depth 1
			14 crash 0 battery
			20 drawn 0 3.5; drawn 1 2`,
		want: map[string]float64{
			"note_depth_last": -0.5, "note_depth_max": 4, "note_depth_mean": (4*2 - 2*2 + 1*8) / 12.0,
			"state_bytes": 80, "flat_batteries": 1, "first_death_s": 14, "busiest_node_j": 3.5,
		},
	},
	{
		name: "a leader within one hop", nodes: 3,
		header: func(h *eventlog.Header) { h.Promise, h.Criterion, h.Hops = election.WithinHops, "", 1 },
		log:    line3 + "12 leader 0 0; leader 1 2; leader 2 2\n18 leader 0 2",
		want:   map[string]float64{"converged_s": 2, "promise_at_end": 0, "instability": (3*2 + 1*2) / 30.0},
		breach: "in the component {0, 1, 2}, node 0 names node 2, which is 2 hops away; the promise is 1",
	},
	{
		name: "no promise is never judged", nodes: 3, log: line3,
		header: func(h *eventlog.Header) { h.Promise, h.Criterion = election.Nothing, "" },
		want: map[string]float64{
			"converged": empty, "promise_at_end": empty, "instability": empty, "leaderless_fraction": 1,
		},
	},
	{
		name: "nothing happens", nodes: 3, log: line3,
		want: map[string]float64{
			"converged": 0, "promise_at_end": 0, "settled_s": empty, "unique_s": empty, "agreed_s": empty,
			"agreed_messages": empty,
			"messages":        0, "frames": 0, "instability": 1, "leader_hops": empty, "energy_j": empty, "lost_range": empty,
			"electing_fraction": empty, "election_rate": empty, "election_time_s": empty, "false_elections": empty,
		},
		breach: "in the component {0, 1, 2}, no node names itself: node 0 names nobody",
	},
	{
		name: "an empty world crosses no finish line", nodes: 2,
		log: "12 enter 0\n13 leader 0 0\n16 leave 0",
		want: map[string]float64{
			"unique_s": 3, "agreed_s": 3, "instability": 0.25, "connected_fraction": 0.4, "promise_at_end": empty,
			"settled_s": empty,
		},
	},
	{
		name: "only whole instants count", nodes: 2,
		log: "0 enter 0; enter 1; link 0 1 up\n10 leader 0 0; leader 1 1",
		want: map[string]float64{
			"unique_s": empty, "most_leaders": 2, "split_fraction": 1, "instability": 0.5, "leaderless_fraction": 0,
		},
		breach: "in the component {0, 1}, 2 nodes name themselves: 0, 1",
	},
	{
		name: "a hand-over within an instant is no split", nodes: 2,
		log:  "0 enter 0; enter 1; link 0 1 up\n10 leader 0 0; leader 1 0\n15 leader 1 1; leader 0 -; leader 0 1",
		want: map[string]float64{"agreed_s": 0, "settled_s": 5, "most_leaders": 1, "instability": 0.5, "leader_changes": 1},
	},
	{
		name: "all agree on a node that is not the best", nodes: 3,
		log: line3 + "10 leader 0 1; leader 1 1; leader 2 1",
		want: map[string]float64{
			"agreed_s": 0, "converged": 0, "instability": 1, "leaderless_fraction": 0, "leader_hops": 2.0 / 3,
		},
		breach: "in the component {0, 1, 2}, all name node 1, but the best by value is node 2",
	},
	{
		name: "without a criterion any leader will do", nodes: 3, header: agreement,
		log:  line3 + "10 leader 0 1; leader 1 1; leader 2 1",
		want: map[string]float64{"converged": 1, "instability": 0},
	},
	{
		name: "leaders ranked by a formula", nodes: 4,
		header: func(h *eventlog.Header) { h.Merit, h.ValuesAreMerit = "x", true },
		log: line3 + `
			0  enter 3
			10 merit 0 5; merit 1 5; merit 2 1; merit 3 9; leader 0 1; leader 1 1; leader 2 1; leader 3 3
			14 merit 2 7; value 1 100
			18 merit 0 6; leader 2 -
			19 leader 2 1`,
		// Node 3 is alone. Nobody is above node 1 for 4 s, one of two for 4 s, and both for 2 s.
		want: map[string]float64{"leader_rank": (12*0 + 12*0.5 + 5*1) / 29, "promise_at_end": 1, "delivery_ratio": empty},
	},
	{
		name: "packets to the leader", nodes: 3,
		header: func(h *eventlog.Header) { h.Drain, h.Warmup = true, 11*time.Second },
		log: line3 + `
			10   leader 1 2; leader 2 2; packet 1 2
			11   arrival 2 1 10; packet 0 -          # sent in the warm-up; lost
			12   leader 0 2; packet 0 2; packet 2 2; arrival 2 2 12
			12.5 arrival 2 0 12; packet 1 2
			12.6 arrival 2 1 12.5
			14   packet 1 2; leader 2 -
			14.1 arrival 2 1 14; leader 2 2          # it did not lead when the packet came
			15   crash 0 battery
			19.5 packet 1 2; frames 9 0 90 0 0 4; crash 2 battery; leader 1 1`,
		want: map[string]float64{
			"delivery_ratio": 3.0 / 5, "delivery_delay_s": 0.3, "traffic_frames": 4, "frames": 9,
			"flat_batteries": 2, "leader_deaths": 1, "leader_rank": 0,
		},
	},
	{
		name: "and so it will with batteries", nodes: 3, header: func(h *eventlog.Header) { h.Battery = true },
		log:  line3 + "10 leader 0 1; leader 1 1; leader 2 1\n14 crash 0 battery\n16 crash 2 battery",
		want: map[string]float64{"converged": 1, "instability": 0, "first_death_s": 14, "leader_crashes": 0},
	},
	{
		name: "uniqueness asks nothing of the others", nodes: 3,
		header: func(h *eventlog.Header) { h.Promise, h.Criterion = election.Uniqueness, "" },
		log:    line3 + "10 leader 0 0; leader 1 1; leader 2 2\n12 leader 1 -\n14 leader 2 -",
		want: map[string]float64{
			"unique_s": 4, "agreed_s": empty, "converged": 1, "most_leaders": 3, "split_fraction": 0.4,
			"instability": 0.4 + 0.6*2/3, "leaderless_fraction": (8 + 6) / 30.0,
		},
	},
	{
		name: "closeness picks the middle, and the larger id of two", nodes: 4,
		header: func(h *eventlog.Header) { h.Criterion = election.ByCloseness },
		log:    line3 + "0 link 2 3 up\n10 leader 0 1; leader 1 1; leader 2 1\n16 enter 3; leader 3 1",
		want:   map[string]float64{"instability": 0.4, "converged": 1, "promise_at_end": 0},
		breach: "in the component {0, 1, 2, 3}, all name node 1, but the best by closeness is node 2",
	},
	{
		name: "smallest id", nodes: 3, header: func(h *eventlog.Header) { h.Criterion = election.BySmallestID },
		log:  line3 + "10 leader 0 0; leader 1 0; leader 2 0",
		want: map[string]float64{"instability": 0, "leader_hops": 1},
	},
	{
		name: "values change, and ids break ties", nodes: 3,
		log:  line3 + "10 leader 0 2; leader 1 2; leader 2 2\n12 value 0 2\n14 value 0 2.5\n15 value 2 3",
		want: map[string]float64{"instability": 0.1, "settled_s": 5},
	},
	{
		name: "a partition and a merge", nodes: 3,
		log: line3 + `
			10  leader 0 2; leader 1 2; leader 2 2
			12  link 1 2 down            # two nodes lose their leader for 2 s
			14  leader 0 1; leader 1 1
			16  link 1 2 up              # and follow the wrong one of two for 3 s, one of them to the end
			19  leader 1 2`,
		want: map[string]float64{
			"leaderless_fraction": 4.0 / 30, "split_fraction": 0.3, "instability": (4 + 6 + 1) / 30.0, "leader_changes": 1,
			"links": 1.6, "connected_fraction": 0.6, "recovery_s": empty, "leader_hops": (2*3 + 2*0 + 2*1 + 3*1 + 1*2) / 26.0,
		},
		breach: "in the component {0, 1, 2}, node 2 leads, but node 0 names node 1",
	},
	{
		name: "a leader crashes, and then its heir", nodes: 4,
		log: line3 + `
			0   enter 3
			10  leader 0 2; leader 1 2; leader 2 2; leader 3 3
			11  crash 2
			12  crash 3      # alone, so nobody has to recover
			13  leader 1 1
			14  leader 0 1
			18  crash 1`,
		want: map[string]float64{
			"recovery_s": empty, "leader_crashes": 2, "unrecovered_crashes": 1, "leader_changes": 0.5,
			"leaderless_fraction": (1*2.0/3 + 1*1 + 1*0.5 + 2*1) / 10,
		},
		breach: "in the component {0}, no node names itself: node 0 names node 1, which is down",
	},
	{
		name: "a leader crashes twice before anyone recovers", nodes: 3,
		log: line3 + `
			10  leader 2 2
			11  crash 2
			12  restart 2; leader 2 2
			14  crash 2
			17  leader 0 1; leader 1 1`,
		want: map[string]float64{"recovery_s": (6 + 3) / 2.0, "leader_crashes": 2, "unrecovered_crashes": 0},
	},
	{
		name: "recovery waits for both halves, but not for strangers", nodes: 4, header: agreement,
		log: line3 + `
			0   enter 3
			10  leader 0 1; leader 1 1; leader 2 1
			11  crash 1
			12  leader 0 0
			15  leader 2 2`,
		want:   map[string]float64{"recovery_s": 4, "agreed_s": empty},
		breach: "in the component {3}, no node names itself: node 3 names nobody",
	},
	{
		name: "warmup cuts averages, but not finish lines or totals", nodes: 3,
		header: func(h *eventlog.Header) { h.Warmup = 15 * time.Second },
		log: line3 + `
			10  state 0 electing; send 0 1 vote
			11  leader 0 2; leader 1 2; leader 2 2
			16  state 0 idle; state 1 electing; send 1 0 vote
			18  state 1 idle`,
		want: map[string]float64{
			"agreed_s": 1, "messages": 2, "instability": 0, "message_rate": 1.0 / 15,
			"electing_fraction": 3.0 / 15, "election_rate": 4, "election_time_s": 2, "messages_per_election": 1,
		},
	},
	{
		name: "a warmup past the end leaves no averages", nodes: 3, header: func(h *eventlog.Header) { h.Warmup = time.Hour },
		log: line3 + "10 leader 0 2; leader 1 2; leader 2 2",
		want: map[string]float64{
			"agreed_s": 0, "instability": empty, "links": empty, "message_rate": empty, "leader_changes": empty,
		},
	},
	{
		name: "false and true alarms", nodes: 3,
		log: line3 + `
			10  leader 0 2; leader 1 2; leader 2 2
			11  neighbour 0 1 down; leader 0 -; state 0 electing    # both false
			12  state 1 electing                                    # only joins in
			13  leader 0 2; state 0 idle; state 1 idle
			14  link 1 2 down; neighbour 1 2 down; state 1 electing
			15  crash 1; neighbour 0 1 down                         # cuts its election short`,
		want:   map[string]float64{"false_link_downs": 1, "false_elections": 1, "election_time_s": 1.5, "leader_changes": 0},
		breach: "in the component {0}, no node names itself: node 0 names node 2, which is out of reach",
	},
}

func collect(events []eventlog.Event) *metrics.Collector {
	collector := new(metrics.Collector)
	logtest.Feed(collector, events)
	return collector
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(1, math.Abs(b)) }

func TestLogsWorkedOutOnPaper(t *testing.T) {
	for _, c := range onPaper {
		t.Run(c.name, func(t *testing.T) {
			header := logtest.Header(c.nodes)
			if c.header != nil {
				c.header(header)
			}
			collector := collect(logtest.Parse(t, header, c.log))
			got, _ := collector.Result()
			for name, want := range c.want {
				if value, has := got[name]; has == math.IsNaN(want) || has && !near(value, want) {
					t.Errorf("%s = %v (present: %v), want %v", name, value, has, want)
				}
			}
			for name := range got {
				if _, known := metrics.Lookup(name); !known {
					t.Errorf("%s is not in the catalogue", name)
				}
			}
			if breach := collector.Breach(); breach != c.breach {
				t.Errorf("breach %q, want %q", breach, c.breach)
			}
		})
	}
}

func TestEveryMetricHasAValueOnPaper(t *testing.T) {
	names := metrics.Names("vote")
	for _, c := range onPaper {
		names = slices.DeleteFunc(names, func(name string) bool { return c.want[name] > 0 })
	}
	if len(names) > 0 {
		t.Errorf("no log gives a value above 0 for %v", names)
	}
}

func TestDetails(t *testing.T) {
	header := logtest.Header(3)
	header.Prediction = &election.Prediction{Text: "2m", Messages: 4, Relation: election.Exactly}
	events := logtest.Parse(t, header, onPaper[0].log+"\n20 link 0 1 down")
	_, details := collect(events).Result()
	if want := []metrics.Bin{{UpTo: 2, Count: 1}, {UpTo: 4, Count: 1}}; !reflect.DeepEqual(details.ElectionTimes, want) {
		t.Errorf("election times %v, want %v", details.ElectionTimes, want)
	}
	want := metrics.Timeline{
		From: 10, Step: 0.1,
		Leaders: append(make([]int, 20), slices.Repeat([]int{1}, 81)...), Components: append(slices.Repeat([]int{1}, 100), 2),
	}
	if !reflect.DeepEqual(details.Timeline, want) {
		t.Errorf("timeline %v, want %v", details.Timeline, want)
	}
	if details.Counted != 4 {
		t.Errorf("a formula about all but upkeep counts %d messages, want 4", details.Counted)
	}
	header.Prediction.Kinds = []string{"beat"}
	if _, details = collect(events).Result(); details.Counted != 1 {
		t.Errorf("a formula about beats counts %d messages, want 1", details.Counted)
	}
}
