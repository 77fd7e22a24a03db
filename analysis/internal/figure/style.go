package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// style tells a series apart by marker and dashes, which survive grey print. Colour only helps.
type style struct {
	colour color.Color
	dashes []vg.Length
	// The marker is a regular polygon with so many corners, the first at this angle.
	corners int
	turn    float64
	radius  vg.Length
	hollow  bool
}

// Styles is how many series can be told apart, over all the figures of a document.
const Styles = 10

var styles = [Styles]style{
	{color.Black, nil, 16, 0, 2.6, false},
	{color.RGBA{R: 0xc4, G: 0x4e, A: 0xff}, []vg.Length{6, 2.5}, 4, math.Pi / 4, 3.3, true},
	{color.RGBA{G: 0x62, B: 0xa8, A: 0xff}, []vg.Length{6, 2, 1.5, 2}, 3, math.Pi / 2, 3.7, false},
	{color.RGBA{G: 0x7d, B: 0x58, A: 0xff}, []vg.Length{2.5, 2}, 4, 0, 3.6, true},
	{color.RGBA{R: 0x94, G: 0x3b, B: 0x7e, A: 0xff}, []vg.Length{11, 3}, 3, -math.Pi / 2, 3.7, false},
	{color.RGBA{R: 0x7a, G: 0x62, A: 0xff}, []vg.Length{6, 2, 1.5, 2, 1.5, 2}, 16, 0, 2.7, true},
	{color.RGBA{R: 0xb0, G: 0x1e, B: 0x2d, A: 0xff}, []vg.Length{4, 4}, 4, 0, 3.6, false},
	{color.RGBA{G: 0x70, B: 0x80, A: 0xff}, []vg.Length{11, 2, 1.5, 2}, 3, math.Pi / 2, 3.9, true},
	{color.RGBA{R: 0x50, G: 0x3c, B: 0xb0, A: 0xff}, []vg.Length{1, 2}, 4, math.Pi / 4, 3.3, false},
	{color.Gray{Y: 0x60}, []vg.Length{8, 5}, 3, -math.Pi / 2, 3.9, true},
}

var (
	gridLine = draw.LineStyle{Color: color.Gray{Y: 0xe4}, Width: 0.4}
	barGrey  = color.Gray{Y: 0xc4}
)

// colour is pale for a reference.
func (s Series) colour() color.Color {
	if !s.Reference {
		return styles[s.Style].colour
	}
	r, g, b, _ := styles[s.Style].colour.RGBA()
	pale := func(channel uint32) uint8 { return uint8(0x98 + (channel>>8)*0x67/0xff) }
	return color.RGBA{R: pale(r), G: pale(g), B: pale(b), A: 0xff}
}

// line is wide for a reference, which lies behind its series, so that both show where they coincide.
func (s Series) line() draw.LineStyle {
	line := draw.LineStyle{Color: s.colour(), Width: 1, Dashes: styles[s.Style].dashes}
	if s.Reference {
		line.Width = 2.6
	}
	return line
}

func (s Series) thinLine() draw.LineStyle {
	return draw.LineStyle{Color: styles[s.Style].colour, Width: 0.7}
}

// drawArrow stands, on the upper edge, for a value beyond any axis.
func (s Series) drawArrow(c draw.Canvas, at vg.Point) {
	const size = 3.5
	tip := at.Add(vg.Point{Y: size})
	c.StrokeLines(draw.LineStyle{Color: s.colour(), Width: 1.2},
		[]vg.Point{at.Sub(vg.Point{X: size * 0.8}), tip, at.Add(vg.Point{X: size * 0.8})},
		[]vg.Point{at.Sub(vg.Point{Y: size}), tip})
}

func (s Series) drawMarker(c draw.Canvas, at vg.Point) {
	marker := styles[s.Style]
	polygon := func(radius vg.Length) []vg.Point {
		corners := make([]vg.Point, marker.corners)
		for i := range corners {
			sin, cos := math.Sincos(marker.turn + 2*math.Pi*float64(i)/float64(marker.corners))
			corners[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius))
		}
		return corners
	}
	c.FillPolygon(s.colour(), polygon(marker.radius))
	if marker.hollow {
		c.FillPolygon(color.White, polygon(marker.radius*0.65))
	}
}
