package figure

import (
	"image/color"
	"strings"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"electsim/internal/markup"
)

// lettering is the style of all of a figure's text.
var lettering = text.Style{
	Color:   color.Black,
	Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: 9},
	Handler: plot.DefaultTextHandler,
}

// legible writes the code point of each character that the font lacks.
func legible(label string) string {
	face := font.DefaultCache.Lookup(lettering.Font, lettering.Font.Size).Face
	var buffer sfnt.Buffer
	var out strings.Builder
	for _, r := range markup.Plain(label) {
		if glyph, err := face.GlyphIndex(&buffer, r); err != nil || glyph == 0 {
			out.WriteString(markup.CodePoint(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// outlined is a canvas that draws text as shapes. The PDF canvas's own text garbles all but ASCII,
// and puts a whole font into every file.
type outlined struct{ vg.CanvasSizer }

func (c outlined) FillString(face font.Face, at vg.Point, label string) {
	var buffer sfnt.Buffer
	var path vg.Path
	// With one pixel to the font's unit, no rounding changes a shape.
	em := fixed.I(int(face.Face.UnitsPerEm()))
	scale := face.Font.Size / vg.Length(em)
	for _, r := range label {
		// legible has made sure of the glyph.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, em, nil)
		var pen vg.Point
		for _, segment := range segments {
			point := func(i int) vg.Point {
				return at.Add(vg.Point{X: vg.Length(segment.Args[i].X), Y: -vg.Length(segment.Args[i].Y)}.Scale(scale))
			}
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				pen = point(0)
				path.Move(pen)
			case sfnt.SegmentOpLineTo:
				pen = point(0)
				path.Line(pen)
			default:
				// A TrueType curve is quadratic, and PDF has only cubic ones.
				control, end := point(0).Scale(2), point(1)
				path.CubeTo(pen.Add(control).Scale(1.0/3), end.Add(control).Scale(1.0/3), end)
				pen = end
			}
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
