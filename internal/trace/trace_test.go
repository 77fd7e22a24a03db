package trace

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/units"
)

func TestRefusals(t *testing.T) {
	var crowd strings.Builder
	for id := range maxNodes + 1 {
		fmt.Fprintf(&crowd, "0,%d,1,1\n", id)
	}
	whole := zipped(cleanCSV)
	checkExamples(t, []example{
		{name: "empty", text: " \n", refusal: "trace: the file is empty"},
		{name: "comments", text: "# nothing\n", refusal: "nothing but comments"},
		{name: "prose", text: "hello\n", refusal: "not a trace in any known format"},
		{name: "binary", text: "\x7fELF\x00\x01", refusal: "not a text file"},
		{name: "spreadsheet", text: "PK\x03\x04", refusal: "save it as CSV"},
		{name: "gzip cut short", text: whole[:len(whole)-4], refusal: "cut short or damaged"},
		{name: "gzip bomb", text: zipped(placed) + strings.Repeat(zipped(strings.Repeat(" ", 1<<20)), 100),
			refusal: "300 times its size"},
		{name: "too many nodes", text: "t,node,x,y\n" + crowd.String(),
			refusal: "trace:100002: the trace has more than the limit of 100000 nodes"},
		{name: "long name", text: "t,node,x,y\n0," + strings.Repeat("n", 300) + ",1,1\n", refusal: "limit of 256 bytes"},
		{name: "far away", text: "$node_(0) set X_ 1e9\n", refusal: "beyond the limit"},
		{name: "far in km", text: "t,x (km),y (km)\n0,1e7,0\n", refusal: "beyond the limit"},
		{name: "late", text: placed + ns2At(1e12, "set X_ 1"), refusal: "outside the limits"},
		{name: "unknown format", text: placed, spec: mobility.Spec{Format: "bonmotion"},
			refusal: `did you mean "bonnmotion"`},
		{name: "wrong format", text: placed, spec: mobility.Spec{Format: "gpx"}, refusal: "</gpx>"},
	})
}

type endlessLine struct{}

func (endlessLine) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = '7'
	}
	return len(buffer), nil
}

