package trace_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"electsim/campaign/simtest"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/trace"
	"electsim/internal/units"
	ns3glue "electsim/ns3-glue"
)

const (
	samples = "../../scenarios/traces/"
	// public holds other people's traces, where they lie beside the checkout.
	public = "../../../shared/traces/public/"
)

func load(t *testing.T, path string) *trace.Trace {
	t.Helper()
	if _, err := os.Stat(public); err != nil && strings.HasPrefix(path, public) {
		t.Skip("no reference traces beside the checkout")
	}
	loaded, err := trace.Load(mobility.Spec{Trace: []string{path}})
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// hopCount is what setdest says of a pair from a time on.
type hopCount struct {
	seconds    float64
	a, b, hops int
}

func setdestHopCounts(t *testing.T, path string) (counts []hopCount) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var c hopCount
		if _, err := fmt.Sscanf(line, "$god_ set-dist %d %d %d", &c.a, &c.b, &c.hops); err == nil {
			counts = append(counts, c)
		} else if _, err := fmt.Sscanf(line, `$ns_ at %g "$god_ set-dist %d %d %d"`,
			&c.seconds, &c.a, &c.b, &c.hops); err == nil {
			counts = append(counts, c)
		}
	}
	return counts
}

// unreachable is setdest's hop count for a pair with no path.
const unreachable = 1<<24 - 1

func hopsFrom(source int, linked [][]bool) []int {
	hops := make([]int, len(linked))
	for id := range hops {
		hops[id] = unreachable
	}
	hops[source] = 0
	for queue := []int{source}; len(queue) > 0; queue = queue[1:] {
		for next, up := range linked[queue[0]] {
			if up && hops[next] == unreachable {
				hops[next], queue = hops[queue[0]]+1, append(queue, next)
			}
		}
	}
	return hops
}

// setdest works out the hop counts at 250 m for itself. All pairs are compared a microsecond before and after each
// change.
func TestLoggedGraphHasSetdestsHopCounts(t *testing.T) {
	for _, path := range []string{samples + "setdest-20.tcl", public + "setdest-20.tcl"} {
		t.Run(filepath.Base(filepath.Dir(path)), func(t *testing.T) {
			nodes, counts := len(load(t, path).World().Tracks), setdestHopCounts(t, path)
			links := simtest.Run(t, "{algorithms: [hatzis], repetitions: 1, radio: {model: ideal}, mobility: "+
				"{trace: "+path+"}}")[0].Of(eventlog.Link)
			linked, want, compared := make([][]bool, nodes), map[[2]int]int{}, 0
			for id := range linked {
				linked[id] = make([]bool, nodes)
			}
			compare := func(at time.Duration) {
				for ; len(links) > 0 && links[0].T <= at; links = links[1:] {
					linked[links[0].Node][links[0].Peer], linked[links[0].Peer][links[0].Node] = links[0].Up, links[0].Up
				}
				for a := range nodes {
					for b, hops := range hopsFrom(a, linked) {
						if a < b && hops != want[[2]int{a, b}] {
							t.Fatalf("at %v nodes %d and %d are %d hops apart, but setdest says %d", at, a, b, hops, want[[2]int{a, b}])
						}
					}
				}
				compared++
			}
			for i, c := range counts {
				if i > 0 && counts[i-1].seconds != c.seconds {
					compare(units.Seconds(c.seconds) - time.Microsecond)
				}
				if want[[2]int{c.a, c.b}] = c.hops; i+1 == len(counts) || counts[i+1].seconds != c.seconds {
					compare(units.Seconds(c.seconds) + time.Microsecond)
				}
			}
			if t.Logf("%d moments agree", compared); compared < 100 || len(links) > 0 {
				t.Errorf("%d moments were compared, and %d logged changes come after them", compared, len(links))
			}
		})
	}
}

