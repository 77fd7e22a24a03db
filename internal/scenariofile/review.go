package scenariofile

import (
	"fmt"
	"slices"
	"strconv"

	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/trace"
	"electsim/internal/units"
)

// review gathers what is possible but looks unintended, over all the points of a sweep.
type review struct {
	scenario *Scenario
	said     map[string]bool
	// idle holds the swept keys that no point so far has used, with the reason.
	idle map[string]string
	// examined keeps a long trace from being examined again for every point, and holds its warnings.
	examined map[traceUse][]lang.Message
	// starts does the same for the mobility models that must start connected.
	starts map[string][]lang.Message
}

type traceUse struct {
	trace           *trace.Trace
	start, duration units.Duration
	radioRange      float64
	nodes           int
}

func newReview(sc *Scenario) review {
	r := review{sc, map[string]bool{}, map[string]string{}, map[traceUse][]lang.Message{}, map[string][]lang.Message{}}
	for _, key := range sc.SweptKeys {
		r.idle[key] = ""
	}
	return r
}

// add appends the lines that have not been said yet.
func (r *review) add(to *[]string, lines ...string) {
	for _, line := range lines {
		if !r.said[line] {
			r.said[line] = true
			*to = append(*to, line)
		}
	}
}

func (r *review) warnf(format string, args ...any) {
	r.add(&r.scenario.Warnings, fmt.Sprintf(format, args...))
}

func (r *review) caveat(at place, caveat lang.Message) {
	r.warnf("%v: %v", at, caveat)
	r.scenario.Caveats = append(r.scenario.Caveats, caveat)
}

func (r *review) point(p *Point, tree *value, dropped []scenario.Unused) {
	r.unusedSettings(tree, dropped)
	r.faults(p, tree)
	s := &p.Settings
	p.Caveats = append(p.Caveats, r.connectedStart(p, tree)...)
	for _, t := range p.extremes {
		for _, warning := range r.trace(p, t) {
			if !slices.ContainsFunc(p.Caveats, func(said lang.Message) bool { return said.String() == warning.String() }) {
				p.Caveats = append(p.Caveats, warning)
			}
		}
	}
	r.overlap(p, tree)
	r.lockstep(p, tree)
	if all := p.ImpliedNodes(); p.Traces != nil && s.Nodes < all {
		r.warnf("%v: `nodes` keeps only the first of the trace's %d nodes; leave it out to use them all",
			tree.placeOf("nodes"), all)
	}
}

// pointCaveat warns now, and again in the report.
func (r *review) pointCaveat(p *Point, at place, caveat lang.Message) {
	r.warnf("%v: %v", at, caveat)
	p.Caveats = append(p.Caveats, caveat)
}

// overlap warns where the drawn offsets cannot give each repetition a stretch of the trace to itself.
func (r *review) overlap(p *Point, tree *value) {
	spec := p.Settings.Mobility
	if p.Traces == nil || !spec.Offset.Drawn() {
		return
	}
	if fit := spec.SeparateRuns(p.Settings.Duration); fit < r.scenario.Repetitions {
		r.pointCaveat(p, tree.placeOf("mobility.offset"), lang.Warning("overlapping-motion",
			"The offsets leave room for %d of the %d repetitions without overlap. The repetitions share stretches of "+
				"motion, so their intervals hold for this part of the recording and not for such traffic in general.",
			fit, r.scenario.Repetitions))
	}
}

// lockstep warns where an algorithm's broadcasts go on the air with no random wait.
func (r *review) lockstep(p *Point, tree *value) {
	unjittered := func(choice scenario.Choice) bool { return p.Settings.For(choice).Link.Jitter == 0 }
	if p.Settings.Radio.Can().Frames && slices.ContainsFunc(p.Algorithms, unjittered) {
		r.pointCaveat(p, tree.placeOf("link.jitter"), lang.Warning("no-jitter",
			"With link.jitter at 0, neighbours repeat a broadcast at the same instant and their frames collide. "+
				"Losses and times then come from that, and not from the algorithm."))
	}
}

