package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// plotRows draws a panel whose values run along the horizontal axis.
func (m marks) plotRows(c draw.Canvas) {
	vertical := func(style draw.LineStyle, value float64) {
		c.StrokeLine2(style, c.X(m.y.share(value)), c.Min.Y, c.X(m.y.share(value)), c.Max.Y)
	}
	for _, tick := range m.y.ticks {
		if tick.Label != "" {
			vertical(gridLine, tick.Value)
		}
	}
	if m.kind == Ratios {
		vertical(draw.LineStyle{Color: color.Black, Width: 0.7}, 1)
	}
	for s, series := range m.panel.Series {
		// The series share the height of a row, the first on top.
		lower := 0.7 * ((float64(s)+0.5)/float64(len(m.panel.Series)) - 0.5)
		for row, p := range series.Points {
			m.plotRow(c, series, p, func(value float64) vg.Point {
				return vg.Point{X: c.X(m.y.share(value)), Y: c.Y(m.x.share(-float64(row) - lower))}
			})
		}
	}
}

// plotRow draws a bar from 0, or a marker on a logarithmic axis, where a bar's length would mean nothing.
func (m marks) plotRow(c draw.Canvas, series Series, p Point, place func(float64) vg.Point) {
	switch {
	case math.IsNaN(p.Y):
		// An empty row would pass for 0.
		writeAfter(c, place(m.y.min), m.lang.Say("no value"))
		return
	case math.IsInf(p.Y, 1) && m.kind == Rows:
		writeAfter(c, place(m.y.min), p.Beyond)
		return
	case m.y.log:
		series.drawMarker(c, place(p.Y))
	default:
		c.StrokeLines(draw.LineStyle{Color: barGrey, Width: rowHeight * 0.65}, []vg.Point{place(0), place(p.Y)})
	}
	m.plotErrorBar(c, series, p, vg.Point{Y: capSize}, place)
}
