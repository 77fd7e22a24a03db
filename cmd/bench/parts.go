package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"electsim/bridge/fleet"
	"electsim/campaign"
	"electsim/cmd/bench/peer"
	"electsim/election/builtin"
	"electsim/internal/scenariofile"
)

// workload is one run under random waypoint. It has one initiator, as the default experiment does.
type workload struct {
	algorithm   string
	nodes, side int
	duration    time.Duration
}

var small = workload{"vkt", 20, 1000, 300 * time.Second}

func (w workload) String() string {
	return fmt.Sprintf("%s, %d nodes, %.0f s", w.algorithm, w.nodes, w.duration.Seconds())
}

func (w workload) scenario() string {
	return fmt.Sprintf(`
algorithms: [%s]
repetitions: 1
initiators: one
nodes: %d
duration: %v
mobility: {model: random-waypoint, area: [%d, %[4]d], speed: [1, 9], pause: 10s}
`, w.algorithm, w.nodes, w.duration, w.side)
}

func (b *bench) againstPeer(w workload) part {
	return func(ctx context.Context) (measurement, error) {
		program, err := peer.Build(ctx)
		if err != nil {
			return nil, err
		}
		sc, err := scenariofile.Parse("bench.yaml", []byte(w.scenario()), scenariofile.Overrides{}, builtin.All())
		if err != nil {
			return nil, err
		}
		files, frames, err := b.record(ctx, sc)
		plain := func(ctx context.Context) error { return execute(ctx, program, files[0]) }
		return func(ctx context.Context) error {
			used, err := b.inTurn(ctx, peakMemory, b.command(w), plain)
			if err == nil {
				fmt.Printf("%v, %d frames, electsim / plain ns-3\n  %s\n", w, frames, compare(used[0], used[1]))
			}
			return err
		}, err
	}
}

// record writes the motion and the frames of each of a scenario's runs to a file, for the peer to repeat.
func (b *bench) record(ctx context.Context, sc *scenariofile.Scenario) (files []string, frames int64, err error) {
	agents, err := fleet.Start(ctx, fleet.Options{Broker: "none", Agents: "1", Algorithms: builtin.All()})
	if err != nil {
		return nil, 0, err
	}
	defer agents.Close()
	c, err := campaign.New(ctx, sc, campaign.Options{Fleet: agents, Jobs: runtime.GOMAXPROCS(0)})
	if err != nil {
		return nil, 0, err
	}
	dir, err := os.MkdirTemp(b.dir, "workloads")
	if err != nil {
		return nil, 0, err
	}
	file := func(position int) string { return filepath.Join(dir, strconv.Itoa(position)) }
	var sent atomic.Int64
	runs, err := c.Workloads(ctx, func(position int, w campaign.Workload) error {
		sent.Add(int64(len(w.Frames)))
		return peer.WriteWorkload(file(position), w.Config, w.Frames, w.Duration)
	})
	for position := range runs {
		files = append(files, file(position))
	}
	return files, sent.Load(), err
}

func (b *bench) twoJobs(ctx context.Context) error {
	for _, broker := range []string{"embedded", "none"} {
		flags := []string{"--set", "repetitions=8", "--broker", broker, "--jobs"}
		used, err := b.inTurn(ctx, peakMemory,
			b.command(small, append(flags, "1")...),
			b.command(small, append(flags, "2")...))
		if err != nil {
			return err
		}
		fmt.Printf("8 runs of %v, --broker %s, one job / two\n  %s\n", small, broker, compare(used[0], used[1]))
	}
	return nil
}

// scale keeps the density, at 40 nodes to the square kilometre.
func (b *bench) scale(ctx context.Context) error {
	for _, w := range []workload{
		{"vkt-opt", 1000, 5000, 20 * time.Second}, {"vkt-opt", 10_000, 15_811, 20 * time.Second},
	} {
		medians, err := b.inTurn(ctx, peakMemory, b.command(w))
		if err != nil {
			return err
		}
		frames, err := framesOnTheAir(b.results())
		if err != nil {
			return err
		}
		used := medians[0]
		fmt.Printf("%v, %.0f frames on the air\n  wall %.1f s, CPU %.0f µs a frame, memory %.0f MB (median of %d)\n",
			w, frames, used.wall, 1e6*used.cpu/frames, used.megabytes, used.rounds)
	}
	return nil
}

func framesOnTheAir(results string) (float64, error) {
	file, err := os.Open(filepath.Join(results, "runs.csv"))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(rows[1][slices.Index(rows[0], "frames")], 64)
}
