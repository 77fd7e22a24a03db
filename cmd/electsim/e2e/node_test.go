//go:build linux

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"electsim/internal/eventlog"
)

// namespace is a network namespace of the test's own, made with the usual tools and held by a process.
type namespace struct {
	lab    *lab
	holder string
	// hub holds the bridge, for a host of a LAN.
	hub *namespace
}

// newNamespace makes one beside another, or else in a new user namespace.
func (l *lab) newNamespace(beside *namespace) *namespace {
	const hold = "ip link set lo up && echo ready && exec sleep 1000"
	var holder *process
	if beside == nil {
		holder = l.start("unshare", "--map-root-user", "--net", "sh", "-c", hold)
	} else {
		holder = beside.start("unshare", "--net", "sh", "-c", hold)
	}
	return &namespace{lab: l, holder: fmt.Sprint(holder.says("ready").cmd.Process.Pid)}
}

func (n *namespace) start(command ...string) *process {
	n.lab.Helper()
	enter := []string{"--target", n.holder, "--user", "--net", "--preserve-credentials"}
	return n.lab.start("nsenter", append(enter, command...)...)
}

func (n *namespace) do(script string) string {
	n.lab.Helper()
	return n.start("sh", "-ec", script).endsWith(0).output()
}

// newLAN returns namespaces whose interfaces "air" are on one bridge.
func (l *lab) newLAN(hosts int) []*namespace {
	hub := l.newNamespace(nil)
	hub.do("ip link add hub up type bridge")
	var lan []*namespace
	for id := range hosts {
		host := l.newNamespace(hub)
		host.hub = hub
		host.plugIn(id)
		lan = append(lan, host)
	}
	return lan
}

// plugIn makes the interface of a host of a LAN.
func (n *namespace) plugIn(id int) {
	n.hub.do(fmt.Sprintf("ip link add port%d master hub up type veth peer name air netns %s", id, n.holder))
	n.do(fmt.Sprintf("ip address add 10.0.0.%d/24 dev air; ip link set air up", id+1))
}

// node starts a node, with --no-key unless a flag names a key file.
func (n *namespace) node(algorithm string, id int, flags ...string) *process {
	n.lab.Helper()
	n.lab.env = []string{"XDG_STATE_HOME=" + n.lab.dir}
	if !strings.Contains(strings.Join(flags, " "), "--key-file") {
		flags = append([]string{"--no-key"}, flags...)
	}
	return n.start(append([]string{
		electsim, "node", "--algorithm", algorithm, "--id", fmt.Sprint(id), "--set", "link.hello=200ms",
	}, flags...)...)
}

func (n *namespace) vkt(id int, flags ...string) *process {
	n.lab.Helper()
	return n.node("vkt", id, append([]string{"--interface", "air", "--set", "params.heartbeat=300ms"}, flags...)...)
}

// leader follows a node's output as another program would.
func (p *process) leader() int {
	leader := eventlog.None
	for line := range strings.Lines(p.output()) {
		event := struct {
			Ev     string
			Leader int
		}{Leader: eventlog.None}
		if json.Unmarshal([]byte(line), &event) == nil && event.Ev == "leader" {
			leader = event.Leader
		}
	}
	return leader
}

func (l *lab) agree(leader int, nodes ...*process) {
	l.Helper()
	l.until(fmt.Sprint("all name ", leader), func() bool {
		for _, node := range nodes {
			if !node.running() {
				l.Fatalf("a node has ended:\n%s", node.output())
			}
		}
		return !slices.ContainsFunc(nodes, func(node *process) bool { return node.leader() != leader })
	})
}

func TestNodesAgreeLoseTheirLeaderAndAgreeAgain(t *testing.T) {
	l := newNetworkLab(t, "")
	lan := l.newLAN(3)
	first, best, second := lan[0].vkt(0), lan[1].vkt(1, "--value", "7.5"), lan[2].vkt(2)
	l.agree(1, first, best, second)
	best.kill()
	l.agree(2, first, second)

	best = lan[1].vkt(1, "--value", "7.5")
	l.agree(1, first, best, second)
	state := must(os.ReadFile(l.path("electsim/vkt-61500-1.json")))
	if !strings.Contains(string(state), `"starts":2`) {
		t.Errorf("the state is %s", state)
	}
	best.signal(syscall.SIGINT)
	if best.endsWith(0).leader() != eventlog.None {
		t.Errorf("a node that has stopped still names a leader:\n%s", best.output())
	}
}

