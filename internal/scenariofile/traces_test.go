package scenariofile

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"electsim/internal/lang"
	"electsim/internal/units"
)

// traffic writes a table in which a car enters every 10 s and drives east for 30 s, and returns its path.
func traffic(t *testing.T, name string, cars int) string {
	text := "time,node,x,y\n"
	for car := range cars {
		text += fmt.Sprintf("%d,car%d,200,0\n%d,car%[2]d,500,0\n", 10*car, car, 10*car+30)
	}
	return write(t, filepath.Join(t.TempDir(), name), text)
}

func onTraces(mobility string, args ...any) string {
	return "algorithms: [beta]\nmobility: {" + fmt.Sprintf(mobility, args...) + "}\n"
}

func TestEachRepetitionDrawsItsOffset(t *testing.T) {
	path := traffic(t, "day.csv", 20)
	point := parse(t, onTraces("trace: %s, offset: [20s, 160s]", path)).Points[0]
	if s := point.Settings; s.Nodes != 20 || s.Duration.Std() != time.Minute {
		t.Errorf("%d nodes for %v, want all 20 for the minute that the latest offset leaves", s.Nodes, s.Duration)
	}
	offsets := map[units.Duration]bool{}
	for repetition := 1; repetition <= 12; repetition++ {
		drawn := instance(t, point, repetition)
		offset := drawn.Settings.Mobility.Offset
		if offsets[offset[0]] = true; offset.Drawn() || offset.Std() < 20*time.Second || offset.Std() > 160*time.Second {
			t.Fatalf("repetition %d has the offset %v", repetition, offset)
		}
		atOffset := parse(t, onTraces("trace: %s, offset: %v", path, offset[0]), "duration=1m").Points[0]
		fixed := instance(t, atOffset, repetition)
		if !reflect.DeepEqual(drawn, fixed) {
			t.Errorf("repetition %d is\n%+v, but at its offset\n%+v", repetition, drawn, fixed)
		}
	}
	if len(offsets) != 12 {
		t.Errorf("12 repetitions have %d offsets", len(offsets))
	}
}

func TestRepetitionsTakeTracesInTurn(t *testing.T) {
	point := parse(t, onTraces("traces: [%s, %s]", traffic(t, "mon.csv", 3), traffic(t, "tue.csv", 5))).Points[0]
	var got []string
	for repetition := 1; repetition <= 3; repetition++ {
		in := instance(t, point, repetition)
		got = append(got, fmt.Sprint(filepath.Base(in.Settings.Mobility.Trace[0]), " ", in.Settings.Nodes, len(in.Values)))
	}
	expectJSON(t, got, `["mon.csv 3 3","tue.csv 5 5","mon.csv 3 3"]`)
	expectJSON(t, []any{point.Settings.Nodes, point.Settings.Duration.Std().Seconds(), point.Settings.Mobility.Presence},
		`[5,50,"auto"]`)
}

func TestWhatSomeRepetitionCannotRunIsRefused(t *testing.T) {
	short, long := traffic(t, "mon.csv", 3), traffic(t, "tue.csv", 9)
	graph := write(t, filepath.Join(t.TempDir(), "g.dot"), "graph { a -- b }")
	for text, want := range map[string]string{
		onTraces("trace: %s, offset: [9s, 2s]", long):                                 "write the earlier time first",
		onTraces("trace: %s, offset: [0s, 1s, 2s]", long):                             "not 3 values",
		onTraces("trace: %s, offset: [0s, 500s]", long):                               "the trace ends at 110 s",
		onTraces("trace: %s, traces: [%[1]s]", long):                                  "not both",
		onTraces("traces: [%s, []]", long):                                            "names no file",
		onTraces("traces: [%s, %s]", long, graph):                                     "they need one format",
		onTraces("traces: [%s, %s]", long, short) + "initiators: [car7]":              "mon.csv",
		onTraces("trace: %s, offset: [0s, 50s]", long) + "initiators: [car0]":         "from 50s",
		onTraces("trace: %s, offset: [0s, 50s]", long) + "values: [" + oneTo(9) + "]": "values",
	} {
		refused(t, text, "s.yaml:", want)
	}
}

func TestCaveatsOnOverlapAndJitter(t *testing.T) {
	drawn := onTraces("trace: %s, offset: [20s, 120s]", traffic(t, "day.csv", 20)) + "duration: 50s\n"
	const line = "topology: {shape: line}\nnodes: 3\n"
	for _, c := range []struct {
		text, code string
		want       bool
	}{
		{drawn + "repetitions: 3", "overlapping-motion", false},
		{drawn + "repetitions: 4", "overlapping-motion", true},
		{line + "algorithms: [beta]", "no-jitter", false},
		{line + "algorithms: [beta]\nlink: {jitter: 0s}", "no-jitter", true},
		{line + "algorithms: [{use: beta, link: {jitter: 0s}}]", "no-jitter", true},
		{line + "algorithms: [beta]\nlink: {jitter: 0s}\nradio: {model: ideal}", "no-jitter", false},
	} {
		caveats := parse(t, c.text).Points[0].Caveats
		if got := slices.ContainsFunc(caveats, func(m lang.Message) bool { return m.Code == c.code }); got != c.want {
			t.Errorf("%s\nhas the caveats %v; want %s: %v", c.text, caveats, c.code, c.want)
		}
	}
}
