// Command bench times electsim against the plain ns-3 program that a user would write instead.
// Run it from the checkout, on a quiet Linux machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"electsim/bridge/fleet"
	"electsim/campaign"
	"electsim/cmd/bench/peer"
	"electsim/election/builtin"
	"electsim/internal/scenariofile"
)

// workload is one vkt run under random waypoint. It has one initiator, as the default experiment does.
type workload struct {
	nodes, side int
	duration    time.Duration
}

// The largest covers five seconds of hellos and the first of the election, which already takes the peer most of a minute.
var workloads = []workload{{20, 1000, 300 * time.Second}, {120, 2000, 60 * time.Second}, {1000, 5000, 6 * time.Second}}

func (w workload) scenario() string {
	return fmt.Sprintf("algorithms: [vkt]\nrepetitions: 1\ninitiators: one\nnodes: %d\nduration: %v\n"+
		"mobility: {model: random-waypoint, area: [%d, %[3]d], speed: [1, 9], pause: 10s}\n", w.nodes, w.duration, w.side)
}

type bench struct {
	dir, electsim, peer string
	rounds              int
}

func main() {
	log.SetFlags(0)
	rounds := flag.Int("rounds", 5, "measurements of each kind, of which the median counts")
	parts := flag.String("parts", "20,120,1000,jobs,memory", "what to measure: node counts against the peer, jobs, memory")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, max(*rounds, 1), strings.Split(*parts, ","))
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, rounds int, parts []string) (err error) {
	b := bench{rounds: rounds}
	if b.dir, err = os.MkdirTemp("", "electsim-bench-"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.electsim = filepath.Join(b.dir, "electsim")
	if output, err := exec.CommandContext(ctx, "go", "build", "-o", b.electsim, "electsim/cmd/electsim").CombinedOutput(); err != nil {
		return fmt.Errorf("building electsim: %w\n%s", err, output)
	}
	if b.peer, err = peer.Build(ctx); err != nil {
		return err
	}
	fmt.Printf("Medians of %d, electsim / peer.\n", rounds)
	for _, w := range workloads {
		if slices.Contains(parts, fmt.Sprint(w.nodes)) {
			if err := b.againstPeer(ctx, w); err != nil {
				return err
			}
		}
	}
	if slices.Contains(parts, "jobs") {
		if err := b.twoJobs(ctx); err != nil {
			return err
		}
	}
	if slices.Contains(parts, "memory") {
		return b.longRun(ctx)
	}
	return nil
}

// againstPeer runs the two in turn, so that a slow minute of the machine falls on both.
func (b bench) againstPeer(ctx context.Context, w workload) error {
	file, frames, err := b.recordWorkload(ctx, w)
	if err != nil {
		return err
	}
	var ours, theirs []usage
	for range b.rounds {
		our, err := b.runElectsim(ctx, w)
		if err != nil {
			return err
		}
		their, err := measure(ctx, b.peer, file)
		if err != nil {
			return err
		}
		ours, theirs = append(ours, our), append(theirs, their)
	}
	our, their := median(ours), median(theirs)
	fmt.Printf("%4d nodes, %3.0f s, %6d frames:  wall %.2f / %.2f s = %.2f   CPU %.2f / %.2f s = %.2f   memory %.0f / %.0f MB = %.2f\n",
		w.nodes, w.duration.Seconds(), frames, our.wall, their.wall, our.wall/their.wall, our.cpu, their.cpu, our.cpu/their.cpu,
		our.megabytes, their.megabytes, our.megabytes/their.megabytes)
	return nil
}

// recordWorkload writes the motion and the frames of electsim's run for the peer to repeat.
func (b bench) recordWorkload(ctx context.Context, w workload) (file string, frames int, err error) {
	agents, err := fleet.Start(ctx, fleet.Options{Broker: "none", Agents: "1", Algorithms: builtin.All()})
	if err != nil {
		return "", 0, err
	}
	defer agents.Close()
	sc, err := scenariofile.Parse("bench.yaml", []byte(w.scenario()), scenariofile.Overrides{}, builtin.All())
	if err != nil {
		return "", 0, err
	}
	c, err := campaign.New(ctx, sc, campaign.Options{Fleet: agents})
	if err != nil {
		return "", 0, err
	}
	config, sent, err := c.Workload(ctx)
	if err != nil {
		return "", 0, err
	}
	file = filepath.Join(b.dir, "workload")
	return file, len(sent), peer.WriteWorkload(file, config, sent, w.duration)
}

func (b bench) twoJobs(ctx context.Context) error {
	for _, broker := range []string{"none", "embedded"} {
		var usages [2][]usage
		for range b.rounds {
			for i := range usages {
				used, err := b.runElectsim(ctx, workloads[0], "--set", "repetitions=8", "--broker", broker, "--jobs", fmt.Sprint(i+1))
				if err != nil {
					return err
				}
				usages[i] = append(usages[i], used)
			}
		}
		one, two := median(usages[0]).wall, median(usages[1]).wall
		fmt.Printf("8 runs of 20 nodes, --broker %-8s  one job %.2f s, two jobs %.2f s: %.2f times the throughput\n", broker, one, two, one/two)
	}
	return nil
}

func (b bench) longRun(ctx context.Context) error {
	w := workloads[len(workloads)-1]
	for range 2 {
		used, err := b.runElectsim(ctx, w)
		if err != nil {
			return err
		}
		fmt.Printf("%d nodes, %3.0f s, one run: %.0f MB, %.1f s\n", w.nodes, w.duration.Seconds(), used.megabytes, used.wall)
		w.duration *= 10
	}
	return nil
}

// runElectsim measures the whole command, from an empty results folder to runs.csv.
func (b bench) runElectsim(ctx context.Context, w workload, flags ...string) (usage, error) {
	file, out := filepath.Join(b.dir, "bench.yaml"), filepath.Join(b.dir, "results")
	if err := os.WriteFile(file, []byte(w.scenario()), 0o644); err != nil {
		return usage{}, err
	}
	defer func() { _ = os.RemoveAll(out) }()
	return measure(ctx, b.electsim, append([]string{"run", file, "--out", out, "--no-report"}, flags...)...)
}
