package trace

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

var ns3Line = regexp.MustCompile(`^now=(\S+?)(ns|us|ms|s)\s+node=(\d+)\s+pos=(\S+)\s+vel=(\S+)$`)

// ns3Reader reads the course changes that ns-3's MobilityHelper::EnableAscii writes.
type ns3Reader struct {
	*reading
	// velocities are those of each node's last course change.
	velocities map[*node]mobility.Point
	jumps      tally
}

func newNS3Reader(r *reading) reader {
	return &ns3Reader{reading: r, velocities: map[*node]mobility.Point{}}
}

func (r *ns3Reader) read(in *scan.Input) error {
	return in.EachStatement(func(line string) error {
		match := ns3Line.FindStringSubmatch(line)
		if match == nil {
			return fmt.Errorf("%s is not a course change, such as now=+2e+09ns node=0 pos=1:2:0 vel=3:0:0", scan.Quote(line))
		}
		at, err := scan.ParseTimeIn(match[1], timeUnits[match[2]])
		if err != nil {
			return err
		}
		position, err := parseNS3Vector(match[4])
		if err != nil {
			return err
		}
		velocity, err := parseNS3Vector(match[5])
		if err != nil {
			return err
		}
		n, err := r.node(match[3])
		if err != nil {
			return err
		}
		return r.changeCourse(n, mobility.Waypoint{At: at, Point: position}, velocity)
	})
}

func parseNS3Vector(text string) (mobility.Point, error) {
	parts := strings.Split(text, ":")
	if len(parts) != 3 {
		return mobility.Point{}, fmt.Errorf("%s is not x:y:z; is the line cut short?", scan.Quote(text))
	}
	return scan.ParsePoint(parts...)
}

func (r *ns3Reader) changeCourse(n *node, next mobility.Waypoint, velocity mobility.Point) error {
	if len(n.samples) > 0 {
		last := n.samples[len(n.samples)-1]
		if next.At < last.At {
			return fmt.Errorf("node %s goes back from %s to %s; does the file hold several runs?",
				n.name, seconds(last.At), seconds(next.At))
		}
		// ns-3 writes velocities to 1 mm/s and times to six digits. A node that is further off than that was put there.
		speed := r.velocities[n].Distance(mobility.Point{})
		slack := 1 + 0.002*(next.At-last.At).Seconds() + 2e-5*speed*next.At.Abs().Seconds()
		reached := r.coast(n, next.At)
		if next.At > last.At && reached.Distance(next.Point) > slack {
			r.jumps.add(lang.Text("node %s at %s", n.name, seconds(next.At)))
			n.samples = append(n.samples, reached)
		}
	}
	r.velocities[n] = velocity
	r.end = max(r.end, next.At)
	return r.add(n, next.At, next.Point)
}

// coast returns where a node's last velocity takes it, short of the limit on coordinates.
func (r *ns3Reader) coast(n *node, until time.Duration) mobility.Waypoint {
	last := n.samples[len(n.samples)-1]
	p := last.Plus(r.velocities[n].Times((until - last.At).Seconds()))
	for _, value := range []*float64{&p.X, &p.Y, &p.Z} {
		*value = math.Copysign(min(math.Abs(*value), mobility.MaxCoordinate), *value)
	}
	return mobility.Waypoint{At: until, Point: p}
}

func (r *ns3Reader) finish() error {
	const unendingCourse = time.Hour
	until := r.end
	if until == 0 {
		until = unendingCourse
	}
	coasting := false
	for n, velocity := range r.velocities {
		if velocity != (mobility.Point{}) {
			n.samples = append(n.samples, r.coast(n, until))
			coasting = true
		}
		n.samples = slices.Compact(n.samples)
	}
	r.endStated = true
	if coasting && r.end == 0 {
		r.notef("no course changes after time 0, so the nodes keep their velocities for %s", seconds(unendingCourse))
	}
	r.notef("a node that never changes course is not in such a file, and is no node here")
	r.warnOf(r.jumps, lang.Text("a node is not where its last velocity would take it, and jumps there (%v)"))
	return nil
}
