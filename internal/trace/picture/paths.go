package picture

import (
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"electsim/internal/mobility"
	"electsim/internal/trace"
)

func drawPaths(canvas draw.Canvas, t *trace.Trace) {
	p := newPlot("Paths, each from its dot", "x (m)", "y (m)")
	box := t.Motion().Box
	size := box.Max.Minus(box.Min)
	side := max(size.X, size.Y, 1) * 1.05
	for id, track := range t.World().Tracks {
		colour := colours[id%len(colours)]
		for _, stroke := range strokes(t, track, side/detail) {
			p.Add(line(stroke, colour, 0.7))
		}
		entry := track.PositionAt(track.Presence[0].From)
		dot := draw.GlyphStyle{Color: colour, Radius: 2.2, Shape: draw.CircleGlyph{}}
		p.Add(&plotter.Scatter{XYs: plotter.XYs{{X: entry.X, Y: entry.Y}}, GlyphStyle: dot})
	}
	centre := box.Min.Toward(box.Max, 0.5)
	show := func(width, height float64) {
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = centre.X-width/2, centre.X+width/2, centre.Y-height/2, centre.Y+height/2
	}
	// The labels take their room first; what is left decides the ranges that give both axes one scale.
	show(side, side)
	room := p.DataCanvas(canvas).Size()
	show(side*max(float64(room.X/room.Y), 1), side*max(float64(room.Y/room.X), 1))
	p.Draw(canvas)
}

// strokes breaks a path where the node jumps or is away, and leaves out steps too short to see.
func strokes(t *trace.Trace, track mobility.Track, shortest float64) (all []plotter.XYs) {
	var previous mobility.Waypoint
	for from, to := range track.Legs(0, t.Length) {
		if mobility.IsJump(from, to) {
			continue
		}
		if len(all) == 0 || from != previous {
			all = append(all, plotter.XYs{{X: from.X, Y: from.Y}})
		}
		previous = to
		stroke := &all[len(all)-1]
		if last := (*stroke)[len(*stroke)-1]; math.Hypot(to.X-last.X, to.Y-last.Y) >= shortest {
			*stroke = append(*stroke, plotter.XY{X: to.X, Y: to.Y})
		}
	}
	return all
}
