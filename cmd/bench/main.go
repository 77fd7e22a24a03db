// Command bench times electsim: against the plain ns-3 program that a user would write instead, through each
// broker, with one job and two, and on a large network. Run it from the checkout, on a quiet Linux machine.
// docs/performance.md has its figures.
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
	"strings"
	"time"

	"electsim/internal/interrupt"
)

const allParts = "thesis,20,120,1000,jobs,opt,scale"

type bench struct {
	// dir is a scratch folder, and electsim is the program built from the checkout.
	dir, electsim string
	rounds        int
	limit         time.Duration
	repetitions   int
	pause         bool
}

// A part prepares, which is not timed, and returns its measurement, which prints its figures.
type (
	part        func(context.Context) (measurement, error)
	measurement func(context.Context) error
)

func main() {
	log.SetFlags(0)
	var b bench
	flag.IntVar(&b.rounds, "rounds", 5, "measurements of each command, of which the median counts")
	flag.DurationVar(&b.limit, "limit", 10*time.Minute, "stop repeating a command once it has taken this long in all")
	flag.IntVar(&b.repetitions, "repetitions", 0, "shorten the part thesis to this many repetitions")
	flag.BoolVar(&b.pause, "pause", false, "wait for Enter between preparing and measuring, to let the machine go quiet")
	parts := flag.String("parts", allParts, "what to measure")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, strings.Split(*parts, ","))
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func (b *bench) run(ctx context.Context, names []string) (err error) {
	parts := map[string]part{
		"thesis": b.thesis,
		"20":     b.againstPeer(small),
		"120":    b.againstPeer(workload{"vkt", 120, 2000, 60 * time.Second}),
		"1000":   b.againstPeer(workload{"vkt", 1000, 5000, 6 * time.Second}),
		"opt":    b.againstPeer(workload{"vkt-opt", 1000, 5000, 60 * time.Second}),
		"jobs":   unprepared(b.twoJobs),
		"scale":  unprepared(b.scale),
	}
	for _, name := range names {
		if parts[name] == nil {
			return fmt.Errorf("there is no part %q; choose from %s", name, allParts)
		}
	}
	b.dir, err = os.MkdirTemp("", "electsim-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.electsim = filepath.Join(b.dir, "electsim")
	output, err := exec.CommandContext(ctx, "go", "build", "-o", b.electsim, "electsim/cmd/electsim").CombinedOutput()
	if err != nil {
		return fmt.Errorf("building electsim: %w\n%s", err, output)
	}
	// The first run compiles the ns-3 program, which must stay out of the measurements.
	if err := b.command(workload{"vkt", 2, 100, 6 * time.Second})(ctx); err != nil {
		return err
	}
	measurements := make([]measurement, len(names))
	for i, name := range names {
		if measurements[i], err = parts[name](ctx); err != nil {
			return err
		}
	}
	if b.pause {
		log.Print("ready; press Enter to measure")
		if _, err := interrupt.Abandon(ctx, func() (int, error) { return fmt.Scanln() }); err != nil {
			return err
		}
	}
	for _, measure := range measurements {
		if err := measure(ctx); err != nil {
			return err
		}
	}
	return nil
}

func unprepared(m measurement) part {
	return func(context.Context) (measurement, error) { return m, nil }
}

// command runs a workload.
func (b *bench) command(w workload, flags ...string) command {
	return func(ctx context.Context) error {
		file := filepath.Join(b.dir, "bench.yaml")
		if err := os.WriteFile(file, []byte(w.scenario()), 0o644); err != nil {
			return err
		}
		return b.campaign(ctx, append([]string{file}, flags...)...)
	}
}

// campaign is a whole `electsim run` without its report.
func (b *bench) campaign(ctx context.Context, args ...string) error {
	return execute(ctx, b.electsim, append([]string{"run", "--no-report", "--out", b.results()}, args...)...)
}

// results is the folder of the last command.
func (b *bench) results() string { return filepath.Join(b.dir, "results") }

// inTurn repeats commands one after the other, so that a slow minute of the machine falls on all.
// Each starts without a results folder. It returns the median of each.
func (b *bench) inTurn(ctx context.Context, memory gauge, commands ...command) ([]usage, error) {
	all := make([][]usage, len(commands))
	spent := make([]float64, len(commands))
	for round := range max(b.rounds, 1) {
		for i, command := range commands {
			if round > 0 && spent[i] >= b.limit.Seconds() {
				continue
			}
			if err := os.RemoveAll(b.results()); err != nil {
				return nil, err
			}
			used, err := measure(ctx, memory, command)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], used)
			spent[i] += used.wall
		}
	}
	var medians []usage
	for _, usages := range all {
		medians = append(medians, median(usages))
	}
	return medians, nil
}
