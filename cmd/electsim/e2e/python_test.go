//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"electsim/internal/eventlog"
	"electsim/internal/results"
)

// python is Debian's own, which sees python3-paho-mqtt.
const python = "/usr/bin/python3"

func pythonAgent() string { return filepath.Join(checkout, "agent", "python", "flooding.py") }

// history holds a log's events after its first, which names the algorithm.
type history struct {
	events  []string
	leaders int
}

func (h *history) Record(event *eventlog.Event) {
	if event.Type != eventlog.Begin {
		h.events = append(h.events, string(must(json.Marshal(event))))
	}
	if event.Type == eventlog.Leader {
		h.leaders++
	}
}

func TestPythonFloodsExactlyAsGoDoes(t *testing.T) {
	for name, sets := range map[string][]string{
		"as shipped": {"repetitions=2", "duration=45s"},
		"battery":    {"repetitions=1", "duration=45s", "values=battery"},
		// The first step and its answer are too large for one publish.
		"large": {
			"repetitions=1", "duration=5.01s", "faults=[]", "nodes=900", "radio={model: ideal}",
			"mobility={model: static, area: [5000, 5000]}", "values=id",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.reference()
			url := l.mosquitto().up().url
			l.start(python, pythonAgent(), "--broker", url).says("serves")
			args := []string{
				"run", filepath.Join(filepath.Dir(pythonAgent()), "compare.yaml"), "--broker", url, "--agents", "external", "--out",
				"out", "--no-report",
			}
			for _, set := range append(sets, "algorithms=[flooding-py, flooding]") {
				args = append(args, "--set", set)
			}
			l.start(electsim, args...).endsWith(0)

			histories := map[string]*history{}
			for _, run := range must(os.ReadDir(filepath.Join(l.path("out"), results.RunsDir))) {
				dir, h := results.RunDir(l.path("out"), run.Name()), &history{}
				record := must(results.ReadRecord(dir))
				must(eventlog.Read(filepath.Join(dir, results.LogFile), h))
				histories[fmt.Sprint(record.Algorithm.Use, record.Repetition)] = h
				if (record.Versions.Agent != "") != (record.Algorithm.Use == "flooding-py") {
					t.Errorf("a run of %s has the agent digest %q", record.Algorithm.Use, record.Versions.Agent)
				}
			}
			for repetition := 1; repetition <= max(1, len(histories)/2); repetition++ {
				inGo, inPython := histories[fmt.Sprint("flooding", repetition)], histories[fmt.Sprint("flooding-py", repetition)]
				if inGo.leaders < 10 || !slices.Equal(inGo.events, inPython.events) {
					t.Errorf("repetition %d: the logs differ, with %d leaders named in Go and %d in Python",
						repetition, inGo.leaders, inPython.leaders)
				}
			}
		})
	}
}
