package trace

import (
	"cmp"
	"slices"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
	"electsim/internal/units"
)

// script is what an ns-2 file tells one node.
type script struct {
	start    [3]float64
	placed   [3]bool
	commands []command
	switches []powerSwitch
}

// command is a setdest with its arguments or, with none, a jump along one axis to values[0].
type command struct {
	at        time.Duration
	arguments int
	axis      int
	values    [4]float64
}

type powerSwitch struct {
	at time.Duration
	on bool
}

// play returns the path that the commands give. Each takes over from wherever the node has got to,
// and a jump or a speed of 0 stops it.
func (s *script) play(threeD bool) []mobility.Waypoint {
	slices.SortStableFunc(s.commands, func(a, b command) int { return cmp.Compare(a.at, b.at) })
	from := mobility.Waypoint{Point: mobility.Point{X: s.start[0], Y: s.start[1], Z: s.start[2]}}
	if len(s.commands) > 0 {
		from.At = s.commands[0].at
	}
	path, target := []mobility.Waypoint{from}, from
	reach := func(next mobility.Waypoint) {
		if next != from {
			path, from = append(path, next), next
		}
	}
	for _, c := range s.commands {
		here := mobility.Track{Waypoints: []mobility.Waypoint{from, target}}.PositionAt(c.at)
		if target.At < c.at {
			reach(target)
		}
		reach(mobility.Waypoint{At: c.at, Point: here})
		if target = c.target(from, threeD); target.At == c.at {
			reach(target)
		}
	}
	reach(target)
	return path
}

// target returns where and when the command would leave a node, if nothing interrupts it.
func (c command) target(from mobility.Waypoint, threeD bool) mobility.Waypoint {
	if c.arguments == 0 {
		*[]*float64{&from.X, &from.Y, &from.Z}[c.axis] = c.values[0]
		return from
	}
	to, speed := mobility.Point{X: c.values[0], Y: c.values[1], Z: from.Z}, c.values[2]
	if threeD && c.arguments == 4 {
		to.Z, speed = c.values[2], c.values[3]
	}
	if speed == 0 {
		return from
	}
	// A crawl is followed only as far as a trace can last.
	const longest = scan.MaxSeconds / 2
	duration := from.Distance(to) / speed
	if duration > longest {
		to, duration = from.Toward(to, longest/duration), longest
	}
	return mobility.Waypoint{At: from.At + units.Seconds(duration), Point: to}
}

// presence returns the spans between starts and stops or, if byCommands, from the first command to the last.
// It is nil if the script says nothing of the kind.
func (s *script) presence(byCommands bool) []mobility.Span {
	switch {
	case len(s.switches) > 0:
		return spansBetween(s.switches)
	case byCommands && len(s.commands) > 0:
		return []mobility.Span{{From: s.commands[0].at, To: s.commands[len(s.commands)-1].at}}
	case byCommands:
		return []mobility.Span{always}
	}
	return nil
}

// spansBetween returns when a node is on. Before its first switch it is in the opposite state.
func spansBetween(switches []powerSwitch) []mobility.Span {
	slices.SortStableFunc(switches, func(a, b powerSwitch) int { return cmp.Compare(a.at, b.at) })
	var spans []mobility.Span
	on := !switches[0].on
	if on {
		spans = append(spans, always)
	}
	for _, change := range switches {
		last := len(spans) - 1
		switch {
		case change.on == on:
		case !change.on:
			spans[last].To = change.at
		case last >= 0 && spans[last].To == change.at:
			spans[last].To = mobility.Forever
		default:
			spans = append(spans, mobility.Span{From: change.at, To: mobility.Forever})
		}
		on = change.on
	}
	return spans
}
