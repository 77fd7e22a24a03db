package bridge_test

import (
	"testing"

	"electsim/bridge"
	"electsim/internal/eventlog"
)

type firstLine struct{ header *eventlog.Header }

func (f *firstLine) Record(event *eventlog.Event) {
	if event.Type == eventlog.Begin {
		f.header = event.Header
	}
}

// VKT's formula is 6m-3n+3, here on what is left of a complete graph of 6 nodes at the start.
func TestTheFormulaIsWorkedOutOnTheGraphAtTheStart(t *testing.T) {
	for fault, want := range map[string]float64{
		"{at: 9s, crash: 2}":                    75,
		"{at: 2s, crash: 2}":                    48,
		"{at: 2s, crash: 2, restart_after: 1s}": 75,
		"{at: 2s, cut: [0, 1]}":                 69,
		"{at: 2s, partition: {nodes: [0, 1]}}":  0,
	} {
		run := loadStepped(t, "{algorithms: [vkt], nodes: 6, duration: 10s, initiators: one, topology: {shape: complete},"+
			"radio: {model: ideal}, faults: ["+fault+"]}")
		var log firstLine
		config := bridge.Config{Instance: run.instance, Algorithm: run.algorithm, Params: run.params, Log: &log}
		if _, err := bridge.New(t.Context(), config); err != nil {
			t.Fatal(err)
		}
		got := 0.0
		if prediction := log.header.Prediction; prediction != nil {
			got = prediction.Messages
		}
		if got != want {
			t.Errorf("after %s the formula gives %v, want %v", fault, got, want)
		}
	}
}
