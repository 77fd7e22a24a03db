// Package slurm submits a campaign to a cluster through sbatch: a job array with one task for each shard, and a job
// that writes the report once they have all ended. docs/cluster.md is the user's guide.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/shell"
)

// Dir holds the jobs' scenario and output, inside the results folder.
const Dir = "slurm"

// Campaign is what the cluster is to do. The commands run in the folder that they are submitted from.
type Campaign struct {
	// Out is the results folder, as an absolute path.
	Out string
	// Run is the command that does the runs; each task adds its --shard and --jobs.
	Run    []string
	Report []string
	// Shards are those of the Tasks shares that still have runs to do, ascending.
	Tasks  int
	Shards []int
	// LaterStages is how often all the shards are run again, each time once the stage before has ended.
	LaterStages int
	// LargestIndex is the largest index that the cluster lets an array have. Shards beyond it go in further arrays.
	LargestIndex int
	// AtOnce bounds the tasks that run at the same time; 0 leaves that to the cluster.
	AtOnce int
	// Options are the user's own, for every job.
	Options []string
}

// Check refuses options that would undo the plan.
func (c Campaign) Check() error {
	for _, option := range c.Options {
		if strings.HasPrefix(option, "--array") || strings.HasPrefix(option, "-a") || strings.HasPrefix(option, "--wrap") {
			return badinput.Errorf("sbatch's %s is electsim's to set; "+
				"--tasks gives the size of the array, and --at-once its throttle", option)
		}
	}
	if strings.Contains(c.Out, `\`) {
		return badinput.Errorf("Slurm drops backslashes from the names of its logs; choose another folder than %s", c.Out)
	}
	return nil
}

// job is sbatch's options and the one line of the batch script.
type job struct {
	options []string
	command string
}

func (c Campaign) job(name, logName, command string, options ...string) job {
	// Slurm reads % in the path as a pattern.
	log := filepath.Join(strings.ReplaceAll(c.Out, "%", "%%"), Dir, logName)
	return job{slices.Concat([]string{"--parsable", "--job-name=" + name, "--output=" + log}, c.Options, options), command}
}

// arrayJob does the shards offset+1 to offset+LargestIndex that have runs left, given as indexes from 1. It waits
// for the earlier arrays.
func (c Campaign) arrayJob(offset int, indexes []int, earlier []string) job {
	shard := "$SLURM_ARRAY_TASK_ID"
	if offset > 0 {
		shard = fmt.Sprintf("$((SLURM_ARRAY_TASK_ID + %d))", offset)
	}
	command := fmt.Sprintf(`%s --shard="%s/%d" --jobs="${SLURM_CPUS_PER_TASK:-1}"`, shell.Words(c.Run...), shard, c.Tasks)
	array := "--array=" + ranges(indexes)
	if c.AtOnce > 0 {
		array += fmt.Sprintf("%%%d", c.AtOnce)
	}
	return c.job("electsim", "task-%A-%a.log", command, append([]string{array}, after(earlier)...)...)
}

// after makes a job wait for others however they end. The report then lists the gaps.
func after(ids []string) []string {
	if len(ids) == 0 {
		return nil
	}
	return []string{"--dependency=afterany:" + strings.Join(ids, ":")}
}

// send hands over each array and then the report job, and returns the ids that they were given.
func (c Campaign) send(submit func(job) (id string, err error)) (arrays []string, report string, err error) {
	shards := c.Shards
	for range 1 + c.LaterStages {
		earlier := arrays
		for len(shards) > 0 {
			offset := (shards[0] - 1) / c.LargestIndex * c.LargestIndex
			var indexes []int
			for len(shards) > 0 && shards[0] <= offset+c.LargestIndex {
				indexes, shards = append(indexes, shards[0]-offset), shards[1:]
			}
			if c.AtOnce > 0 {
				// A throttle holds within one array, so the arrays take turns.
				earlier = arrays
			}
			id, err := submit(c.arrayJob(offset, indexes, earlier))
			if err != nil {
				return arrays, "", err
			}
			arrays = append(arrays, id)
		}
		// Which shards have work in a later stage depends on the results of this one.
		shards = nil
		for shard := range c.Tasks {
			shards = append(shards, shard+1)
		}
	}
	report, err = submit(c.job("electsim-report", "report-%j.log", shell.Words(c.Report...), after(arrays)...))
	return arrays, report, err
}

// Submit returns the jobs' ids. With no shard to do there is only the report job.
func (c Campaign) Submit(ctx context.Context) (arrays []string, report string, err error) {
	if err := os.MkdirAll(filepath.Join(c.Out, Dir), 0o777); err != nil {
		return nil, "", err
	}
	arrays, report, err = c.send(func(j job) (string, error) { return j.submit(ctx) })
	if err != nil && len(arrays) > 0 {
		err = fmt.Errorf("runs are queued as job %s, but not what follows them: %w", strings.Join(arrays, ", "), err)
	}
	return arrays, report, err
}

// Script returns the shell commands that Submit would run.
func (c Campaign) Script() string {
	var commands []string
	_, _, _ = c.send(func(j job) (string, error) {
		commands = append(commands, j.String())
		if len(commands) == 1 {
			return "ARRAY_JOB_ID", nil
		}
		return fmt.Sprint("ARRAY_JOB_ID_", len(commands)), nil
	})
	return strings.Join(commands, "")
}

var arrayLimit = regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*(\d+)`)

// LargestIndex asks the cluster how large an array's index may be. Where it does not say, Slurm's default holds.
func LargestIndex(ctx context.Context) int {
	config, _ := exec.CommandContext(ctx, "scontrol", "show", "config").Output()
	size := 1001
	if match := arrayLimit.FindSubmatch(config); match != nil {
		size, _ = strconv.Atoi(string(match[1]))
	}
	return max(size-1, 1)
}

func (j job) script() string { return "#!/bin/sh\nexec " + j.command + "\n" }

func (j job) String() string {
	return "sbatch " + shell.Words(j.options...) + " <<'END'\n" + j.script() + "END\n"
}

func (j job) submit(ctx context.Context) (id string, err error) {
	sbatch := exec.CommandContext(ctx, "sbatch", j.options...)
	sbatch.Stdin = strings.NewReader(j.script())
	output, err := sbatch.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", badinput.Errorf("sbatch was not found: submit works on a Slurm login node; elsewhere use `run --shard`")
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("sbatch refused the job: %s", strings.TrimSpace(string(exit.Stderr)))
	}
	// On a federation the cluster's name follows the id.
	id, _, _ = strings.Cut(strings.TrimSpace(string(output)), ";")
	return id, err
}

// ranges writes ascending numbers as "1-3,7".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[0]+length {
			length++
		}
		part := strconv.Itoa(numbers[0])
		if length > 1 {
			part += "-" + strconv.Itoa(numbers[length-1])
		}
		parts, numbers = append(parts, part), numbers[length:]
	}
	return strings.Join(parts, ",")
}
