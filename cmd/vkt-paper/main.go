// Command vkt-paper draws the figures of docs/validation.md, which set the points of Vasudevan, Kurose and
// Towsley (ICNP 2004) beside our runs. It also prints the tables as Markdown, and does only that without OUT.
//
//	go run ./cmd/vkt-paper results/vkt-paper docs
package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"image/color"
	"log"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const panelWidth, panelHeight = 6 * vg.Centimeter, 7 * vg.Centimeter

var ourColour = color.RGBA{R: 0x00, G: 0x72, B: 0xb2, A: 0xff}

func main() {
	if len(os.Args) != 2 && len(os.Args) != 3 {
		log.Fatal("usage: vkt-paper RESULTS [OUT]")
	}
	for _, f := range figures {
		runs, err := f.readAll(os.Args[1])
		if errors.Is(err, os.ErrNotExist) {
			log.Printf("%s is left out: %v", f.label, err)
			continue
		} else if err != nil {
			log.Fatal(err)
		}
		f.printTable(runs)
		if len(os.Args) == 3 && f.file != "" {
			if err := f.draw(runs, os.Args[2]); err != nil {
				log.Fatal(err)
			}
		}
	}
}

// sample has the metric of each run of a series, by number of nodes.
type sample map[int][]float64

// readAll returns a sample for each series.
func (f figure) readAll(results string) (samples []sample, err error) {
	for _, s := range f.series {
		runs, err := f.read(results, s)
		if err != nil {
			return nil, err
		}
		for _, size := range s.sizes() {
			if len(runs[size]) < 2 {
				return nil, fmt.Errorf("%s, %s: an interval needs two results for %d nodes", f.label, s.title, size)
			}
		}
		samples = append(samples, runs)
	}
	return samples, nil
}

// printTable gives our means with their 95% intervals, by Student's t, in bold where they are not close to the paper's.
func (f figure) printTable(samples []sample) {
	fmt.Printf("\n%s\n", f.label)
	var ratios []float64
	near, covered := 0, 0
	for i, s := range f.series {
		paperRow, ourRow := "| "+s.title+" | paper |", "| | ours |"
		for j, size := range s.sizes() {
			runs := float64(len(samples[i][size]))
			mean, deviation := stat.MeanStdDev(samples[i][size], nil)
			margin := distuv.StudentsT{Sigma: 1, Nu: runs - 1}.Quantile(0.975) * stat.StdErr(deviation, runs)
			ratio, mark := mean/s.paper[j], "**"
			if f.low <= ratio && ratio <= f.high {
				near, mark = near+1, ""
			}
			if math.Abs(mean-s.paper[j]) <= margin {
				covered++
			}
			ratios = append(ratios, ratio)
			paperRow += fmt.Sprintf(" %g |", s.paper[j])
			ourRow += fmt.Sprintf(" %s%.3g%s ± %.2g |", mark, mean, mark, margin)
		}
		fmt.Printf("%s\n%s\n", paperRow, ourRow)
	}
	slices.Sort(ratios)
	median := (ratios[(len(ratios)-1)/2] + ratios[len(ratios)/2]) / 2
	fmt.Printf("Of %d points, ours is %g to %g times the paper's at %d, and our interval holds it at %d. "+
		"The median ratio is %.2f.\n", len(ratios), f.low, f.high, near, covered, median)
}

func (f figure) draw(samples []sample, out string) error {
	var panels []*plot.Plot
	top := 0.0
	for i, s := range f.series {
		panel, err := s.panel(samples[i])
		if err != nil {
			return err
		}
		panels = append(panels, panel)
		top = max(top, panel.Y.Max)
	}
	panels[0].Y.Label.Text = f.label
	for _, panel := range panels {
		panel.X.Min, panel.X.Max = 10, 130
		panel.Y.Min, panel.Y.Max = 0, top
	}
	image := vgimg.NewWith(vgimg.UseWH(panelWidth*vg.Length(len(panels)), panelHeight), vgimg.UseDPI(120))
	tiles := draw.Tiles{Rows: 1, Cols: len(panels), PadX: 2 * vg.Millimeter, PadTop: vg.Millimeter}
	for i, canvas := range plot.Align([][]*plot.Plot{panels}, tiles, draw.New(image))[0] {
		panels[i].Draw(canvas)
	}
	file, err := os.Create(filepath.Join(out, f.file))
	if err != nil {
		return err
	}
	_, err = vgimg.PngCanvas{Canvas: image}.WriteTo(file)
	return errors.Join(err, file.Close())
}

func (f figure) read(results string, s series) (sample, error) {
	path := filepath.Join(results, s.study, "runs.csv")
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(file).ReadAll()
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, fmt.Errorf("%s is empty", path)
	}
	key, nodes, metric := slices.Index(rows[0], s.key), slices.Index(rows[0], "nodes"), slices.Index(rows[0], f.metric)
	if min(key, nodes, metric) < 0 {
		return nil, fmt.Errorf("%s needs the columns %s, nodes and %s", path, s.key, f.metric)
	}
	runs := sample{}
	for _, row := range rows[1:] {
		if row[key] != s.value || row[metric] == "" {
			continue
		}
		size, sizeErr := strconv.Atoi(row[nodes])
		value, valueErr := strconv.ParseFloat(row[metric], 64)
		if err := errors.Join(sizeErr, valueErr); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		runs[size] = append(runs[size], f.scale*value)
	}
	return runs, nil
}

// panel draws one series.
func (s series) panel(runs sample) (*plot.Plot, error) {
	var paper, means, each plotter.XYs
	var ticks plot.ConstantTicks
	for i, size := range s.sizes() {
		x, mean := float64(size), stat.Mean(runs[size], nil)
		ticks = append(ticks, plot.Tick{Value: x, Label: strconv.Itoa(size)})
		paper = append(paper, plotter.XY{X: x, Y: s.paper[i]})
		means = append(means, plotter.XY{X: x, Y: mean})
		for _, value := range runs[size] {
			each = append(each, plotter.XY{X: x, Y: value})
		}
	}

	paperPoints, paperErr := plotter.NewScatter(paper)
	runPoints, runsErr := plotter.NewScatter(each)
	curve, curveErr := plotter.NewLine(means)
	if err := errors.Join(paperErr, runsErr, curveErr); err != nil {
		return nil, err
	}
	paperPoints.GlyphStyle = draw.GlyphStyle{Color: color.Black, Radius: 3.5, Shape: draw.SquareGlyph{}}
	runPoints.GlyphStyle = draw.GlyphStyle{Color: ourColour, Radius: 1.3, Shape: draw.CircleGlyph{}}
	curve.Color = ourColour

	p := plot.New()
	p.Title.Text = s.title
	p.X.Label.Text = "Nodes"
	p.X.Tick.Marker = ticks
	p.Add(runPoints, curve, paperPoints)
	return p, nil
}
