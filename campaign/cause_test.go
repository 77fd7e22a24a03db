package campaign

import (
	"strings"
	"testing"

	"electsim/internal/results"
)

func TestAnotherProcessorIsNamedBeforeAnotherBuild(t *testing.T) {
	now := results.Versions{Executable: "b", Architecture: "amd64"}
	for architecture, want := range map[string]string{
		"arm64": "made on arm64 and this is amd64", "amd64": "another build", "": "perhaps on another kind of processor",
	} {
		got := likelyCause(results.Versions{Executable: "a", Architecture: architecture}, now)
		if !strings.Contains(got, want) {
			t.Errorf("made on %q: got %q, want %q in it", architecture, got, want)
		}
	}
}
