package slurm

import (
	"os/exec"
	"strings"
	"testing"

	"electsim/internal/shell"

	"pgregory.net/rapid"
)

func TestWordsReachACommandAsTheyWereTyped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a1 '\"$`\\\n;*#~%=é"))), 1, 5).Draw(t, "words")
		output, err := exec.Command("sh", "-c", `printf '%s|' `+shell.Words(words...)).Output()
		if want := strings.Join(words, "|") + "|"; err != nil || string(output) != want {
			t.Fatalf("the shell saw %q (%v), want %q", output, err, want)
		}
	})
}

func TestRanges(t *testing.T) {
	if got, want := ranges([]int{1, 2, 3, 5, 7, 8}), "1-3,5,7-8"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestShardsPastTheClustersLimitGoInFurtherArrays(t *testing.T) {
	c := Campaign{
		Out: "/out", Run: []string{"run"}, Report: []string{"report"},
		Tasks: 2500, Shards: []int{1, 999, 1000, 1001, 1002, 2500}, LargestIndex: 1000, AtOnce: 50,
	}
	script := c.Script()
	for _, want := range []string{
		"--array=1,999-1000%50 <<'END'\n#!/bin/sh\nexec run --shard=\"$SLURM_ARRAY_TASK_ID/2500\"",
		"--array=1-2%50 --dependency=afterany:ARRAY_JOB_ID <<'END'\n#!/bin/sh\n" +
			"exec run --shard=\"$((SLURM_ARRAY_TASK_ID + 1000))/2500\"",
		"--array=500%50 --dependency=afterany:ARRAY_JOB_ID:ARRAY_JOB_ID_2 <<'END'\n#!/bin/sh\n" +
			"exec run --shard=\"$((SLURM_ARRAY_TASK_ID + 2000))/2500\"",
		"--dependency=afterany:ARRAY_JOB_ID:ARRAY_JOB_ID_2:ARRAY_JOB_ID_3 <<'END'\n#!/bin/sh\nexec report",
	} {
		if !strings.Contains(script, want) {
			t.Errorf("the script lacks %q:\n%s", want, script)
		}
	}
}

func TestEachStageWaitsForTheOneBefore(t *testing.T) {
	script := Campaign{Out: "/out", Tasks: 3, Shards: []int{2}, LaterStages: 2, LargestIndex: 1000}.Script()
	for _, want := range []string{
		"--array=2 <<", "--array=1-3 --dependency=afterany:ARRAY_JOB_ID <<",
		"--array=1-3 --dependency=afterany:ARRAY_JOB_ID:ARRAY_JOB_ID_2 <<",
		"report-%j.log --dependency=afterany:ARRAY_JOB_ID:ARRAY_JOB_ID_2:ARRAY_JOB_ID_3 <<",
	} {
		if strings.Count(script, want) != 1 {
			t.Errorf("the script lacks %q:\n%s", want, script)
		}
	}
}
