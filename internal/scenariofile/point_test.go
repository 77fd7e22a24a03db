package scenariofile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/trace"
)

// A release that did not check a trace's speeds may have stored runs of one that is refused today.
func TestAStoredTraceIsNotQuestionedAgain(t *testing.T) {
	path := filepath.Join(t.TempDir(), "snails.csv")
	if err := os.WriteFile(path, []byte("time,node,x,y\n0,a,0,0\n100,a,1,0\n200,a,2,0\n300,a,3,0\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	settings := scenario.DefaultSettings()
	settings.Nodes, settings.Mobility = 1, &mobility.Spec{Trace: []string{path}}
	if _, err := trace.Load(*settings.Mobility); err == nil || !strings.Contains(err.Error(), "time_unit") {
		t.Errorf("as a new trace: %v", err)
	}
	if _, err := NewPoint(settings, ""); err != nil {
		t.Errorf("as a stored one: %v", err)
	}
}
