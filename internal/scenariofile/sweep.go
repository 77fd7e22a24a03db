package scenariofile

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/scenario"
)

// axis is one swept key.
type axis struct {
	path   keyPath
	at     place
	values []*value
	labels []string
	// with is the swept key that this one moves with, or nil if it is a dimension of its own.
	with keyPath
}

// unsweepable are the keys that belong to the whole experiment.
var unsweepable = []string{
	"name", "title", "repetitions", "baseline", "report", "counterexample", "sweep", "studies", "robustness", "tune",
}

// readAxes takes `radio: {range: [...]}` as it takes `radio.range: [...]`.
func readAxes(sweep *value, prefix keyPath) ([]axis, error) {
	if sweep == nil || sweep.form == empty {
		return nil, nil
	}
	if sweep.form != mapping {
		return nil, sweep.errorf("sweep: expected keys with lists, such as {nodes: [5, 10]}, not %s", sweep.describe())
	}
	var axes []axis
	for _, f := range sweep.fields {
		more, err := readAxis(slices.Concat(prefix, splitKey(f.key)), f.at, f.value)
		if err != nil {
			return nil, err
		}
		axes = append(axes, more...)
	}
	return axes, nil
}

func readAxis(path keyPath, at place, written *value) ([]axis, error) {
	a := axis{path: spellKey(path), at: at}
	if written.fieldIndex("with") >= 0 {
		var linked struct {
			With   string `json:"with"`
			Values *value `json:"values"`
		}
		if err := decode(written, subkey("sweep", path), &linked); err != nil {
			return nil, err
		}
		if linked.With == "" || linked.Values == nil {
			return nil, at.errorf("sweep: write it like %v: {with: nodes, values: [500, 707]}", path)
		}
		a.with, written = splitKey(linked.With), linked.Values
	} else if written.form == mapping {
		return readAxes(written, path)
	}
	a.values = written.asList()
	if written.form == empty || len(a.values) == 0 {
		return nil, at.errorf("sweep: %v has no values", path)
	}
	names := []string{"use", "label", "name"}
	namesAlgorithm := a.path[0] == "algorithms" && (len(path) < 3 || slices.Contains(names, canonical(path[2])))
	if slices.Contains(unsweepable, a.path[0]) || namesAlgorithm {
		return nil, at.errorf("sweep: %v is the same for the whole experiment and cannot be swept", path)
	}
	seen := map[string]bool{}
	for _, v := range a.values {
		label := labelOf(v, a.path.String())
		if given := v.child("label"); given != nil {
			if err := checkLabel(label, given.place); err != nil {
				return nil, err
			}
		}
		if seen[label] && a.with == nil {
			return nil, v.errorf("sweep: %v has %q twice; blocks can be told apart by a `label`", path, label)
		}
		seen[label] = true
		a.labels = append(a.labels, label)
	}
	return []axis{a}, nil
}

// spellKey gives a key the spelling of its column. Labels and ns-3's names keep theirs.
func spellKey(path keyPath) keyPath {
	spelt := slices.Clone(path)
	for i, name := range path {
		if i == 0 || spelt[i-1] != "algorithms" && spelt[i-1] != "attributes" {
			spelt[i] = canonical(name)
		}
	}
	return spelt
}

