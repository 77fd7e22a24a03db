package figure

import (
	"bytes"
	"encoding/xml"
	"image/png"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"

	"electsim/analysis/internal/logtest"
	"electsim/internal/lang"
	"electsim/internal/spreadsheet"
)

func TestAxesHoldEveryValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.Custom(func(t *rapid.T) float64 {
			return float64(rapid.IntRange(0, 999).Draw(t, "digits")) * math.Pow10(rapid.IntRange(-6, 6).Draw(t, "power"))
		})
		var points []Point
		for range rapid.IntRange(1, 15).Draw(t, "points") {
			y := value.Draw(t, "y")
			points = append(points, Point{X: value.Draw(t, "x"), Y: y, Low: y / 2, High: 3 * y})
		}
		f := Figure{Panels: []Panel{{Series: []Series{{Points: points}}}}}
		x, y := f.xAxis(), f.yAxis(Quantity{})
		holds := func(a axis, v float64) bool { return math.Abs(a.clamp(v)-v) <= v*1e-12 }
		for _, p := range points {
			if !holds(x, p.X) || !holds(y, p.Y) || !holds(y, p.High) {
				t.Fatalf("%+v is outside %+v by %+v", p, x, y)
			}
		}
		if !y.log && y.min != 0 {
			t.Fatalf("a linear axis starts at %v", y.min)
		}
		labelled := slices.DeleteFunc(y.ticks, func(tick plot.Tick) bool { return tick.Label == "" })
		if len(slices.CompactFunc(slices.Clone(labelled), func(a, b plot.Tick) bool {
			return a.Label == b.Label
		})) != len(labelled) || len(labelled) < 2 {
			t.Fatalf("the ticks are %v", labelled)
		}
	})
}

func TestStylesDifferWithoutColour(t *testing.T) {
	for i, a := range styles {
		for _, b := range styles[:i] {
			if slices.Equal(a.dashes, b.dashes) || a.corners == b.corners && a.turn == b.turn && a.hollow == b.hollow {
				t.Errorf("%+v and %+v share their dashes or their marker", a, b)
			}
		}
	}
}

func TestEveryKindRendersWithGaps(t *testing.T) {
	nan := math.NaN()
	series := Series{Name: "<é中>", Points: []Point{
		{Label: "=a", Y: 0.5, Low: 0.25, High: 0.75, N: 9, Runs: 10},
		{Label: "b", X: 2, Y: nan, Low: nan, High: nan, Runs: 10},
		{Label: "c", X: 3, Y: math.Inf(1), Low: 1, High: math.Inf(1), N: 10, Runs: 10},
	}}
	for kind, firstX := range map[Kind]string{Curves: "0", Steps: "0", Scatter: "0", Rows: "'=a", Ratios: "'=a"} {
		f := Figure{Lang: lang.French, Kind: kind, Panels: slices.Repeat([]Panel{{"p", Quantity{Ceiling: 100},
			[]Series{series}}}, 3)}
		pictures, err := f.Render()
		logtest.Must(t, err)
		_, err = png.Decode(bytes.NewReader(pictures.PNG))
		logtest.Must(t, err)
		logtest.Must(t, xml.Unmarshal(pictures.SVG, new(struct{})))
		if bytes.Contains(pictures.SVG, []byte("NaN")) || bytes.Contains(pictures.SVG, []byte("Inf")) ||
			!bytes.HasPrefix(pictures.PDF, []byte("%PDF")) {
			t.Errorf("kind %d draws a missing value, or no PDF", kind)
		}
		if kind != Rows && !bytes.Contains(pictures.SVG, []byte("&lt;é[U+4E2D]&gt;")) {
			t.Errorf("kind %d lacks its legend", kind)
		}
		if again, _ := f.Render(); !reflect.DeepEqual(again, pictures) {
			t.Errorf("kind %d gives other bytes the second time", kind)
		}
		if want := "\np,<é中>," + firstX + ",0.5,0.25,0.75,9,10,"; !bytes.Contains(spreadsheet.CSV(f.Records()),
			[]byte(want)) {
			t.Errorf("%q is not in\n%s", want, f.Records())
		}
	}
}

func TestAPointIsDrawnAtItsValue(t *testing.T) {
	f := Figure{Panels: []Panel{{}}}
	for style := range MostSeries {
		points := []Point{{X: 4, Y: 1, Low: 0.5, High: 2}, {X: 40, Y: 2}}
		f.Panels[0].Series = append(f.Panels[0].Series, Series{Style: style, Points: points})
	}
	var canvas recorder.Canvas
	m := marks{panel: f.Panels[0], x: f.xAxis(), y: f.yAxis(Quantity{})}
	m.Plot(draw.NewCanvas(&canvas, 100, 100), nil)
	bars := 0
	for _, action := range canvas.Actions {
		if stroke, ok := action.(*recorder.Stroke); ok && len(stroke.Path) == 2 &&
			stroke.Path[0].Pos.X == stroke.Path[1].Pos.X {
			if bars++; stroke.Path[0].Pos.X != vg.Length(100*m.x.share(4)) {
				t.Errorf("an error bar stands at %v", stroke.Path[0].Pos)
			}
		}
	}
	if bars != MostSeries {
		t.Errorf("%d error bars", bars)
	}
}
