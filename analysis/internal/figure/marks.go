package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"electsim/internal/lang"
)

const (
	capSize    vg.Length = 2
	ringRadius vg.Length = 6
	// mostMarkers is how many points of a long series get a marker and an error bar.
	mostMarkers = 12
)

// marks draws one panel's data. It is a plot.Plotter.
type marks struct {
	lang  lang.Lang
	kind  Kind
	panel Panel
	x, y  axis
}

func (m marks) Plot(c draw.Canvas, _ *plot.Plot) {
	if m.kind == Stacked {
		m.plotStacks(c)
		return
	}
	if m.kind.inRows() {
		m.plotRows(c)
		return
	}
	toY := func(y float64) vg.Length { return c.Y(m.y.share(y)) }
	for _, tick := range m.y.ticks {
		if tick.Label != "" {
			c.StrokeLine2(gridLine, c.Min.X, toY(tick.Value), c.Max.X, toY(tick.Value))
		}
	}
	for _, references := range []bool{true, false} {
		for _, series := range m.panel.Series {
			place := func(x, y float64) vg.Point {
				return vg.Point{X: c.X(m.x.share(x)), Y: toY(y)}
			}
			if series.Reference == references {
				c.StrokeLines(series.line(), m.lines(series, place)...)
				m.plotMarkers(c, series, place)
			}
		}
	}
}

// lines joins a series' points, and breaks off where one has no value or never came. A line up to the
// edge would suggest the value there.
func (m marks) lines(series Series, place func(x, y float64) vg.Point) [][]vg.Point {
	if series.Unjoined {
		return nil
	}
	var lines [][]vg.Point
	var line []vg.Point
	height := 0.0
	if m.kind == Steps {
		line = append(line, place(m.x.min, height))
	}
	for _, p := range series.Points {
		if !isFinite(p.Y) {
			lines, line = append(lines, line), nil
			continue
		}
		if m.kind == Steps {
			line = append(line, place(p.X, height))
		}
		line, height = append(line, place(p.X, p.Y)), p.Y
	}
	if m.kind == Steps {
		line = append(line, place(m.x.max, height))
	}
	return append(lines, line)
}

func (m marks) plotMarkers(c draw.Canvas, series Series, place func(x, y float64) vg.Point) {
	every := 1
	if m.kind == Steps {
		every = 1 + 2*len(series.Points)/mostMarkers
	} else if len(series.Points) > 2*mostMarkers {
		every = len(series.Points) / mostMarkers
	}
	for i := series.Style * every / Styles; i < len(series.Points); i += every {
		p := series.Points[i]
		if math.IsNaN(p.Y) {
			continue
		}
		if !series.Reference {
			m.plotErrorBar(c, series, p, vg.Point{X: capSize}, func(y float64) vg.Point { return place(p.X, y) })
		}
		at := place(p.X, p.Y)
		if m.kind == Scatter {
			m.plotPlace(c, series, p, place)
		}
		if math.IsInf(p.Y, 1) {
			series.drawArrow(c, at)
		} else {
			series.drawMarker(c, at)
		}
	}
}

// plotPlace adds what a point of a Scatter has beside its marker.
func (m marks) plotPlace(c draw.Canvas, series Series, p Point, place func(x, y float64) vg.Point) {
	at := place(p.X, p.Y)
	if p.XLow < p.XHigh {
		c.StrokeLines(series.thinLine(), []vg.Point{place(p.XLow, p.Y), place(p.XHigh, p.Y)})
	}
	if p.Marked {
		c.DrawGlyphNoClip(draw.GlyphStyle{Color: series.colour(), Radius: ringRadius, Shape: draw.RingGlyph{}}, at)
	}
	// Labels of different series stand on different sides, so that close points keep theirs legible.
	above := ringRadius
	if slices.IndexFunc(m.panel.Series, func(other Series) bool { return other.Name == series.Name })%2 == 1 {
		above = -above
	}
	writeAfter(c, at.Add(vg.Point{X: margin / 2, Y: above}), legible(p.Label))
}

// plotErrorBar leaves the cap off an end that lies beyond the axis.
func (m marks) plotErrorBar(c draw.Canvas, series Series, p Point, across vg.Point, place func(float64) vg.Point) {
	if !(p.Low < p.High) {
		return
	}
	lines := [][]vg.Point{{place(p.Low), place(p.High)}}
	for _, end := range []float64{p.Low, p.High} {
		if m.y.clamp(end) == end {
			lines = append(lines, []vg.Point{place(end).Sub(across), place(end).Add(across)})
		}
	}
	c.StrokeLines(series.thinLine(), lines...)
}
