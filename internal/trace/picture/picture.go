// Package picture draws a trace: its paths, and its components over time.
package picture

import (
	"image/color"
	"io"
	"math"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	// These register their formats with package draw.
	_ "gonum.org/v1/plot/vg/vgimg"
	_ "gonum.org/v1/plot/vg/vgpdf"
	_ "gonum.org/v1/plot/vg/vgsvg"

	"electsim/internal/trace"
)

// Formats lists the kinds of file that Write makes.
func Formats() []string { return []string{"png", "svg", "pdf"} }

const (
	height     = 12 * vg.Centimeter
	pathsWidth = 13 * vg.Centimeter
	graphWidth = 15 * vg.Centimeter
	margin     = 3 * vg.Millimeter
	// detail is how many steps across a panel are worth drawing.
	detail = 1500
)

// Write draws the paths, if the trace has any, beside the components at a range.
func Write(w io.Writer, t *trace.Trace, radioRange float64, format string) error {
	left := pathsWidth
	if t.Outline.LinksGiven {
		left = 0
	}
	page, err := draw.NewFormattedCanvas(left+graphWidth, height, format)
	if err != nil {
		return err
	}
	if !t.Outline.LinksGiven {
		drawPaths(draw.Crop(draw.New(page), margin, -graphWidth-margin, margin, -margin), t)
	}
	components(t, radioRange).Draw(draw.Crop(draw.New(page), left+margin, -margin, margin, -margin))
	_, err = page.WriteTo(w)
	return err
}

// colours can be told apart with the common kinds of colour blindness.
var colours = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {60, 60, 60, 255},
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.X.Tick.Marker, p.Y.Tick.Marker = roundTicks{}, roundTicks{}
	return p
}

func line(points plotter.XYs, colour color.Color, width vg.Length) *plotter.Line {
	return &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: width}}
}

// roundTicks are 1, 2 or 5 times a power of ten apart, and at least least.
type roundTicks struct{ least float64 }

func (r roundTicks) Ticks(low, high float64) (ticks []plot.Tick) {
	const most = 7
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	step = max(step, r.least)
	for i := math.Ceil(low / step); i*step <= high; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: trace.FormatMetres(i * step)})
	}
	return ticks
}

func components(t *trace.Trace, radioRange float64) *plot.Plot {
	title := "Components"
	if !t.Outline.LinksGiven {
		title += " at a range of " + trace.FormatMetres(radioRange) + " m"
	}
	p := newPlot(title, "time (s)", "count")
	// A trace of one instant still gets a line.
	length := max(t.Length, time.Second)
	var nodes, parts plotter.XYs
	for stretch := range t.World().Connectivity(radioRange, length) {
		nodes = extendSteps(nodes, stretch.From, stretch.To, stretch.Nodes)
		parts = extendSteps(parts, stretch.From, stretch.To, stretch.Components)
	}
	present, separate := line(nodes, color.Gray{Y: 110}, 1), line(parts, colours[0], 1.4)
	present.Dashes = []vg.Length{4, 2}
	p.Add(present, separate)
	p.Legend.Add("nodes present", present)
	p.Legend.Add("components", separate)
	p.Legend.Top = true
	// The legend needs room above the lines.
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = 0, max(p.Y.Max, 1)*1.15, roundTicks{least: 1}
	return p
}

func extendSteps(steps plotter.XYs, from, to time.Duration, count int) plotter.XYs {
	if last := len(steps) - 1; last >= 0 && steps[last].Y == float64(count) {
		steps[last].X = to.Seconds()
		return steps
	}
	return append(steps, plotter.XY{X: from.Seconds(), Y: float64(count)}, plotter.XY{X: to.Seconds(), Y: float64(count)})
}
