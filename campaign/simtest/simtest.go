// Package simtest runs a scenario from its YAML text inside a test, with no broker and no files. It returns each
// run's events, metrics and final leaders for the test to check.
package simtest

import (
	"slices"
	"testing"

	"electsim/analysis"
	"electsim/campaign"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
)

// Result is one run.
type Result struct {
	Label      string
	Repetition int
	Header     *eventlog.Header
	Events     []eventlog.Event
	Metrics    map[string]float64
	// Leaders holds whom each node names at the end, or eventlog.None.
	Leaders []int
}

// Run does every run of a scenario, by point, then algorithm, then repetition. Extra algorithms
// join the built-in ones.
func Run(t testing.TB, text string, extra ...election.Algorithm) []*Result {
	t.Helper()
	algorithms := slices.Concat(builtin.All(), extra)
	sc, err := scenariofile.Parse("test.yaml", []byte(text), scenariofile.Overrides{}, algorithms)
	if err != nil {
		t.Fatal(err)
	}
	var all []*Result
	for _, point := range sc.Points {
		for _, choice := range point.Algorithms {
			algorithm := algorithms[slices.IndexFunc(algorithms,
				func(a election.Algorithm) bool { return a.Name == choice.Use })]
			for repetition := 1; repetition <= sc.Repetitions; repetition++ {
				instance, err := point.For(choice).Instance(repetition)
				if err != nil {
					t.Fatal(err)
				}
				sink := recorder{&Result{Label: choice.Label, Repetition: repetition}, analysis.NewCollector()}
				if err := campaign.Simulate(t.Context(), instance, algorithm, choice.Params, sink); err != nil {
					t.Fatalf("%s, repetition %d: %v", choice.Label, repetition, err)
				}
				sink.result.Metrics = sink.collector.Result().Metrics
				all = append(all, sink.result)
			}
		}
	}
	return all
}

// Of returns the events of one type.
func (r *Result) Of(eventType eventlog.Type) []eventlog.Event {
	return slices.DeleteFunc(slices.Clone(r.Events), func(event eventlog.Event) bool { return event.Type != eventType })
}

type recorder struct {
	result    *Result
	collector *analysis.Collector
}

func (r recorder) Record(event *eventlog.Event) {
	r.collector.Record(event)
	kept := *event
	kept.Leg, kept.Frames, kept.Losses = clone(event.Leg), clone(event.Frames), clone(event.Losses)
	r.result.Events = append(r.result.Events, kept)
	switch event.Type {
	case eventlog.Begin:
		r.result.Header = event.Header
		r.result.Leaders = slices.Repeat([]int{eventlog.None}, len(event.Header.Names))
	case eventlog.Leader:
		r.result.Leaders[event.Node] = event.Peer
	case eventlog.Crash, eventlog.Leave:
		r.result.Leaders[event.Node] = eventlog.None
	}
}

func clone[T any](pointer *T) *T {
	if pointer == nil {
		return nil
	}
	return new(*pointer)
}
