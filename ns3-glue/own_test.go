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
	"electsim/internal/radio"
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
		recipe, err := recipeFor(BuildOptions{
			Program: write(t, filepath.Join(dir, name), "\ufeff#include \"model.h\"\r\n#include \"ns3/node.h\"\r\n"),
		})
		if err != nil {
			t.Fatal(err)
		}
		return recipe.Outside
	}
	first := digest("a.cc", "int walls = 1;")
	if first != digest("b c.cc", "int walls = 1;") || first == digest("a.cc", "int walls = 2;") {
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
		if _, err := Build(t.Context(), BuildOptions{Program: path}); !badinput.Is(err) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

// strict are the flags of the tests' builds. Users' builds leave warnings off, so that a newer compiler cannot
// stop them. The short form does not optimise, which halves the compiler's time.
func strict() []string {
	flags := []string{"-Wall", "-Wextra", "-Werror"}
	if !long() {
		flags = append(flags, "-O0")
	}
	return flags
}

func ownProgram(t *testing.T, path string) *Program {
	t.Helper()
	p, err := build(t.Context(), BuildOptions{Program: path}, strict())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestTheExamplesWallsWeakenFrames(t *testing.T) {
	example := ownProgram(t, "examples/buildings.cc")
	// From (50, 140), 200 m north is open ground and 200 m east is behind a block.
	config := onLine(0, 0, 0, 0)
	for node, point := range []mobility.Point{{X: 50, Y: 140}, {X: 50, Y: 340}, {X: 250, Y: 140}, {X: 50, Y: 0}} {
		config.World.Tracks[node].Waypoints[0].Point = point
	}
	r := startProgram(t, example, config)
	r.SetLink(0, 0, 3, false)
	r.send(ms, 0, radio.Everyone, 10)
	r.send(10*ms, 0, 1, 10)
	got := r.runUntil(time.Second)
	hearers := got.of(radio.Received).nodes()
	if !slices.Equal(hearers, []int{1, 1}) || len(got.of(radio.Acknowledged)) != 1 {
		t.Errorf("got %+v", got)
	}
	if err := r.Close(); err != nil || example.Digest == "" {
		t.Errorf("digest %q, %v", example.Digest, err)
	}
}

func TestAProgramThatMisusesTheHelperIsToldHow(t *testing.T) {
	misuse := ownProgram(t, "testdata/cases.cc")
	for metres, want := range map[float64]string{
		1: "call Install before", 2: "one device for each node", 3: "call Simulator::Run",
		4: "DataMode is OfdmRate6Mbps", 5: "block ACKs",
	} {
		config := onLine(0, 100)
		config.Radio.Range = metres
		if _, err := misuse.Start(t.Context(), config); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAProgramWithQoSAndRateControlKeepsTheContract(t *testing.T) {
	cases := ownProgram(t, "testdata/cases.cc")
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
	acknowledged, abandoned := len(got.of(radio.Acknowledged)), len(got.of(radio.Abandoned))
	if acknowledged < frames/4 || acknowledged+abandoned != frames || len(got.of(radio.Received)) < acknowledged {
		t.Errorf("%d frames had %d receptions, %d ACKs and %d drops",
			frames, len(got.of(radio.Received)), acknowledged, abandoned)
	}
	if losses := r.sample().Losses; losses.Collision < 0 || losses.Range < 0 {
		t.Errorf("%+v", losses)
	}
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}

func TestTheBuiltInRadioCompilesWithoutWarnings(t *testing.T) {
	if _, err := build(t.Context(), BuildOptions{}, strict()); err != nil {
		t.Error(err)
	}
}
