package hatzis_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

func runOnce(t *testing.T, scenario string) *simtest.Result {
	t.Helper()
	return simtest.Run(t, "repetitions: 1\n"+scenario)[0]
}

func sent(run *simtest.Result, kind string) (count int) {
	for _, event := range run.Of(eventlog.Send) {
		if event.Text == kind {
			count++
		}
	}
	return count
}

func selfNamed(run *simtest.Result) (ids []int) {
	for id, leader := range run.Leaders {
		if leader == id {
			ids = append(ids, id)
		}
	}
	return ids
}

// counts returns each host's last count, and the largest sum that the counts ever had.
func counts(run *simtest.Result) (last []int, largestSum int) {
	last, sum := make([]int, len(run.Leaders)), 0
	for _, note := range run.Of(eventlog.Note) {
		sum += int(note.Value) - last[note.Node]
		last[note.Node], largestSum = int(note.Value), max(largestSum, sum)
	}
	return last, largestSum
}

func TestTranscriptOfAChainOfDuels(t *testing.T) {
	run := runOnce(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
duration: 10s
nodes: 3
topology: {shape: line}
radio: {model: ideal, delay: 10ms}`)
	var got strings.Builder
	for _, send := range run.Of(eventlog.Send) {
		to := strings.Replace(fmt.Sprint(send.Peer), "-1", "all", 1)
		fmt.Fprintf(&got, "\n%.3f %d %s to %s", send.T.Seconds(), send.Node, send.Text, to)
	}
	// 1 has lost to 2 at 5.021, but waits for the count of 0 before it hands over its own.
	const want = `
5.001 0 duel to 1
5.001 1 duel to 2
5.011 1 answer to 0
5.011 2 answer to 1
5.021 0 handover to 1
5.031 1 receipt to 0
5.031 1 handover to 2
5.041 2 receipt to 1
5.041 2 announce to all
5.051 1 announce to all
5.061 0 announce to all`
	if got.String() != want || !slices.Equal(run.Leaders, []int{2, 2, 2}) {
		t.Errorf("leaders %v after%s", run.Leaders, got.String())
	}
}

func TestNineteenDuelsOfFourMessagesLeaveOneOfTwenty(t *testing.T) {
	run := runOnce(t, "algorithms: [hatzis]\nduration: 20s\nnodes: 20\ntopology: {shape: complete}\nradio: {model: ideal}")
	if got := len(run.Of(eventlog.Send)); got != 4*19 || sent(run, "handover") != 19 {
		t.Errorf("%d messages, %d of them hand-overs", got, sent(run, "handover"))
	}
	run.MeetsPrediction(t)
	if want := append(slices.Repeat([]int{eventlog.None}, 19), 19); !slices.Equal(run.Leaders, want) {
		t.Errorf("leaders %v: losers should name nobody", run.Leaders)
	}
}

func TestRivalsOnBothSidesOfALoserStayUntilTheyMeet(t *testing.T) {
	const scenario = "algorithms: [hatzis]\nnodes: 3\ntopology: {edges: [[1, 0], [0, 2]]}\nradio: {model: ideal}\n" +
		"duration: 60s\n"
	if got := selfNamed(runOnce(t, scenario)); !slices.Equal(got, []int{1, 2}) {
		t.Errorf("apart: leaders %v, want 1 and 2", got)
	}
	if got := selfNamed(runOnce(t, scenario+"faults: [{at: 50s, join: [1, 2]}]")); !slices.Equal(got, []int{2}) {
		t.Errorf("after meeting: leaders %v, want 2", got)
	}
}

// The cut falls after the duel (5.025), in the hand-over's flight, or in the receipt's (5.035).
// Meanwhile 0 meets 2, to which it must not give its count as well.
func TestAHandOverCutShortIsFinishedWhenThePairMeetsAgain(t *testing.T) {
	for _, cut := range []string{"5.025s", "5.035s"} {
		run := runOnce(t, `
algorithms: [hatzis]
duration: 40s
nodes: 3
topology: {edges: [[0, 1]]}
radio: {model: ideal, delay: 10ms}
faults: [{at: `+cut+`, cut: [0, 1], for: 15s}, {at: 10s, join: [0, 2]}, {at: 30s, join: [1, 2]}]`)
		last, largestSum := counts(run)
		if !slices.Equal(last, []int{0, 0, 3}) || largestSum != 3 || !slices.Equal(selfNamed(run), []int{2}) {
			t.Errorf("cut at %s: counts %v, which once summed to %d; leaders %v", cut, last, largestSum, run.Leaders)
		}
		if got := sent(run, "handover"); got != 3 {
			t.Errorf("cut at %s: %d hand-overs, want two from 0 and one from 1", cut, got)
		}
	}
}

// Delays beyond the retry time make copies of a hand-over cross with its receipt and with later attempts.
func TestNoCountIsLostOrDoubledWhenMessagesAreLostRepeatedAndReordered(t *testing.T) {
	for _, algorithm := range []string{"hatzis", "hatzis-anonymous"} {
		rapid.Check(t, func(rt *rapid.T) {
			n := rapid.IntRange(2, 7).Draw(rt, "nodes")
			var cuts []string
			for range rapid.IntRange(0, 10).Draw(rt, "cuts") {
				a := rapid.IntRange(1, n-1).Draw(rt, "a")
				cuts = append(cuts, fmt.Sprintf("{at: %dms, cut: [%d, %d], for: 3s}",
					rapid.IntRange(5000, 12000).Draw(rt, "at"), a, rapid.IntRange(0, a-1).Draw(rt, "b")))
			}
			run := runOnce(t, fmt.Sprintf(`
algorithms: [%s]
duration: 3000s
seed: %d
nodes: %d
topology: {shape: complete}
radio: {model: ideal, loss: 0.3, delay: [1ms, 1200ms]}
link: {reliable: false, fifo: false}
faults: [%s]`, algorithm, rapid.IntRange(1, 1e6).Draw(rt, "seed"), n, strings.Join(cuts, ", ")))
			last, largestSum := counts(run)
			leaders := selfNamed(run)
			if len(leaders) != 1 || last[leaders[0]] != n || largestSum != n || algorithm == "hatzis" && leaders[0] != n-1 {
				rt.Fatalf("%s: leaders %v; counts %v, which once summed to %d", algorithm, leaders, last, largestSum)
			}
		})
	}
}

func TestTheResultPassesOverALinkThatComesUpLater(t *testing.T) {
	// 0 hands over to 1 and is cut off before 1 meets 2.
	run := runOnce(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
duration: 40s
nodes: 3
topology: {edges: [[0, 1]]}
radio: {model: ideal}
faults: [{at: 8s, cut: [0, 1], for: 22s}, {at: 10s, join: [1, 2]}]`)
	if !slices.Equal(run.Leaders, []int{2, 2, 2}) {
		t.Errorf("leaders %v, want all to name 2", run.Leaders)
	}
	named := run.Of(eventlog.Leader)
	if last := named[len(named)-1]; last.Node != 0 || last.T < 30*time.Second {
		t.Errorf("the last to learn should be 0, once its link is back: %+v", last)
	}
}

