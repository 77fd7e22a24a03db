package bridge_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"electsim/campaign/simtest"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
)

func TestNegatingTheMeritTurnsTheBestLeaderIntoTheWorst(t *testing.T) {
	const text = `{algorithms: [vkt, flooding], repetitions: 1, duration: 60s, warmup: 20s, radio: {model: ideal},
  mobility: {model: static, positions: [[0, 0], [400, 0], [200, 0], [100, 0], [300, 0]]}, values: %s, merit: %s}`
	for _, c := range []struct {
		values, merit string
		leader        int
		rank          float64
	}{
		{"[0, 4, 2, 1, 3]", "x", 1, 0}, {"[0, 4, 2, 1, 3]", "-x", 1, 1},
		{"merit", "x", 1, 0}, {"merit", "-x", 0, 0}, {"merit", "degree", 2, 0}, {"id", "x", 4, 0.25},
	} {
		for _, run := range simtest.Run(t, fmt.Sprintf(text, c.values, c.merit)) {
			if rank, has := run.Metrics["leader_rank"]; !has || rank != c.rank || run.Leaders[3] != c.leader {
				t.Errorf("%s, %+v: rank %v, leaders %v", run.Label, c, rank, run.Leaders)
			}
		}
	}
}

func TestMeritFollowsTheTrueState(t *testing.T) {
	run := runScript(t, script{}, `
nodes: 3
topology: {shape: line}
merit: 10*degree + id
faults: [{at: 7.5s, crash: 2, restart_after: 2s}]`)
	var got []string
	for _, event := range run.Of(eventlog.Merit) {
		got = append(got, fmt.Sprint(event.T, " ", event.Node, " ", event.Value))
	}
	if want := []string{"5s 0 10", "5s 1 21", "5s 2 12", "8s 1 11", "10s 1 21"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}

	// Two nodes at 5 m/s are at most 10 m/s apart, and each has the same speed relative to the other.
	const moving = "nodes: 2\nmobility: {model: random-waypoint, area: 100, speed: 5, pause: 0s}\nmerit: "
	expect(t, fmt.Sprint(last(runScript(t, script{}, moving+"speed"), eventlog.Merit).Value), "5")
	merits := runScript(t, script{}, moving+"relative_speed").Of(eventlog.Merit)
	if a, b := merits[0].Value, merits[1].Value; a != b || a <= 0 || a > 10 {
		t.Errorf("relative speeds %v and %v", a, b)
	}
}

