package scenariofile

import (
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// decode stores v in what target points to, by the names in its json tags. Whatever v leaves
// out keeps the value that it had. The key is v's own, for messages.
func decode(v *value, key string, target any) error {
	return decodeInto(v, key, reflect.ValueOf(target).Elem())
}

func decodeInto(v *value, key string, target reflect.Value) error {
	switch custom := target.Addr().Interface().(type) {
	case **value:
		*custom = v
		return nil
	case *scenario.Fault:
		return decodeFault(v, key, custom)
	case scenario.RuleOrList:
		return decodeRuleOrList(v, key, custom)
	case encoding.TextUnmarshaler:
		return decodeScalar(v, key, func(text string) error { return custom.UnmarshalText([]byte(text)) })
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return decodeInto(v, key, target.Elem())
	case reflect.Struct:
		return decodeStruct(v, key, target)
	case reflect.Map:
		return decodeMap(v, key, target)
	case reflect.Slice, reflect.Array:
		return decodeList(v, key, target)
	default:
		return decodeScalar(v, key, func(text string) error { return setScalar(text, scenario.Quantity(key), target) })
	}
}

func decodeStruct(v *value, key string, target reflect.Value) error {
	var names []string
	var indexes [][]int
	for _, member := range reflect.VisibleFields(target.Type()) {
		if name, _, _ := strings.Cut(member.Tag.Get("json"), ","); name != "" && name != "-" {
			names, indexes = append(names, name), append(indexes, member.Index)
		}
	}
	if v.form != mapping {
		return v.errorf("%s: expected a block of keys (%s), not %s", key, strings.Join(names, ", "), v.describe())
	}
	for _, f := range v.fields {
		index := slices.Index(names, canonical(f.key))
		if index < 0 {
			return f.at.errorf("unknown key %q; %s", subkey(key, f.key), keyAdvice(f.key, names))
		}
		if f.value.form == empty {
			continue
		}
		if err := decodeInto(f.value, subkey(key, names[index]), target.FieldByIndex(indexes[index])); err != nil {
			return err
		}
	}
	return nil
}

func keyAdvice(key string, names []string) string {
	block, rest, dotted := strings.Cut(key, ".")
	switch {
	case strings.Contains(key, ":"):
		return "put a space after the colon"
	case dotted && slices.Contains(names, canonical(block)):
		return fmt.Sprintf("dotted keys are for `sweep` and --set, so write `%s: {%s: ...}`", block, rest)
	case !dotted && scenario.Home(key) != "":
		return fmt.Sprintf("it belongs under `%s`", scenario.Home(key))
	case sameKey(key, "lang"):
		return "it belongs under `report`"
	}
	return badinput.Suggest(key, names)
}

func decodeMap(v *value, key string, target reflect.Value) error {
	// Columns may be written as their flag and the hints spell them.
	if columns, ok := target.Addr().Interface().(*mobility.Columns); ok && v.form == scalar {
		return decodeScalar(v, key, columns.Set)
	}
	if v.form != mapping {
		return v.errorf("%s: expected a block of keys, not %s", key, v.describe())
	}
	for _, f := range v.fields {
		element := reflect.New(target.Type().Elem()).Elem()
		if err := decodeInto(f.value, subkey(key, f.key), element); err != nil {
			return err
		}
		if target.IsNil() {
			target.Set(reflect.MakeMap(target.Type()))
		}
		target.SetMapIndex(reflect.ValueOf(f.key).Convert(target.Type().Key()), element)
	}
	return nil
}

// decodeList lets one value stand for a list of one, or for both ends of an interval.
func decodeList(v *value, key string, target reflect.Value) error {
	items := v.asList()
	switch {
	case target.Kind() == reflect.Slice && len(items) == 0:
		target.SetZero()
	case target.Kind() == reflect.Slice:
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
	case v.form != list:
		items = slices.Repeat(items, target.Len())
	case len(items) != target.Len():
		return v.errorf("%s: expected one value or [low, high], not %d values; decimals take a point, not a comma",
			key, len(items))
	}
	for i, item := range items {
		itemKey := key
		if v.form == list {
			itemKey = subkey(key, i)
		}
		if err := decodeInto(item, itemKey, target.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

// decodeFault takes the fault's time as one time or as an interval.
func decodeFault(v *value, key string, fault *scenario.Fault) error {
	fields := v
	if at := v.child("at"); at != nil && at.form == list {
		if len(at.items) != 2 {
			return at.errorf("%s.at: write one time or [earliest, latest], not %d times", key, len(at.items))
		}
		var interval units.DurationInterval
		if err := decode(at, subkey(key, "at"), &interval); err != nil {
			return err
		}
		switch {
		case interval[0] > interval[1]:
			return at.errorf("%s.at: write the earlier time first", key)
		case interval[0] == interval[1]:
			return at.errorf("%s.at: the interval is empty; write one time to fix it", key)
		}
		fields, fault.At, fault.Latest = v.without("at"), interval[0], interval[1]
	}
	if err := decodeStruct(fields, key, reflect.ValueOf(fault).Elem()); err != nil {
		return err
	}
	return fault.CheckWritten(key, v.has)
}

func decodeRuleOrList(v *value, key string, target scenario.RuleOrList) error {
	rule, items, rules := target.Parts()
	*rule = ""
	if v.form == list {
		if len(v.items) == 0 {
			return v.errorf("%s: the list is empty", key)
		}
		return decode(v, key, items)
	}
	return decodeScalar(v, key, func(text string) error {
		if *rule = strings.ToLower(text); !slices.Contains(rules, *rule) {
			return fmt.Errorf("%q is neither a rule nor a [list]; %s", text, badinput.Suggest(text, rules))
		}
		return nil
	})
}

func decodeScalar(v *value, key string, set func(text string) error) error {
	if v.form == list {
		return v.errorf("%s: expected one value, not a list; to try several, put the key under `sweep` "+
			"(--set sweep.%[1]s=[...])", key)
	}
	if v.form != scalar {
		return v.errorf("%s: expected one value, not %s", key, v.describe())
	}
	if err := set(v.text); err != nil {
		return v.errorf("%s: %w", key, err)
	}
	return nil
}

func setScalar(text string, quantity units.Quantity, target reflect.Value) error {
	switch {
	case target.Kind() == reflect.String:
		target.SetString(text)
		return nil
	case target.Kind() == reflect.Bool:
		truth, err := units.ParseBool(text)
		target.SetBool(truth)
		return err
	case target.CanInt():
		whole, err := units.ParseInt(text)
		target.SetInt(whole)
		return err
	default:
		number, err := quantity.Parse(text)
		target.SetFloat(number)
		return err
	}
}
