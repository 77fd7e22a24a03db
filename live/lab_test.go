package live

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/bridge/fleet"
	"electsim/campaign"
	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

// client talks to a lab as its page does, without a socket.
type client struct {
	t       *testing.T
	lab     *lab
	handler http.Handler
	page    int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newClient opens a scenario's text, or the default network if there is none.
func newClient(t *testing.T, text string, extra ...election.Algorithm) *client {
	t.Helper()
	agents, err := fleet.Start(t.Context(),
		fleet.Options{Broker: "none", Agents: "1", Algorithms: slices.Concat(builtin.All(), extra)})
	must(t, err)
	options := Options{Machinery: Machinery{Fleet: agents, Notify: func(string) {}}}
	if text == "" {
		options.Overrides.Sets = []string{"radio.model=ideal"}
	} else {
		options.Scenario = filepath.Join(t.TempDir(), "test.yaml")
		must(t, os.WriteFile(options.Scenario, []byte(text), 0o666))
	}
	first, err := load(&options)
	must(t, err)
	l, err := newLab(t.Context(), &options.Machinery, first)
	must(t, err)
	t.Cleanup(l.close)
	c := &client{t: t, lab: l, handler: guard("127.0.0.1:0", net.IPv4(127, 0, 0, 1), "", routes(l, ""))}
	c.page = c.call("open", "").Page
	return c
}

func (c *client) post(verb, body string) (int, state) {
	c.t.Helper()
	response := httptest.NewRecorder()
	c.handler.ServeHTTP(response,
		httptest.NewRequest(http.MethodPost, "http://localhost/api/"+verb, strings.NewReader(body)))
	var answer state
	must(c.t, json.Unmarshal(response.Body.Bytes(), &answer))
	return response.Code, answer
}

// try sends the members of a request beside the page's number.
func (c *client) try(verb, members string, args ...any) state {
	c.t.Helper()
	body := strings.TrimSuffix(fmt.Sprintf(`{"page": %d, `, c.page)+fmt.Sprintf(members, args...), ", ") + "}"
	status, answer := c.post(verb, body)
	if status != http.StatusOK {
		c.t.Fatalf("%s %s: status %d, %s", verb, body, status, answer.Refusal)
	}
	return answer
}

func (c *client) call(verb, members string, args ...any) state {
	c.t.Helper()
	answer := c.try(verb, members, args...)
	if answer.Refusal != "" {
		c.t.Fatalf("%s %s was refused: %s", verb, fmt.Sprintf(members, args...), answer.Refusal)
	}
	return answer
}

func (c *client) set(key, value string) state {
	c.t.Helper()
	return c.call("set", `"key": %q, "value": %q`, key, value)
}

func (c *client) advance(until time.Duration) state {
	c.t.Helper()
	for {
		answer := c.call("advance", `"until": %d`, until.Microseconds())
		if answer.Ended != "" || answer.Now >= until.Microseconds() {
			return answer
		}
	}
}

// checkSavedFile plays to the end, and requires the saved scenario to give each lane's log, byte for byte.
func (c *client) checkSavedFile(logs []*eventlog.Writer) {
	c.t.Helper()
	c.advance(time.Hour)
	saved := c.call("save", "").Scenario
	algorithms := builtin.All()
	sc, err := scenariofile.Parse("saved.yaml", []byte(saved), scenariofile.Overrides{}, algorithms)
	if err != nil {
		c.t.Fatalf("%v, in\n%s", err, saved)
	}
	for i, choice := range sc.Points[0].Algorithms {
		instance, err := sc.Points[0].For(choice).Instance(1)
		must(c.t, err)
		algorithm, err := scenario.FindAlgorithm(choice.Use, algorithms)
		must(c.t, err)
		log := eventlog.NewWriter(io.Discard)
		must(c.t, campaign.Simulate(c.t.Context(), instance, algorithm, choice.Params, log))
		want, _, err := log.Close()
		must(c.t, err)
		if got, _, _ := logs[i].Close(); got != want {
			c.t.Fatalf("%s gave another log on the page than from\n%s", choice.Label, saved)
		}
	}
}

// keepLogs returns the logs of the session that the lab has at any later time.
func (c *client) keepLogs() func() []*eventlog.Writer {
	c.lab.logOf = func() eventlog.Sink { return eventlog.NewWriter(io.Discard) }
	c.call("reset", "")
	return func() (logs []*eventlog.Writer) {
		for _, ln := range c.lab.session.lanes {
			logs = append(logs, ln.also.(*eventlog.Writer))
		}
		return logs
	}
}

// anyRequest draws what a page might send. Many are impossible at the time, which must change nothing.
var anyRequest = rapid.Custom(func(t *rapid.T) [2]string {
	node := func() int { return rapid.IntRange(0, 7).Draw(t, "node") }
	metres := func() int { return rapid.IntRange(-100, 600).Draw(t, "metres") }
	switch kind := rapid.Uint64().Draw(t, "kind") % 16; {
	case kind < 5:
		return [2]string{"advance", fmt.Sprintf(`"until": %%d, "stop": %q`,
			rapid.SampledFrom([]string{"", "any", "election"}).Draw(t, "stop"))}
	case kind == 7:
		return [2]string{"undo", ""}
	case kind == 5:
		return [2]string{"reserve", ""}
	default:
		do := rapid.SampledFrom(strings.Fields("elect move add remove crash restart cut join value loss")).Draw(t, "do")
		action := fmt.Sprintf(`"action": {"do": %q, "node": %d, "peer": %d, "to": [%d, %d], "value": 0.%d}`,
			do, node(), node(), metres(), metres(), node())
		if kind == 6 {
			action += fmt.Sprintf(`, "at": %d`, rapid.IntRange(4e6, 9e6).Draw(t, "at"))
		}
		return [2]string{"act", action}
	}
})

func TestWhateverIsDoneTheSavedFileGivesTheSameLogs(t *testing.T) {
	for model, sessions := range map[string]int{"ideal": 40, "802.11b": 4} {
		kinds := map[string]bool{}
		for seed := range sessions {
			c := newClient(t, fmt.Sprintf(`
algorithms: [{use: vkt, label: "quick: 1", params: {heartbeat: 1s}, link: {jitter: 5ms}}, hatzis]
seed: %d
nodes: 6
duration: 25s
values: random
mobility: {model: random-waypoint, area: 500, speed: [5, 20]}
radio: {model: %s}
faults: [{at: [6s, 8s], crash: leader, restart_after: 2s}]
`, seed, model))
			logs := c.keepLogs()
			for _, request := range rapid.SliceOfN(anyRequest, 30, 30).Example(seed) {
				if request[0] == "advance" {
					request[1] = fmt.Sprintf(request[1], c.lab.session.now.Microseconds()+1_234_567)
				}
				c.try(request[0], "%s", request[1])
			}
			for _, action := range c.lab.session.script.actions {
				kinds[action.Kind()] = true
			}
			c.checkSavedFile(logs())
		}
		if len(kinds) < 7 {
			t.Errorf("on the %s radio the sessions tried only %v", model, kinds)
		}
	}
}

func TestEveryAlgorithmAndSettingCanBeChosenAndSaved(t *testing.T) {
	const text = "algorithms: [vkt]\nnodes: 5\nduration: 8s\n" +
		"mobility: {model: static, area: 400, connected: true}\nradio: {model: ideal}"
	changes := [][][2]string{
		{{"range", "90.5"}, {"nodes", "7"}, {"layout", ""}},
		{{"sensing", "100"}, {"rival", "hatzis"}, {"network", "random-waypoint"}},
		{{"sensing", "100"}, {"network", "grid"}, {"radio", "802.11g"}, {"network", "scenario"}},
		{{"radio", "802.11b"}, {"radio", "802.11a"}, {"range", "1"}},
		{{"algorithm", "chang-roberts"}, {"order", "random"}, {"sources", "one"}, {"nodes", "6"}},
		{{"algorithm", "lelann"}, {"algorithm", "vkt"}, {"network", "static"}},
	}
	for _, algorithm := range builtin.All() {
		changes = append(changes, [][2]string{{"algorithm", algorithm.Name}})
	}
	for _, settings := range changes {
		c := newClient(t, text)
		logs := c.keepLogs()
		for _, setting := range settings {
			shown := c.set(setting[0], setting[1]).Setup.Settings[setting[0]].Value
			if setting[0] != "layout" && fmt.Sprint(shown) != setting[1] {
				t.Errorf("%s was set to %s, and shows %v", setting[0], setting[1], shown)
			}
		}
		c.call("act", `"action": {"do": "elect", "node": 2}`)
		c.checkSavedFile(logs())
	}
}

func TestAChangeOfRangeLeavesTheNodesWhereTheyAre(t *testing.T) {
	c := newClient(t, "")
	before := c.lab.session.instance.World.Tracks
	c.set("range", "60")
	for id, track := range c.lab.session.instance.World.Tracks {
		if moved := track.PositionAt(0).Distance(before[id].PositionAt(0)); moved > 0.01 {
			t.Errorf("node %d moved %.2f m", id, moved)
		}
	}
}

func TestWhatIsImpossibleGetsAMessageAndTheRunGoesOn(t *testing.T) {
	c := newClient(t, "")
	c.advance(6 * time.Second)
	c.call("act", `"action": {"do": "crash", "node": 4}`)
	session, saved := c.lab.session, c.call("save", "").Scenario
	for _, bad := range [][3]string{
		{"act", `"action": {"do": "explode", "node": 1}`, `no action "explode"`},
		{"act", `"action": {"do": "crash"}`, "not in the network"},
		{"act", `"action": {"do": "crash", "node": -1}`, "not in the network"},
		{"act", `"action": {"do": "crash", "node": 12}`, "not in the network"},
		{"act", `"action": {"do": "elect", "node": 4}`, "has crashed"},
		{"act", `"action": {"do": "restart", "node": 4}, "at": 5500000`, "has not crashed"},
		{"act", `"action": {"do": "cut", "node": 1, "peer": 1}`, "two different nodes"},
		{"act", `"action": {"do": "move", "node": 1}`, "as [x, y]"},
		{"act", `"action": {"do": "add", "to": [1e300, 0]}`, "at most"},
		{"act", `"action": {"do": "loss", "value": 1.5}`, "from 0 to 100"},
		{"act", `"action": {"do": "value", "node": 1, "value": null}`, "A value is a number"},
		{"advance", `"until": 9000000, "stop": "never"`, "no class"},
		{"set", `"key": "nodes", "value": "201"`, "at most 200"},
		{"set", `"key": "nodes", "value": "2.5"`, "whole number"},
		{"set", `"key": "range", "value": "NaN"`, "above 0"},
		{"set", `"key": "algorithm", "value": "../other"`, "no algorithm"},
		{"set", `"key": "network", "value": "{trace: walk.csv}"`, "no network"},
		{"set", `"key": "mobility.trace", "value": "walk.csv"`, "no setting"},
		{"set", `"key": "radio", "value": "udp"`, "no radio"},
		{"set", `"key": "order", "value": "descending"`, "no order"},
		{"set", `"key": "sources", "value": "[1, 2]"`, "one node or by all"},
		{"set", `"key": "params.heartbeat", "value": "soon"`, "heartbeat: "},
		{"set", `"key": "params.heartbeat", "value": "1s", "lane": 1`, "no setting"},
		{"sweep", `"value": "all"`, "no action"},
		{"load", upload(""), "was not opened: my.yaml"},
		{"load", upload("\x89PNG\r\n\x1a\n\x00"), "was not opened: my.yaml"},
		{"load", upload("time,node,x,y\n0,1,2,3"), "a scenario is YAML"},
		{"load", upload("algorithms: [vkt]\ntopology: {shape: ring}\nnodez: 3"), "my.yaml:3"},
		{"load", upload(strings.Repeat("#", 1<<20+1)), "was not opened"},
		{"load", upload("algorithms: [vkt]\ntopology: {shape: ring}\nnodes: 201"), "at most 200"},
		{"load", upload("algorithms: [vkt]\nmobility: {trace: " + sampleTrace + "}"), "my.yaml:2"},
		{"load", upload("algorithms: [vkt]\ntopology: {file: " + sampleTrace + "}"), "cannot name a file"},
		{"load", upload("algorithms: [vkt]\nsweep: {mobility.trace: [" + sampleTrace + "]}"), "cannot name a file"},
		{"load", upload("algorithms: [vkt]\nstudies: [{name: a, mobility: {trace: " + sampleTrace + "}}]"),
			"cannot name a file"},
	} {
		if got := c.try(bad[0], "%s", bad[1]).Refusal; !strings.Contains(got, bad[2]) {
			t.Errorf("%s %s: got %q, want %q", bad[0], bad[1], got, bad[2])
		}
	}
	for _, body := range []string{"", "[]", `{"page": "one"}`, `{"page": 1, "file": "x"}`,
		`{"key": "` + strings.Repeat("x", 5000) + `"}`} {
		if status, answer := c.post("act", body); status != http.StatusBadRequest ||
			!strings.Contains(answer.Refusal, "malformed") {
			t.Errorf("%.30s: status %d, %q", body, status, answer.Refusal)
		}
	}
	if c.lab.session != session || c.call("save", "").Scenario != saved || c.advance(7*time.Second).Now != 7e6 {
		t.Error("a refusal changed the run")
	}
}

func TestAnAlgorithmThatNeedsFixedLinksKeepsThem(t *testing.T) {
	c := newClient(t, "")
	c.set("algorithm", "lelann")
	c.advance(6 * time.Second)
	for action, want := range map[string]string{
		`{"do": "crash", "node": 1}`:              "needs links that never change",
		`{"do": "move", "node": 1, "to": [0, 0]}`: "no positions",
		`{"do": "elect", "node": 1}`:              "only at the start",
	} {
		if got := c.try("act", `"action": %s`, action).Refusal; !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", action, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	c := newClient(t, "algorithms: [vkt]\nnodes: 199\nmobility: {model: static, area: 9000}\nradio: {model: ideal}")
	c.advance(5100 * time.Millisecond)
	c.call("act", `"action": {"do": "add", "to": [0, 0]}`)
	if got := c.try("act", `"action": {"do": "add", "to": [0, 0]}`).Refusal; !strings.Contains(got, "at most 200 nodes") {
		t.Errorf("node 201: %q", got)
	}

	c = newClient(t, "")
	c.advance(6 * time.Second)
	c.lab.session.script.actions = slices.Repeat([]scenario.Fault{{Restart: "0"}}, maxActions)
	if got := c.try("act", `"action": {"do": "crash", "node": 0}`).Refusal; !strings.Contains(got,
		"at most 1000 actions") {
		t.Errorf("action 1001: %q", got)
	}

	c.post("open", "{}")
	if status, answer := c.post("advance", fmt.Sprintf(`{"page": %d}`, c.page)); status != http.StatusConflict ||
		answer.Refusal == "" {
		t.Errorf("an earlier page got status %d", status)
	}
}

type panicker struct {
	election.Base
	env election.Env
}

func (p panicker) Start()       { p.env.SetTimer("fuse", time.Second) }
func (p panicker) Timer(string) { panic("on purpose") }

func TestAFailedAlgorithmEndsOnlyItsRun(t *testing.T) {
	c := newClient(t, "", election.Algorithm{
		Declaration: election.Declaration{Name: "own", Promise: election.Uniqueness,
			Kinds: []election.Kind{{Name: "unused"}}},
		New: func(env election.Env, _ election.Params) election.Node { return panicker{env: env} },
	})
	c.set("rival", "own")
	if ended := c.advance(time.Minute).Ended; !strings.Contains(ended, "own has failed") ||
		!strings.Contains(ended, "on purpose") {
		t.Errorf("the run ended with %q", ended)
	}
	if answer := c.call("act", `"action": {"do": "crash", "node": 0}, "at": 5500000`); answer.Ended != "" {
		t.Errorf("before the failure the run is over: %s", answer.Ended)
	}
}

func TestTheTableHasEachElectionsOwnCount(t *testing.T) {
	c := newClient(t, "algorithms: [vkt, hatzis]\nnodes: 9\ninitiators: one\n"+
		"topology: {shape: grid}\nradio: {model: ideal}")
	if c.advance(5020*time.Millisecond).Finished || c.try("record", "").Refusal == "" {
		t.Error("an election under way can be added")
	}
	c.advance(30 * time.Second)
	c.call("record", "")
	c.call("act", `"action": {"do": "elect", "node": 0}`)
	c.advance(40 * time.Second)
	c.call("record", "")
	c.call("act", `"action": {"do": "elect", "node": 8}`)
	c.advance(50 * time.Second)
	var rows []string
	for _, row := range c.call("record", "").Results {
		rows = append(rows, fmt.Sprint(row.Algorithm, " ", row.First, " ", row.Nodes, " ", *cmp.Or(row.Messages, new(-1))))
	}
	// With one source VKT sends 6m-3n+3 messages, and the grid has 12 links. Hatzis needs n-1 duels of 4
	// messages. It cannot elect again, so it has one row for the election that it never holds.
	want := []string{
		"vkt true 9 48", "hatzis true 9 32", "vkt false 9 48", "hatzis false 9 -1", "vkt false 9 48",
	}
	if !slices.Equal(rows, want) {
		t.Errorf("the table is %q, want %q", rows, want)
	}
}

const sampleTrace = "../scenarios/traces/setdest-20.tcl"

// upload returns the members of a request that opens a file.
func upload(text string) string {
	return fmt.Sprintf(`"value": "my.yaml", "file": %q`, base64.StdEncoding.EncodeToString([]byte(text)))
}

func TestUndoTakesBackEachChangeInTurn(t *testing.T) {
	c := newClient(t, "")
	var before []state
	for _, change := range [][2]string{
		{"act", `"action": {"do": "move", "node": 1, "to": [0, 0]}`},
		{"act", `"action": {"do": "elect", "node": 2}`},
		{"act", `"action": {"do": "crash", "node": 3}`},
		{"act", `"action": {"do": "crash", "node": 4}, "at": 5001000`},
		{"reset", ""},
		{"set", `"key": "params.heartbeat", "value": "500 ms"`},
		{"set", `"key": "algorithm", "value": "hatzis"`},
		{"load", upload("algorithms: [lelann]\ntopology: {shape: ring}\nradio: {model: ideal}")},
	} {
		before = append(before, c.call("save", ""))
		c.call(change[0], "%s", change[1])
	}
	for i, want := range slices.Backward(before) {
		c.call("undo", "")
		if got := c.call("save", ""); got.Scenario != want.Scenario || got.Now != want.Now {
			t.Fatalf("change %d was undone to %d µs of\n%s\nwant %d of\n%s", i, got.Now, got.Scenario, want.Now, want.Scenario)
		}
	}
	if answer := c.try("undo", ""); answer.Refusal == "" || answer.CanUndo {
		t.Error("there is more to undo than was done")
	}
}

func TestARingAlgorithmKeepsTheRingThatWasDrawn(t *testing.T) {
	// Node 2 is removed, so 3, 4 and 5 become 2, 3 and 4. At a range of 200 m all hear each other.
	for reach, want := range map[string]string{"110": "[0, 2, 4, 1, 3]", "200": "[3, 0, 2, 4, 1]"} {
		c := newClient(t, "")
		c.set("nodes", "6")
		c.set("range", reach)
		c.call("act", `"action": {"do": "remove", "node": 2}`)
		c.advance(6 * time.Second)
		for id, place := range map[int]string{0: "0, 85", 3: "81, 26", 5: "50, -69", 1: "-50, -69", 4: "-81, 26"} {
			c.call("act", `"action": {"do": "move", "node": %d, "to": [%s]}`, id, place)
		}
		c.set("algorithm", "chang-roberts")
		saved, places := c.call("save", "").Scenario, c.lab.session.script.places
		if !strings.Contains(saved, "order: "+want) || places[2] != complex(81, 26) {
			t.Errorf("at a range of %s m the ring is drawn at %v, and saved as\n%s", reach, places, saved)
		}
	}
}

func TestASweepGivesChangRobertsBestAndWorstCasesACurveEach(t *testing.T) {
	c := newClient(t, "")
	c.set("algorithm", "chang-roberts")
	// Each count includes the n messages that announce the result.
	for order, messages := range map[string]func(n int) int{
		"ascending":  func(n int) int { return 3*n - 1 },
		"descending": func(n int) int { return n*(n+1)/2 + n },
	} {
		c.set("order", order)
		c.call("forget", "")
		for answer := c.call("sweep", `"value": "shown"`); answer.SweepLeft > 0; {
			answer = c.call("sweep", `"value": "more"`)
		}
		if len(c.lab.results) != len(sweepSizes)*sweepRepetitions {
			t.Errorf("the sweep gave %d rows", len(c.lab.results))
		}
		for _, row := range c.lab.results {
			network := row.in(lang.English).Network
			want := messages(row.Nodes)
			if *row.Messages != want || int(*row.Frames) != want || !strings.Contains(network, order) {
				t.Errorf("%s, %d nodes: %d messages and %d frames, want %d", network, row.Nodes, *row.Messages, *row.Frames, want)
			}
		}
	}
}

func TestATraceOpensWhereItFirstHasANode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "late.csv")
	must(t, os.WriteFile(path, []byte("time,node,x,y\n0,a,0,0\n1,a,1,0\n30,b,5,5\n40,b,25,45\n"), 0o666))
	c := newClient(t,
		fmt.Sprintf("algorithms: [vkt]\nmobility: {trace: %q, presence: sampled}\nradio: {model: ideal}", path))
	opened := c.call("open", "").Setup
	if opened.At != 30e6 || !slices.Equal(opened.Box, []float64{0, 0, 25, 45}) {
		t.Errorf("the page opens at %d µs, on %v", opened.At, opened.Box)
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	answered := http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	for _, c := range []struct {
		listen, host, origin string
		allowed              bool
	}{
		{"127.0.0.1:0", "127.0.0.1:8080", "", true},
		{"127.0.0.1:0", "localhost:9000", "http://localhost:9000", true},
		{"127.0.0.1:0", "[::1]:8080", "http://[::1]:8080", true},
		{"127.0.0.1:0", "other.example:8080", "", false},
		{"127.0.0.1:0", "localhost.other.example", "", false},
		{"127.0.0.1:0", "192.0.2.7:8080", "", false},
		{"127.0.0.1:0", "127.0.0.1:8080", "http://other.example", false},
		{"127.0.0.1:0", "127.0.0.1:8080", "http://127.0.0.1:8081", false},
		{"127.0.0.1:0", "127.0.0.1:8080", "null", false},
		{"0.0.0.0:8080", "192.0.2.7:8080", "http://192.0.2.7:8080", true},
		{"0.0.0.0:8080", "other.example:8080", "http://other.example:8080", false},
		{"lab.example:8080", "lab.example:8080", "", true},
	} {
		for _, method := range []string{http.MethodGet, http.MethodPost} {
			request := httptest.NewRequest(method, "/", nil)
			request.Host = c.host
			if c.origin != "" {
				request.Header.Set("Origin", c.origin)
			}
			response := httptest.NewRecorder()
			guard(c.listen, net.ParseIP(hostName(c.listen)), "", answered).ServeHTTP(response, request)
			if allowed := response.Code == http.StatusOK; allowed != c.allowed {
				t.Errorf("%s %+v: status %d", method, c, response.Code)
			}
		}
	}
}
