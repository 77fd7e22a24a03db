package scenario

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"electsim/internal/lang"
	"electsim/internal/units"
)

// key is all that is known of one setting. The loader, the key tables in docs/, the report's table of parameters and
// its method paragraph read this row and nothing else.
type key struct {
	// name is the dotted key. It finds the field of Settings, by the fields' json tags.
	name  string
	title lang.Message
	// unit is that of a bare number, and quantity holds the other units in which it may be written.
	unit     string
	quantity units.Quantity

	// A key has at most one of these three kinds of default. With none, it is the field's zero value.
	// Only the keys of the first release have usual or derived, which are stored, and so are part of every run's name.
	usual any
	// derived depends on other settings, and is nil where there is none.
	derived func(*Settings) any
	// zeroMeans is stored as the zero value, which `omitzero` keeps out of the run's name.
	zeroMeans any

	// The bounds hold for a number, and for each end of an interval. Nil is no bound.
	above, min, max any
	// choices are the words allowed, in lower case.
	choices []string
	// check finds what bounds and choices cannot.
	check func(*Description) error

	// when lists what must hold for the setting to act.
	when []condition
	// builtInRadio marks a setting that an own ns-3 program decides for itself.
	builtInRadio bool
	// inEffect gives the value that reports state, where another key can imply it.
	inEffect func(*Settings) any

	// clause completes its block's sentence in the method, with the value for %s. A field at zero goes unsaid.
	clause lang.Message
	// intervalClause takes its place where the value is an interval.
	intervalClause lang.Message
	// words replace the value and the clause for some values, by their spelling in a scenario.
	words map[string]word

	// doc is the meaning in Markdown, and docDefault replaces the default there.
	doc, docDefault string
}

// word is a value as readers see it. Either part may be left out.
type word struct{ value, clause lang.Message }

// condition is something that must hold for a setting to act.
type condition struct {
	holds func(*Description) bool
	// otherwise is the warning for a setting that is given in vain, which then goes back to its default.
	// Without one the setting is stored as written, and only left out of reports.
	otherwise string
}

// block is a group of keys with one table in the docs and one sentence in the method.
type block struct {
	name            string
	title, sentence lang.Message
	keys            []key
}

// blocks are in the order of the table of parameters. A key's conditions may look at the keys before it.
var blocks = []*block{
	&runKeys, &mobilityKeys, &traceKeys, &topologyKeys, &radioKeys, &linkKeys, &energyKeys,
	&sensorKeys, &trafficKeys, &limitKeys,
}

func allKeys() []*key {
	var all []*key
	for _, b := range blocks {
		for i := range b.keys {
			all = append(all, &b.keys[i])
		}
	}
	return all
}

// field finds the key's place in the settings. It is not valid where the settings lack the key's block.
func (k *key) field(s *Settings) reflect.Value {
	found := reflect.ValueOf(s)
	for name := range strings.SplitSeq(k.name, ".") {
		found = reflect.Indirect(found)
		if !found.IsValid() {
			break
		}
		found = fieldByTag(found, name)
	}
	return found
}

// tagNames holds each struct type's json names, in the order of its fields. Reading tags is slow.
var tagNames sync.Map

func fieldByTag(structure reflect.Value, name string) reflect.Value {
	names, known := tagNames.Load(structure.Type())
	if !known {
		var read []string
		for field := range structure.Type().Fields() {
			read = append(read, tagName(field))
		}
		names, _ = tagNames.LoadOrStore(structure.Type(), read)
	}
	i := slices.Index(names.([]string), name)
	if i < 0 {
		panic("no field of " + structure.Type().String() + " has the json name " + name)
	}
	return structure.Field(i)
}

func tagName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// typed converts a constant of a row, or nil, to the type of its field.
func typed(constant any, field reflect.Value) reflect.Value {
	if constant == nil {
		return reflect.Zero(field.Type())
	}
	return reflect.ValueOf(constant).Convert(field.Type())
}

// unmet returns the first condition that keeps the setting from acting, or nil.
func (k *key) unmet(d *Description) *condition {
	index := slices.IndexFunc(k.when, func(c condition) bool { return !c.holds(d) })
	if index < 0 {
		return nil
	}
	return &k.when[index]
}

func (k *key) acts(d *Description) bool {
	return k.field(&d.Settings).IsValid() && k.unmet(d) == nil && (!k.builtInRadio || !d.OwnRadio)
}

// lastName is a dotted key's last part that is no position in a list.
func lastName(dotted string) string {
	for _, name := range slices.Backward(strings.Split(dotted, ".")) {
		if strings.Trim(name, "0123456789") != "" {
			return Canonical(name)
		}
	}
	return ""
}

// findKey returns the row of a dotted key or, failing that, the first with the same last name. That gives the keys
// of faults and of an algorithm's own link their units.
func findKey(dotted string) *key {
	// The fault radio_loss has the units of radio.loss.
	all, last := allKeys(), strings.Replace(lastName(dotted), "radio_", "radio.", 1)
	index := slices.IndexFunc(all, func(k *key) bool { return k.name == Canonical(dotted) })
	if index < 0 {
		index = slices.IndexFunc(all, func(k *key) bool { return k.name == last || strings.HasSuffix(k.name, "."+last) })
	}
	if index < 0 {
		return nil
	}
	return all[index]
}

// Quantity says which units the numbers under a dotted key may carry.
func Quantity(dotted string) units.Quantity {
	if k := findKey(dotted); k != nil {
		return k.quantity
	}
	return nil
}

// Home names the one block that has a key of this name, or returns "".
func Home(name string) string {
	var homes []string
	for _, k := range allKeys() {
		if home, found := strings.CutSuffix(k.name, "."+Canonical(name)); found {
			homes = append(homes, home)
		}
	}
	if len(homes) != 1 {
		return ""
	}
	return homes[0]
}
