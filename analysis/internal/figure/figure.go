// Package figure is one model of a figure, drawn as PDF, SVG and PNG.
package figure

import (
	"fmt"
	"slices"

	"electsim/internal/lang"
	"electsim/internal/table"
)

// The most that a figure holds and stays legible on one page.
const (
	MostPanels = 6
	MostStyles = 6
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
)

// Figure holds text that is worded but not escaped. Its panels share their axes and one legend.
type Figure struct {
	Lang lang.Lang
	// Name is the figure's file name and the end of its LaTeX label.
	Name           string
	Title, Caption string
	Warnings       []string
	Kind           Kind
	XTitle, YTitle string
	// Ceiling, unless 0, is a Y that nothing can exceed, such as 100 for a percentage.
	Ceiling float64
	Panels  []Panel
}

// Panel is one pair of axes.
type Panel struct {
	Title  string
	Series []Series
}

// Series is one line.
type Series struct {
	Name string
	// Style, below MostStyles, picks the marker, the dashes and the colour.
	Style int
	// Reference marks a line that the others are judged by, such as a formula's.
	Reference bool
	Points    []Point
}

// Point is a value with its interval. A Y or an interval that the runs did not give is NaN.
type Point struct {
	Label           string
	X, Y, Low, High float64
	// N counts the values behind Y, and Runs the runs that could have given one.
	N, Runs int
}

// rowLabel says so when only some runs gave a value.
func (p Point) rowLabel() string {
	if p.N == p.Runs {
		return p.Label
	}
	return fmt.Sprintf("%s (%d/%d)", p.Label, p.N, p.Runs)
}

// CSV returns what the figure draws, in the units of its axes.
func (f *Figure) CSV() string {
	records := [][]string{{"panel", "series", "x", "y", "ci_low", "ci_high", "n", "runs"}}
	for _, panel := range f.Panels {
		for _, series := range panel.Series {
			for _, p := range series.Points {
				data := table.Data(p.X, p.Y, p.Low, p.High, float64(p.N), float64(p.Runs))
				if f.Kind == Rows {
					data[0] = p.Label
				}
				records = append(records, slices.Concat([]string{panel.Title, series.Name}, data))
			}
		}
	}
	return table.CSV(records)
}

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
