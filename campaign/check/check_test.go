package check

import (
	"context"
	"errors"
	"fmt"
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
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

func named(t testing.TB, name string) election.Algorithm {
	t.Helper()
	algorithm, err := scenario.FindAlgorithm(name, builtin.All())
	if err != nil {
		t.Fatal(err)
	}
	return algorithm
}

func run(t *testing.T, algorithm election.Algorithm, options Options) *Report {
	t.Helper()
	report, err := Run(t.Context(), algorithm, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func newTestChecker(t testing.TB, algorithm election.Algorithm, options Options) *checker {
	t.Helper()
	c, err := newChecker(algorithm, options, settable)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// The rules of these two fail as they were reconstructed; their declarations say how.
var knownToFail = []string{"mwv-concurrent", "velayutham-chaudhuri"}

func TestBuiltinsKeepTheirPromises(t *testing.T) {
	runs := 40
	if os.Getenv("ELECTSIM_LONG") == "1" {
		runs = 10_000
	}
	for _, algorithm := range builtin.All() {
		if slices.Contains(knownToFail, algorithm.Name) {
			continue
		}
		t.Run(algorithm.Name, func(t *testing.T) {
			for _, failure := range run(t, algorithm, Options{Runs: runs, Seed: 1}).Failures {
				t.Errorf("%d of %d schedules fail:\n%s", failure.Count, runs, failure.Scenario)
			}
			for _, failure := range run(t, algorithm, Options{Runs: runs / 2, Seed: 2, Changes: lossy}).Failures {
				t.Errorf("%d of %d lossy schedules fail:\n%s", failure.Count, runs/2, failure.Scenario)
			}
		})
	}
}

func TestLossFindsWhatTheRepairOfMapsMends(t *testing.T) {
	for _, name := range []string{"topology-aware", "cel"} {
		options := Options{Runs: 20, Seed: 2, Sets: []string{"params.repair=false"}}
		if report := run(t, named(t, name), options); report.Failed > 0 {
			t.Errorf("%s fails without loss: %+v", name, report)
		}
		options.Changes = lossy
		failures := run(t, named(t, name), options).Failures
		if len(failures) != 1 || !regexp.MustCompile(`loss: 0\.\d, for: `).Match(failures[0].Scenario) {
			t.Errorf("%s: want one failure with a burst of loss that ends, got %+v", name, failures)
		}
	}
}

func TestACheckOnNS3TellsASoundAlgorithmFromABrokenOne(t *testing.T) {
	options := Options{Runs: 3, Seed: 1, Changes: lossy, Sets: []string{"radio.model=802.11b", "nodes=4"}}
	if report := run(t, named(t, "vkt"), options); report.Failed > 0 || !strings.Contains(report.Tried, "802.11b") {
		t.Errorf("got %+v", report)
	}
	wrong := toy{start: func(env election.Env) { env.SetLeader(0) }}.algorithm()
	report := run(t, wrong, Options{Runs: 1, Sets: []string{"radio.model=802.11b", "nodes=2"}, Settle: 4 * time.Second})
	if report.Failed != 1 || !strings.Contains(string(report.Failures[0].Scenario), "radio: {model: 802.11b}") {
		t.Errorf("got %+v", report)
	}
}

func TestALeaderWithinHopsIsHeldToItsDistance(t *testing.T) {
	// Every node names the largest id, which among 5 connected nodes is at most 4 links away.
	for hops, wantFailure := range map[int]bool{1: true, 4: false} {
		algorithm := toy{start: func(election.Env) {}}.algorithm()
		algorithm.Promise, algorithm.Criterion, algorithm.Hops = election.WithinHops, "", hops
		if report := run(t, algorithm, Options{Runs: 20, Sets: []string{"nodes=5"}}); report.Failed > 0 != wantFailure {
			t.Errorf("within %d hops: %+v", hops, report)
		}
	}
	selfish := toy{start: func(env election.Env) { env.SetLeader(env.ID()) }}.algorithm()
	selfish.Promise, selfish.Criterion, selfish.Hops = election.WithinHops, "", 1
	if report := run(t, selfish, Options{Runs: 20}); report.Failed > 0 {
		t.Errorf("several leaders are allowed, but got %+v", report)
	}
}

func TestAnAlgorithmThatPromisesNothingMustOnlyNotFail(t *testing.T) {
	for want, start := range map[int]func(election.Env){
		0: func(env election.Env) { env.SetLeader(election.None); env.SetState(election.Electing) },
		5: func(election.Env) { panic("planted") },
	} {
		algorithm := toy{start: start}.algorithm()
		algorithm.Promise, algorithm.Criterion = election.Nothing, ""
		if report := run(t, algorithm, Options{Runs: 5}); report.Failed != want {
			t.Errorf("want %d failures, got %+v", want, report)
		}
	}
}

// toy names the largest id, except where its fields plant a fault.
type toy struct {
	election.Base
	env     election.Env
	start   func(election.Env)              `check:"-"`
	timer   func(election.Env)              `check:"-"`
	receive func(election.Env, election.ID) `check:"-"`
}

func largest(env election.Env) election.ID { return election.ID(env.Size() - 1) }

func (n toy) Start()                                       { n.env.SetLeader(largest(n.env)); n.start(n.env) }
func (n toy) Timer(string)                                 { n.timer(n.env) }
func (n toy) Receive(from election.ID, _ election.Message) { n.receive(n.env, from) }

func (n toy) algorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name: "toy", Promise: election.Best, Criterion: election.ByID,
			Kinds: []election.Kind{{Name: "ping"}}, Needs: election.Needs{Size: true},
		},
		New: func(env election.Env, _ election.Params) election.Node {
			node := n
			node.env = env
			return node
		},
	}
}

// faultyToys has an algorithm for each rule, which breaks it.
func faultyToys() map[string]election.Algorithm {
	ping := election.NewMessage("ping")
	mend := func(env election.Env) { env.SetLeader(largest(env)) }
	firstNames := func(leader func(election.Env) election.ID, until time.Duration) toy {
		return toy{start: func(env election.Env) { env.SetLeader(leader(env)); env.SetTimer("mend", until) }, timer: mend}
	}
	algorithms := map[string]election.Algorithm{}
	for rule, faulty := range map[string]toy{
		model.RuleError:    {start: func(election.Env) { panic("planted") }},
		model.RulePromise:  {start: func(env election.Env) { env.SetLeader(0) }},
		model.RuleUnsteady: firstNames(election.Env.ID, 55*time.Second),
		model.RuleElecting: {start: func(env election.Env) { env.SetState(election.Electing) }},
		model.RuleStorm: {
			start:   func(env election.Env) { env.Broadcast(ping) },
			receive: func(env election.Env, from election.ID) { env.Send(from, ping); env.Send(from, ping) },
		},
		string(election.NeverTwoLeaders): firstNames(election.Env.ID, time.Second),
		string(election.CountsAddUp):     {start: func(env election.Env) { env.Note("count", 2) }},
	} {
		algorithm := faulty.algorithm()
		algorithm.Invariants = []election.Invariant{election.Invariant(rule)}
		if rule != string(election.NeverTwoLeaders) && rule != string(election.CountsAddUp) {
			algorithm.Invariants = nil
		}
		algorithms[rule] = algorithm
	}
	return algorithms
}

func TestEachRuleCatchesItsFaultAndShrinksIt(t *testing.T) {
	for rule, algorithm := range faultyToys() {
		report := run(t, algorithm, Options{Runs: 5, Seed: 1, Sets: []string{"radio.delay=5ms"}})
		if len(report.Failures) != 1 || report.Failed != 5 {
			t.Fatalf("%s: got %+v", rule, report)
		}
		if failure := report.Failures[0]; failure.Rule != rule || failure.Nodes != 2 {
			t.Errorf("%s: got %+v", rule, failure)
		}
	}
}

// hasty names node 0 before it names the right one.
type hasty struct{ toy }

func (n hasty) Start() { n.env.SetLeader(0); n.env.SetTimer("mend", time.Second) }

func TestAFirstLeaderMustStayOnlyWhereThatIsDeclared(t *testing.T) {
	algorithm := toy{}.algorithm()
	algorithm.New = func(env election.Env, _ election.Params) election.Node {
		return hasty{toy{env: env, timer: func(env election.Env) { env.SetLeader(largest(env)) }}}
	}
	if report := run(t, algorithm, Options{Runs: 20}); report.Failed > 0 {
		t.Errorf("got %+v", report)
	}
	algorithm.Invariants = []election.Invariant{election.FirstLeaderStays}
	if report := run(t, algorithm, Options{Runs: 20}); len(report.Failures) != 1 ||
		!strings.Contains(report.Failures[0].Why, "names 0, but the leader in the end is 1") {
		t.Errorf("got %+v", report)
	}
}

func TestAShrunkScenarioRepeatsItsFailure(t *testing.T) {
	for name, options := range map[string]Options{
		"lelann": {Runs: 200, Sets: []string{"link.fifo=false", "params.elect=smallest"}},
		"hatzis": {Runs: 20, Changes: "crashes"},
		"mwv":    {Runs: 500, Sets: []string{"params.search_on_join=false"}},
	} {
		t.Run(name, func(t *testing.T) {
			algorithm := named(t, name)
			report := run(t, algorithm, options)
			index := slices.IndexFunc(report.Failures, func(f Failure) bool { return f.Rule == model.RulePromise })
			if index < 0 {
				t.Fatalf("got %+v", report)
			}
			failure := report.Failures[index]
			wantFileToFail(t, algorithm, failure)
			if failure.Nodes > 5 || failure.Changes > 10 {
				t.Errorf("it is not small:\n%s", failure.Scenario)
			}
		})
	}
}

// wantFileToFail loads a failure's file as `run` does, and looks for the broken rule in the outcome and metrics.
func wantFileToFail(t *testing.T, algorithm election.Algorithm, failure Failure) {
	t.Helper()
	sc, err := scenariofile.Parse("failure.yaml", failure.Scenario, scenariofile.Overrides{},
		[]election.Algorithm{algorithm})
	if err != nil {
		t.Fatal(err)
	}
	told := sc.Counterexample
	if told.Rule != failure.Rule || told.At != failure.At || !slices.Equal(told.Steps, failure.Steps) {
		t.Errorf("the file says %+v, want %+v", told, failure.Counterexample)
	}
	instance, err := sc.Points[0].Instance(1)
	if err != nil {
		t.Fatal(err)
	}
	w := newWatcher(schedule{nodes: failure.Nodes})
	err = campaign.Simulate(t.Context(), instance, algorithm, sc.Points[0].Algorithms[0].Params, w)
	metrics := w.collector.Result().Metrics
	if !map[string]bool{
		model.RuleError:                   err != nil,
		model.RuleStorm:                   w.outcome == model.RuleStorm,
		model.RulePromise:                 strings.HasSuffix(failure.Why, fmt.Sprint(w.collector.Verdict())),
		model.RuleUnsteady:                metrics["settled_s"] > 45,
		model.RuleElecting:                slices.Contains(w.electing, true),
		string(election.NeverTwoLeaders):  metrics["most_leaders"] > 1,
		string(election.FirstLeaderStays): w.firstNamed.Peer != w.lastNamed.Peer,
		string(election.OneLeaderPerTerm): w.terms.clash != nil,
		string(election.CountsAddUp):      w.highestTotal > float64(failure.Nodes),
	}[failure.Rule] {
		t.Errorf("the file does not break %s (error: %v):\n%s", failure.Rule, err, failure.Scenario)
	}
}

func TestEveryScheduleSurvivesItsFile(t *testing.T) {
	for _, name := range []string{"vkt", "hatzis", "hatzis-lasvegas", "mwv", "shout", "peterson", "virtual-ring"} {
		checkers := []*checker{
			newTestChecker(t, named(t, name), Options{Runs: 1, Sets: []string{"radio.loss=0.1", "link.reliable=false"}}),
			newTestChecker(t, named(t, name),
				Options{Runs: 1, Changes: lossy, Sets: []string{"radio.model=802.11g", "link.hello=250ms"}}),
		}
		for index := range 40 {
			c := checkers[index%2]
			s := c.draw(index)
			point, err := scenariofile.NewPoint(c.settings(s), "")
			if err != nil {
				t.Fatal(err)
			}
			text := c.failure(trial{schedule: s, breach: breach{rule: model.RuleStorm}}, nil).Scenario
			sc, err := scenariofile.Parse("file.yaml", text, scenariofile.Overrides{}, builtin.All())
			if err != nil || !reflect.DeepEqual(sc.Points[0].Settings, point.Settings) {
				t.Fatalf("%v\n%s\nwant %+v", err, text, point.Settings)
			}
		}
	}
}

func TestChangRobertsNeedsNoFIFO(t *testing.T) {
	report := run(t, named(t, "chang-roberts"), Options{Runs: 200, Sets: []string{"link.fifo=false"}})
	if report.Failed > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestSchedulesStayInsideTheirClassAndFillIt(t *testing.T) {
	for class, want := range map[string]string{
		"static":              "slow",
		"single-link-changes": "cut join slow value",
		"meetings":            "cut join overlap partition slow value",
		"link-changes":        "cut join overlap partition slow value",
		"crashes":             "crash cut join overlap partition restart slow value",
		"silent-changes":      "crash cut join overlap partition restart silent slow value",
		"lossy":               "crash cut join loss overlap partition restart silent slow value",
	} {
		c := newTestChecker(t, named(t, "vkt"), Options{Runs: 1, Changes: class})
		var seen []string
		for index := range 100 {
			s := c.draw(index)
			var lastLinkChange units.Duration
			for _, f := range s.faults {
				ofLinks := f.Cut != nil || f.Join != nil
				for name, present := range map[string]bool{
					"cut": f.Cut != nil, "join": f.Join != nil, "partition": f.Partition != nil, "crash": f.Crash != "",
					"restart": f.RestartAfter > 0, "silent": s.silent, "loss": f.Loss > 0 && f.For > 0,
					"slow": f.Delay != nil && f.Delay.Takes > 10*s.delay[1], "value": f.Value != nil,
					"overlap": ofLinks && lastLinkChange > 0 && f.At-lastLinkChange < second,
				} {
					if present {
						seen = append(seen, name)
					}
				}
				if ofLinks {
					lastLinkChange = f.At
				}
			}
		}
		slices.Sort(seen)
		if got := strings.Join(slices.Compact(seen), " "); got != want {
			t.Errorf("%s has %q, want %q", class, got, want)
		}
	}
}

func TestTheReportDependsOnTheSeedAndNotOnJobs(t *testing.T) {
	report := func(seed int64, jobs int) *Report {
		return run(t, named(t, "lelann"), Options{Runs: 100, Seed: seed, Jobs: jobs, Sets: []string{"link.fifo=false"}})
	}
	if first := report(1, 1); !reflect.DeepEqual(first, report(1, 4)) || reflect.DeepEqual(first, report(2, 1)) {
		t.Errorf("got %+v", first)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for want, options := range map[string]Options{
		"--runs":                 {},
		`did you mean "crashes"`: {Runs: 1, Changes: "crashs"},
		"never change":           {Runs: 1, Changes: "crashes"},
		"decide the rest":        {Runs: 1, Sets: []string{"duration=5s"}},
		`did you mean "elect"`:   {Runs: 1, Sets: []string{"params.elekt=smallest"}},
		"from 2 to 100 nodes":    {Runs: 1, Sets: []string{"nodes=500"}},
		"wall clock":             {Runs: 1, Sets: []string{"radio.model=udp"}},
		"--settle":               {Runs: 1, Settle: -time.Second},
	} {
		_, err := Run(t.Context(), named(t, "lelann"), options)
		if !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMalformedDeclarationIsRefused(t *testing.T) {
	algorithm := toy{}.algorithm()
	algorithm.Criterion = ""
	_, err := Run(t.Context(), algorithm, Options{Runs: 1})
	if !badinput.Is(err) || !strings.Contains(err.Error(), "criterion") {
		t.Error(err)
	}
}

func TestAnInterruptedCheckGivesNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	report, err := Run(ctx, named(t, "vkt"), Options{Runs: 1000, Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", report, err)
	}
}

// stubborn elects the best value at the start, and never looks at a value again.
func stubborn(t *testing.T) election.Algorithm {
	algorithm := named(t, "flooding")
	newNode := algorithm.New
	algorithm.New = func(env election.Env, params election.Params) election.Node {
		return newNode(firstValue{env, env.Value()}, params)
	}
	return algorithm
}

type firstValue struct {
	election.Env
	value float64
}

func (e firstValue) Value() float64 { return e.value }

func TestTheBestMustLeadAfterTheChangesOfValueThatAreDeclared(t *testing.T) {
	algorithm, options := stubborn(t), Options{Runs: 20, Changes: "link-changes", Sets: []string{"nodes=3"}}
	failures := run(t, algorithm, options).Failures
	if len(failures) != 1 || !strings.Contains(string(failures[0].Scenario), "value: {node: ") {
		t.Errorf("got %+v", failures)
	}
	algorithm.ToleratesValues = ""
	if report := run(t, algorithm, options); report.Failed > 0 {
		t.Errorf("its nodes agree, but got %+v", report)
	}
}

func TestSchedulesTakeALeaderAcrossItsThreshold(t *testing.T) {
	sound, deaf := named(t, "flooding"), stubborn(t)
	for _, algorithm := range []*election.Algorithm{&sound, &deaf} {
		algorithm.ToleratesValues = election.FallsBelowThreshold
		algorithm.Params = append(slices.Clip(algorithm.Params), election.FloatParam(election.ThresholdParam, 50, ""))
	}
	options := Options{Runs: 20, Changes: "link-changes", Sets: []string{"nodes=3"}}
	if report := run(t, sound, options); report.Failed > 0 {
		t.Errorf("got %+v", report)
	}
	falls := regexp.MustCompile(`(?s)values: \[5\d, .*value: \{node: \d, to: 4\d\}`)
	if failures := run(t, deaf, options).Failures; len(failures) != 1 || !falls.Match(failures[0].Scenario) {
		t.Errorf("got %+v", failures)
	}
}

// BenchmarkSchedules tries schedules of 10 nodes on one core.
func BenchmarkSchedules(b *testing.B) {
	for _, algorithm := range builtin.All() {
		b.Run(algorithm.Name, func(b *testing.B) {
			c := newTestChecker(b, algorithm, Options{Runs: 1, Seed: 1, Sets: []string{"nodes=10"}})
			for index := 0; b.Loop(); index++ {
				if _, err := c.try(b.Context(), c.draw(index)); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "schedules/s")
		})
	}
}
