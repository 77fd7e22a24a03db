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
	// dodge sets each series a little aside from the last, so that error bars do not hide each other.
	dodge      vg.Length = 2.2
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
	if m.kind == Rows {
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
				return vg.Point{X: c.X(m.x.share(x)) + m.offset(series), Y: toY(y)}
			}
			if series.Reference == references {
				c.StrokeLines(series.line(), m.lines(series, place)...)
				m.plotMarkers(c, series, place)
			}
		}
	}
}

func (m marks) offset(series Series) vg.Length {
	if m.kind != Curves {
		return 0
	}
	var used []int
	for _, other := range m.panel.Series {
		used = append(used, other.Style)
	}
	slices.Sort(used)
	used = slices.Compact(used)
	return dodge * (vg.Length(slices.Index(used, series.Style)) - vg.Length(len(used)-1)/2)
}

// lines joins a series' points, and breaks off where one has no value or never came. A line up to the
// edge would suggest the value there.
func (m marks) lines(series Series, place func(x, y float64) vg.Point) [][]vg.Point {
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
func (m marks) plotErrorBar(c draw.Canvas, series Series, p Point, across vg.Point, place func(y float64) vg.Point) {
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

// plotRows draws bars from 0, or dots on a logarithmic axis, where a bar's length would mean nothing.
func (m marks) plotRows(c draw.Canvas) {
	toX := func(y float64) vg.Length { return c.X(m.y.share(y)) }
	for _, tick := range m.y.ticks {
		if tick.Label != "" {
			c.StrokeLine2(gridLine, toX(tick.Value), c.Min.Y, toX(tick.Value), c.Max.Y)
		}
	}
	var plain Series
	for i, p := range m.panel.points() {
		place := func(y float64) vg.Point { return vg.Point{X: toX(y), Y: c.Y(m.x.share(-float64(i)))} }
		if math.IsNaN(p.Y) {
			// An empty row would pass for 0.
			writeAfter(c, place(m.y.min), m.lang.Say("no value"))
			continue
		}
		if math.IsInf(p.Y, 1) {
			writeAfter(c, place(m.y.min), p.Beyond)
			continue
		}
		if m.y.log {
			c.StrokeLines(gridLine, []vg.Point{place(m.y.min), place(m.y.max)})
			plain.drawMarker(c, place(p.Y))
		} else {
			c.StrokeLines(draw.LineStyle{Color: barGrey, Width: rowHeight * 0.65}, []vg.Point{place(0), place(p.Y)})
		}
		m.plotErrorBar(c, plain, p, vg.Point{Y: capSize}, place)
	}
}
