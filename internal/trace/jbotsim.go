package trace

import (
	"fmt"
	"regexp"

	"electsim/internal/lang"
	"electsim/internal/trace/internal/scan"
)

var (
	jBotSimRange = regexp.MustCompile(`^([cs])R\s+(\S+)$`)
	jBotSimNode  = regexp.MustCompile(
		`^(\d+)\s+[^\s\[]*\[\s*x\s*=\s*([^\s,]+),\s*y\s*=\s*([^\s,\]]+)(?:,\s*z\s*=\s*([^\s\]]+))?\s*\]$`)
	jBotSimWire = regexp.MustCompile(`^\d+\s+<?-->\s+\d+$`)
)

// jBotSimReader reads the fixed placements that JBotSim saves as plain text.
type jBotSimReader struct {
	*reading
	wires tally
}

func newJBotSimReader(r *reading) reader {
	r.knownStill = true
	return &jBotSimReader{reading: r}
}

func (r *jBotSimReader) read(in *scan.Input) error {
	return in.EachStatement(func(line string) error {
		if match := jBotSimNode.FindStringSubmatch(line); match != nil {
			return r.place(match[1], match[2:])
		}
		radius := jBotSimRange.FindStringSubmatch(line)
		switch {
		case radius != nil && radius[1] == "c":
			r.notef("its communication range of %.20s is not taken over; set radio.range to that for the same links", radius[2])
		case radius != nil:
		case jBotSimWire.MatchString(line):
			r.wires.add(in.Place())
		default:
			return fmt.Errorf("%s is not a node, such as 0 [x = 10.0, y = 20.0]", scan.Quote(line))
		}
		return nil
	})
}

func (r *jBotSimReader) place(name string, coordinates []string) error {
	if coordinates[2] == "" {
		coordinates = coordinates[:2]
	}
	if r.nodes[name] != nil {
		return fmt.Errorf("node %s is placed twice", name)
	}
	return r.addNamed(name, 0, coordinates...)
}

func (r *jBotSimReader) finish() error {
	r.warnOf(r.wires, lang.Text("its wired links are left out, so that distance decides the links (%v)"))
	return nil
}
