package check

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/campaign"
	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

var long = os.Getenv("ELECTSIM_LONG") == "1"

func setting(sets ...string) Options { return Options{Seed: 1, Sets: sets} }

func searched(t testing.TB, algorithm election.Algorithm, options Options, bounds SearchOptions) *SearchResult {
	t.Helper()
	result, err := Search(t.Context(), algorithm, options, bounds)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantPass(t testing.TB, result *SearchResult) {
	t.Helper()
	if result.Failure != nil {
		t.Errorf("it fails:\n%s", result.Failure.Scenario)
	} else if result.Incomplete != "" {
		t.Errorf("it is incomplete: %s\n%v", result.Incomplete, result.Endless)
	}
}

// wantFailure searches, and runs the counterexample's file.
func wantFailure(
	t *testing.T, rule string, algorithm election.Algorithm, options Options, bounds SearchOptions,
) *Failure {
	t.Helper()
	result := searched(t, algorithm, options, bounds)
	if result.Failure == nil || result.Failure.Rule != rule {
		t.Fatalf("want a failure of %s, got %+v, %+v", rule, result, result.Failure)
	}
	wantFileToFail(t, algorithm, *result.Failure)
	return result.Failure
}

func withNodes(newNode func(election.Env) election.Node) election.Algorithm {
	algorithm := toy{}.algorithm()
	algorithm.Kinds = append(algorithm.Kinds, election.Kind{Name: "slow"})
	algorithm.Needs.Topology = election.Complete
	algorithm.New = func(env election.Env, _ election.Params) election.Node { return newNode(env) }
	return algorithm
}

func TestBuiltinsPassASmallSearch(t *testing.T) {
	changes := 1
	if long {
		changes = 2
	}
	for _, algorithm := range builtin.All() {
		// Bully's floods have so many orders that its search is a long test.
		if slices.Contains(knownToFail, algorithm.Name) || algorithm.Name == "bully" && !long {
			continue
		}
		t.Run(algorithm.Name, func(t *testing.T) {
			wantPass(t, searched(t, algorithm, setting("nodes=3"), SearchOptions{}))
			wantPass(t, searched(t, algorithm, setting("nodes=2"), SearchOptions{MaxChanges: changes}))
		})
	}
}

// patient goes wrong only if node 2's message to node 0 comes after 25 that nodes 0 and 1 pass between them.
type patient struct {
	election.Base
	env   election.Env
	pings int
}

func (n *patient) Start() {
	n.env.SetLeader(2)
	if id := n.env.ID(); id > 0 {
		n.env.Send(0, election.NewMessage([]string{1: "ping", 2: "slow"}[id], 1))
	}
}

func (n *patient) Receive(from election.ID, message election.Message) {
	if message.Kind == "ping" {
		if message.Scan(&n.pings); n.pings < 25 {
			n.env.Send(from, election.NewMessage("ping", n.pings+1))
		}
	} else if n.pings == 25 {
		n.env.SetLeader(0)
	}
}

func TestAFaultThatNeedsOneVerySlowMessage(t *testing.T) {
	algorithm := withNodes(func(env election.Env) election.Node { return &patient{env: env} })
	failure := wantFailure(t, model.RulePromise, algorithm, setting("nodes=3"), SearchOptions{})
	if len(failure.Steps) != 3+25+1 {
		t.Errorf("want three starts, 25 pings and the slow message, got %+v", failure.Steps)
	}
	runs := 250
	if long {
		runs = 10_000
	}
	for _, delay := range delays {
		bounded := Options{Runs: runs, Sets: []string{"nodes=3", "radio.delay=" + scenariofile.Flow(delay)}}
		if report := run(t, algorithm, bounded); report.Failed > 0 {
			t.Errorf("bounded delays find it too: %+v", report)
		}
	}
	if report := run(t, algorithm, Options{Runs: 1000, Sets: []string{"nodes=3"}}); report.Failed == 0 {
		t.Error("heavy-tailed delays miss it")
	}
}

func TestLeLannNeedsFIFOAndChangRobertsDoesNot(t *testing.T) {
	reordering := setting("nodes=4", "link.fifo=false")
	failure := wantFailure(t, string(election.NeverTwoLeaders), named(t, "lelann"), reordering, SearchOptions{})
	// Two ids have to go round the whole ring.
	if len(failure.Steps) != 4+2*4 {
		t.Errorf("it is not a shortest one: %+v", failure.Steps)
	}
	wantPass(t, searched(t, named(t, "lelann"), setting("nodes=4"), SearchOptions{}))
	wantPass(t, searched(t, named(t, "chang-roberts"), reordering, SearchOptions{}))
}

func TestTheSearchCatchesEachRule(t *testing.T) {
	toys := faultyToys()
	hastyToy := toy{}.algorithm()
	hastyToy.Invariants = []election.Invariant{election.FirstLeaderStays}
	hastyToy.New = func(env election.Env, _ election.Params) election.Node {
		return hasty{toy{env: env, timer: func(env election.Env) { env.SetLeader(largest(env)) }}}
	}
	toys[string(election.FirstLeaderStays)] = hastyToy
	for rule, algorithm := range toys {
		t.Run(rule, func(t *testing.T) { wantFailure(t, rule, algorithm, setting("nodes=2"), SearchOptions{}) })
	}
}

func TestACycleOfMessagesIsAStorm(t *testing.T) {
	ping := election.NewMessage("ping")
	echo := toy{
		start:   func(env election.Env) { env.Broadcast(ping) },
		receive: func(env election.Env, from election.ID) { env.Send(from, ping) },
	}
	wantFailure(t, model.RuleStorm, echo.algorithm(), setting("nodes=2"), SearchOptions{})
}

// poller asks again and again until its timer fires.
type poller struct {
	toy
	done bool
}

func (n *poller) Timer(string) { n.done = true }

func (n *poller) Receive(from election.ID, ping election.Message) {
	if !n.done {
		n.env.Send(from, ping)
	}
}

func TestMessagesThatOnlyATimerEndsLeaveTheSearchIncomplete(t *testing.T) {
	start := func(env election.Env) { env.Broadcast(election.NewMessage("ping")); env.SetTimer("stop", time.Second) }
	algorithm := withNodes(func(env election.Env) election.Node { return &poller{toy: toy{env: env, start: start}} })
	result := searched(t, algorithm, setting("nodes=2"), SearchOptions{})
	if result.Failure != nil || !strings.Contains(result.Incomplete, "never pause") || result.Endless == nil {
		t.Errorf("got %+v", result)
	}
}

func TestOnlyAnEarlyTimerOvertakesAMessage(t *testing.T) {
	impatient := toy{
		start:   func(env election.Env) { env.Broadcast(election.NewMessage("ping")); env.SetTimer("wait", time.Second) },
		receive: func(env election.Env, _ election.ID) { env.CancelTimer("wait") },
		timer:   func(env election.Env) { env.SetLeader(env.ID()) },
	}.algorithm()
	wantPass(t, searched(t, impatient, setting("nodes=2"), SearchOptions{}))
	wantFailure(t, model.RulePromise, impatient, setting("nodes=2"), SearchOptions{MaxEarly: 1})
}

// jumpy fails if node 0 hears node 2's heartbeat before node 1's, which was sent first.
type jumpy struct {
	toy
	heard bool
}

func (n *jumpy) Receive(from election.ID, _ election.Message) {
	switch {
	case n.env.ID() == 2 && from == 1:
		n.env.Send(0, election.NewMessage("ping"))
	case n.env.ID() == 0 && from == 2 && !n.heard:
		panic("planted")
	}
	n.heard = true
}

func TestUpkeepIsSearchedInEveryOrderOnlyOnRequest(t *testing.T) {
	start := func(env election.Env) {
		if env.ID() == 1 {
			env.SetTimer("beat", time.Second)
		}
	}
	beat := func(env election.Env) { env.Broadcast(election.NewMessage("ping")) }
	algorithm := withNodes(func(env election.Env) election.Node {
		return &jumpy{toy: toy{env: env, start: start, timer: beat}}
	})
	wantFailure(t, model.RuleError, algorithm, setting(), SearchOptions{})
	algorithm.Kinds[0].Upkeep = true
	wantPass(t, searched(t, algorithm, setting(), SearchOptions{}))
	wantFailure(t, model.RuleError, algorithm, setting(), SearchOptions{InUpkeep: true})
}

func TestAnInitiatorIsNotTakenForAnotherNodeWithTheSameVariables(t *testing.T) {
	late := toy{
		start: func(env election.Env) { env.SetTimer("look", time.Second) },
		timer: func(env election.Env) {
			if !env.Initiator() {
				env.SetLeader(election.None)
			}
		},
	}
	wantFailure(t, model.RulePromise, late.algorithm(), setting("nodes=2"), SearchOptions{})
}

func TestTheSearchMakesEachKindOfChange(t *testing.T) {
	one := SearchOptions{MaxChanges: 1}
	failure := wantFailure(t, model.RulePromise, stubborn(t), setting("nodes=2"), one)
	if !strings.Contains(string(failure.Scenario), "value: {node: ") {
		t.Errorf("no value changes:\n%s", failure.Scenario)
	}
	options := setting("nodes=2")
	options.Changes = string(election.SilentChanges)
	if failure = wantFailure(t, model.RulePromise, named(t, "ingram"), options, one); failure.Changes != 1 {
		t.Errorf("want one silent change:\n%s", failure.Scenario)
	}
	if long {
		wantFailure(t, model.RulePromise, named(t, "velayutham-chaudhuri"), setting("nodes=3"), one)
	}
}

// A node leads in the term of its id, and in the next one after each restart that it remembers.
func TestSavedBytesOutliveACrashAndTermsAreRemembered(t *testing.T) {
	leadsInNextTerm := func(remembers bool) election.Algorithm {
		algorithm := toy{}.algorithm()
		algorithm.Promise, algorithm.Criterion, algorithm.Needs.Storage = election.Nothing, "", true
		algorithm.Tolerates, algorithm.Invariants = election.Crashes, []election.Invariant{election.OneLeaderPerTerm}
		algorithm.New = func(env election.Env, _ election.Params) election.Node {
			return counting{env: env, remembers: remembers}
		}
		return algorithm
	}
	crashAndRestart := SearchOptions{MaxChanges: 2}
	wantFailure(t, string(election.OneLeaderPerTerm), leadsInNextTerm(true), setting("nodes=2"), crashAndRestart)
	wantPass(t, searched(t, leadsInNextTerm(true), setting("nodes=2"), SearchOptions{MaxChanges: 1}))
	wantPass(t, searched(t, leadsInNextTerm(false), setting("nodes=2"), crashAndRestart))
}

type counting struct {
	election.Base
	env       election.Env
	remembers bool
}

func (n counting) Start() {
	n.env.Note(election.TermNote, float64(int(n.env.ID())+len(n.env.Saved())))
	n.env.SetLeader(n.env.ID())
	if n.remembers {
		n.env.Save(append(n.env.Saved(), 0))
	}
}

func TestSensorsReadTheSameInTheSearchAndInItsCounterexample(t *testing.T) {
	algorithm := toy{
		start: func(env election.Env) { env.Broadcast(election.NewMessage("ping")) },
		receive: func(env election.Env, _ election.ID) {
			if env.Position().X == 20 && env.Velocity().Length() == 0 && env.Signal() == radio.IdealSignal(20, 250) {
				panic("planted")
			}
		},
	}.algorithm()
	algorithm.Needs.Position, algorithm.Needs.Signal = true, true
	wantPass(t, searched(t, algorithm, setting("nodes=2"), SearchOptions{}))
	wantFailure(t, model.RuleError, algorithm, setting("nodes=3"), SearchOptions{})
}

func TestMergingEqualStatesLosesNoEndState(t *testing.T) {
	for name, c := range map[string]struct {
		options Options
		bounds  SearchOptions
	}{
		"chang-roberts": {setting("nodes=3", "link.fifo=false"), SearchOptions{}},
		"itai-rodeh":    {setting("nodes=3"), SearchOptions{}},
		"shout":         {setting("nodes=3"), SearchOptions{}},
		"hatzis":        {setting("nodes=2"), SearchOptions{MaxChanges: 1}},
		"ingram":        {setting("nodes=2"), SearchOptions{MaxChanges: 1}},
		"vkt-opt":       {Options{Changes: "crashes", Sets: []string{"nodes=2"}}, SearchOptions{MaxChanges: 1}},
	} {
		t.Run(name, func(t *testing.T) {
			endStates := func(noMerging bool) (ends map[string]bool, states int) {
				ends, c.bounds.noMerging, c.bounds.MaxStates = map[string]bool{}, noMerging, 1_000_000
				c.bounds.atEnd = func(m *model.Model, s *model.State) { ends[m.Outcome(s)] = true }
				result := searched(t, named(t, name), c.options, c.bounds)
				wantPass(t, result)
				return ends, result.States
			}
			merged, few := endStates(false)
			all, many := endStates(true)
			if t.Logf("%d end states among %d or %d", len(all), few, many); !maps.Equal(merged, all) || few >= many {
				t.Errorf("%d end states among %d with merging, and %d among %d without", len(merged), few, len(all), many)
			}
		})
	}
}

// heard keeps what a log says of receptions, notices and leaders before a time, each in the words of a story.
type heard struct {
	until time.Duration
	lines []string
}

func (h *heard) Record(e *eventlog.Event) {
	say := func(at time.Duration, format string, args ...any) {
		if at > second.Std()-1 && at <= h.until {
			h.lines = append(h.lines, fmt.Sprint(units.Duration(at), " ", e.Node, " ", fmt.Sprintf(format, args...)))
		}
	}
	switch {
	case e.Type == eventlog.Receive:
		say(e.T, "receives %s from %d", e.Text, e.Peer)
	case e.Type == eventlog.Send && e.Peer == eventlog.Everyone:
		say(e.T-election.ProcessingDelay, "broadcasts %s", e.Text)
	case e.Type == eventlog.Send:
		say(e.T-election.ProcessingDelay, "sends %s to %d", e.Text, e.Peer)
	}
}

var (
	fieldsInStory = regexp.MustCompile(`\(.*\)`)
	deedsInStory  = regexp.MustCompile(`receives \S+ from \d|broadcasts [\w-]+|sends \S+ to \d`)
)

// This is what makes every counterexample fail again under `run`.
func TestTheSimulatorFollowsAnyPathOfTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	paths := 8
	if long {
		paths = 1000
	}
	for _, algorithm := range builtin.All() {
		for index := range paths {
			options := setting("nodes=4", fmt.Sprint("link.fifo=", index%2 == 0 || algorithm.Needs.FIFO))
			s, err := newSearch(algorithm, options, SearchOptions{MaxChanges: 6, MaxEarly: 3, InUpkeep: true})
			if err != nil {
				t.Fatal(err)
			}
			origin, script := randomPath(t, s.model, random)
			var want []string
			for _, step := range script.Story {
				for _, deed := range deedsInStory.FindAllString(fieldsInStory.ReplaceAllString(step.What, ""), -1) {
					want = append(want, fmt.Sprint(step.At, " ", strings.Fields(step.What)[1], " ", deed))
				}
			}
			log := heard{until: script.Story[len(script.Story)-1].At.Std()}
			point, err := scenariofile.NewPoint(s.settings(s.scheduleOf(origin, script, log.until+model.Tick)), "")
			if err != nil {
				t.Fatal(err)
			}
			instance, _ := point.Instance(1)
			if err := campaign.Simulate(t.Context(), instance, algorithm, s.params, &log); err != nil {
				t.Fatal(err)
			}
			if got := slices.Compact(log.lines); !slices.Equal(got, want) {
				t.Fatalf("%s, path %d: the simulator gives\n%s\nwant\n%s",
					algorithm.Name, index, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		}
	}
}

func randomPath(t *testing.T, m *model.Model, random *rand.Rand) (model.Origin, *model.Script) {
	origin := pick(random, slices.Collect(m.Origins())...)
	state, err := m.Begin(origin)
	var path []model.Step
	for len(path) < 120 && err == nil {
		steps := m.Steps(state, nil)
		if len(steps) == 0 {
			break
		}
		// Deliveries come first in the list. Favouring them spreads the changes over the path.
		steps = steps[:min(len(steps), pick(random, 1, 2, 2, 3, 3, 4, 99))]
		path = append(path, pick(random, steps...))
		err = m.Take(state, path[len(path)-1])
	}
	if err == model.ErrStartAgain {
		return randomPath(t, m, random)
	}
	script, err := m.Script(origin, path)
	if err != nil {
		t.Fatal(err)
	}
	return origin, script
}

func TestASearchThatStopsEarlyIsIncomplete(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	for want, bounds := range map[string]SearchOptions{
		"--max-states": {MaxChanges: 2, MaxStates: 500},
		"--max-memory": {MaxChanges: 2, MaxMemory: 1e-6},
	} {
		if result := searched(t, named(t, "vkt"), setting(), bounds); !strings.Contains(result.Incomplete, want) {
			t.Errorf("want %s, got %+v", want, result)
		}
	}
	result, err := Search(ctx, named(t, "vkt"), setting(), SearchOptions{OnProgress: func(int, int) { cancel() }})
	if err != nil || !strings.Contains(result.Incomplete, "interrupted") {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestASearchRepeats(t *testing.T) {
	search := func() *SearchResult {
		return searched(t, named(t, "lelann"), setting("nodes=4", "link.fifo=false"), SearchOptions{})
	}
	if first := search(); !reflect.DeepEqual(first, search()) {
		t.Errorf("got %+v", first)
	}
}

type withChannel struct {
	election.Base
	inbox chan int
}

// sharing counts in a variable that all nodes share.
type sharing struct {
	toy
	serial int
}

func TestWhatTheSearchCannotDoIsRefused(t *testing.T) {
	serial := 0
	ping := toy{start: func(env election.Env) { env.Broadcast(election.NewMessage("ping")) }}
	ping.receive = func(election.Env, election.ID) {}
	for want, c := range map[string]struct {
		algorithm election.Algorithm
		options   Options
		bounds    SearchOptions
	}{
		"the field check.withChannel.inbox holds a chan int": {
			algorithm: withNodes(func(election.Env) election.Node { return &withChannel{inbox: make(chan int)} }),
		},
		"two different states": {algorithm: withNodes(func(env election.Env) election.Node {
			serial++
			ping.env = env
			return sharing{ping, serial}
		})},
		"from 2 to 6 nodes":  {named(t, "vkt"), setting("nodes=7"), SearchOptions{}},
		"decide the rest":    {named(t, "vkt"), setting("radio.delay=5ms"), SearchOptions{}},
		"takes a list":       {named(t, "vkt"), setting("values=random"), SearchOptions{}},
		"loses no message":   {named(t, "vkt"), Options{Changes: lossy}, SearchOptions{}},
		"--max-changes must": {named(t, "vkt"), setting(), SearchOptions{MaxChanges: -1}},
		"--max-early must":   {named(t, "vkt"), setting(), SearchOptions{MaxEarly: 300}},
		"--max-states must":  {named(t, "vkt"), setting(), SearchOptions{MaxStates: -1}},
	} {
		_, err := Search(t.Context(), c.algorithm, c.options, c.bounds)
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStateSetNumbersKeysAsAMapDoes(t *testing.T) {
	var set stateSet
	numbers, random := map[uint64]int32{}, rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		key := random.Uint64N(100)<<32 | random.Uint64N(100)*977 // many share one half
		if _, known := numbers[key]; !known {
			numbers[key] = int32(len(numbers))
		}
		if got := set.number(key); got != numbers[key] {
			t.Fatalf("key %x has the number %d, want %d", key, got, numbers[key])
		}
	}
}

// BenchmarkSearch is `electsim check vkt-opt --exhaustive --set nodes=3 --max-changes 2`.
func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		result := searched(b, named(b, "vkt-opt"), setting("nodes=3"), SearchOptions{MaxChanges: 2})
		wantPass(b, result)
		b.ReportMetric(float64(result.States), "states")
	}
}
