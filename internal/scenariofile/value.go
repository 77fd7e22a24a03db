package scenariofile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/scenario"
)

// place is where something was written: a file and line, or a flag.
type place struct {
	source string
	// line is 0 in a flag.
	line int
}

func (p place) String() string {
	if p.line == 0 {
		return p.source
	}
	return fmt.Sprintf("%s:%d", p.source, p.line)
}

func (p place) errorf(format string, args ...any) error {
	return badinput.Mark(&placedError{p, fmt.Errorf(format, args...)})
}

type placedError struct {
	at    place
	cause error
}

func (e *placedError) Error() string { return fmt.Sprintf("%v: %v", e.at, e.cause) }
func (e *placedError) Unwrap() error { return e.cause }

// withoutPlace gives an error's text for readers who do not have the file.
func withoutPlace(err error) string {
	if placed, ok := errors.AsType[*placedError](err); ok {
		return placed.cause.Error()
	}
	return err.Error()
}

type form int

const (
	empty form = iota
	scalar
	list
	mapping
)

// value is YAML that remembers where it came from, so that a message about a combination of
// file, sweep and flags can point at the part to mend. Values are shared and never changed.
type value struct {
	place
	form form
	// text is a scalar as written: what it means depends on the key that it is given for.
	text   string
	items  []*value
	fields []field
	// size counts this value and all below it, aliases written out.
	size int
}

type field struct {
	key   string
	at    place
	value *value
}

func sameKey(a, b string) bool { return canonical(a) == canonical(b) }

// keyIndex prefers the exact spelling, since a-b and a_b can both be labels.
func keyIndex(keys []string, key string) int {
	if index := slices.Index(keys, key); index >= 0 {
		return index
	}
	return slices.IndexFunc(keys, func(other string) bool { return sameKey(other, key) })
}

// keyPath is a dotted key, split.
type keyPath []string

func splitKey(key string) keyPath { return strings.Split(strings.TrimSpace(key), ".") }

func (k keyPath) String() string { return strings.Join(k, ".") }

// within reports whether k is outer or lies below it.
func (k keyPath) within(outer keyPath) bool {
	return len(k) >= len(outer) && slices.EqualFunc(k[:len(outer)], outer, sameKey)
}

func (v *value) fieldIndex(key string) int {
	return slices.IndexFunc(v.fields, func(f field) bool { return sameKey(f.key, key) })
}

// child returns nil where the key is absent or has no value.
func (v *value) child(key string) *value {
	if index := v.fieldIndex(key); index >= 0 && v.fields[index].value.form != empty {
		return v.fields[index].value
	}
	if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(v.items) {
		return v.items[index]
	}
	return nil
}

// nearest follows a key as far as it was written.
func (v *value) nearest(path keyPath) (found *value, whole bool) {
	for _, key := range path {
		next := v.child(key)
		if next == nil {
			return v, false
		}
		v = next
	}
	return v, true
}

func (v *value) has(key string) bool {
	_, whole := v.nearest(splitKey(key))
	return whole
}

func (v *value) placeOf(key string) place {
	found, _ := v.nearest(splitKey(key))
	return found.place
}

// with returns a copy that has replacement at path.
func (v *value) with(path keyPath, replacement *value) (*value, error) {
	if len(path) == 0 {
		return replacement, nil
	}
	key, below := path[0], v.child(path[0])
	switch {
	case v.form == scalar:
		return nil, fmt.Errorf("%q is a single value, and has no key %q", v.text, key)
	case v.form == list && below == nil:
		return nil, fmt.Errorf("%q is not a position in a list of %d; they count from 0", key, len(v.items))
	case below == nil && replacement.form == empty && len(path) > 1:
		return v, nil
	case below == nil:
		below = &value{place: replacement.place, form: mapping}
	}
	below, err := below.with(path[1:], replacement)
	if err != nil {
		return nil, err
	}
	if v.form != list {
		return v.withField(key, below), nil
	}
	changed := *v
	changed.items = slices.Clone(v.items)
	index, _ := strconv.Atoi(key) // child has read it
	changed.items[index] = below
	return &changed, nil
}

func (v *value) withField(key string, replacement *value) *value {
	changed := *v
	changed.form, changed.fields = mapping, slices.Clone(v.fields)
	if index := v.fieldIndex(key); index >= 0 {
		changed.fields[index].value = replacement
	} else {
		changed.fields = append(changed.fields, field{key, replacement.place, replacement})
	}
	return &changed
}

func (v *value) without(keys ...string) *value {
	changed := *v
	changed.fields = slices.DeleteFunc(slices.Clone(v.fields), func(f field) bool {
		return slices.Contains(keys, canonical(f.key))
	})
	return &changed
}

// asList lets one value stand for a list of one.
func (v *value) asList() []*value {
	if v.form == list {
		return v.items
	}
	return []*value{v}
}

func (v *value) describe() string {
	return [...]string{empty: "nothing", scalar: strconv.Quote(v.text), list: "a list", mapping: "a block of keys"}[v.form]
}

func canonical(key string) string { return scenario.Canonical(key) }

func subkey(key string, name any) string { return scenario.Subkey(key, name) }
