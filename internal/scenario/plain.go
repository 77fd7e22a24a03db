package scenario

import (
	"fmt"
	"reflect"

	"electsim/internal/lang"
	"electsim/internal/units"
)

// Plain is a setting as a column of data: a float64 in SI units, a bool or a string.
type Plain struct {
	Key   string
	Value any
}

// Plain lists the settings that act, for programs. An interval gives its middle, and its ends under .low and .high.
// An area gives the side of a square as large, and its own sides under .width and .height. A period that is off is 0.
func (d Description) Plain() []Plain {
	var all []Plain
	for _, k := range allKeys() {
		if !k.acts(&d) {
			continue
		}
		value, stated := k.value(&d.Settings), k.state(lang.English, &d.Settings)
		switch {
		case k.name == "mobility.area" && stated.Numeric:
			all = append(all, Plain{k.name, stated.Number},
				Plain{k.name + ".width", value.Index(0).Float()}, Plain{k.name + ".height", value.Index(1).Float()})
		case k.name == "mobility.trace" || k.name == "mobility.traces":
			all = append(all, Plain{k.name, stated.Value})
		case k.unit == megabits:
			all = append(all, Plain{k.name, stated.SI()})
		default:
			all = append(all, plain(k.name, value)...)
		}
	}
	for i, fault := range d.Settings.Faults {
		name := Subkey("faults", i)
		at := [2]units.Duration{fault.At, max(fault.At, fault.Latest)}
		all = append(all, plain(name+".at", reflect.ValueOf(at))...)
		fault.At, fault.Latest = 0, 0
		for field, value := range reflect.ValueOf(fault).Fields() {
			if !value.IsZero() {
				all = append(all, plain(name+"."+tagName(field), value)...)
			}
		}
	}
	return all
}

func plain(name string, value reflect.Value) []Plain {
	value = reflect.Indirect(value)
	_, isRule := reflect.New(value.Type()).Interface().(RuleOrList)
	switch kind := value.Kind(); {
	case value.CanInt() || value.CanFloat():
		return []Plain{{name, magnitude(value)}}
	case kind == reflect.Bool:
		return []Plain{{name, value.Bool()}}
	case kind == reflect.Array && value.Len() == 2:
		low, high := magnitude(value.Index(0)), magnitude(value.Index(1))
		return []Plain{{name, (low + high) / 2}, {name + ".low", low}, {name + ".high", high}}
	case kind == reflect.Struct && !isRule:
		var parts []Plain
		for field, part := range value.Fields() {
			parts = append(parts, plain(fmt.Sprint(name, ".", tagName(field)), part)...)
		}
		return parts
	}
	return []Plain{{name, spell(lang.English, value)}}
}
