package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// usage is what a command and its children cost. Times are seconds.
type usage struct {
	wall, cpu, megabytes float64
	// rounds is the number of measurements behind a median.
	rounds int
}

// command does its work once, in child processes for which it waits.
type command func(context.Context) error

func compare(a, b usage) string {
	return fmt.Sprintf("wall %.2f / %.2f s = %.2f   CPU %.2f / %.2f s = %.2f   "+
		"memory %.0f / %.0f MB   (medians of %d / %d)",
		a.wall, b.wall, a.wall/b.wall, a.cpu, b.cpu, a.cpu/b.cpu, a.megabytes, b.megabytes, a.rounds, b.rounds)
}

func median(all []usage) usage {
	of := func(field func(usage) float64) float64 {
		var values []float64
		for _, used := range all {
			values = append(values, field(used))
		}
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	return usage{
		of(func(u usage) float64 { return u.wall }),
		of(func(u usage) float64 { return u.cpu }),
		of(func(u usage) float64 { return u.megabytes }),
		len(all),
	}
}

func execute(ctx context.Context, program string, args ...string) error {
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// gauge is a way to read the memory of a process: the line of a file in /proc, and how often to look.
type gauge struct {
	file, line string
	period     time.Duration
}

var (
	// peakMemory is each process's peak resident size.
	peakMemory = gauge{"status", "VmHWM:", 50 * time.Millisecond}
	// sharedMemory counts a page once, however many processes share it. It is slow to read.
	sharedMemory = gauge{"smaps_rollup", "Pss:", 2 * time.Second}
)

func measure(ctx context.Context, memory gauge, work command) (usage, error) {
	began, cpuBefore, ended := time.Now(), childrenCPU(), make(chan error)
	go func() { ended <- work(ctx) }()
	var used usage
	// The kernel reports only the largest process of a family, so the sizes are read and added here.
	for ticks := time.Tick(memory.period); ; {
		select {
		case <-ticks:
			used.megabytes = max(used.megabytes, memory.ofDescendants("self"))
		case err := <-ended:
			used.wall, used.cpu = time.Since(began).Seconds(), (childrenCPU() - cpuBefore).Seconds()
			return used, err
		}
	}
}

// childrenCPU is the processor time of all descendants that have ended.
func childrenCPU() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &used)
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// ofDescendants adds up the megabytes of a process's descendants. One that has just ended counts 0.
func (g gauge) ofDescendants(pid string) (megabytes float64) {
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task/*/children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			text, _ := os.ReadFile(filepath.Join("/proc", child, g.file))
			_, size, _ := strings.Cut(string(text), g.line)
			var kibibytes float64
			_, _ = fmt.Sscan(size, &kibibytes)
			megabytes += kibibytes*1024/1e6 + g.ofDescendants(child)
		}
	}
	return megabytes
}
