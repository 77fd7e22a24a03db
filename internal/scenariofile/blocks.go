package scenariofile

import (
	"slices"
	"strings"
)

// resolveBlocks makes the labels of swept blocks true where a flag or another axis replaces one of their keys.
// Blocks that this leaves alike become one.
func (e *experiment) resolveBlocks(r *review) {
	for i, a := range e.axes {
		resolved := axis{path: a.path, at: a.at, with: a.with}
		linked := a.with != nil || slices.ContainsFunc(e.axes, func(other axis) bool { return e.same(other.with, a.path) })
		for position, block := range a.values {
			e.warnOfDroppedKeys(r, a, block)
			label := a.labels[position]
			if shown := e.withoutReplacedKeys(r, a, block); shown != block {
				label = labelOf(shown, a.path.String())
			}
			if !linked && slices.Contains(resolved.labels, label) {
				r.warnf("%v: two values of the swept %v are now both %q, which is run once", block.place, a.path, label)
				continue
			}
			resolved.values, resolved.labels = append(resolved.values, block), append(resolved.labels, label)
		}
		e.axes[i] = resolved
	}
}

// below returns the part of a key that lies inside an axis, or nil.
func (e *experiment) below(a axis, key keyPath) keyPath {
	outer, inner := e.plain(a.path), e.plain(key)
	if len(inner) == len(outer) || !inner.within(outer) {
		return nil
	}
	return inner[len(outer):]
}

// withoutReplacedKeys returns a swept block with the values that flags give its keys, and without those that are swept.
func (e *experiment) withoutReplacedKeys(r *review, a axis, block *value) *value {
	replacements := slices.Clone(e.inside)
	for _, other := range e.axes {
		replacements = append(replacements, assignment{other.path, &value{place: other.at}})
	}
	for _, replacement := range replacements {
		key := e.below(a, replacement.path)
		if key == nil || !block.has(key.String()) {
			continue
		}
		// The same mistake comes up again, with its place, when the point is read.
		changed, err := block.with(key, replacement.value)
		if err == nil {
			r.warnf("%v: %v replaces the value that the swept blocks give it", replacement.value.place, replacement.path)
			block = changed
		}
	}
	return block
}

// warnOfDroppedKeys tells of keys that are written beside the sweep, and are lost since a swept block replaces theirs.
func (e *experiment) warnOfDroppedKeys(r *review, a axis, block *value) {
	beside, found := e.tree.nearest(e.plain(a.path))
	if !found || block.form != mapping || !sameKind(beside, block) {
		return
	}
	var dropped []string
	for _, f := range beside.fields {
		key := slices.Concat(a.path, keyPath{f.key})
		setLater := slices.ContainsFunc(e.axes, func(other axis) bool { return e.same(other.path, key) }) ||
			slices.ContainsFunc(e.inside, func(flag assignment) bool { return e.same(flag.path, key) })
		if block.fieldIndex(f.key) < 0 && f.value.form != empty && !sameKey(f.key, "label") && !setLater {
			dropped = append(dropped, key.String())
		}
	}
	if dropped != nil {
		r.warnf("%v: this swept block replaces the whole of %v, and so drops %s (%v); repeat what it should keep",
			block.place, a.path, strings.Join(dropped, ", "), beside.place)
	}
}
