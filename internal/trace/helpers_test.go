package trace

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/units"
)

// example is a file, how to read it, and what must come of that.
type example struct {
	name, text string
	spec       mobility.Spec
	// file is its name, if that is not "trace".
	file string
	// beside are other files in its folder.
	beside map[string]string
	// at lists, for some times in seconds, every node present as "name x y", with z if it is not 0, to the millimetre.
	at map[float64]string
	// links lists, for some times in seconds, every link as "a-b".
	links map[float64]string
	// format, if not empty, is the one that it must be read as.
	format string
	// needs lists keys, each followed by its value. Without them it is refused, and with them it is read.
	needs string
	// length, if not 0, is in seconds.
	length float64
	// warnings are a part of each warning, and refusal a part of the error.
	warnings []string
	refusal  string
}

func writeFile(t testing.TB, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func mustLoad(t testing.TB, paths ...string) *Trace {
	t.Helper()
	loaded, err := Load(mobility.Spec{Trace: paths})
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func zipped(text string) string {
	var buffer bytes.Buffer
	w := gzip.NewWriter(&buffer)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return buffer.String()
}

func inSeconds(seconds float64) units.Duration { return units.Duration(units.Seconds(seconds)) }

func snapshot(world *mobility.World, seconds float64) string {
	millimetres := func(value float64) string { return FormatMetres(math.Round(value*1000) / 1000) }
	var nodes []string
	for _, track := range world.Tracks {
		if at := units.Seconds(seconds); track.PresentAt(at) {
			p := track.PositionAt(at)
			nodes = append(nodes, strings.TrimSuffix(fmt.Sprintf("%s %s %s %s",
				track.Name, millimetres(p.X), millimetres(p.Y), millimetres(p.Z)), " 0"))
		}
	}
	return strings.Join(nodes, ", ")
}

func linksAt(t rapid.TB, world *mobility.World, seconds float64) string {
	pairs, err := world.LinksAt(250, units.Seconds(seconds))
	if err != nil {
		t.Fatal(err)
	}
	var links []string
	for _, pair := range pairs {
		links = append(links, world.Tracks[pair[0]].Name+"-"+world.Tracks[pair[1]].Name)
	}
	return strings.Join(links, " ")
}

func setKey(t *testing.T, spec *mobility.Spec, key, value string) {
	var err error
	switch key {
	case "columns":
		spec.Columns = nil
		err = spec.Columns.Set(value)
	case "contact_step":
		err = spec.ContactStep.UnmarshalText([]byte(value))
	case "time_unit":
		spec.TimeUnit = value
	case "length_unit":
		spec.LengthUnit = value
	case "format":
		spec.Format = value
	case "degrees":
		spec.Degrees = new(value == "true")
	default:
		t.Fatalf("no test sets %s", key)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func withKeys(t *testing.T, spec mobility.Spec, keys []string) mobility.Spec {
	for pair := range slices.Chunk(keys, 2) {
		setKey(t, &spec, pair[0], pair[1])
	}
	return spec
}

// readyMade finds a value in a refusal that a user could copy without looking at the file.
var readyMade = regexp.MustCompile(`\b(node|time|x|y|lat|lon|a|b|start|end)=[^N\s]|mobility\.\w+ to (\d|[a-z]{1,2}\b)`)

// checkAsksFor holds a refusal to naming one of the keys that settle it, and to offering no value that could be wrong.
func checkAsksFor(t rapid.TB, err error, keys []string) {
	t.Helper()
	if !badinput.Is(err) {
		t.Fatalf("got %v, want a refusal", err)
	}
	if !slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(err.Error(), "mobility."+key) }) {
		t.Errorf("the refusal names no key of %q: %v", keys, err)
	}
	if value := readyMade.FindString(err.Error()); value != "" {
		t.Errorf("the refusal offers %q: %v", value, err)
	}
}

func checkExamples(t *testing.T, examples []example) {
	for _, e := range examples {
		t.Run(e.name, e.check)
	}
}

func (e example) check(t *testing.T) {
	dir := t.TempDir()
	for name, text := range e.beside {
		writeFile(t, dir, name, text)
	}
	e.spec.Trace = []string{writeFile(t, dir, cmp.Or(e.file, "trace"), e.text)}
	loaded, err := Load(e.spec)
	if keys := strings.Fields(e.needs); len(keys) > 0 {
		checkAsksFor(t, err, keys)
		loaded, err = Load(withKeys(t, e.spec, keys))
	}
	if e.refusal != "" {
		if !badinput.Is(err) || !strings.Contains(strings.ReplaceAll(err.Error(), dir, ""), e.refusal) {
			t.Fatalf("got %v, want bad input with %q", err, e.refusal)
		}
		return
	}
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, loaded)
	for seconds, want := range e.at {
		if got := snapshot(loaded.World(), seconds); got != want {
			t.Errorf("at %g s: got %q, want %q", seconds, got, want)
		}
	}
	for seconds, want := range e.links {
		if got := linksAt(t, loaded.World(), seconds); got != want {
			t.Errorf("links at %g s: got %q, want %q", seconds, got, want)
		}
	}
	if e.format != "" && loaded.Format != e.format {
		t.Errorf("read as %s, want %s", loaded.Format, e.format)
	}
	if e.length != 0 && loaded.Length != units.Seconds(e.length) {
		t.Errorf("length %v, want %g s", loaded.Length, e.length)
	}
	checkWarnings(t, loaded.Warnings, e.warnings)
}

func checkWarnings(t *testing.T, got []lang.Message, want []string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got the warnings %q, want %q", got, want)
	}
	for i := range want {
		if !strings.Contains(got[i].String(), want[i]) {
			t.Errorf("got the warning %q, want %q in it", got[i], want[i])
		}
	}
}

// checkInvariants holds a trace to what package mobility promises of a world.
func checkInvariants(t testing.TB, loaded *Trace) {
	t.Helper()
	world := loaded.World()
	if len(world.Tracks) == 0 || loaded.Length < 0 {
		t.Fatalf("%d nodes over %v", len(world.Tracks), loaded.Length)
	}
	for id, track := range world.Tracks {
		if id > 0 && naturalCompare(world.Tracks[id-1].Name, track.Name) >= 0 {
			t.Fatalf("%q is not before %q", world.Tracks[id-1].Name, track.Name)
		}
		if len(track.Presence) == 0 || world.LinksGiven != (len(track.Waypoints) == 0) {
			t.Fatalf("incomplete track %+v", track)
		}
		for i, w := range track.Waypoints {
			if w.At < 0 || i > 0 && w.At < track.Waypoints[i-1].At ||
				!(w.Distance(mobility.Point{}) <= 2*mobility.MaxCoordinate) {
				t.Fatalf("bad waypoint %d in %+v", i, track)
			}
		}
		for i, span := range track.Presence {
			if span.From < 0 || span.To < span.From || i > 0 && span.From <= track.Presence[i-1].To {
				t.Fatalf("bad span %d in %+v", i, track)
			}
		}
	}
	up := map[[2]int]bool{}
	for i, link := range world.Links {
		pair := [2]int{link.A, link.B}
		if link.At < 0 || i > 0 && link.At < world.Links[i-1].At || link.A >= link.B || link.B >= len(world.Tracks) ||
			up[pair] == link.Up {
			t.Fatalf("bad change %d in %+v", i, world.Links)
		}
		up[pair] = link.Up
	}
}
