// Package figure is one model of a figure, drawn as PDF, SVG and PNG.
package figure

import (
	"cmp"
	"fmt"
	"slices"

	"electsim/internal/lang"
	"electsim/internal/spreadsheet"
)

// The most that a figure holds and stays legible on one page.
const (
	MostPanels = 6
	MostSeries = 6
	MostRows   = 34
)

// Kind is the way that a figure's points are drawn.
type Kind int

const (
	// Curves joins points with error bars by lines.
	Curves Kind = iota
	// Steps draws a cumulative distribution.
	Steps
	// Rows gives each point a labelled row, with its Y along the horizontal axis.
	Rows
	// Scatter draws labelled points with error bars both ways, and rings the marked ones.
	Scatter
	// Ratios is like Rows, with a marker of each series in each row, on a logarithmic axis that marks 1.
	Ratios
	// Stacked is like Rows, with each bar divided among the series. Their Style is below Fills.
	Stacked
)

// inRows reports whether the points of a kind stand in labelled rows.
func (k Kind) inRows() bool { return k == Rows || k == Ratios || k == Stacked }

// Figure holds text that is worded but not escaped. Its panels share their horizontal axis and one legend.
type Figure struct {
	Lang lang.Lang
	// Name is the figure's file name and the end of its LaTeX label.
	Name           string
	Title, Caption string
	Warnings       []string
	Kind           Kind
	XTitle         string
	// XScale, unless 0, multiplies the labels of the horizontal axis: by 100 where a share reads as a percentage.
	XScale float64
	Panels []Panel
	// Narrow asks for the width of a paper's column, where the figure can do with that.
	Narrow bool
}

// FitsColumn reports whether the figure is drawn at the width of a paper's column.
func (f *Figure) FitsColumn() bool { return f.Narrow && len(f.Panels) == 1 && f.Kind != Ratios }

// Quantity is what a panel shows. Panels with the same one share their scale.
type Quantity struct {
	Title string
	// Ceiling, unless 0, is a value that nothing can exceed, such as 100 for a percentage.
	Ceiling float64
}

// Panel is one pair of axes.
type Panel struct {
	Title  string
	Y      Quantity
	Series []Series
}

// Series is one line.
type Series struct {
	// Raw, if set, stands for the Name in CSV.
	Name, Raw string
	// Style, below Styles, picks the marker, the dashes and the colour.
	Style int
	// Reference marks a line that the others are judged by, such as a formula's.
	Reference bool
	// Unjoined leaves out the line, where the points have no order.
	Unjoined bool
	Points   []Point
}

// Point is a value with its interval. What the runs did not give is NaN, and a moment that never came +Inf.
type Point struct {
	// Raw, if set, stands for the Label of a row in CSV.
	Label, Raw      string
	X, Y, Low, High float64
	// N counts the values behind Y, and Runs the runs that could have given one.
	N, Runs int
	// Beyond words a Y of +Inf.
	Beyond string
	// XLow, XHigh and Marked are for a Scatter.
	XLow, XHigh float64
	Marked      bool
	// Median, if not nil, has for CSV the median, the ends of its interval and the runs that did not finish.
	Median []float64
}

// rowLabel says so when only some runs gave a value.
func (p Point) rowLabel() string {
	if p.N == p.Runs {
		return p.Label
	}
	return fmt.Sprintf("%s (%d/%d)", p.Label, p.N, p.Runs)
}

// Records returns the figure's data, in the units of its axes.
func (f *Figure) Records() [][]string {
	records := [][]string{{
		"panel", "series", "x", "y", "ci_low", "ci_high", "n", "runs", "median", "median_low", "median_high", "unfinished",
	}}
	if f.Kind == Scatter {
		records[0] = append(records[0], "label", "undominated")
	}
	for _, panel := range f.Panels {
		name := panel.Title
		if f.Panels[0].Y != f.Panels[len(f.Panels)-1].Y {
			name = panel.Y.Title
		}
		for _, series := range panel.Series {
			for _, p := range series.Points {
				records = append(records, slices.Concat([]string{name, cmp.Or(series.Raw, series.Name)}, p.record(f.Kind)))
			}
		}
	}
	return records
}

func (p Point) record(kind Kind) []string {
	median := make([]string, 4)
	copy(median, spreadsheet.Numbers(p.Median...))
	record := append(spreadsheet.Numbers(p.X, p.Y, p.Low, p.High, float64(p.N), float64(p.Runs)), median...)
	switch {
	case kind.inRows():
		record[0] = cmp.Or(p.Raw, p.Label)
	case kind == Scatter:
		record = append(record, p.Label, map[bool]string{false: "0", true: "1"}[p.Marked])
	}
	return record
}

// rows returns a point of each row. A later series of a panel has the same rows as the first.
func (p Panel) rows() []Point { return p.Series[0].Points }

// Points returns the points of all series of all panels.
func (f *Figure) Points() []Point {
	var points []Point
	for _, panel := range f.Panels {
		points = append(points, panel.points()...)
	}
	return points
}

func (p Panel) points() []Point {
	var points []Point
	for _, series := range p.Series {
		points = append(points, series.Points...)
	}
	return points
}
