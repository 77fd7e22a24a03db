package trace

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/units"
)

// referenceDir holds other people's traces, which are not ours to ship, with their true positions.
func referenceDir(t *testing.T) string {
	dir := filepath.Join("..", "..", "..", "shared", "traces")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no reference traces beside the checkout")
	}
	return dir
}

func TestReferencePositions(t *testing.T) {
	dir := referenceDir(t)
	file, err := os.Open(filepath.Join(dir, "expected.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	type moment struct {
		file    string
		seconds float64
	}
	number := func(text string) float64 { value, _ := strconv.ParseFloat(text, 64); return value }
	expected := map[moment]map[string][2]float64{}
	for _, row := range rows[1:] {
		m := moment{row[0], number(row[1])}
		if expected[m] == nil {
			expected[m] = map[string][2]float64{}
		}
		expected[m][row[2]] = [2]float64{number(row[3]), number(row[4])}
	}
	worst := 0.0
	for m, nodes := range expected {
		world, at := mustLoad(t, filepath.Join(dir, m.file)).World(), units.Seconds(m.seconds)
		if present := world.PresentAt(at); present != len(nodes) {
			t.Errorf("%v: %d nodes are present, want %d", m, present, len(nodes))
		}
		for _, track := range world.Tracks {
			if got := track.PositionAt(at); track.PresentAt(at) {
				want, listed := nodes[track.Name]
				off := math.Hypot(got.X-want[0], got.Y-want[1])
				if worst = max(worst, off); !listed || off > 1e-3 {
					t.Errorf("%v: %s is at %v, want %v", m, track.Name, got, want)
				}
			}
		}
	}
	t.Logf("%d rows, at most %.3f mm off", len(rows)-1, worst*1000)
}

func TestReferenceLogs(t *testing.T) {
	dir := filepath.Join(referenceDir(t), "public")
	buses := mustLoad(t, filepath.Join(dir, "liverpool-bus14.csv"))
	if nodes := len(buses.World().Tracks); nodes != 8 {
		t.Errorf("%d buses, want 8", nodes)
	}
	checkWarnings(t, buses.Warnings, nil)
	var speeds []string
	for _, car := range mustLoad(t, filepath.Join(dir, "sumo-geo.csv")).World().Tracks {
		speeds = append(speeds, fmt.Sprintf("%.1f",
			car.PositionAt(units.Seconds(5)).Distance(car.PositionAt(units.Seconds(10)))/5))
	}
	if got := fmt.Sprint(speeds); got != "[10.0 9.0]" {
		t.Errorf("speeds %s, want 10 and 9", got)
	}
}

// shapeAnswers are what a small file in the shape of a public data set must give.
type shapeAnswers struct {
	Flags      []string
	Nodes      int
	Distances  [][4]any `json:"distance_m"`
	Links      [][4]any
	CannotTell bool `json:"file_cannot_tell"`
	// Refuse has words of the refusal, for a file that no flag reads.
	Refuse string
}

func TestReferenceShapes(t *testing.T) {
	checkShapes(t, filepath.Join(referenceDir(t), "more"))
	checkShapes(t, filepath.Join(referenceDir(t), "..", "findings", "traces"))
}

func checkShapes(t *testing.T, dir string) {
	text, err := os.ReadFile(filepath.Join(dir, "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	var shapes map[string]shapeAnswers
	if err := json.Unmarshal(text, &shapes); err != nil {
		t.Fatal(err)
	}
	for name, want := range shapes {
		t.Run(name, func(t *testing.T) {
			bare := mobility.Spec{Trace: []string{filepath.Join(dir, name)}}
			var keys []string
			for flag := range slices.Chunk(want.Flags, 2) {
				keys = append(keys, strings.ReplaceAll(flag[0][2:], "-", "_"), flag[1])
			}
			loaded, err := Load(withKeys(t, bare, keys))
			if want.Refuse != "" {
				if err == nil || !strings.Contains(err.Error(), want.Refuse) {
					t.Errorf("got %v, want a refusal with %q", err, want.Refuse)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			want.check(t, loaded.World())
			if loaded, err = Load(bare); err != nil {
				checkAsksFor(t, err, keys)
			} else if !want.CannotTell {
				want.check(t, loaded.World())
			}
		})
	}
}

func (want shapeAnswers) check(t *testing.T, world *mobility.World) {
	if len(world.Tracks) != want.Nodes {
		t.Fatalf("%d nodes, want %d", len(world.Tracks), want.Nodes)
	}
	parts := func(row [4]any) (at time.Duration, a, b int) {
		id := func(name any) int {
			return slices.IndexFunc(world.Tracks, func(track mobility.Track) bool { return track.Name == name })
		}
		return units.Seconds(row[0].(float64)), min(id(row[1]), id(row[2])), max(id(row[1]), id(row[2]))
	}
	for _, row := range want.Distances {
		at, a, b := parts(row)
		got, metres := world.Tracks[a].PositionAt(at).Distance(world.Tracks[b].PositionAt(at)), row[3].(float64)
		if math.Abs(got-metres) > max(0.01, metres/1e4) {
			t.Errorf("%v: got %.3f m", row, got)
		}
	}
	for _, row := range want.Links {
		at, a, b := parts(row)
		if pairs, err := world.LinksAt(1, at); err != nil || slices.Contains(pairs, [2]int{a, b}) != row[3] {
			t.Errorf("%v: got %v, %v", row, pairs, err)
		}
	}
}
