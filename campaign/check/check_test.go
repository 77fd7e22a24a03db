package check

import (
	"context"
	"errors"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/campaign"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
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
	c, err := newChecker(algorithm, options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// The rules of these three fail as they were reconstructed; their declarations say how.
var knownToFail = []string{"mwv", "mwv-concurrent", "velayutham-chaudhuri"}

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
	start   func(election.Env)
	timer   func(election.Env)
	receive func(election.Env, election.ID)
}

func largest(env election.Env) election.ID { return election.ID(env.Size() - 1) }

func (n toy) Start()                                       { n.env.SetLeader(largest(n.env)); n.start(n.env) }
func (n toy) Timer(string)                                 { n.timer(n.env) }
func (n toy) Receive(from election.ID, _ election.Message) { n.receive(n.env, from) }

func (n toy) algorithm() election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{
			Name: "toy", Promise: election.Best, Criterion: election.ByID, Kinds: []election.Kind{{Name: "ping"}}, Needs: election.Needs{Size: true},
		},
		New: func(env election.Env, _ election.Params) election.Node {
			node := n
			node.env = env
			return node
		},
	}
}

func TestEachRuleCatchesItsFaultAndShrinksIt(t *testing.T) {
	ping := election.NewMessage("ping")
	mend := func(env election.Env) { env.SetLeader(largest(env)) }
	firstNames := func(leader func(election.Env) election.ID, until time.Duration) toy {
		return toy{start: func(env election.Env) { env.SetLeader(leader(env)); env.SetTimer("mend", until) }, timer: mend}
	}
	for rule, faulty := range map[string]toy{
		ruleError:    {start: func(election.Env) { panic("planted") }},
		rulePromise:  {start: func(env election.Env) { env.SetLeader(0) }},
		ruleUnsteady: firstNames(election.Env.ID, 55*time.Second),
		ruleElecting: {start: func(env election.Env) { env.SetState(election.Electing) }},
		ruleStorm: {
			start:   func(env election.Env) { env.Broadcast(ping) },
			receive: func(env election.Env, from election.ID) { env.Send(from, ping); env.Send(from, ping) },
		},
		string(election.NeverTwoLeaders): firstNames(election.Env.ID, time.Second),
		string(election.CountsAddUp):     {start: func(env election.Env) { env.Note("count", 2) }},
	} {
		t.Run(rule, func(t *testing.T) {
			algorithm := faulty.algorithm()
			algorithm.Invariants = []election.Invariant{election.NeverTwoLeaders, election.CountsAddUp}
			report := run(t, algorithm, Options{Runs: 5, Seed: 1})
			if len(report.Failures) != 1 || report.Failed != 5 || report.Failures[0].Rule != rule || report.Failures[0].Nodes != 2 {
				t.Fatalf("got %+v", report)
			}
		})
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
	if report := run(t, algorithm, Options{Runs: 20}); len(report.Failures) != 1 || !strings.Contains(report.Failures[0].Problem, "names 0, but the leader in the end is 1") {
		t.Errorf("got %+v", report)
	}
}

func TestAShrunkScenarioRepeatsItsFailure(t *testing.T) {
	for name, options := range map[string]Options{
		"lelann": {Runs: 200, Sets: []string{"link.fifo=false", "params.elect=smallest"}},
		"hatzis": {Runs: 20, Changes: "crashes"},
		"mwv":    {Runs: 500},
	} {
		t.Run(name, func(t *testing.T) {
			algorithm := named(t, name)
			report := run(t, algorithm, options)
			index := slices.IndexFunc(report.Failures, func(f Failure) bool { return f.Rule == rulePromise })
			if index < 0 {
				t.Fatalf("got %+v", report)
			}
			failure := report.Failures[index]
			sc, err := scenariofile.Parse("failure.yaml", failure.Scenario, scenariofile.Overrides{}, builtin.All())
			if err != nil {
				t.Fatal(err)
			}
			instance, err := sc.Points[0].Instance(1)
			if err != nil {
				t.Fatal(err)
			}
			w := newWitness(failure.Nodes)
			if err := campaign.Simulate(t.Context(), instance, algorithm, sc.Points[0].Algorithms[0].Params, w); err != nil {
				t.Fatal(err)
			}
			if verdict := w.collector.Verdict(); verdict == nil || !strings.HasSuffix(failure.Problem, verdict.Error()) || failure.Nodes > 5 || failure.Changes > 10 {
				t.Errorf("the file gives %v:\n%s", verdict, failure.Scenario)
			}
		})
	}
}

func TestEveryScheduleSurvivesItsFile(t *testing.T) {
	for _, name := range []string{"vkt", "hatzis", "hatzis-lasvegas", "mwv", "shout", "peterson", "virtual-ring"} {
		checkers := []*checker{
			newTestChecker(t, named(t, name), Options{Runs: 1, Sets: []string{"radio.loss=0.1", "link.reliable=false"}}),
			newTestChecker(t, named(t, name), Options{Runs: 1, Changes: lossy, Sets: []string{"radio.model=802.11g", "link.hello=250ms"}}),
		}
		for index := range 40 {
			c := checkers[index%2]
			s := c.draw(index)
			point, err := scenariofile.NewPoint(c.settings(s), "")
			if err != nil {
				t.Fatal(err)
			}
			text := c.scenarioFile(trial{schedule: s, rule: ruleStorm})
			sc, err := scenariofile.Parse("file.yaml", text, scenariofile.Overrides{}, builtin.All())
			if err != nil || !reflect.DeepEqual(sc.Points[0].Settings, point.Settings) {
				t.Fatalf("%v\n%s\nwant %+v", err, text, point.Settings)
			}
		}
	}
}

func TestChangRobertsNeedsNoFIFO(t *testing.T) {
	if report := run(t, named(t, "chang-roberts"), Options{Runs: 200, Sets: []string{"link.fifo=false"}}); report.Failed > 0 {
		t.Errorf("got %+v", report)
	}
}

func TestSchedulesStayInsideTheirClassAndFillIt(t *testing.T) {
	for class, want := range map[string]string{
		"static":              "",
		"single-link-changes": "cut join",
		"meetings":            "cut join overlap partition",
		"link-changes":        "cut join overlap partition",
		"crashes":             "crash cut join overlap partition restart",
		"silent-changes":      "crash cut join overlap partition restart silent",
		"lossy":               "crash cut join loss overlap partition restart silent",
	} {
		c := newTestChecker(t, named(t, "vkt"), Options{Runs: 1, Changes: class})
		var seen []string
		for index := range 100 {
			s := c.draw(index)
			for i, f := range s.faults {
				for name, present := range map[string]bool{
					"cut": f.Cut != nil, "join": f.Join != nil, "partition": f.Partition != nil, "crash": f.Crash != "",
					"restart": f.RestartAfter > 0, "silent": s.silent, "loss": f.Loss > 0 && f.For > 0,
					"overlap": i > 0 && f.At-s.faults[i-1].At < second,
				} {
					if present {
						seen = append(seen, name)
					}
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
		if _, err := Run(t.Context(), named(t, "lelann"), options); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAMalformedDeclarationIsRefused(t *testing.T) {
	algorithm := toy{}.algorithm()
	algorithm.Criterion = ""
	if _, err := Run(t.Context(), algorithm, Options{Runs: 1}); !badinput.Is(err) || !strings.Contains(err.Error(), "criterion") {
		t.Error(err)
	}
}

func TestAnInterruptedCheckGivesNoVerdict(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if report, err := Run(ctx, named(t, "vkt"), Options{Runs: 1000, Progress: func(int, int) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", report, err)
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
