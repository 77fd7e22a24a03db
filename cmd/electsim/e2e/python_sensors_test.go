//go:build linux

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"electsim/internal/eventlog"
	"electsim/internal/results"
)

const sensingAgent = `
from electsim_agent import Node, main

class Sensing(Node):
    declaration = {"name": "sensing", "promise": "nothing", "kinds": [{"name": "hi"}],
                   "needs": {"position": True, "signal": True, "storage": True}}

    def on_start(self):
        self.save(self.saved + b"\xff")
        if self.id == 1:
            self.act("note", name="starts", value=len(self.saved))
            self.act("broadcast", kind="hi")

    def on_receive(self, peer, kind, data):
        self.act("note", name="x", value=self.motion["position"]["x"])
        self.act("note", name="dbm", value=self.signal)

main(Sensing)
`

const sensingScenario = `
algorithms: [sensing]
repetitions: 1
duration: 10s
mobility: {model: static, positions: [[30, 0], [280, 0]]}
radio: {model: ideal}
faults: [{at: 6s, crash: 1, restart_after: 1s}]
`

type notes []string

func (n *notes) Record(event *eventlog.Event) {
	if event.Type == eventlog.Note {
		*n = append(*n, fmt.Sprint(event.Text, "=", event.Value))
	}
}

func TestAnExternalAgentGetsSensorsAndStorage(t *testing.T) {
	l := newLab(t)
	l.write("sensing.yaml", sensingScenario)
	l.write("sensing.py", sensingAgent)
	url := l.mosquitto().up().url
	l.env = []string{"PYTHONPATH=" + filepath.Dir(pythonAgent())}
	l.start(python, "sensing.py", "--broker", url).says("serves")
	l.start(electsim, "run", "sensing.yaml", "--broker", url, "--agents", "external", "--out", "out", "--no-report").
		endsWith(0)

	var got notes
	run := must(os.ReadDir(filepath.Join(l.path("out"), results.RunsDir)))[0]
	must(eventlog.Read(filepath.Join(results.RunDir(l.path("out"), run.Name()), results.LogFile), &got))
	// The nodes are exactly the range apart.
	if want := (notes{"starts=1", "x=30", "dbm=-82", "starts=2", "x=30", "dbm=-82"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
