package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Fills is how many parts of a stacked bar can be told apart.
const Fills = 7

// fills differ in lightness too, so that they survive grey print.
var fills = [Fills]color.Color{
	color.RGBA{R: 0x1b, G: 0x3a, B: 0x63, A: 0xff},
	color.RGBA{R: 0xf2, G: 0xb1, B: 0x4c, A: 0xff},
	color.RGBA{R: 0x2e, G: 0x8b, B: 0x70, A: 0xff},
	color.RGBA{R: 0xcf, G: 0xe3, B: 0xf3, A: 0xff},
	color.RGBA{R: 0x9c, G: 0x2f, B: 0x2f, A: 0xff},
	color.RGBA{R: 0xa8, G: 0x8f, B: 0xcf, A: 0xff},
	color.White,
}

// plotStacks draws each row as one bar, with the series' parts end to end.
func (m marks) plotStacks(c draw.Canvas) {
	for row := range m.panel.rows() {
		place := func(value float64) vg.Point {
			return vg.Point{X: c.X(m.y.share(value)), Y: c.Y(m.x.share(-float64(row)))}
		}
		sum := 0.0
		for _, series := range m.panel.Series {
			if part := series.Points[row].Y; part > 0 {
				series.drawSegment(c, place(sum), place(sum+part), rowHeight*0.9)
				sum += part
			}
		}
	}
}

// drawSegment fills a bar between the middles of its two ends.
func (s Series) drawSegment(c draw.Canvas, from, to vg.Point, height vg.Length) {
	half := vg.Point{Y: height / 2}
	corners := []vg.Point{from.Sub(half), to.Sub(half), to.Add(half), from.Add(half), from.Sub(half)}
	c.FillPolygon(fills[s.Style], corners)
	c.StrokeLines(draw.LineStyle{Color: color.Gray{Y: 0x40}, Width: 0.3}, corners)
}