func TestALostAnnouncementIsRepeatedByUnicast(t *testing.T) {
	for _, run := range simtest.Run(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
repetitions: 10
duration: 30s
nodes: 6
topology: {shape: line}
radio: {model: ideal, loss: 0.5, delay: 10ms}`) {
		if !slices.Equal(run.Leaders, slices.Repeat([]int{5}, 6)) {
			t.Errorf("repetition %d: leaders %v", run.Repetition, run.Leaders)
		}
	}
}

func TestARestartedHostIsNotCountedTwice(t *testing.T) {
	// 2 is out of reach. Were 0 counted again, 1 would reach 3 and announce itself.
	run := runOnce(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
duration: 30s
nodes: 3
topology: {edges: [[0, 1]]}
radio: {model: ideal}
faults: [{at: 10s, crash: 0, restart_after: 1s}]`)
	if last, _ := counts(run); sent(run, "announce") > 0 || !slices.Equal(last, []int{0, 2, 1}) {
		t.Errorf("counts %v and %d announcements", last, sent(run, "announce"))
	}
}

func TestAHostThatRestartsAfterTheAnnouncementLearnsItAgain(t *testing.T) {
	run := runOnce(t, `
algorithms: [{use: hatzis, params: {announce: true}}]
duration: 30s
nodes: 3
topology: {shape: complete}
radio: {model: ideal}
faults: [{at: 10s, crash: 0, restart_after: 1s}]`)
	if !slices.Equal(run.Leaders, []int{2, 2, 2}) {
		t.Errorf("leaders %v, want all to name 2", run.Leaders)
	}
}

