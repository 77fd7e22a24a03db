package model

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/election"
	"electsim/internal/scenario"
	"electsim/internal/units"
	"electsim/internal/wire"
)

// Script is a path in the form of a scenario. With a delay of one Tick per hop, the ideal radio follows the path
// exactly, and then goes on in its usual way.
type Script struct {
	// Changes and Delays are the scenario's faults.
	Changes, Delays []scenario.Fault
	Story           []scenario.Step
	// End is when the settling time is over.
	End time.Duration
	// ToLastChange and ToLastNews count the steps up to the last change, and up to the last that anyone could see.
	ToLastChange, ToLastNews int
}

// Script plays a path again, and writes it down.
func (m *Model) Script(origin Origin, path []Step) (*Script, error) {
	w := &scriptWriter{model: m}
	m.script = w
	defer func() { m.script = nil }()
	s, err := m.Begin(origin)
	if err != nil {
		return nil, err
	}
	for _, step := range path {
		w.steps++
		if err := m.Take(s, step); err != nil {
			return nil, err
		}
	}
	for _, e := range s.pending {
		w.end(e, s.now+max(e.wait, Tick/2))
	}
	w.End = s.now + max(m.Settle-s.sinceChange, Tick)
	w.writeDelays()
	return &w.Script, nil
}

// scriptWriter follows the steps of one path. Its methods do nothing on nil, which is how the search runs.
type scriptWriter struct {
	Script
	model *Model
	steps int
	lines []line
}

// line is the life of one pending event.
type line struct {
	input     inputID
	at, takes time.Duration
}

func (w *scriptWriter) begin(id inputID, now time.Duration) int32 {
	if w == nil {
		return 0
	}
	w.lines = append(w.lines, line{input: id, at: now})
	return int32(len(w.lines) - 1)
}

func (w *scriptWriter) end(e event, at time.Duration) {
	if w != nil {
		w.lines[e.line].takes = at - w.lines[e.line].at
	}
}

func ref(node int) scenario.NodeRef { return scenario.NodeRef(strconv.Itoa(node)) }

// writeDelays leaves out the events that take their usual time. But a delay goes to the first event that fits it,
// so one is kept if a later one of the same instant would be taken for it.
func (w *scriptWriter) writeDelays() {
	type target struct {
		at    time.Duration
		delay scenario.Delay
	}
	delayed := map[target]bool{}
	for _, l := range slices.Backward(w.lines) {
		in := &w.model.nodes.inputs[l.input]
		delay, usual := scenario.Delay{Node: ref(in.node)}, in.after
		switch in.kind {
		case wire.Receive:
			delay.MessageFrom, usual = ref(in.peer), Tick
		case wire.Timer:
			delay.Timer = in.name
		default:
			delay.NoticeOf = ref(in.peer)
		}
		if key := (target{l.at, delay}); l.takes > usual || delayed[key] {
			delayed[key] = true
			delay.Takes = units.Duration(max(l.takes, usual))
			w.Delays = append(w.Delays, scenario.Fault{At: units.Duration(l.at), Delay: &delay})
		}
	}
	slices.Reverse(w.Delays)
}

func (w *scriptWriter) say(now time.Duration, format string, args ...any) {
	w.Story = append(w.Story, scenario.Step{At: units.Duration(now), What: fmt.Sprintf(format, args...)})
}

// change writes a change that is about to be made.
func (w *scriptWriter) change(step Step, s *State) {
	if w == nil {
		return
	}
	w.ToLastChange, w.ToLastNews = w.steps, w.steps
	add := func(fault scenario.Fault) {
		fault.At = units.Duration(s.now)
		w.Changes = append(w.Changes, fault)
	}
	switch node, peer := int(step.node), int(step.index); step.kind {
	case cut:
		add(scenario.Fault{Cut: []scenario.NodeRef{ref(node), ref(peer)}})
		w.say(s.now, "the link between %d and %d is cut", node, peer)
	case join:
		add(scenario.Fault{Join: []scenario.NodeRef{ref(node), ref(peer)}})
		w.say(s.now, "a link between %d and %d comes up", node, peer)
	case meet:
		for _, pair := range w.model.missingLinks(s) {
			add(scenario.Fault{Join: []scenario.NodeRef{ref(pair[0]), ref(pair[1])}})
		}
		w.say(s.now, "all nodes meet")
	case crash:
		add(scenario.Fault{Crash: ref(node)})
		w.say(s.now, "node %d crashes", node)
	case restart:
		add(scenario.Fault{Restart: ref(node)})
	case fall, rise:
		add(scenario.Fault{Value: &scenario.ValueChange{Node: ref(node), To: w.model.value(node, step.shift())}})
	}
}

// describe tells what a node is given, and what it does.
func (w *scriptWriter) describe(given stimulus, r *reaction) {
	if w == nil {
		return
	}
	table := &w.model.nodes
	before, after := table.states[given.before].visible, table.states[r.after].visible
	var deeds []string
	switch {
	case r.failed:
		deeds = append(deeds, "fails")
	case after.leader == before.leader:
	case after.leader == int8(election.None):
		deeds = append(deeds, "names nobody")
	default:
		deeds = append(deeds, fmt.Sprintf("names node %d", after.leader))
	}
	if r.failed || r.news {
		w.ToLastNews = w.steps
	}
	for _, e := range r.effects {
		if in := &table.inputs[e.input]; e.action == wire.Send && in.broadcast {
			deeds = append(deeds, "broadcasts "+in.name)
		} else if e.action == wire.Send {
			deeds = append(deeds, fmt.Sprintf("sends %s to %d", in.name, in.node))
		}
	}
	in := &table.inputs[given.input]
	text := fmt.Sprintf("node %d %s", in.node, w.happening(in))
	if deeds != nil {
		text += "; it " + strings.Join(slices.Compact(deeds), ", ")
	}
	w.say(given.at, "%s", text)
}

func (w *scriptWriter) happening(in *input) string {
	switch in.kind {
	case wire.Receive:
		var fields []string
		for _, field := range w.model.Algorithm.Fields(election.Message{Kind: in.name, Data: []byte(in.data)}) {
			fields = append(fields, fmt.Sprintf("%s=%v", field.Name, field.Value))
		}
		return fmt.Sprintf("receives %s(%s) from %d", in.name, strings.Join(fields, " "), in.peer)
	case wire.Timer:
		return fmt.Sprintf("is woken by its timer %q", in.name)
	case wire.LinkUp:
		return fmt.Sprintf("learns that its link to %d is up", in.peer)
	case wire.LinkDown:
		return fmt.Sprintf("learns that its link to %d is down", in.peer)
	case wire.ValueChanged:
		return fmt.Sprintf("takes the value %v", in.value)
	}
	if in.incarnation > 0 {
		return "restarts"
	}
	return "starts"
}
