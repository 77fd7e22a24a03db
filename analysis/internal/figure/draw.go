package figure

import (
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are in points, at the size that a figure is printed at.
const (
	fullWidth   vg.Length = 430
	singleWidth vg.Length = 370
	columnWidth vg.Length = 240
	rowHeight   vg.Length = 12
	margin      vg.Length = 4
	// sampleWidth is the length of line that the legend shows of a series.
	sampleWidth vg.Length = 30
)

// layout is a figure made ready for any canvas.
type layout struct {
	width, height vg.Length
	plots         [][]*plot.Plot
	legend        []legendEntry
	legendHeight  vg.Length
	stacked       bool
}

type legendEntry struct {
	Series
	// at is the entry's left end, from the legend's top left corner.
	at vg.Point
}

func (f *Figure) layOut() *layout {
	l := &layout{width: singleWidth, stacked: f.Kind == Stacked}
	columns, panelHeight := 1, vg.Length(200)
	if len(f.Panels) > 1 {
		l.width, columns, panelHeight = fullWidth, 2, 165
	}
	if len(f.Panels) > 4 {
		panelHeight = 150
	}
	if f.Kind.inRows() {
		const aroundRows, longLabel = 46, 95
		rows := 0
		for _, panel := range f.Panels {
			rows = max(rows, len(panel.rows()))
		}
		perRow := max(rowHeight, rowHeight*0.5*vg.Length(len(f.Panels[0].Series)))
		if f.Kind == Stacked {
			perRow = 1.3 * rowHeight
		}
		panelHeight = aroundRows + perRow*vg.Length(rows)
		isLong := func(p Point) bool { return lettering.Width(legible(p.rowLabel())) > longLabel }
		if slices.ContainsFunc(f.Points(), isLong) {
			l.width, columns = fullWidth, 1
		}
	}
	if f.FitsColumn() {
		if l.width = columnWidth; !f.Kind.inRows() {
			panelHeight = 160
		}
	}
	var titleHeight vg.Length
	for panels := range slices.Chunk(f.Panels, columns) {
		row := make([]*plot.Plot, columns)
		for i, panel := range panels {
			row[i] = f.plot(panel, l.width/vg.Length(columns)-4*margin)
			if panel.Title != "" {
				titleHeight = max(titleHeight, lettering.Height(row[i].Title.Text))
			}
		}
		l.plots = append(l.plots, row)
	}
	if f.Kind != Rows {
		l.placeLegend(f)
	}
	l.height = vg.Length(len(l.plots))*(panelHeight+titleHeight) + l.legendHeight
	return l
}

func (f *Figure) plot(panel Panel, width vg.Length) *plot.Plot {
	p := plot.New()
	for _, style := range []*text.Style{
		&p.Title.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Font = lettering.Font
	}
	p.Title.Text, p.Title.Padding = wrapped(panel.Title, width), margin
	p.X.Padding, p.Y.Padding, p.X.Tick.Length, p.Y.Tick.Length = 0, 0, margin, margin
	p.X.Label.Padding, p.Y.Label.Padding = margin/2, margin
	m := marks{lang: f.Lang, kind: f.Kind, panel: panel, y: f.yAxis(panel.Y)}
	if f.Kind.inRows() {
		points := panel.rows()
		m.x = axis{min: 0.4 - float64(len(points)), max: 0.6}
		for i, point := range points {
			m.x.ticks = append(m.x.ticks, plot.Tick{Value: -float64(i), Label: shortened(point.rowLabel(), width*0.6)})
		}
		m.x.apply(&p.Y)
		m.y.apply(&p.X)
		p.X.Label.Text = wrapped(panel.Y.Title, width*0.6)
	} else {
		m.x = f.xAxis()
		m.x.apply(&p.X)
		m.y.apply(&p.Y)
		p.X.Label.Text, p.Y.Label.Text = shortened(f.XTitle, width*0.8), wrapped(panel.Y.Title, min(width*0.6, 165))
	}
	p.Add(m)
	return p
}

// placeLegend sets the entries side by side under the panels, in as many lines as they need.
func (l *layout) placeLegend(f *Figure) {
	at := vg.Point{X: margin, Y: -rowHeight * 0.7}
	for _, panel := range f.Panels {
		for _, series := range panel.Series {
			series.Name = shortened(series.Name, l.width-sampleWidth-4*margin)
			same := func(e legendEntry) bool { return e.Name == series.Name && e.Style == series.Style }
			if slices.ContainsFunc(l.legend, same) {
				continue
			}
			width := sampleWidth + margin + lettering.Width(series.Name)
			if at.X+width > l.width-margin {
				at = vg.Point{X: margin, Y: at.Y - rowHeight}
			}
			l.legend = append(l.legend, legendEntry{series, at})
			at.X += width + 3*margin
		}
	}
	l.legendHeight = rowHeight*0.7 - at.Y
}

func (l *layout) draw(canvas vg.CanvasSizer) {
	c := draw.New(canvas)
	tiles := draw.Tiles{
		Rows: len(l.plots), Cols: len(l.plots[0]),
		PadX: 3 * margin, PadY: 2 * margin, PadTop: margin, PadLeft: margin / 2, PadRight: margin,
	}
	for i, row := range plot.Align(l.plots, tiles, draw.Crop(c, 0, 0, l.legendHeight+margin, 0)) {
		for j, tile := range row {
			if p := l.plots[i][j]; p != nil {
				p.BackgroundColor = nil
				p.Draw(tile)
			}
		}
	}
	var right vg.Length
	for _, entry := range l.legend {
		right = max(right, entry.at.X+sampleWidth+margin+lettering.Width(entry.Name))
	}
	for _, entry := range l.legend {
		at := entry.at.Add(vg.Point{X: (l.width - right) / 2, Y: l.legendHeight})
		end := at.Add(vg.Point{X: sampleWidth})
		if l.stacked {
			entry.drawSegment(c, at.Add(vg.Point{X: sampleWidth / 2}), end, rowHeight*0.6)
		} else {
			if !entry.Unjoined {
				c.StrokeLines(entry.line(), []vg.Point{at, end})
			}
			entry.drawMarker(c, at.Add(vg.Point{X: sampleWidth / 2}))
		}
		writeAfter(c, end, entry.Name)
	}
}

// writeAfter writes a label to the right of a point, and level with it.
func writeAfter(c draw.Canvas, at vg.Point, label string) {
	c.FillText(lettering, at.Add(vg.Point{X: margin, Y: -lettering.Font.Size / 2}), label)
}

// wrapped breaks a title into at most three lines of this width.
func wrapped(title string, width vg.Length) string {
	const mostLines = 3
	var lines []string
	for _, word := range strings.Split(legible(title), " ") {
		last := len(lines) - 1
		if last >= 0 && (len(lines) == mostLines || lettering.Width(lines[last]+" "+word) <= width) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	for i := range lines {
		lines[i] = shortened(lines[i], width)
	}
	return strings.Join(lines, "\n")
}

// shortened cuts the middle out of a label that is too wide, since labels often differ at their end.
func shortened(label string, width vg.Length) string {
	label = legible(label)
	runes := []rune(label)
	// No character is narrower than two points, so there is no use in trying more than fit at that.
	for keep := min(len(runes)/2, int(width/4)); keep > 0 && lettering.Width(label) > width; keep-- {
		label = string(runes[:keep]) + "…" + string(runes[len(runes)-keep:])
	}
	return label
}
