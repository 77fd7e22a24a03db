package scenariofile_test

import (
	"slices"
	"strings"
	"testing"

	"electsim/analysis"
	"electsim/election/builtin"
	"electsim/internal/scenariofile"
)

func TestEveryBuiltinLoadsInAnEmptyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	names := scenariofile.Builtins()
	for _, name := range []string{"thesis", "trace", "faults", "battery"} {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not among %v", name, names)
		}
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			sc, err := scenariofile.Load(name, scenariofile.Overrides{}, builtin.All())
			if err != nil {
				t.Fatal(err)
			}
			for _, study := range sc.Experiments() {
				if err := analysis.CheckReport(study, builtin.All()); err != nil {
					t.Error(err)
				}
				if _, err := study.Points[0].Instance(1); err != nil {
					t.Error(err)
				}
			}
		})
	}
}

func TestAMistypedBuiltinGetsASuggestion(t *testing.T) {
	_, err := scenariofile.Load("tesis", scenariofile.Overrides{}, builtin.All())
	if err == nil || !strings.Contains(err.Error(), `did you mean "thesis"?`) {
		t.Error(err)
	}
}