func TestNodesIgnoreWhatIsNotForThem(t *testing.T) {
	l := newNetworkLab(t, "")
	l.write("key", "correct horse battery staple\n")
	l.write("windows.key", "\ufeffcorrect horse battery staple\r\n")
	lan := l.newLAN(3)
	keyed := []*process{lan[0].vkt(0, "--key-file", "key"), lan[1].vkt(1, "--key-file", "windows.key")}
	l.agree(1, keyed...)

	stranger := lan[2].vkt(9)
	lan[2].node("flooding", 8, "--interface", "air", "--key-file", "key")
	// A node on another interface of the same host is another network.
	aside := lan[0].node("vkt", 7, "--interface", "lo", "--key-file", "key")
	l.until("each kind is counted", func() bool {
		lan[2].start("bash", "-c", "echo hello >/dev/udp/10.0.0.1/61500").endsWith(0)
		return !slices.ContainsFunc([]string{"wrong_key", "other_algorithm", "foreign"}, func(reason string) bool {
			return !strings.Contains(keyed[0].output(), `"key":"dropped_`+reason)
		})
	})
	keyed[0].says("another key")
	l.agree(9, stranger)
	l.agree(7, aside)
	for id, node := range keyed {
		said := node.output()
		if strings.Count(said, `"ev":"neighbour"`) != strings.Count(said, fmt.Sprintf(`"peer":%d,`, 1-id)) {
			t.Errorf("node %d has a neighbour too many:\n%s", id, said)
		}
	}
	l.agree(1, keyed...)
}

func TestARingAlgorithmRunsOnNodesThatStartApart(t *testing.T) {
	l := newNetworkLab(t, "")
	host := l.newNamespace(nil)
	// Node 2 starts last, and must not lose what the others have sent it by then.
	var nodes []*process
	for id, start := range []string{"4s", "4s", "6s"} {
		nodes = append(nodes, host.node("chang-roberts", id, "--interface", "lo",
			"--set", "nodes=3", "--set", "start="+start, "--set", "link.max_missed=100"))
	}
	l.agree(2, nodes...)
}

func TestANodePublishesItsLeaderRetained(t *testing.T) {
	l := newNetworkLab(t, "")
	l.write("mosquitto.conf", "user root\nlistener 1883 127.0.0.1\nallow_anonymous true\n")
	host := l.newNamespace(nil)
	// The broker, in the test's own namespace, comes up after the node.
	node := host.node("vkt", 4, "--interface", "lo", "--broker", "mqtt://127.0.0.1").says("keeps trying")
	l.agree(4, node)
	host.start("/usr/sbin/mosquitto", "-c", "mosquitto.conf").says("running")
	node.says("again")

	retained := func() string {
		return host.start("/usr/bin/python3", "-c", "from paho.mqtt.subscribe import simple\n"+
			"m = simple('electsim-node/4/leader', hostname='127.0.0.1')\n"+
			"print(m.retain and m.payload.decode())").endsWith(0).output()
	}
	l.until("the leader is retained", func() bool { return strings.Contains(retained(), `"node":4,"leader":4}`) })
	node.kill()
	l.until("the will is retained", func() bool { return strings.Contains(retained(), `"leader":null}`) })
}

func TestANodeRefusesBadInput(t *testing.T) {
	l := newNetworkLab(t, "")
	l.write("short", "secret\n")
	l.write("state", "{")
	host := l.newNamespace(nil)
	host.do("ip link add bare up type bridge; ip link add asleep type bridge")
	host.start(electsim, "node", "--algorithm", "vkt", "--id", "1", "--interface", "lo").
		endsWith(2).says("/dev/urandom").says("--no-key")
	for flags, want := range map[string]string{
		"--interface l0":                      `did you mean "lo"?`,
		"--interface asleep":                  "is down",
		"--interface bare":                    "has no IPv4 address",
		"--key-file short":                    "a key has 16 to",
		"--key-file short --no-key":           "not both",
		"--key-file=":                         "--key-file",
		"--state state":                       "is not a node's state",
		"--value nan":                         "is not a number",
		"--port 0":                            "a port is 1 to 65535",
		"--topic a/# --broker 127.0.0.1:1883": "no space or wildcard",
	} {
		host.node("vkt", 1, append([]string{"--interface", "lo"}, strings.Fields(flags)...)...).endsWith(2).says(want)
	}
}

func TestTheDocsGiveTheIBSSCommandThatIsTested(t *testing.T) {
	command := func(path string) string {
		text := must(os.ReadFile(filepath.Join(checkout, path)))
		return string(regexp.MustCompile(`ibss join \w.*`).Find(text))
	}
	if documented, tested := command("docs/node.md"), command("scripts/hwsim-guest.sh"); documented != tested {
		t.Errorf("the docs say %q, and make test-hwsim runs %q", documented, tested)
	}
}
