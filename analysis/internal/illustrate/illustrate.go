// Package illustrate turns a study into figures.
package illustrate

import (
	"fmt"
	"math"
	"slices"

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

// Album is a study's figures.
type Album struct {
	// Main go with the findings, Appendix are printed after the chapter, and Further are only on the page.
	Main, Appendix, Further []*figure.Figure
	// LeftOut counts the figures beyond the limit.
	LeftOut int
}

// painter makes a study's figures. Each method returns a family: one figure, or several when one
// page cannot hold all the algorithms or settings.
type painter struct {
	*wording.Study
	// cast lists the algorithms of the whole document, so that each keeps one style.
	cast []string
}

type family []*figure.Figure

// DrawMain plans the few figures of a study among others.
func DrawMain(s *wording.Study, cast []string) Album {
	p := painter{s, cast}
	main := p.main()
	return Album{Main: main[:min(len(main), mostMain)], Further: slices.Concat(p.finishTimes()...)}
}

// mostMain is how many figures stand beside a study's findings.
const mostMain = 2

// DrawAll plans the figures of a study that stands alone: also those of the standing metrics, and of further ones.
func DrawAll(s *wording.Study, standing, further []metrics.Metric) Album {
	p := painter{s, s.Algorithms}
	printed := standing
	if len(s.Chosen) > 0 {
		printed = s.Chosen
	}
	if study.Among(printed, thesisMetric) {
		printed = study.Union(study.Lookup(thesisMetric), printed...)
	}
	families := slices.Concat(p.sweeps(printed, p.Axes), p.formulas(),
		[]family{p.kinds(), p.finishedBy(study.Lookup("agreed_s")[0]), p.electionTimes(), p.leaders()})
	further = study.Union(printed, slices.Concat(further, s.Main)...)[len(printed):]
	room := mostPanels
	appendix, leftOut := within(&room, families)
	others, othersLeftOut := within(&room, slices.Concat(p.sweeps(further, p.Axes), p.byDensity(), p.finishTimes()))

	main := p.main()
	main = main[:min(len(main), mostMain)]
	if finishTimes := p.finishTimes(); len(finishTimes) > 0 && len(finishTimes[0]) == 1 {
		main = append(main, finishTimes[0]...)
	}
	// A figure is shown once, in the first place that wants it.
	seen := map[string]bool{}
	once := func(figures []*figure.Figure) []*figure.Figure {
		return slices.DeleteFunc(figures, func(f *figure.Figure) bool {
			repeated := seen[f.Name]
			seen[f.Name] = true
			return repeated
		})
	}
	return Album{once(main), once(appendix), once(others), leftOut + othersLeftOut}
}

// main has the first two main metrics side by side, or else the first alone, and any trade-off.
func (p painter) main() family {
	if overview := p.overview(); overview != nil {
		return slices.Concat(overview, p.tradeoff())
	}
	lead := p.against(p.Main[0], p.MainAxis())
	return slices.Concat(lead[:min(len(lead), 1)], p.tradeoff(), lead[min(len(lead), 1):])
}

// overview is nil unless each of the two metrics takes one panel.
func (p painter) overview() family {
	var halves []*figure.Figure
	var shown []metrics.Metric
	for _, metric := range p.Main {
		if f := p.against(metric, p.MainAxis()); len(shown) < 2 && len(f) == 1 && len(f[0].Panels) == 1 {
			halves, shown = append(halves, f[0]), append(shown, metric)
		}
	}
	if len(halves) < 2 {
		return nil
	}
	f := *halves[0]
	f.Name = "overview"
	f.Title = p.titleAgainst(p.Lang.List([]string{p.Title(shown[0]), p.Lang.Uncapitalised(p.Title(shown[1]))}), p.MainAxis())
	f.Panels = slices.Concat(f.Panels, halves[1].Panels)
	f.Caption, f.Warnings = p.StatisticCaption(p.Groups), p.Brief(p.FigureCaveats(p.Groups, shown))
	p.explain(&f)
	return family{&f}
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
	if len(p.Algorithms) <= figure.MostSeries {
		return [][]string{p.Algorithms}
	}
	common := p.Algorithms[0]
	if p.Compare == study.AlgorithmKey {
		common = p.Baseline
	}
	others := slices.DeleteFunc(slices.Clone(p.Algorithms), func(label string) bool { return label == common })
	var casts [][]string
	for _, cast := range evenChunks(others, figure.MostSeries-1) {
		casts = append(casts, append([]string{common}, cast...))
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
func (p painter) bind(model figure.Figure, y figure.Quantity, shown []metrics.Metric, perFigure int, lists ...[]sheet) family {
	var bound family
	for _, sheets := range lists {
		for _, chunk := range evenChunks(slices.DeleteFunc(sheets, sheet.empty), perFigure) {
			f := model
			var groups []*study.Group
			for _, s := range chunk {
				s.Y = y
				f.Panels, groups = append(f.Panels, s.Panel), append(groups, s.groups...)
			}
			f.Lang, f.Warnings = p.Lang, p.Brief(p.FigureCaveats(groups, shown))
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
			for _, label := range cast {
				if groups := study.GroupsAlong(points, label); groups != nil {
					s.groups = append(s.groups, groups...)
					for _, series := range draw(groups) {
						series.Style = p.style(label, cast)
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

// style is an algorithm's own, unless the document has more algorithms than there are styles.
func (p painter) style(label string, inFigure []string) int {
	if len(p.cast) <= figure.Styles {
		return slices.Index(p.cast, label)
	}
	return slices.Index(inFigure, label)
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