func TestNS3MovesNodesAsTheTraceDoes(t *testing.T) {
	program, err := ns3glue.Build(t.Context(), ns3glue.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{samples + "setdest-20.tcl", samples + "town.fcd.xml.gz", samples + "town-mobility.tcl",
		public + "../cases/timed-jump.tcl", public + "../cases/three-d.tcl", public + "liverpool-bus14.csv"} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			loaded := load(t, path)
			radio, err := program.Start(t.Context(),
				ns3glue.Config{Radio: defaultRadio(t), World: loaded.World(), Run: 1, Lookahead: time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = radio.Close() }()
			worst := 0.0
			for at := time.Duration(0); at < loaded.Length*11/10; at += loaded.Length / 97 {
				if _, _, err := radio.Advance(at); err != nil {
					t.Fatal(err)
				}
				sample, err := radio.Sample()
				if err != nil {
					t.Fatal(err)
				}
				for id, track := range loaded.World().Tracks {
					worst = math.Max(worst, sample.Nodes[id].Position.Distance(track.PositionAt(at)))
				}
			}
			if t.Logf("at most %.2g m apart", worst); !(worst <= 0.01) {
				t.Error("that is more than 1 cm")
			}
		})
	}
}

func defaultRadio(t *testing.T) scenario.Radio {
	sc, err := scenariofile.Load("thesis", scenariofile.Overrides{}, builtin.All())
	if err != nil {
		t.Fatal(err)
	}
	return sc.Points[0].Settings.Radio
}

func TestEveryTraceRunsAnElectionOnNS3(t *testing.T) {
	paths, _ := filepath.Glob(public + "*")
	for _, path := range append(paths, samples+"setdest-20.tcl", samples+"town.fcd.xml.gz", samples+"town-mobility.tcl") {
		if strings.HasSuffix(path, "params") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			// Some last under a second, and are over before the usual start.
			start := min(load(t, path).Length/4, 5*time.Second)
			result := simtest.Run(t, fmt.Sprintf("{algorithms: [vkt], repetitions: 1, start: %v, duration: 12s, mobility: "+
				"{trace: %s}}", start, path))[0]
			if _, agreed := result.Metrics["agreed_s"]; !agreed {
				t.Errorf("the nodes never agreed on their leaders: %v", result.Metrics)
			}
		})
	}
}

func TestAbsentNodesNeitherRelayNorLead(t *testing.T) {
	// The best node, c, joins a to b from 20 to 40 s.
	path := filepath.Join(t.TempDir(), "visit.csv")
	if err := os.WriteFile(path,
		[]byte("time,node,x,y\n0,a,0,0\n80,a,0,0\n0,b,400,0\n80,b,400,0\n20,c,200,0\n40,c,200,0\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for duration, want := range map[int]string{19: "[0 1 -1]", 39: "[2 2 2]", 79: "[0 1 -1]"} {
		result := simtest.Run(t, fmt.Sprintf("{algorithms: [vkt], repetitions: 1, duration: %d, mobility: {trace: %q, "+
			"presence: sampled}}", duration, path))[0]
		if got := fmt.Sprint(result.Leaders); got != want {
			t.Errorf("at %d s the leaders are %s, want %s", duration, got, want)
		}
	}
}

func TestContactsDecideWhoHearsWhomOnNS3(t *testing.T) {
	path := filepath.Join(t.TempDir(), "contacts")
	if err := os.WriteFile(path, []byte("10 CONN 0 1 up\n15 CONN 1 2 up\n15 CONN 1 2 down\n20 CONN 1 0 down\n"),
		0o666); err != nil {
		t.Fatal(err)
	}
	for duration, want := range map[int]string{9: "[0 1 2]", 19: "[1 1 2]", 60: "[0 1 2]"} {
		result := simtest.Run(t, fmt.Sprintf("{algorithms: [vkt], repetitions: 1, duration: %d, mobility: {trace: %q}}",
			duration, path))[0]
		if got := fmt.Sprint(result.Leaders); got != want {
			t.Errorf("at %d s the leaders are %s, want %s", duration, got, want)
		}
	}
}
