package scenariofile

import (
	"fmt"
	"slices"

	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/seed"
	"electsim/internal/units"
)

// Training is where the algorithms of one or more points are tuned.
type Training struct {
	// Point has the same algorithms and ranges as those points. Its seed is its own, so that none of its worlds
	// is ever reported.
	*Point
	// Where has the label of each swept key that `at` leaves alone.
	Where map[string]string
}

// readAt reads `tune.at`: the values that the trials have in place of the experiment's.
func (l *loader) readAt(at *value) error {
	l.apart = l.experiment.axes
	if at == nil {
		return nil
	}
	if at.form != mapping {
		return at.errorf("tune.at: write keys with values, such as {radio.loss: 10%%}, not %s", at.describe())
	}
	rest := l.experiment.clone()
	for _, f := range dottedFields(at, nil) {
		path := spellKey(splitKey(f.key))
		if slices.Contains(unsweepable, path[0]) {
			return f.at.errorf("tune.at: %v is the same for the whole experiment", path)
		}
		l.at = append(l.at, assignment{path, f.value})
		if err := rest.merge(path, f.value); err != nil {
			return err
		}
	}
	l.apart = nil
	for _, a := range rest.axes {
		if a.with == nil || rest.sweeps(a.with) {
			l.apart = append(l.apart, a)
			continue
		}
		follows, err := l.follower(a)
		if err != nil {
			return err
		}
		l.at = append(l.at, follows)
	}
	spelt := map[string]string{}
	for _, set := range l.at {
		spelt[set.path.String()] = labelOf(set.value, set.path.String())
		l.scenario.Tune.At = spelt
	}
	return nil
}

// dottedFields reads `radio: {loss: 10%}` as `radio.loss: 10%`. A block that makes a world stays whole, since it
// may replace one of another kind.
func dottedFields(block *value, prefix keyPath) []field {
	var fields []field
	for _, f := range block.fields {
		path := slices.Concat(prefix, splitKey(f.key))
		isWorld := slices.Contains([]string{"mobility", "topology"}, canonical(path.String()))
		if f.value.form == mapping && !isWorld {
			fields = append(fields, dottedFields(f.value, path)...)
		} else {
			fields = append(fields, field{path.String(), f.at, f.value})
		}
	}
	return fields
}

func (e *experiment) sweeps(path keyPath) bool {
	return slices.ContainsFunc(e.axes, func(a axis) bool { return e.same(a.path, path) })
}

// follower gives a swept key that moves with another the value that goes with that one's in `at`.
func (l *loader) follower(a axis) (assignment, error) {
	e := l.experiment
	leader := e.axes[slices.IndexFunc(e.axes, func(other axis) bool { return e.same(other.path, a.with) })]
	for _, set := range l.at {
		position := slices.Index(leader.labels, labelOf(set.value, leader.path.String()))
		if e.same(set.path, leader.path) && position >= 0 {
			return assignment{a.path, a.values[position]}, nil
		}
	}
	return assignment{}, e.tree.placeOf("tune.at").errorf("tune.at: %v moves with %v; give it a value too", a.path, a.with)
}

// train finds where a point is tuned. The tree is the point's own.
func (l *loader) train(p *Point, tree *value) error {
	where := map[string]string{}
	for i, a := range l.experiment.axes {
		if slices.ContainsFunc(l.apart, func(other axis) bool { return slices.Equal(other.path, a.path) }) {
			where[a.path.String()] = p.Labels[i]
		}
	}
	key := fmt.Sprintf("%q", where)
	if l.trainings[key] == nil {
		point, err := l.underAt(p, tree)
		if err != nil {
			return err
		}
		source := seed.Source{Seed: point.Settings.Seed}
		point.Settings.Seed = int64(source.Number("training", int(l.scenario.Tune.Seed)))
		l.trainings[key] = &Training{point, where}
	}
	p.Training = l.trainings[key]
	if !sameLabels(&Point{Algorithms: p.Algorithms}, &Point{Algorithms: p.Training.Algorithms}) ||
		!sameRanges(p, p.Training.Point) {
		return tree.placeOf("tune.at").errorf("tune.at: it must leave the algorithms, and what is tuned in them, as they " +
			"are in the experiment; to fix a value, set it outside `tune`")
	}
	if !l.sharesTrace && shareMotion(&p.Settings, &p.Training.Settings) {
		l.sharesTrace = true
		l.review.caveat(tree.placeOf("tune"), lang.Warning("tuned-on-reported-trace",
			"The algorithms are tuned on the trace on which they are compared, so their settings may suit it alone."))
	}
	return nil
}

// shareMotion reports whether runs under two settings can follow the same stretch of one trace.
func shareMotion(a, b *scenario.Settings) bool {
	inBoth := func(files units.List) bool {
		return slices.ContainsFunc(b.Mobility.Recordings(), func(other units.List) bool { return slices.Equal(files, other) })
	}
	return slices.ContainsFunc(a.Mobility.Recordings(), inBoth) &&
		a.Mobility.Offset[0] < b.Mobility.Offset[1]+b.Duration && b.Mobility.Offset[0] < a.Mobility.Offset[1]+a.Duration
}

// underAt returns a copy of a point with the values of `at`.
func (l *loader) underAt(p *Point, tree *value) (*Point, error) {
	if l.at == nil {
		return new(*p), nil
	}
	e := l.experiment.clone()
	e.tree, e.axes, e.inside = tree.withField("tune", &value{form: scalar, text: "off"}), nil, nil
	for _, set := range l.at {
		if err := e.merge(set.path, set.value); err != nil {
			return nil, err
		}
	}
	// Its repetitions are never run.
	defer func(runs float64) { l.size.runs = runs }(l.size.runs)
	sc, err := l.readPoints(e)
	if err != nil {
		return nil, fmt.Errorf("%w (under tune.at)", err)
	}
	for _, warning := range sc.Warnings {
		if !l.review.said[warning] {
			l.review.warnf("%s (under tune.at)", warning)
		}
	}
	return sc.Points[0], nil
}
