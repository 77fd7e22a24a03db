//go:build linux

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// newKeyedLAN also writes the file "key".
func newKeyedLAN(t *testing.T, hosts int) (*lab, []*namespace) {
	l := newNetworkLab(t, "")
	l.write("key", "correct horse battery staple\n")
	return l, l.newLAN(hosts)
}

// writeStateOfTomorrow is the file of a node that has started five times, with a clock a day ahead.
func (l *lab) writeStateOfTomorrow(name string) {
	tomorrow := time.Now().AddDate(0, 0, 1).UnixNano()
	l.write(name, fmt.Sprintf(`{"electsim_node_state":1,"starts":5,"clock":%d}`, tomorrow))
}

// record returns, in hexadecimal, the next frame that a node broadcasts.
func (n *namespace) record(id int) string {
	n.lab.Helper()
	return strings.TrimSpace(n.start(python, "-c", fmt.Sprintf(`
import socket
s = socket.socket(type=socket.SOCK_DGRAM)
s.bind(("", 61500))
while (data := s.recv(2000))[14:19] != bytes([0, 0, %d, 255, 255]): pass
print(data.hex())`, id)).endsWith(0).output())
}

// wantReplayRefused sends a recorded frame to the node on the first host, until it has dropped it 100 times.
func (n *namespace) wantReplayRefused(frame string, node *process) {
	n.lab.Helper()
	note := regexp.MustCompile(`"dropped_stale","value":(\d+)`)
	stale := func() (count int) {
		for _, match := range note.FindAllStringSubmatch(node.output(), -1) {
			count = must(strconv.Atoi(match[1]))
		}
		return count
	}
	before := stale()
	n.start(python, "-c", fmt.Sprintf(`
import socket
for _ in range(100): socket.socket(type=socket.SOCK_DGRAM).sendto(bytes.fromhex(%q), ("10.0.0.1", 61500))`, frame),
	).endsWith(0)
	n.lab.until("each replay is dropped", func() bool { return stale() >= before+100 })
}

// VKT numbers its messages by the count of starts, and flooding by the clock.
func TestANodeRecoversFromALostStateAndAClockThatWentBack(t *testing.T) {
	for algorithm, period := range map[string]string{"vkt": "heartbeat=300ms", "flooding": "period=200ms"} {
		t.Run(algorithm, func(t *testing.T) {
			l, lan := newKeyedLAN(t, 3)
			start := func(id int) *process {
				return lan[id].node(algorithm, id, "--interface", "air", "--key-file", "key", "--set", period,
					"--state", fmt.Sprint(id, ".state"))
			}
			l.writeStateOfTomorrow("1.state")
			other, leader := start(0), start(1)
			l.agree(1, other, leader)
			frame := lan[2].record(1)
			leader.kill()
			l.agree(0, other)

			if err := os.Remove(l.path("1.state")); err != nil {
				t.Fatal(err)
			}
			leader = start(1).says("catches up")
			l.agree(1, other, leader)
			lan[2].wantReplayRefused(frame, other)
			for _, match := range regexp.MustCompile(`"t":(\d+)`).FindAllStringSubmatch(leader.output(), -1) {
				if at := time.Unix(0, must(strconv.ParseInt(match[1], 10, 64))); time.Until(at) > time.Hour {
					t.Fatalf("a line has the time %v", at)
				}
			}
		})
	}
}

func TestAClashOfIDsIsSaidAndDoesNotLockTheFirstOwnerOut(t *testing.T) {
	l, lan := newKeyedLAN(t, 3)
	other, first := lan[0].vkt(0, "--key-file", "key"), lan[1].vkt(1, "--key-file", "key")
	l.agree(1, other, first)
	frame := lan[2].record(1)

	l.writeStateOfTomorrow("second.state")
	second := lan[2].vkt(1, "--key-file", "key", "--state", "second.state").says("another node has this one's id")
	first.says("another node has this one's id")
	other.says("two nodes have used the id 1")
	second.kill()

	// The pause makes node 0 give up id 1, so it can name it again only by hearing the first owner.
	first.stop()
	l.agree(0, other)
	first.signal(syscall.SIGCONT)
	l.agree(1, other, first)
	lan[2].wantReplayRefused(frame, other)
}

func TestANodeFollowsAnInterfaceThatIsMadeAgain(t *testing.T) {
	l, lan := newKeyedLAN(t, 3)
	replugged, leader := lan[0].vkt(0, "--key-file", "key"), lan[1].vkt(1, "--key-file", "key")
	l.agree(1, replugged, leader)
	frame := lan[2].record(1)

	lan[0].do("ip link delete air")
	l.agree(0, replugged.says(`there is no interface "air"`))
	lan[0].plugIn(0)
	l.agree(1, replugged.says("air is back"), leader)
	lan[2].wantReplayRefused(frame, replugged)
}

func TestAStalledReaderDoesNotHoldUpTheElection(t *testing.T) {
	l, lan := newKeyedLAN(t, 2)
	// Both outputs of the best node go to a pipe that is full before it starts.
	if err := syscall.Mkfifo(l.path("pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	pipe := must(syscall.Open(l.path("pipe"), syscall.O_RDWR|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0))
	defer func() { _ = syscall.Close(pipe) }()
	for err := error(nil); err == nil; {
		_, err = syscall.Write(pipe, make([]byte, 4096))
	}
	stalled := lan[1].start("sh", "-c", `exec "$@" >pipe 2>&1`, "sh", electsim, "node", "--algorithm", "vkt",
		"--id", "1", "--interface", "air", "--no-key", "--state", "1.state",
		"--set", "link.hello=200ms", "--set", "heartbeat=300ms")
	l.agree(1, lan[0].vkt(0))
	stalled.signal(syscall.SIGTERM)
	stalled.endsWith(0)
}