// labelOf spells a swept value for tables: as written, but with no unit on a number.
func labelOf(v *value, key string) string {
	var parts []string
	switch v.form {
	case empty:
		return "default"
	case list:
		for _, item := range v.items {
			parts = append(parts, labelOf(item, key))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case mapping:
		if label := v.child("label"); label != nil {
			return label.text
		}
		for _, f := range v.fields {
			if f.value.form != empty {
				parts = append(parts, blockLabel(f))
			}
		}
		return cmp.Or(strings.Join(parts, " "), "default")
	}
	if quantity := scenario.Quantity(key); quantity != nil {
		if number, err := quantity.Parse(v.text); err == nil {
			return strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
	return v.text
}

func blockLabel(f field) string {
	switch key := canonical(f.key); {
	case key == "model" || key == "shape":
		return f.value.text
	case key == "trace" && f.value.form == scalar:
		return filepath.Base(f.value.text)
	case key == "traces" && f.value.form == list:
		var names []string
		for _, item := range f.value.items {
			names = append(names, filepath.Base(labelOf(item, key)))
		}
		return strings.Join(names, "+")
	default:
		return fmt.Sprintf("%s=%s", key, labelOf(f.value, key))
	}
}

// assignment gives a key a value, from a flag or a sweep.
type assignment struct {
	path  keyPath
	value *value
}

func (a assignment) apply(tree *value) (*value, error) {
	path, err := byPosition(a.path, tree)
	if err == nil {
		tree, err = tree.with(path, a.value)
	}
	if err != nil {
		return nil, a.value.errorf("%v: %w", a.path, err)
	}
	return spellOutAlgorithms(tree), nil
}

// experiment is a file under its flags, with the sweep taken out but not yet expanded.
type experiment struct {
	tree *value
	axes []axis
	// inside are flags that reach into a swept block, and so come after the sweep.
	inside []assignment
	// inherited is the file's top level, if this is a study.
	inherited *value
	// variesHelloOnly means that link.hello changes the period of hellos, and asks for none where there were none.
	variesHelloOnly bool
}

// leader returns the index of the axis that decides an axis's position: its own, unless it moves with another.
// It is -1 if that other is not swept.
func (e *experiment) leader(index int) int {
	with := e.axes[index].with
	if with == nil {
		return index
	}
	return slices.IndexFunc(e.axes, func(a axis) bool { return a.with == nil && e.same(a.path, with) })
}

func (e *experiment) checkLink(index int) error {
	a, leader := e.axes[index], e.leader(index)
	if leader < 0 {
		return a.at.errorf("sweep: %v moves with %v, which has no list of its own in the sweep", a.path, a.with)
	}
	if other := e.axes[leader]; len(other.values) != len(a.values) {
		return a.at.errorf("sweep: %v has %d values, but moves with %v, which has %d",
			a.path, len(a.values), other.path, len(other.values))
	}
	return nil
}

// measure checks the axes, and counts their combinations and the values in each.
func (e *experiment) measure() (points, size int, err error) {
	points = 1
	for _, f := range e.tree.fields {
		size += f.value.size
	}
	for i, a := range e.axes {
		if slices.ContainsFunc(e.axes[:i], func(other axis) bool { return e.same(a.path, other.path) }) {
			return 0, 0, a.at.errorf("sweep: %v is swept twice", a.path)
		}
		if err := e.checkLink(i); err != nil {
			return 0, 0, err
		}
		if a.with == nil {
			points *= len(a.values)
		}
		if points > maxPoints {
			return 0, 0, a.at.errorf("sweep: more combinations than the limit of %d", maxPoints)
		}
		size += slices.MaxFunc(a.values, func(x, y *value) int { return x.size - y.size }).size
		if points*size > maxSweptValues {
			return 0, 0, a.at.errorf("sweep: the combinations hold more than the limit of %d values in all", maxSweptValues)
		}
	}
	return points, size, nil
}

// combination returns the index-th point's tree and labels. The last axis changes fastest.
func (e *experiment) combination(index int) (tree *value, labels []string, err error) {
	labels = make([]string, len(e.axes))
	assignments := slices.Clone(e.inside)
	positions := make([]int, len(e.axes))
	for i, a := range slices.Backward(e.axes) {
		if a.with == nil {
			positions[i] = index % len(a.values)
			index /= len(a.values)
		}
	}
	for i, a := range slices.Backward(e.axes) {
		position := positions[e.leader(i)]
		labels[i] = a.labels[position]
		assignments = append(assignments, assignment{a.path, a.values[position]})
	}
	// A block comes before the keys inside it.
	slices.SortStableFunc(assignments, func(a, b assignment) int { return cmp.Compare(len(a.path), len(b.path)) })
	tree = e.tree
	for _, a := range assignments {
		if tree, err = a.apply(tree); err != nil {
			return nil, nil, err
		}
	}
	return tree, labels, nil
}
