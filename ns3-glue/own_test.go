package ns3glue

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/ns3-glue/ns3"
)

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheDigestFollowsAProgramsTextAndHeadersButNotItsPath(t *testing.T) {
	digest := func(name, header string) string {
		dir := t.TempDir()
		write(t, filepath.Join(dir, "model.h"), "#include \"model.h\"\n"+header)
		recipe, err := recipeFor(BuildOptions{Program: write(t, filepath.Join(dir, name), "\ufeff#include \"model.h\"\r\n#include \"ns3/node.h\"\r\n")})
		if err != nil {
			t.Fatal(err)
		}
		return recipe.Outside
	}
	if first := digest("a.cc", "int walls = 1;"); first != digest("b c.cc", "int walls = 1;") || first == digest("a.cc", "int walls = 2;") {
		t.Error("the digest does not follow the text alone")
	}
}

func TestAProgramThatCannotBeBuiltIsBadInput(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", dir)
	for path, want := range map[string]string{
		filepath.Join(dir, "absent.cc"):                      "absent.cc: no such file",
		write(t, filepath.Join(dir, "script.py"), "pass"):    "has to be C++",
		write(t, filepath.Join(dir, "typo.cc"), "\nint n=;"): "typo.cc:2:",
	} {
		if _, err := Build(t.Context(), BuildOptions{Program: path}); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func requireLong(t *testing.T) {
	if !long() {
		t.Skip("it compiles C++; set ELECTSIM_LONG=1")
	}
}

func TestTheExamplesWallsWeakenFrames(t *testing.T) {
	requireLong(t)
	example, err := Build(t.Context(), BuildOptions{Program: "examples/buildings.cc"})
	if err != nil {
		t.Fatal(err)
	}
	// From (50, 140), 200 m north is open ground and 200 m east is behind a block.
	config := onLine(0, 0, 0, 0)
	for node, point := range []mobility.Point{{X: 50, Y: 140}, {X: 50, Y: 340}, {X: 250, Y: 140}, {X: 50, Y: 0}} {
		config.World.Tracks[node].Waypoints[0].Point = point
	}
	r := startProgram(t, example, config)
	r.SetLink(0, 0, 3, false)
	r.send(ms, 0, Everyone, 10)
	r.send(10*ms, 0, 1, 10)
	got := r.runUntil(time.Second)
	if hearers := got.of(Received).nodes(); !slices.Equal(hearers, []int{1, 1}) || len(got.of(Acknowledged)) != 1 {
		t.Errorf("got %+v", got)
	}
	if err := r.Close(); err != nil || example.Digest == "" {
		t.Errorf("digest %q, %v", example.Digest, err)
	}
}

func TestAProgramThatMisusesTheHelperIsToldHow(t *testing.T) {
	requireLong(t)
	misuse, err := Build(t.Context(), BuildOptions{Program: "testdata/cases.cc"})
	if err != nil {
		t.Fatal(err)
	}
	for metres, want := range map[float64]string{
		1: "call Install before", 2: "one device for each node", 3: "call Simulator::Run", 4: "DataMode is OfdmRate6Mbps", 5: "block ACKs",
	} {
		config := onLine(0, 100)
		config.Radio.Range = metres
		if _, err := misuse.Start(t.Context(), config); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAProgramWithQoSAndRateControlKeepsTheContract(t *testing.T) {
	requireLong(t)
	cases, err := Build(t.Context(), BuildOptions{Program: "testdata/cases.cc"})
	if err != nil {
		t.Fatal(err)
	}
	config := wandering(6, 60, 1)
	config.Radio.Range = 6
	r := startProgram(t, cases, config)
	r.play(storm(6, 1500, 1))

	r.SetLoss(r.now, 0.2)
	const frames = 200
	for i := range time.Duration(frames) {
		r.send(r.now+i*i*50*time.Microsecond+i, int(i%2), int(2+i%3), 300)
	}
	got := r.runUntil(r.now + 5*time.Second)
	acknowledged, abandoned := len(got.of(Acknowledged)), len(got.of(Abandoned))
	if acknowledged < frames/4 || acknowledged+abandoned != frames || len(got.of(Received)) < acknowledged {
		t.Errorf("%d frames had %d receptions, %d ACKs and %d drops", frames, len(got.of(Received)), acknowledged, abandoned)
	}
	if losses := r.sample().Losses; losses.Collision < 0 || losses.Range < 0 {
		t.Errorf("%+v", losses)
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}

// Users' builds leave warnings off, so that a newer compiler cannot stop them.
func TestTheSourcesCompileWithoutWarnings(t *testing.T) {
	requireLong(t)
	installation, err := ns3.Find()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, program := range []string{"", "examples/buildings.cc", "../cmd/bench/peer/src/peer.cc"} {
		recipe, err := recipeFor(BuildOptions{Program: program})
		if recipe.Flags = []string{"-Wall", "-Wextra", "-Werror"}; err == nil {
			_, err = installation.Compile(t.Context(), recipe)
		}
		if err != nil {
			t.Error(err)
		}
	}
}