func TestBadMeritsAndTrafficAreRefusedWithTheirPlace(t *testing.T) {
	const start = "algorithms: [script]\nnodes: 3\ntopology: {shape: line}\n"
	for settings, want := range map[string]string{
		"merit: 2*degre":          `test.yaml:4: merit: unknown name "degre"`,
		"merit: speed":            "test.yaml:4: merit: the formula reads speed, and these nodes have links",
		"merit: battery":          "test.yaml:4: merit: the formula reads battery, which needs",
		"values: merit":           "test.yaml:4: values: there is no formula",
		"merit: sqrt(1 - degree)": "merit: for node 1 at 5.000s the formula gives NaN, with degree = 2",
		"traffic: {rate: 1}": "test.yaml:4: traffic: on 802.11b its packets need a routing " +
			"protocol; set `link.routing`",
		"traffic: {rate: 1}\nradio: {model: udp}":                    "traffic: it needs routes",
		"traffic: {rate: 1, bytes: 0}\nradio: {model: ideal}":        "traffic.bytes: must be at least 1",
		"traffic: {rate: 1000}\nradio: {model: ideal}\nduration: 1h": "over the limit of 10000000",
	} {
		err := failureOf(t, start+settings, script{}.algorithm())
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLeadingDrainsTheBattery(t *testing.T) {
	// Node 0 leads from 5.001 s, and the radios are silent: 3 J last until 0.01 t + 0.1 (t - 5.001) = 3.
	first := script{start: func(env election.Env) { env.SetLeader(0) }}.algorithm()
	run := simtest.Run(t, `{algorithms: [script], repetitions: 1, duration: 40s, topology: {edges: [[0, 1]]},
  link: {hello: off}, merit: battery, energy: {drain: true, idle_w: 0.01, battery_j: 3, leader_w: 100mW}}`, first)[0]
	m := run.Metrics
	late := m["first_death_s"] - 3.5001/0.11
	if late < 0 || late > 0.1 || m["leader_deaths"] != 1 || m["flat_batteries"] != 1 {
		t.Errorf("first death at %v s; %v of %v in leaders", m["first_death_s"], m["leader_deaths"], m["flat_batteries"])
	}
	if drawn, merit := last(run, eventlog.Drawn), last(run, eventlog.Merit); drawn.Value != 0.4 || merit.Value != 2.61 {
		t.Errorf("the follower has drawn %v J, and had %v J at 39 s", drawn.Value, merit.Value)
	}
}

// lineWithTraffic has five nodes, of which each hears only the next.
const lineWithTraffic = `
algorithms: [vkt]
repetitions: 1
mobility: {model: static, positions: [[0, 0], [200, 0], [400, 0], [600, 0], [800, 0]]}
`

func TestEveryPacketCrossesAStaticLine(t *testing.T) {
	const settings = "duration: 45s\nwarmup: 25s\ntraffic: {rate: 0.5}\n"
	for _, radio := range []string{
		"radio: {model: ideal, delay: 10ms}", "link: {routing: aodv}", "link: {routing: olsr}\nradio: {model: 802.11p}",
	} {
		m := simtest.Run(t, lineWithTraffic+settings+radio)[0].Metrics
		if m["delivery_ratio"] != 1 || !(m["delivery_delay_s"] > 0.001 && m["delivery_delay_s"] <= 0.03) {
			t.Errorf("%s: %v arrived, after %v s", radio, m["delivery_ratio"], m["delivery_delay_s"])
		}
	}
}

func TestDeliveryFallsByTheOutageAfterALeadersCrash(t *testing.T) {
	m := simtest.Run(t, lineWithTraffic+`
duration: 40s
warmup: 10s
radio: {model: ideal}
traffic: {rate: 100}
faults: [{at: 20s, crash: leader}]`)[0].Metrics
	// Four nodes have no leader for recovery_s, of the 5 x 10 + 4 x 19 node-seconds in which packets count.
	if want := 1 - 4*m["recovery_s"]/126; want > 0.9 || math.Abs(m["delivery_ratio"]-want) > 0.01 {
		t.Errorf("%v arrived, want %v", m["delivery_ratio"], want)
	}
}

func TestTrafficIsNoCostOfTheAlgorithm(t *testing.T) {
	const ideal = "duration: 30s\nradio: {model: ideal, loss: 0.2}\nlink: {reliable: false}\n"
	quiet, busy := simtest.Run(t, lineWithTraffic+ideal)[0], simtest.Run(t, lineWithTraffic+ideal+"traffic: {rate: 5}")[0]
	if !reflect.DeepEqual(quiet.Of(eventlog.Receive), busy.Of(eventlog.Receive)) ||
		quiet.Metrics["bytes"] != busy.Metrics["bytes"] {
		t.Error("on the ideal radio, traffic changed the election")
	}

	// This algorithm sends nothing, so every frame of AODV's is for the traffic.
	first := script{start: func(env election.Env) { env.SetLeader(0) }}.algorithm()
	const routed = "duration: 30s\nlink: {routing: aodv, hello: off}\ntraffic: {rate: 1}\nfaults: [{at: 20s, crash: 1}]"
	m := simtest.Run(t, fiveInLine+routed, first)[0].Metrics
	if m["frames"] != 0 || m["bytes"] != 0 || m["lost_route"]+m["lost_retries"] != 0 || m["traffic_frames"] < 100 {
		t.Errorf("%v", m)
	}
}