func TestEndlessLineIsRefused(t *testing.T) {
	in, err := scan.NewInput("trace", io.MultiReader(strings.NewReader("\n"), endlessLine{}), scan.MaxFileBytes)
	if err == nil {
		err = in.EachLine(func(string) error { return nil })
	}
	if want := "trace:2: a line, row or tag is longer than the limit of 64 MB"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestFilesOfOneTraceHaveOneFormat(t *testing.T) {
	dir := t.TempDir()
	_, err := Load(mobility.Spec{Trace: []string{writeFile(t, dir, "a", placed), writeFile(t, dir, "b", cleanCSV)}})
	if err == nil || !strings.Contains(err.Error(), "have one format") {
		t.Errorf("got %v", err)
	}
}

func TestNaturalOrder(t *testing.T) {
	want := []string{"", "02", "2", "10", "99999999999999999999", "a", "a1.2", "a1.10", "a2", "ab"}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, naturalCompare); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestDigestIsOfContent(t *testing.T) {
	dir := t.TempDir()
	first := mustLoad(t, writeFile(t, dir, "a/first.tcl", sumoExport())).Digest
	if mustLoad(t, writeFile(t, dir, "b/second.txt", sumoExport())).Digest != first {
		t.Error("the path changes the digest")
	}
	if mustLoad(t, writeFile(t, dir, "b/second.txt", sumoExport()+ns2At(30, "set X_ 1"))).Digest == first {
		t.Error("another line leaves the digest as it was")
	}
	writeFile(t, dir, "a/first.activity.tcl", sumoActivity)
	if mustLoad(t, filepath.Join(dir, "a/first.tcl")).Digest == first {
		t.Error("an activity file leaves the digest as it was")
	}
}

func TestKeptCopyReadsTheSame(t *testing.T) {
	for name, write := range map[string]func(dir string) []string{
		"with a companion": func(dir string) []string {
			writeFile(t, dir, "ns2activity.tcl", sumoActivity)
			return []string{writeFile(t, dir, "ns2mobility.tcl", sumoExport())}
		},
		"files of one name": func(dir string) []string {
			return []string{writeFile(t, dir, "b/walk.gpx", gpx(noonWalk)),
				filepath.Dir(writeFile(t, dir, "a/walk.gpx", gpx(eveningWalk)))}
		},
	} {
		t.Run(name, func(t *testing.T) {
			source, results := t.TempDir(), t.TempDir()
			original := mustLoad(t, write(source)...)
			var kept []string
			for _, file := range original.Copies() {
				text, err := os.ReadFile(file.Source)
				if err != nil {
					t.Fatal(err)
				}
				if path := writeFile(t, results, file.Name, string(text)); !file.Companion {
					kept = append(kept, path)
				}
			}
			if err := os.RemoveAll(source); err != nil {
				t.Fatal(err)
			}
			if copied := mustLoad(t, kept...); copied.Digest != original.Digest ||
				!reflect.DeepEqual(copied.World(), original.World()) {
				t.Errorf("the copy reads as %+v, the original as %+v", copied.World(), original.World())
			}
		})
	}
}

func TestRunWarnings(t *testing.T) {
	crowd := vehicle("a", 300, 0, 1) + vehicle("b", 301, 0, 1) + vehicle("c", 302, 0, 1)
	for name, c := range map[string]struct {
		text            string
		start, duration float64
		want            []string
	}{
		"sound":        {"0 0 0 50 90 0 99 0 0\n0 9 9\n", 5, 99, nil},
		"still":        {"0.0 0 0\n0.0 9 9\n", 5, 99, []string{"nothing moves"}},
		"moves later":  {"600 0 0 650 90 0 699 0 0\n0 9 9\n", 5, 99, []string{"set mobility.offset to 600s"}},
		"far apart":    {"0 0 0 50 90 0 99 0 0\n0 900 9\n", 5, 99, []string{"nobody ever meets"}},
		"too long":     {"0 0 0 50 90 0 99 0 0\n0 9 9\n", 5, 200, []string{"outlasts the trace"}},
		"over already": {fcd(crowd, crowd), 5, 99, []string{"set start to 0s"}},
		"filling up": {fcd("", vehicle("a", 290, 0, 1), vehicle("a", 295, 0, 1), crowd, crowd), 1, 4,
			[]string{"1 of its 3 nodes present when the algorithms start at 1 s; with mobility.offset at 2s it would have 3"}},
		"never together": {fcd(vehicle("a", 290, 0, 1), vehicle("a", 295, 0, 1), vehicle("b", 295, 0, 1),
			vehicle("b", 299, 0, 1)), 0, 3, []string{"nobody ever meets"}},
	} {
		t.Run(name, func(t *testing.T) {
			loaded := mustLoad(t, writeFile(t, t.TempDir(), "trace", c.text))
			checkWarnings(t, loaded.RunWarnings(loaded.World(), units.Seconds(c.start), units.Seconds(c.duration), 250), c.want)
		})
	}
}

// Node 1 leaves node 0 at 2 m/s and comes back: it is out of range from 25 to 75 s.
func TestSummary(t *testing.T) {
	loaded := mustLoad(t, writeFile(t, t.TempDir(), "trace", "0 0 0\n0 200 0 50 300 0 100 200 0\n"))
	network := Network{FewestNodes: 2, MostNodes: 2, MeanNodes: 2, MeanDegree: 0.5, Components: 1.5, Connected: 0.5,
		Links: 2, Partitions: 1, Merges: 1, LinkLifetime: 25 * time.Second}
	if got := loaded.Network(250); got != network {
		t.Errorf("got %+v, want %+v", got, network)
	}
	motion := Motion{Box: mobility.Box{Max: mobility.Point{X: 300}}, MeanSpeed: 1, MovingSpeed: 2, Slowest: 2, Fastest: 2,
		Last: 100 * time.Second}
	if got := loaded.Motion(); got != motion {
		t.Errorf("got %+v, want %+v", got, motion)
	}
}
