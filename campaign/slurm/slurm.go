// Package slurm sends a campaign's shards to a cluster as a job array, with a report job behind it.
package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
)

// logDir holds the jobs' output, inside the results folder.
const logDir = "slurm"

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
	// Options are the user's own, for both jobs.
	Options []string
}

// Check refuses options that would undo the plan.
func (c Campaign) Check() error {
	for _, option := range c.Options {
		if strings.HasPrefix(option, "--array") || strings.HasPrefix(option, "-a") || strings.HasPrefix(option, "--wrap") {
			return badinput.Errorf("sbatch's %s is electsim's to set; --tasks gives the size of the array", option)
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
	log := filepath.Join(strings.ReplaceAll(c.Out, "%", "%%"), logDir, logName)
	return job{slices.Concat([]string{"--parsable", "--job-name=" + name, "--output=" + log}, c.Options, options), command}
}

func (c Campaign) arrayJob() job {
	command := fmt.Sprintf(`%s --shard="$SLURM_ARRAY_TASK_ID/%d" --jobs="${SLURM_CPUS_PER_TASK:-1}"`, quoted(c.Run), c.Tasks)
	return c.job("electsim", "task-%A-%a.log", command, "--array="+ranges(c.Shards))
}

// reportJob waits for the array however its tasks end, since the report lists the gaps.
func (c Campaign) reportJob(array string) job {
	var wait []string
	if array != "" {
		wait = []string{"--dependency=afterany:" + array}
	}
	return c.job("electsim-report", "report-%j.log", quoted(c.Report), wait...)
}

// Submit returns the jobs' ids. With no shard to do there is only the report job.
func (c Campaign) Submit(ctx context.Context) (array, report string, err error) {
	if err := os.MkdirAll(filepath.Join(c.Out, logDir), 0o777); err != nil {
		return "", "", err
	}
	if len(c.Shards) > 0 {
		if array, err = c.arrayJob().submit(ctx); err != nil {
			return "", "", err
		}
	}
	report, err = c.reportJob(array).submit(ctx)
	if err != nil && array != "" {
		err = fmt.Errorf("the runs are queued as job %s, but not their report: %w", array, err)
	}
	return array, report, err
}

// Script spells what Submit would do, as shell commands.
func (c Campaign) Script() string {
	if len(c.Shards) == 0 {
		return c.reportJob("").String()
	}
	return c.arrayJob().String() + c.reportJob("ARRAY_JOB_ID").String()
}

func (j job) script() string { return "#!/bin/sh\nexec " + j.command + "\n" }

func (j job) String() string {
	return "sbatch " + quoted(j.options) + " <<'END'\n" + j.script() + "END\n"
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

// quoted keeps each word one word of plain text in a POSIX shell.
func quoted(words []string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789%+,-./:=_"
	spelt := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.Trim(word, plain) != "" {
			spelt[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(spelt, " ")
}

// ranges spells ascending numbers as "1-3,7".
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