func TestAnonymousDuelsAreFairAndTiesArePlayedAgain(t *testing.T) {
	const runs = 400
	var wins, draws float64
	for _, run := range simtest.Run(t, fmt.Sprintf(`
algorithms: [{use: hatzis-anonymous, params: {tickets: 2}}]
repetitions: %d
duration: 30s
nodes: 2
topology: {shape: line}
radio: {model: ideal}`, runs)) {
		leaders := selfNamed(run)
		if len(leaders) != 1 {
			t.Fatalf("repetition %d: leaders %v", run.Repetition, leaders)
		}
		wins += float64(leaders[0]) / runs
		draws += float64(sent(run, "answer")) / runs
	}
	// K tickets take K/(K-1) draws. Both margins are four standard errors.
	if math.Abs(wins-0.5) > 0.1 || math.Abs(draws-2) > 0.28 {
		t.Errorf("host 1 won a share of %.2f, in %.2f draws a duel; want 0.5 and 2", wins, draws)
	}
}

func TestAnonymousChallengesThatCrossDoNotCrossForEver(t *testing.T) {
	// Every pause is shorter than the delay, so the first two challenges are sure to cross.
	for _, run := range simtest.Run(t, "algorithms: [hatzis-anonymous]\nrepetitions: 20\nduration: 300s\n"+
		"nodes: 2\ntopology: {shape: line}\nradio: {model: ideal, delay: 501ms}") {
		if leaders := selfNamed(run); len(leaders) != 1 || sent(run, "decline") == 0 {
			t.Errorf("repetition %d: leaders %v after %d declines", run.Repetition, leaders, sent(run, "decline"))
		}
	}
}

func TestLasVegasStopsAtTheExpectedTimeOverTheFailureProbability(t *testing.T) {
	const scenario = `
algorithms: [{use: hatzis-lasvegas, params: {expected_time: %s, failure_probability: 0.25, announce: %v}}]
duration: 1000s
nodes: 10
mobility: {model: random-walk, area: [500, 500], speed: [5, 9]}
radio: {model: ideal, range: %d}`
	run := runOnce(t, fmt.Sprintf(scenario, "200s", true, 250))
	if took := run.Metrics["agreed_s"]; took < 800 || !slices.Equal(run.Leaders, slices.Repeat([]int{9}, 10)) {
		t.Errorf("leaders %v after %v s; want all to name 9, from 800 s on", run.Leaders, took)
	}

	// Stopped far too soon, it keeps its rivals for good.
	run = runOnce(t, fmt.Sprintf(scenario, "1s", false, 100))
	if took := run.Metrics["election_time_s"]; math.Abs(took-4) > 0.01 || len(selfNamed(run)) < 2 {
		t.Errorf("stopped after %v s with leaders %v; want 4 s and several", took, selfNamed(run))
	}
	if slices.ContainsFunc(run.Of(eventlog.Send), func(send eventlog.Event) bool { return send.T > 10*time.Second }) {
		t.Error("hosts went on duelling after the deadline")
	}
}
