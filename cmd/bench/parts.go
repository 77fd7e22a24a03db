package main

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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

func (b *bench) againstPeer(w workload) func(context.Context) error {
	return func(ctx context.Context) error {
		program, err := peer.Build(ctx)
		if err != nil {
			return err
		}
		file := filepath.Join(b.dir, "workload")
		frames, err := record(ctx, w, file)
		if err != nil {
			return err
		}
		plain := func(ctx context.Context) (usage, error) { return measure(ctx, program, file) }
		used, err := b.inTurn(ctx, b.command(w), plain)
		if err != nil {
			return err
		}
		fmt.Printf("%v, %d frames, electsim / plain ns-3\n  %s\n", w, frames, compare(used[0], used[1]))
		return nil
	}
}

// record writes the motion and the frames of electsim's run for the peer to repeat.
func record(ctx context.Context, w workload, file string) (frames int, err error) {
	agents, err := fleet.Start(ctx, fleet.Options{Broker: "none", Agents: "1", Algorithms: builtin.All()})
	if err != nil {
		return 0, err
	}
	defer agents.Close()
	sc, err := scenariofile.Parse("bench.yaml", []byte(w.scenario()), scenariofile.Overrides{}, builtin.All())
	if err != nil {
		return 0, err
	}
	c, err := campaign.New(ctx, sc, campaign.Options{Fleet: agents})
	if err != nil {
		return 0, err
	}
	config, sent, err := c.Workload(ctx)
	if err != nil {
		return 0, err
	}
	return len(sent), peer.WriteWorkload(file, config, sent, w.duration)
}

func (b *bench) twoJobs(ctx context.Context) error {
	for _, broker := range []string{"embedded", "none"} {
		flags := []string{"--set", "repetitions=8", "--broker", broker, "--jobs"}
		used, err := b.inTurn(ctx,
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
		medians, err := b.inTurn(ctx, b.command(w))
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
