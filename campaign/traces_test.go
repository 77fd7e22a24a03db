package campaign

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"electsim/internal/results"
	"electsim/internal/scenariofile"
)

func TestEachRunStoresItsOwnTraceAndOffset(t *testing.T) {
	dir, out := t.TempDir(), t.TempDir()
	const two = "time,node,x,y\n0,a,0,0\n100,a,500,0\n0,b,500,0\n100,b,0,0\n"
	mon, tue := filepath.Join(dir, "mon.csv"), filepath.Join(dir, "tue.csv")
	must(t, os.WriteFile(mon, []byte(two), 0o666))
	must(t, os.WriteFile(tue, []byte(two+"0,c,0,50\n100,c,0,150\n"), 0o666))
	c := planned(t, fmt.Sprintf("algorithms: [flooding]\nrepetitions: 4\nduration: 10s\nradio: {model: ideal}\n"+
		"mobility: {traces: [%q, %q], offset: [0s, 80s]}", mon, tue), Options{Out: out})
	finish(t, c)
	must(t, os.RemoveAll(dir))

	starts := map[float64]bool{}
	for i, j := range c.jobs {
		record, err := results.ReadRecord(results.RunDir(out, j.Run))
		must(t, err)
		spec := record.Settings.Mobility
		if name := filepath.Base(spec.Trace[0]); name != []string{"mon.csv", "tue.csv"}[i%2] ||
			record.Settings.Nodes != 2+i%2 || spec.Traces != nil || spec.Offset.Drawn() {
			t.Errorf("repetition %d stores %d nodes on %+v", j.Repetition, record.Settings.Nodes, spec)
		}
		// A replay makes the run again from its record alone.
		point, err := scenariofile.NewPoint(record.Settings, out)
		must(t, err)
		again, err := point.Instance(j.Repetition)
		must(t, err)
		ran, err := j.point.Instance(j.Repetition)
		must(t, err)
		x := ran.World.Tracks[0].PositionAt(0).X
		if starts[x] = true; again.World.Tracks[0].PositionAt(0).X != x {
			t.Errorf("repetition %d began at x = %v, which its record does not give", j.Repetition, x)
		}
	}
	if len(starts) != 4 {
		t.Errorf("4 repetitions have %d starting places", len(starts))
	}
	checks, err := Verify(t.Context(), inProcess(t, Options{Out: out}), 0)
	must(t, err)
	for _, check := range checks {
		if check.Problem != "" || check.Skipped != "" {
			t.Errorf("%+v", check)
		}
	}
}
