package figure

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"image/color"
	"image/png"
	"regexp"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
)

// PNGDPI suits slides and word processors; print takes the PDF.
const PNGDPI = 150

// The same results then give the same bytes, which keeps a thesis under version control quiet.
func init() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
}

// Pictures is a figure in each format.
type Pictures struct {
	PDF, SVG, PNG []byte
}

// Render draws the figure, which must have a point.
func (f *Figure) Render() (Pictures, error) {
	l := f.layOut()
	var pdf, svg, raster bytes.Buffer

	pdfCanvas := vgpdf.New(l.width, l.height)
	l.draw(outlined{pdfCanvas})
	_, pdfErr := pdfCanvas.WriteTo(&pdf)

	svgCanvas := vgsvg.New(l.width, l.height)
	l.draw(svgCanvas)
	_, svgErr := svgCanvas.WriteTo(&svg)

	pngCanvas := vgimg.NewWith(
		vgimg.UseWH(l.width, l.height), vgimg.UseDPI(PNGDPI), vgimg.UseBackgroundColor(color.White))
	l.draw(pngCanvas)
	pngErr := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&raster, pngCanvas.Image())

	return Pictures{pdf.Bytes(), forAnyFont(svg.Bytes()), raster.Bytes()}, errors.Join(pdfErr, svgErr, pngErr)
}

var svgText = regexp.MustCompile(`font-family:Liberation Sans([^>]*)>([^<]*)</text>`)

// forAnyFont names stand-ins for a font that many computers lack, and holds each text to its width.
func forAnyFont(svg []byte) []byte {
	return svgText.ReplaceAllFunc(svg, func(element []byte) []byte {
		match := svgText.FindSubmatch(element)
		return fmt.Appendf(nil, `font-family:Liberation Sans,Arial,Helvetica,sans-serif%s textLength="%.1f" `+
			`lengthAdjust="spacingAndGlyphs">%s</text>`,
			match[1], lettering.Width(html.UnescapeString(string(match[2]))).Points(), match[2])
	})
}
