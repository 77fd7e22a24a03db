package slurm

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWordsReachACommandAsTheyWereTyped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a1 '\"$`\\\n;*#~%=é"))), 1, 5).Draw(t, "words")
		output, err := exec.Command("sh", "-c", `printf '%s|' `+quoted(words)).Output()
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
