package scenariofile

import (
	"path/filepath"
	"slices"
)

func newExperiment(tree *value) (*experiment, error) {
	axes, err := readAxes(tree.child("sweep"), nil)
	return &experiment{tree: spellOutAlgorithms(tree.without("sweep")), axes: axes}, err
}

func (e *experiment) clone() *experiment {
	copied := *e
	copied.axes, copied.inside = slices.Clone(e.axes), slices.Clone(e.inside)
	return &copied
}

// change applies the flags.
func (e *experiment) change(flags changes) error {
	if err := e.useTraces(flags.traces, flags.tracesAt); err != nil {
		return err
	}
	for _, set := range flags.sets {
		if err := e.set(set); err != nil {
			return err
		}
	}
	return nil
}

// forget removes top-level keys, and whatever sweeps them.
func (e *experiment) forget(keys ...string) {
	e.tree = e.tree.without(keys...)
	e.axes = slices.DeleteFunc(e.axes, func(a axis) bool { return slices.Contains(keys, a.path[0]) })
	e.inside = slices.DeleteFunc(e.inside, func(a assignment) bool { return slices.Contains(keys, canonical(a.path[0])) })
}

func (e *experiment) useTraces(paths []string, at place) error {
	if len(paths) == 0 {
		return nil
	}
	e.forget("mobility", "topology", "nodes")
	traces := axis{path: keyPath{"mobility"}, at: at}
	for i, path := range paths {
		if slices.Contains(paths[:i], path) {
			return traces.at.errorf("%s is given twice", path)
		}
		label := filepath.Base(path)
		if slices.ContainsFunc(paths, func(other string) bool { return other != path && filepath.Base(other) == label }) {
			label = filepath.ToSlash(path)
		}
		block := (&value{place: traces.at}).withField("trace", &value{place: traces.at, form: scalar, text: path})
		traces.values, traces.labels = append(traces.values, block), append(traces.labels, label)
	}
	if len(paths) == 1 {
		e.tree = e.tree.withField("mobility", traces.values[0])
	} else {
		e.axes = slices.Insert(e.axes, 0, traces)
	}
	return nil
}

// plain gives the several spellings of an algorithm's parameter one form. A wrong key stays as it is.
func (e *experiment) plain(path keyPath) keyPath {
	if plain, err := byPosition(path, e.tree); err == nil {
		return plain
	}
	return path
}

func (e *experiment) same(a, b keyPath) bool {
	a, b = e.plain(a), e.plain(b)
	return len(a) == len(b) && a.within(b)
}

// makeRoom lets a flag that gives one kind of world take the place of the other kind.
func (e *experiment) makeRoom(path keyPath) {
	other, isWorld := map[string]string{"mobility": "topology", "topology": "mobility"}[canonical(path[0])]
	if isWorld {
		e.forget(other)
	}
}

func (e *experiment) set(a assignment) (err error) {
	if sameKey(a.path[0], "sweep") {
		return e.setSweep(a.path[1:], a.value)
	}
	if a.value.form != empty {
		e.makeRoom(a.path)
	}
	path := e.plain(a.path)
	e.axes = slices.DeleteFunc(e.axes, func(swept axis) bool {
		key := e.plain(swept.path)
		if !key.within(path) {
			return false
		}
		_, given := a.value.nearest(key[len(path):])
		return given || a.value.form == empty
	})
	e.inside = slices.DeleteFunc(e.inside, func(earlier assignment) bool { return e.plain(earlier.path).within(path) })
	if slices.ContainsFunc(e.axes, func(swept axis) bool { return path.within(e.plain(swept.path)) }) {
		e.inside = append(e.inside, a)
		return nil
	}
	e.tree, err = a.apply(e.tree)
	return err
}

// setSweep replaces the whole sweep, or adds, replaces or removes one axis.
func (e *experiment) setSweep(path keyPath, written *value) (err error) {
	var axes []axis
	if len(path) == 0 {
		e.axes = nil
		axes, err = readAxes(written, nil)
	} else if written.form != empty {
		axes, err = readAxis(path, written.place, written)
	} else {
		e.axes = slices.DeleteFunc(e.axes, func(a axis) bool { return e.same(a.path, path) })
	}
	for _, added := range axes {
		e.makeRoom(added.path)
		if index := slices.IndexFunc(e.axes, func(a axis) bool { return e.same(a.path, added.path) }); index >= 0 {
			e.axes[index] = added
		} else {
			e.axes = append(e.axes, added)
		}
	}
	return err
}
