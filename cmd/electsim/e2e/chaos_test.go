//go:build linux

package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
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

// hold stops the runner in the middle of a run and returns that run's ns-3. Whatever is done to a
// part before release then lands inside a run, however fast or loaded the machine is.
func (r *rig) hold() (radios []int) {
	r.Helper()
	r.until("a run is under way", func() bool {
		if !r.runner.running() {
			r.Fatalf("the campaign ended before it could be held:\n%s", r.runner.output())
		}
		r.runner.stop()
		radios = slices.DeleteFunc(r.runner.descendants(), func(pid int) bool { return !isEarlyInARun(pid) })
		if len(radios) == 0 {
			r.release()
		}
		return len(radios) > 0
	})
	return radios
}

// isEarlyInARun counts a radio's answers, by its calls of write. So few leave the restart at 25 s
// still to come, which needs every part.
func isEarlyInARun(radio int) bool {
	const fewest, most = 1, 150
	counts, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", radio))
	_, rest, _ := strings.Cut(string(counts), "syscw:")
	var answers int
	_, _ = fmt.Sscan(rest, &answers)
	return answers >= fewest && answers <= most
}

func (r *rig) release() { r.runner.signal(syscall.SIGCONT) }

// TestChaos kills a part in the middle of a run, a seeded number of runs into the campaign.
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
				embedded := (part == "runner" || part == "ns-3") && moment%2 == 0
				r := newLab(t).rig(embedded, "--jobs", fmt.Sprint(1+random.IntN(2)))
				if part == "runner" {
					r.killRunner(random)
				} else {
					r.underWay(r.runner, "out", random.IntN(2))
					r.killPart(part, random)
					r.runner.says("trying again")
				}
				r.runner.endsWith(0)
				r.wantReference("out")
			})
		}
	}
}

// TestChaosWithManyRunsInFlight kills a part while runs share publishes and are forked from warm processes.
func TestChaosWithManyRunsInFlight(t *testing.T) {
	parts, moments := []string{"agent"}, 1
	if long {
		parts, moments = []string{"mosquitto", "agent", "ns-3", "runner"}, 5
	}
	const repetitions = "repetitions=10"
	calm := newLab(t)
	calm.run("out", "--set", repetitions, "--broker", "none", "--jobs", "1").endsWith(0)
	want := calm.snapshot("out")
	for i, part := range parts {
		for moment := range moments {
			t.Run(fmt.Sprint(part, "/", moment), func(t *testing.T) {
				random := rand.New(rand.NewPCG(uint64(i), uint64(moment)))
				r := newLab(t).rig(false, "--set", repetitions, "--jobs", "12")
				if part == "runner" {
					r.underWay(r.runner, "out", 1)
					r.runner.kill()
					r.until("ns-3 has followed the runner", func() bool { return len(r.runner.descendants()) == 0 })
					r.runner = r.run("out", r.flags...)
				} else {
					r.underWay(r.runner, "out", moment%2)
					r.killPart(part, random)
					r.runner.says("trying again")
				}
				if r.runner.endsWith(0); !maps.Equal(r.snapshot("out"), want) {
					t.Error("the results are not those of an undisturbed campaign")
				}
			})
		}
	}
}

func (r *rig) killPart(part string, random *rand.Rand) {
	radios := r.hold()
	switch part {
	case "mosquitto":
		r.broker.kill()
		r.release()
		time.Sleep(time.Duration(random.Int64N(int64(time.Second))))
		r.broker.up()
	case "agent":
		r.agents[random.IntN(len(r.agents))].kill()
		r.release()
	case "ns-3":
		if err := syscall.Kill(radios[random.IntN(len(radios))], syscall.SIGKILL); err != nil {
			r.Fatal(err)
		}
		r.release()
	}
}

// killRunner may also strike while the runner starts, or between two runs. It starts the command again.
func (r *rig) killRunner(random *rand.Rand) {
	r.underWay(r.runner, "out", random.IntN(2))
	time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond))))
	r.runner.kill()
	if r.finished("out") == scenarioRuns {
		r.Fatalf("the campaign was over before it was killed:\n%s", r.runner.output())
	}
	r.until("ns-3 has followed the runner", func() bool { return len(r.runner.descendants()) == 0 })
	r.runner = r.run("out", r.flags...)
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
