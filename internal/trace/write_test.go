package trace

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/mobility"
)

// anyTrace has pauses, jumps, heights, awkward names and nodes that come and go.
func anyTrace(t *rapid.T) *Trace {
	made := &Trace{Spec: mobility.Spec{Trace: []string{"made"}}}
	world := &mobility.World{}
	made.Outline, made.source = world, &source{user: made, world: world}
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"0", "1", "7", "veh2", "veh10", `a "b", c\`, "#3", "=1+1",
		"é;x"}), 1, 4, rapid.ID).Draw(t, "names")
	slices.SortFunc(names, naturalCompare)
	height := rapid.SampledFrom([]float64{0, 50}).Draw(t, "height")
	// Sevenths of a metre do not end in decimal, and are too far apart to pass for degrees.
	coordinate := rapid.Map(rapid.IntRange(-50, 50), func(n int) float64 { return float64(n) * 100 / 7 })
	step := rapid.Map(rapid.IntRange(0, 30), func(n int) time.Duration { return time.Duration(n) * time.Second / 3 })
	for _, name := range names {
		track := mobility.Track{Name: name, Presence: mobility.Always()}
		var next mobility.Waypoint
		for i := range rapid.IntRange(1, 9).Draw(t, "waypoints") {
			if next.At += step.Draw(t, "step"); i == 0 || rapid.Bool().Draw(t, "moves") {
				next.Point = mobility.Point{X: coordinate.Draw(t, "x"), Y: coordinate.Draw(t, "y"), Z: height * float64(i%2)}
			}
			track.Waypoints = append(track.Waypoints, next)
		}
		if rapid.Bool().Draw(t, "visits") {
			from := step.Draw(t, "entry")
			track.Presence = []mobility.Span{{From: from, To: from + step.Draw(t, "stay")}}
		}
		made.Length = max(made.Length, next.At, track.Presence[0].From)
		world.Tracks = append(world.Tracks, track)
	}
	return made
}

func TestConvertingKeepsPositions(t *testing.T) {
	dir := t.TempDir()
	for _, format := range WritableFormats() {
		t.Run(format, rapid.MakeCheck(func(rt *rapid.T) {
			original := anyTrace(rt)
			warnings, err := original.CheckWritable(format)
			var text strings.Builder
			if err != nil || original.Write(&text, format) != nil {
				rt.Fatal(err)
			}
			back, err := Load(mobility.Spec{Trace: []string{writeFile(t, dir, "trace", text.String())}})
			if err != nil || back.Format != format || len(back.World().Tracks) != len(original.World().Tracks) {
				rt.Fatalf("%v: got %+v from\n%s", err, back, &text)
			}
			warned := fmt.Sprint(warnings)
			for id, track := range original.World().Tracks {
				copied := back.World().Tracks[id]
				if copied.Name != track.Name && !strings.Contains(warned, "names are lost") {
					rt.Fatalf("%q became %q in silence", track.Name, copied.Name)
				}
				for at := time.Duration(0); at <= original.Length; at += time.Second / 6 {
					if !track.PresentAt(at) && copied.PresentAt(at) && !strings.Contains(warned, "presence is lost") &&
						!back.knownStill {
						rt.Fatalf("%s is absent at %v, and that is lost in silence", track.Name, at)
					}
					if want, got := track.PositionAt(at), copied.PositionAt(at); track.PresentAt(at) &&
						(want.Distance(got) > 1e-4 || !copied.PresentAt(at)) {
						rt.Fatalf("%s at %v: got %v, want %v from\n%s", track.Name, at, got, want, &text)
					}
				}
			}
		}))
	}
}

func TestALongLegIsNoGapInCSV(t *testing.T) {
	dir := t.TempDir()
	var text strings.Builder
	original := mustLoad(t, writeFile(t, dir, "a.movements", "0 0 0 1 1 0 2 2 0 3 3 0 2003 2003 0\n"))
	if err := original.Write(&text, "csv"); err != nil {
		t.Fatal(err)
	}
	example{text: text.String(), at: map[float64]string{1000: "0 1000 0"}}.check(t)
}
