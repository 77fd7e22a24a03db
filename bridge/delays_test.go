package bridge_test

import (
	"strings"
	"testing"
	"time"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
)

func TestADelayHoldsOneMessageAndThoseBehindIt(t *testing.T) {
	sender := script{
		start: func(env election.Env) { env.SetTimer("tick", 2*time.Second) },
		timer: func(env election.Env, _ string) {
			if env.ID() == 0 && env.Now() < 14*time.Second {
				env.Send(1, ping)
				env.SetTimer("tick", 2*time.Second)
			}
		},
	}
	const settings = `
start: 5s
topology: {edges: [[0, 1]]}
faults:
  - {at: 8s, delay: {node: 1, message_from: 0, takes: 3500ms}}
  - {at: 10s, delay: {node: 0, timer: tick, takes: 2500ms}}
`
	expect(t, transcript(runScript(t, sender, settings), eventlog.Receive), `
8s receive 1 0
12.5s receive 1 0
12.5s receive 1 0
14.5s receive 1 0`)
	expect(t, transcript(runScript(t, sender, settings+"link: {fifo: false}"), eventlog.Receive), `
8s receive 1 0
12s receive 1 0
12.5s receive 1 0
14.5s receive 1 0`)
}

func TestDelayedNoticesKeepTheirOrderAndEndWithACrash(t *testing.T) {
	run := runScript(t, script{}, `
topology: {edges: [[0, 1]]}
faults:
  - {at: 6s, cut: [0, 1], for: 1s}
  - {at: 6s, delay: {node: 1, notice_of: 0, takes: 2s}}
  - {at: 10s, cut: [0, 1], for: 1s}
  - {at: 10s, delay: {node: 1, notice_of: 0, takes: 5s}}
  - {at: 12s, crash: 1, restart_after: 1s}`)
	expect(t, transcript(run, eventlog.Neighbour), `
0s neighbour 1-0 true
0s neighbour 0-1 true
6s neighbour 0-1 false
7s neighbour 0-1 true
8s neighbour 1-0 false
8s neighbour 1-0 true
10s neighbour 0-1 false
11s neighbour 0-1 true
12s neighbour 0-1 false
13s neighbour 1-0 true
13s neighbour 0-1 true`)
}

func TestImpossibleDelaysAreRefusedWithTheirLine(t *testing.T) {
	const ideal = "radio: {model: ideal}\nfaults: [{at: 1s, delay: "
	for text, want := range map[string]string{
		"nodes: 5\nfaults: [{at: 1s, delay: {node: 1, timer: a, takes: 1s}": "only the ideal radio",
		ideal + "{node: 1, takes: 1s}":                                      "give one of",
		ideal + "{node: 1, timer: a, notice_of: 0, takes: 1s}":              "give one of",
		ideal + "{node: 1, message_from: 0}":                                "give `takes`",
		ideal + "{node: 1, message_from: 0, takes: 0s}":                     "1ms",
		ideal + "{node: 1, message_from: 1, takes: 1s}":                     "two different",
		ideal + "{node: 1, message_from: 99, takes: 1s}":                    `no node "99"`,
		ideal + "{node: leader, message_from: 1, takes: 1s}":                "not as `leader`",
	} {
		file := []byte("algorithms: [vkt]\n" + text + "}]\ntopology: {shape: line}")
		_, err := scenariofile.Parse("bad.yaml", file, scenariofile.Overrides{}, builtin.All())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "bad.yaml:3") {
			t.Errorf("%s\ngot %v, want %q on line 3", text, err, want)
		}
	}
}