// trace returns the warnings about one of a point's traces, and says them if they are new.
func (r *review) trace(p *Point, t *trace.Trace) []lang.Message {
	s := &p.Settings
	use := traceUse{t, s.Start, s.Duration, s.Radio.Range, s.Nodes}
	if warnings, known := r.examined[use]; known {
		return warnings
	}
	ofRun := t.RunWarnings(t.World().First(s.Nodes), s.Start.Std(), s.Duration.Std(), s.Radio.Range)
	r.examined[use] = slices.Concat(t.Warnings, ofRun)
	r.add(&r.scenario.Notes, t.Notes...)
	for _, warning := range r.examined[use] {
		r.warnf("%v", warning)
	}
	r.numberedNames(p, t)
	return r.examined[use]
}

func (r *review) unusedSettings(tree *value, dropped []scenario.Unused) {
	for key := range r.idle {
		index := slices.IndexFunc(dropped, func(u scenario.Unused) bool { return splitKey(key).within(splitKey(u.Key)) })
		if index >= 0 {
			r.idle[key] = dropped[index].Reason
		} else {
			delete(r.idle, key)
		}
	}
	where := ""
	if len(r.scenario.SweptKeys) > 0 {
		where = " in some or all of the sweep"
	}
	for _, u := range dropped {
		if u.Changed {
			r.warnf("%v: %s is ignored%s: %s", tree.placeOf(u.Key), u.Key, where, u.Reason)
		}
	}
}

func (r *review) faults(p *Point, tree *value) {
	s := &p.Settings
	for i, fault := range s.Faults {
		if fault.At >= s.Duration {
			r.warnf("%v: the fault at %v never strikes in a run of %v", tree.placeOf(subkey("faults", i)), fault.At, s.Duration)
		} else if fault.Latest >= s.Duration {
			r.warnf("%v: the fault may be drawn as late as %v, and then never strikes in a run of %v",
				tree.placeOf(subkey("faults", i)), fault.Latest, s.Duration)
		}
		if fault.Value != nil && s.Values.Merit() {
			r.warnf("%v: under `values: merit` the formula replaces this value within a second",
				tree.placeOf(subkey("faults", i)))
		}
		if fault.Value != nil && s.Values.Battery() {
			r.warnf("%v: under `values: battery` the next sample of the charge replaces this value",
				tree.placeOf(subkey("faults", i)))
		}
	}
	if s.Lossy() && !s.Radio.Can().Frames && s.Link.Reliable {
		r.add(&r.scenario.Notes, "on the ideal radio, loss spares unicasts to neighbours unless `link.reliable` is false")
	}
}

// numberedNames warns where a trace's name for one node is the id of another.
func (r *review) numberedNames(p *Point, t *trace.Trace) {
	refs := slices.Clone(p.Settings.Initiators.List)
	for _, fault := range p.Settings.Faults {
		refs = append(refs, fault.Nodes()...)
	}
	tracks := t.Outline.First(p.Settings.Nodes).Tracks
	for _, ref := range refs {
		number, numberErr := strconv.Atoi(string(ref))
		id, err := scenario.FindNode(ref, tracks, len(tracks))
		if numberErr == nil && err == nil && number != id && number < len(tracks) {
			r.warnf("node %s is taken to be the one that the trace names so, whose id is %d", ref, id)
		}
	}
}

// finish refuses an axis whose rows would all be the same experiment under different labels.
func (r *review) finish(e *experiment) error {
	for _, a := range e.axes {
		if reason, idle := r.idle[a.path.String()]; idle && len(a.values) > 1 {
			return a.at.errorf("sweep: %v would change nothing: %s; drop it with --set sweep.%[1]v=null", a.path, reason)
		}
	}
	r.reach(e)
	return nil
}
