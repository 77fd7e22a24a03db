package trace

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// vadereMark begins the files of the Vadere crowd simulator, whose pedestrians come and go.
const vadereMark = "#IDXCOL"

// bonnMotionReader reads one line of waypoints per node.
type bonnMotionReader struct{ *reading }

func newBonnMotionReader(r *reading) reader { return bonnMotionReader{r} }

func paramsName(path string) string { return stem(path) + ".params" }

// layout is a file read with 2 or 3 coordinates to a waypoint, as far as that fits.
type layout struct {
	dimensions int
	paths      [][]mobility.Waypoint
	samples    int
	// misfit is the first line that does not fit.
	misfit error
}

func (r bonnMotionReader) read(in *scan.Input) error {
	params := map[string]string{}
	err := r.readCompanion(in.Path, paramsName(in.Path), func(in *scan.Input) error {
		return in.EachLine(func(line string) error {
			key, value, _ := strings.Cut(line, "=")
			params[strings.TrimSpace(key)] = strings.TrimSpace(value)
			return nil
		})
	})
	if err != nil {
		return err
	}
	if params["model"] == "DisasterArea" {
		return in.FileErrorf("BonnMotion's DisasterArea model has a format of its own; export it with bm NSFile, " +
			"and give that file")
	}
	chosen, err := r.chooseLayout(in, params["J"])
	if err != nil {
		return err
	}
	for _, path := range chosen.paths {
		n, err := r.node(strconv.Itoa(len(r.nodes)))
		if err != nil {
			return in.FileErrorf("%w", err)
		}
		n.samples = path
	}
	r.samples += chosen.samples
	r.notef("waypoints are read as %s", map[int]string{2: "t x y", 3: "t x y z"}[chosen.dimensions])
	if strings.HasPrefix(in.Head, vadereMark) {
		r.sampled = true
	}
	r.compareWithParams(params, chosen.paths)
	return nil
}

// chooseLayout reads the file in both layouts at once, unless it is told which, and returns the one that fits.
func (r bonnMotionReader) chooseLayout(in *scan.Input, stated string) (*layout, error) {
	layouts := []*layout{{dimensions: 2}, {dimensions: 3}}
	if r.spec.Dimensions != 0 {
		layouts = []*layout{{dimensions: r.spec.Dimensions}}
	} else if marked3D.MatchString(in.Head) {
		layouts = layouts[1:]
	}
	err := in.EachStatement(func(line string) error {
		words := strings.Fields(line)
		for _, l := range layouts {
			l.misfit = l.add(words, mobility.MaxWaypoints-r.samples)
		}
		misfit := layouts[0].misfit
		if layouts = slices.DeleteFunc(layouts, func(l *layout) bool { return l.misfit != nil }); len(layouts) == 0 {
			return misfit
		}
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case len(layouts) == 1 || stated == "2D" || len(layouts[0].paths) == 0:
		return layouts[0], nil
	case stated == "3D":
		return layouts[1], nil
	}
	return nil, in.FileErrorf("its lines fit both t x y and t x y z; set mobility.dimensions to 2 or 3")
}

// add reads one node's line. Two waypoints at one time are a jump.
func (l *layout) add(words []string, room int) error {
	width := l.dimensions + 1
	if len(words)%width != 0 {
		return fmt.Errorf("%s do not make waypoints of a time and %d coordinates; is the line cut short?",
			scan.Count(len(words), "value"), l.dimensions)
	}
	if l.samples += len(words) / width; l.samples > room || len(l.paths) == maxNodes {
		return fmt.Errorf("the trace has more than the limits of %d nodes or %d samples", maxNodes, mobility.MaxWaypoints)
	}
	path := make([]mobility.Waypoint, 0, len(words)/width)
	for waypoint := range slices.Chunk(words, width) {
		at, err := scan.ParseTime(waypoint[0])
		if err != nil {
			return err
		}
		if len(path) > 0 && at < path[len(path)-1].At {
			return fmt.Errorf("time goes back from %s to %s at waypoint %d",
				seconds(path[len(path)-1].At), seconds(at), len(path)+1)
		}
		position, err := scan.ParsePoint(waypoint[1:]...)
		if err != nil {
			return err
		}
		path = append(path, mobility.Waypoint{At: at, Point: position})
	}
	l.paths = append(l.paths, path)
	return nil
}

func (r bonnMotionReader) compareWithParams(params map[string]string, paths [][]mobility.Waypoint) {
	if stated, err := strconv.Atoi(params["nn"]); err == nil && stated != len(paths) {
		r.warn(lang.Text("its parameters say nn=%d, but its line count is %d; is it cut short?", stated, len(paths)))
	}
	var last time.Duration
	for _, path := range paths {
		last = max(last, path[len(path)-1].At)
	}
	// A static scenario has only time 0, and so no duration of its own to disagree with.
	if stated, err := scan.ParseTime(params["duration"]); err == nil && last == 0 {
		r.end = max(r.end, stated)
	} else if err == nil && (stated-last).Abs() > stated/10 {
		r.warn(lang.Text("its parameters say duration=%s, but its last waypoint is at %s",
			FormatSeconds(stated), seconds(last)))
	}
}

func (r bonnMotionReader) finish() error {
	r.degrees = r.spec.Degrees != nil && *r.spec.Degrees
	return nil
}
