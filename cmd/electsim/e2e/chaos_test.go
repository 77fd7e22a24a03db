//go:build linux

package e2e

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"
)

// rig is a campaign under way on Mosquitto and two agents, or on its own embedded broker.
type rig struct {
	*lab
	broker *mosquitto
	agents []*process
	flags  []string
	runner *process
}

func (l *lab) rig(embedded bool, flags ...string) *rig {
	l.Helper()
	l.reference()
	r := &rig{lab: l, flags: flags}
	if !embedded {
		r.broker = l.mosquitto().up()
		r.agents = []*process{l.agent(r.broker.url).says("serves"), l.agent(r.broker.url).says("serves")}
		r.flags = append(r.flags, "--broker", r.broker.url, "--agents", "external")
	}
	r.runner = l.run("out", r.flags...)
	return r
}

// hold stops the runner in the middle of a run and returns its ns-3 processes. Whatever is done
// to a part before release then lands inside the campaign, however fast or loaded the machine is.
func (r *rig) hold() (radios []int) {
	r.Helper()
	r.until("ns-3 is running", func() bool {
		r.runner.signal(syscall.SIGSTOP)
		if radios = r.runner.descendants(); len(radios) == 0 {
			r.release()
		}
		return len(radios) > 0 || !r.runner.running()
	})
	return radios
}

func (r *rig) release() { r.runner.signal(syscall.SIGCONT) }

// TestChaos kills a part at a seeded moment: so many runs into the campaign, and so long after that.
// Only the runner's own death may need the command again.
func TestChaos(t *testing.T) {
	moments := 1
	if long {
		moments = 50
	}
	for i, part := range []string{"mosquitto", "agent", "ns-3", "runner"} {
		for moment := range moments {
			t.Run(fmt.Sprint(part, "/", moment), func(t *testing.T) {
				random := rand.New(rand.NewPCG(uint64(i), uint64(moment)))
				runs, delay := random.IntN(scenarioRuns-3), time.Duration(random.Int64N(int64(40*time.Millisecond)))
				embedded := (part == "runner" || part == "ns-3") && moment%2 == 0
				r := newLab(t).rig(embedded, "--jobs", fmt.Sprint(1+random.IntN(2)))
				if part != "runner" {
					runs = max(runs, 1) // the runner alone is also killed while it starts
				}
				r.underWay(r.runner, "out", runs)
				time.Sleep(delay)
				if r.finished("out") == scenarioRuns {
					t.Skip("the campaign was over before the moment came")
				}
				r.kill(part, random)
				r.runner.endsWith(0)
				r.wantReference("out")
				t.Logf("a run was tried again: %t", strings.Contains(r.runner.output(), "trying again"))
			})
		}
	}
}

func (r *rig) kill(part string, random *rand.Rand) {
	switch part {
	case "mosquitto":
		r.broker.kill()
		time.Sleep(time.Duration(random.Int64N(int64(time.Second))))
		r.broker.up()
	case "agent":
		r.agents[random.IntN(len(r.agents))].kill()
	case "ns-3":
		if radios := r.hold(); len(radios) > 0 {
			_ = syscall.Kill(radios[random.IntN(len(radios))], syscall.SIGKILL)
		}
		r.release()
	case "runner":
		r.runner.kill()
		r.until("ns-3 has followed the runner", func() bool { return len(r.runner.descendants()) == 0 })
		r.runner = r.run("out", r.flags...)
	}
}

func TestADeadOrFrozenPartIsNamed(t *testing.T) {
	for name, c := range map[string]struct {
		signal syscall.Signal
		part   string
		says   string
	}{
		"dead agent":    {syscall.SIGKILL, "agent", "has died"},
		"frozen agent":  {syscall.SIGSTOP, "agent", "it is frozen"},
		"frozen broker": {syscall.SIGSTOP, "broker", "seems frozen"},
		"frozen ns-3":   {syscall.SIGSTOP, "ns-3", "ns-3 is frozen"},
	} {
		t.Run(name, func(t *testing.T) {
			if !long && (c.signal == syscall.SIGKILL || c.part == "ns-3") {
				t.Skip("the packages' own tests cover it; set ELECTSIM_LONG=1")
			}
			r := newLab(t).rig(false, "--jobs", "2")
			r.underWay(r.runner, "out", 1)
			radios := r.hold()
			if c.part == "ns-3" {
				for _, radio := range radios {
					_ = syscall.Kill(radio, c.signal)
				}
			} else {
				map[string]*process{"agent": r.agents[0], "broker": r.broker.process}[c.part].signal(c.signal)
			}
			r.release()
			r.runner.says(c.says)
			r.broker.signal(syscall.SIGCONT)
			r.runner.endsWith(0)
			r.wantReference("out")
		})
	}
}

func TestASuspendedCampaignBlamesNobody(t *testing.T) {
	if !long {
		t.Skip("set ELECTSIM_LONG=1")
	}
	r := newLab(t).rig(false, "--jobs", "2")
	r.underWay(r.runner, "out", 1)
	r.hold()
	time.Sleep(10 * time.Second) // longer than any part may be silent
	r.release()
	if output := r.runner.endsWith(0).output(); strings.Contains(output, "trying again") {
		t.Error(output)
	}
	r.wantReference("out")
}
