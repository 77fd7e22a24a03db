package trace

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// ns2Reader matches the statements that movement files hold. It runs no Tcl.
type ns2Reader struct {
	*reading
	scripts map[*node]*script
	// names are those that `trace convert` recorded for node numbers.
	names map[string]string
	// agent is the node that $RoutingAgent stands for in BonnMotion's DisasterArea export.
	agent *script
	// fourArguments are the setdests that are either x y z speed or x y speed status.
	fourArguments tally
	// hasZ and notStatus speak for x y z speed; god, for a file of CMU's setdest.
	hasZ, notStatus, god bool
	lastStatement        time.Duration
	setTwice             tally
}

func newNS2Reader(r *reading) reader {
	return &ns2Reader{reading: r, scripts: map[*node]*script{}, names: map[string]string{}}
}

var (
	nameComment  = regexp.MustCompile(`^# node (\d+) is (".*")$`)
	routingAgent = regexp.MustCompile(`^set RoutingAgent \[(\S+) agent \d+\]$`)
	agentSwitch  = regexp.MustCompile(`^\$RoutingAgent (de)?activate$`)
	tclQuoting   = strings.NewReplacer(`"`, " ", "{", " ", "}", " ", `\$`, "$")
)

func (r *ns2Reader) read(in *scan.Input) error {
	return in.EachLine(func(line string) error {
		if match := nameComment.FindStringSubmatch(line); match != nil {
			if name, err := strconv.Unquote(match[2]); err == nil {
				r.names[match[1]] = name
			}
		}
		code, _, _ := strings.Cut(line, "#")
		for statement := range strings.SplitSeq(code, ";") {
			if strings.Count(statement, `"`)%2 != 0 || strings.Count(statement, "{") != strings.Count(statement, "}") {
				return errors.New("a quote is not closed; is the file cut short?")
			}
			if words := strings.Fields(tclQuoting.Replace(statement)); len(words) > 0 {
				if err := r.statement(in, words); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (r *ns2Reader) statement(in *scan.Input, words []string) error {
	switch {
	case words[0] == "$god_":
	case words[0] == "set" || words[0] == "append":
		return r.variable(words)
	case len(words) > 3 && words[1] == "at" && words[0][0] == '$':
		at, err := scan.ParseTime(words[2])
		if err != nil {
			return err
		}
		r.lastStatement = max(r.lastStatement, at)
		return r.scheduled(in, at, words[3:])
	case len(words) == 3 && words[1] == "random-motion" && words[2] == "0":
	case len(words) == 4 && words[1] == "set":
		s, c, err := r.coordinate(words)
		if err != nil {
			return err
		}
		if s.placed[c.axis] && s.start[c.axis] != c.values[0] {
			r.setTwice.add(in.Place())
		}
		s.start[c.axis], s.placed[c.axis] = c.values[0], true
	default:
		return unknownStatement(words)
	}
	return nil
}

func unknownStatement(words []string) error {
	return fmt.Errorf(`%s is not a movement statement, such as $node_(0) set X_ 5 or `+
		`$ns_ at 2 "$node_(0) setdest 10 20 1.5"`, scan.Quote(strings.Join(words, " ")))
}

// variable reads the settings that exporters write beside the motion.
func (r *ns2Reader) variable(words []string) (err error) {
	if match := routingAgent.FindStringSubmatch(strings.Join(words, " ")); match != nil {
		r.agent, err = r.script(match[1])
		return err
	}
	switch {
	case len(words) < 3:
		return unknownStatement(words)
	case words[1] == "val(duration)" || words[1] == "opt(stop)":
		r.end, err = scan.ParseTime(words[2])
		r.endStated = true
	case words[1] != "god_" && !strings.HasPrefix(words[1], "val(") && !strings.HasPrefix(words[1], "opt("):
		return unknownStatement(words)
	}
	return err
}

func (r *ns2Reader) scheduled(in *scan.Input, at time.Duration, words []string) error {
	var s *script
	var c command
	var err error
	switch {
	case words[0] == "$god_":
		r.god = true
		return nil
	case r.agent != nil && agentSwitch.MatchString(strings.Join(words, " ")):
		r.agent.switches = append(r.agent.switches, powerSwitch{at, words[1] == "activate"})
		return r.countSample()
	case len(words) == 2 && (words[1] == "start" || words[1] == "stop"):
		if s, err = r.script(words[0]); err != nil {
			return err
		}
		s.switches = append(s.switches, powerSwitch{at, words[1] == "start"})
		return r.countSample()
	case len(words) == 4 && words[1] == "set":
		s, c, err = r.coordinate(words)
	case len(words) > 1 && words[1] == "setdest":
		s, c, err = r.setdest(in, words)
	default:
		err = unknownStatement(words)
	}
	if err != nil {
		return err
	}
	c.at = at
	s.commands = append(s.commands, c)
	return r.countSample()
}

// coordinate reads `$node_(0) set X_ 5`.
func (r *ns2Reader) coordinate(words []string) (s *script, c command, err error) {
	if c.axis = slices.Index([]string{"X_", "Y_", "Z_"}, strings.ToUpper(words[2])); c.axis < 0 {
		return nil, c, fmt.Errorf("%s is not X_, Y_ or Z_", scan.Quote(words[2]))
	}
	r.hasZ = r.hasZ || c.axis == 2
	if c.values[0], err = scan.ParseCoordinate(words[2], words[3]); err != nil {
		return nil, c, err
	}
	s, err = r.script(words[0])
	return s, c, err
}

func (r *ns2Reader) setdest(in *scan.Input, words []string) (s *script, c command, err error) {
	names := []string{"x", "y", "the speed"}
	if c.arguments = len(words) - 2; c.arguments == 4 {
		names = []string{"x", "y", "z", "the speed"}
		r.fourArguments.add(in.Place())
	} else if c.arguments != 3 {
		return nil, c, fmt.Errorf("setdest has %s; it takes x y speed, or x y z speed", scan.Count(c.arguments, "argument"))
	}
	for i, name := range names {
		if c.values[i], err = scan.ParseCoordinate(name, words[2+i]); err != nil {
			return nil, c, err
		}
	}
	if speed := c.values[c.arguments-1]; speed < 0 {
		return nil, c, fmt.Errorf("the speed %g is negative", speed)
	}
	if c.arguments == 4 && (c.values[2] < 0 || !slices.Contains([]float64{0, 1, 2}, c.values[3])) {
		r.notStatus = true
	}
	s, err = r.script(words[0])
	return s, c, err
}

// script returns the script of the node in a word such as $node_(7).
func (r *ns2Reader) script(word string) (*script, error) {
	_, name, _ := strings.Cut(word, "(")
	name, closed := strings.CutSuffix(name, ")")
	if word[0] != '$' || !closed || strings.Contains(name, "$") {
		return nil, fmt.Errorf("%s is not a node, such as $node_(0)", scan.Quote(word))
	}
	if recorded, ok := r.names[name]; ok {
		name = recorded
	}
	n, err := r.node(name)
	if err == nil && r.scripts[n] == nil {
		r.scripts[n] = &script{}
	}
	return r.scripts[n], err
}

func (r *ns2Reader) finish() error {
	if err := r.readCompanions(); err != nil {
		return err
	}
	threeD, err := r.setdestHasZ()
	if err != nil {
		return err
	}
	if step := r.exportStep(); step > 0 && r.useAutoPresence() {
		r.notef("it is SUMO's export, so a vehicle is present from its first line until one step after its last")
		for _, s := range r.scripts {
			if last := len(s.commands) - 1; last >= 0 {
				s.switches = []powerSwitch{{s.commands[0].at, true}, {s.commands[last].at + step, false}}
				r.lastStatement = max(r.lastStatement, s.switches[1].at)
			}
		}
	}
	var unplaced, unswitched tally
	switched, moves := 0, false
	for _, n := range r.sortedNodes() {
		s := r.scripts[n]
		if s.placed == [3]bool{} && len(s.commands) == 0 {
			return r.errorf("node %s is started or stopped but has no position; "+
				"an activity file goes with its own movement file", n.name)
		}
		if !s.placed[0] || !s.placed[1] {
			unplaced.add(nodeCalled(n.name))
		}
		n.samples, n.presence = s.play(threeD), s.presence(r.spec.Presence == mobility.PresentSampled)
		elsewhere := func(w mobility.Waypoint) bool { return w.Point != n.samples[0].Point }
		moves = moves || slices.ContainsFunc(n.samples, elsewhere)
		if len(s.switches) > 0 {
			switched++
		} else {
			unswitched.add(nodeCalled(n.name))
		}
	}
	r.warnOf(r.setTwice, lang.Text("a first position is set twice (%v), and the later one is used; a move needs $ns_ at"))
	r.warnOf(unplaced, lang.Text("X_ or Y_ is never set, and starts at 0 (%v)"))
	if switched > 0 && r.agent == nil {
		r.warnOf(unswitched, lang.Text("a node is never started or stopped, and is present throughout (%v)"))
	}
	if !moves {
		r.knownStill = true
		r.warn(lang.Text("nothing moves"))
	}
	// setdest's last legs run on past the time that it was asked for, and so do those of vehicles that have left.
	if !r.endStated && (r.god || unswitched.n == 0) {
		r.end, r.endStated = (r.lastStatement + time.Second - 1).Truncate(time.Second), true
	} else if !r.endStated {
		r.end = r.lastStatement
	}
	return nil
}

// exportStep returns the time step of SUMO's export without its activity file, and 0 for any other file.
// SUMO sends each vehicle first to where it already is, and then somewhere at every step until it leaves.
func (r *ns2Reader) exportStep() (step time.Duration) {
	sampled := false
	for _, s := range r.scripts {
		setsOff := len(s.commands) > 0 && !slices.Equal(s.commands[0].values[:2], s.start[:2])
		if r.god || setsOff || len(s.switches) > 0 {
			return 0
		}
		for i := 1; i < len(s.commands); i++ {
			since := s.commands[i].at - s.commands[i-1].at
			if step = cmp.Or(step, since); since != step || s.commands[i].arguments != 3 {
				return 0
			}
		}
		sampled = sampled || len(s.commands) > 3
	}
	if !sampled {
		return 0
	}
	return step
}

func (r *ns2Reader) readCompanions() error {
	for _, f := range slices.Clone(r.files) {
		name := scan.BaseName(f.path)
		added := stem(name) + ".activity" + filepath.Ext(name)
		replaced := strings.Replace(name, "mobility", "activity", 1)
		for _, companion := range []string{stem(name) + ".ns_params", added, replaced, added + ".gz", replaced + ".gz"} {
			if strings.TrimSuffix(companion, ".gz") == name {
				continue
			}
			if err := r.readCompanion(f.path, companion, r.read); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *ns2Reader) setdestHasZ() (threeD bool, err error) {
	switch {
	case r.fourArguments.n == 0:
		return false, nil
	case r.spec.Dimensions == 2 && r.notStatus:
		return false, r.errorf("mobility.dimensions is 2, but a setdest of four arguments (%v) does not fit x y speed status",
			r.fourArguments)
	case r.spec.Dimensions != 0:
		threeD = r.spec.Dimensions == 3
	case r.notStatus || r.hasZ && r.agent == nil:
		threeD = true
	case r.agent == nil:
		return false, r.errorf("a setdest of four arguments (%v) could be x y z speed or x y speed status; "+
			"set mobility.dimensions to 3 or 2", r.fourArguments)
	}
	if threeD {
		r.notef("setdest is read as x y z speed")
	} else {
		r.notef("setdest is read as x y speed status")
	}
	return threeD, nil
}
