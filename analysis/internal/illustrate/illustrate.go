// Package illustrate turns a study into figures.
package illustrate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/stats"
	"electsim/analysis/internal/study"
	"electsim/analysis/internal/wording"
)

// mostPanels bounds the time that a report takes, whatever the size of the sweep.
const mostPanels = 120

// thesisMetric is the one whose curve opens the figures, with the algorithms' formulas beside it.
const thesisMetric = "agreed_messages"

// Album is a report's figures.
type Album struct {
	// Main are the chapter's. Further show the metrics that the comparison table leaves out.
	Main, Further []*figure.Figure
	// LeftOut counts the figures beyond the limit.
	LeftOut int
}

// painter makes a study's figures. Each method returns a family: one figure, or several when one
// page cannot hold all the algorithms or settings.
type painter struct{ *wording.Study }

type family []*figure.Figure

// Draw plans the figures of the comparison table's metrics, and of these further ones.
func Draw(s *wording.Study, further []metrics.Metric) Album {
	p := painter{s}
	shown := slices.Clone(s.Metrics)
	if i := slices.IndexFunc(shown, func(m metrics.Metric) bool { return m.Name == thesisMetric }); i > 0 {
		shown = slices.Concat(shown[i:i+1], shown[:i], shown[i+1:])
	}
	families := p.sweeps(shown)
	families = append(families, p.formulas()...)
	families = append(families, p.kinds(), p.agreementTimes(), p.electionTimes(), p.leaders())

	room := mostPanels
	main, mainLeftOut := within(&room, families)
	others, othersLeftOut := within(&room, p.sweeps(further))
	return Album{main, others, mainLeftOut + othersLeftOut}
}

// within keeps the figures that there is room for, counted in panels. Families take turns, so that
// a large one does not crowd the others out.
func within(room *int, families []family) (figures []*figure.Figure, leftOut int) {
	kept := make([]int, len(families))
	for taken := true; taken; {
		taken = false
		for i, f := range families {
			if kept[i] < len(f) && len(f[kept[i]].Panels) <= *room {
				*room -= len(f[kept[i]].Panels)
				kept[i], taken = kept[i]+1, true
			}
		}
	}
	for i, f := range families {
		figures, leftOut = append(figures, f[:kept[i]]...), leftOut+len(f)-kept[i]
	}
	return figures, leftOut
}

// casts splits the algorithms into sets that one legend can tell apart. Each has the baseline.
func (p painter) casts() [][]string {
	if len(p.Algorithms) <= figure.MostStyles {
		return [][]string{p.Algorithms}
	}
	others := slices.DeleteFunc(slices.Clone(p.Algorithms), func(label string) bool { return label == p.Baseline })
	var casts [][]string
	for _, cast := range evenChunks(others, figure.MostStyles-1) {
		casts = append(casts, append([]string{p.Baseline}, cast...))
	}
	return casts
}

// evenChunks cuts a list into the fewest chunks of at most this length, all about as long.
func evenChunks[T any](list []T, most int) [][]T {
	count := (len(list) + most - 1) / most
	var chunks [][]T
	for i := range count {
		chunks = append(chunks, list[i*len(list)/count:(i+1)*len(list)/count])
	}
	return chunks
}

// sheet is a panel with the groups that it shows.
type sheet struct {
	figure.Panel
	groups []*study.Group
}

func (s sheet) empty() bool {
	return !slices.ContainsFunc(s.Series, func(series figure.Series) bool {
		return !series.Reference && slices.ContainsFunc(series.Points, func(p figure.Point) bool { return p.N > 0 })
	})
}

// bind makes a family like the model from the panels that hold a value. Panels of different lists
// never share a figure.
func (p painter) bind(model figure.Figure, shown []metrics.Metric, perFigure int, lists ...[]sheet) family {
	var bound family
	for _, sheets := range lists {
		for _, chunk := range evenChunks(slices.DeleteFunc(sheets, sheet.empty), perFigure) {
			f := model
			var groups []*study.Group
			for _, s := range chunk {
				f.Panels, groups = append(f.Panels, s.Panel), append(groups, s.groups...)
			}
			f.Lang, f.Caption = p.Lang, strings.TrimSpace(f.Caption+" "+p.SharedMotion(groups))
			f.Warnings = p.Caveats(groups, shown)
			bound = append(bound, &f)
		}
	}
	for i, f := range bound {
		if len(bound) > 1 {
			f.Name, f.Title = fmt.Sprintf("%s-%d", f.Name, i+1), fmt.Sprintf("%s (%d/%d)", f.Title, i+1, len(bound))
		}
	}
	return bound
}

// byCast returns a list of panels for each cast: one for each set of points, with the series that
// draw makes of each algorithm's groups there.
func (p painter) byCast(sets [][]*study.Point, except string, draw func(groups []*study.Group) []figure.Series) [][]sheet {
	var lists [][]sheet
	for _, cast := range p.casts() {
		var sheets []sheet
		for _, points := range sets {
			s := sheet{Panel: figure.Panel{Title: p.Where(points[0], except)}}
			for style, label := range cast {
				if groups := groupsOf(points, label); groups != nil {
					s.groups = append(s.groups, groups...)
					for _, series := range draw(groups) {
						series.Style = style
						s.Series = append(s.Series, series)
					}
				}
			}
			sheets = append(sheets, s)
		}
		lists = append(lists, sheets)
	}
	return lists
}

func groupsOf(points []*study.Point, label string) []*study.Group {
	var groups []*study.Group
	for _, point := range points {
		if group := point.Group(label); group != nil {
			groups = append(groups, group)
		}
	}
	return groups
}

// eachPoint returns every point as a set of its own.
func (p painter) eachPoint() [][]*study.Point { return slices.Collect(slices.Chunk(p.Points, 1)) }

func estimated(x float64, e stats.Estimate, scale float64, group *study.Group) figure.Point {
	return figure.Point{X: x, Y: e.Value * scale, Low: e.Low * scale, High: e.High * scale, N: e.N, Runs: group.Planned()}
}

func exact(x, y float64, n int, group *study.Group) figure.Point {
	return estimated(x, stats.Estimate{N: n, Value: y, Low: math.NaN(), High: math.NaN()}, 1, group)
}

// rowsPerFigure says how many panels of rows fit a page.
func rowsPerFigure(sheets []sheet) int {
	const aroundRows = 6
	rows := 1
	for _, s := range sheets {
		rows = max(rows, len(s.Series[0].Points))
	}
	return min(figure.MostPanels, (figure.MostRows+aroundRows)/(rows+aroundRows))
}

// rowSheets puts rows into as many panels as they need.
func rowSheets(title string, rows []figure.Point, groups []*study.Group) []sheet {
	var sheets []sheet
	for _, chunk := range evenChunks(rows, figure.MostRows) {
		sheets = append(sheets, sheet{figure.Panel{Title: title, Series: []figure.Series{{Points: chunk}}}, groups})
	}
	return sheets
}
