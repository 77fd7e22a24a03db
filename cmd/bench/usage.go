package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// usage is what a command and its children cost. Times are seconds.
type usage struct {
	wall, cpu, megabytes float64
	// rounds is the number of measurements behind a median.
	rounds int
}

// command runs once, and says what it used.
type command func(context.Context) (usage, error)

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

func measure(ctx context.Context, program string, args ...string) (usage, error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return usage{}, err
	}
	// The kernel reports only the largest process of a family, so the peaks are read and added here.
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	var used usage
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ticks:
			used.megabytes = max(used.megabytes, peakMegabytes(fmt.Sprint(cmd.Process.Pid)))
		case err := <-ended:
			if err != nil {
				return usage{}, fmt.Errorf("%s: %w\n%s", program, err, &output)
			}
			used.wall = time.Since(began).Seconds()
			used.cpu = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
			return used, nil
		}
	}
}

// peakMegabytes adds the peak resident sizes of a process and its descendants. One that has just ended counts 0.
func peakMegabytes(pid string) float64 {
	status, _ := os.ReadFile(filepath.Join("/proc", pid, "status"))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(peak, &kibibytes)
	total := kibibytes * 1024 / 1e6
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task/*/children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += peakMegabytes(child)
		}
	}
	return total
}
