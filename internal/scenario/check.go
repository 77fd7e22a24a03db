package scenario

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/units"
)

// Problem is an impossible setting. Whoever knows where its key was written adds the place.
type Problem struct {
	Key, Text string
}

func (p *Problem) Error() string { return p.Key + ": " + p.Text }

// Require returns a Problem unless ok. Checks are lists of these, of which cmp.Or takes the first.
func Require(ok bool, key, format string, args ...any) error {
	if ok {
		return nil
	}
	return &Problem{key, fmt.Sprintf(format, args...)}
}

// OneOf requires a word to be among the choices.
func OneOf(key, word string, choices ...string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	return &Problem{key, fmt.Sprintf("unknown %q; %s", word, badinput.Suggest(word, choices))}
}

// AtLeast requires a value not to be below another.
func AtLeast[T cmp.Ordered](key string, value, low T) error {
	return Require(value >= low, key, "must be at least %v, not %v", low, value)
}

func between[T cmp.Ordered](key string, value, low, high T) error {
	return Require(low <= value && value <= high, key, "must be from %v to %v, not %v", low, high, value)
}

func probability(key string, value float64) error {
	return Require(0 <= value && value <= 1, key, "must be from 0 to 1, such as 0.2 or 20%%, not %v", value)
}

// checkKeys holds every setting that acts to its row.
func (d *Description) checkKeys() error {
	for _, k := range allKeys() {
		if !k.acts(d) {
			continue
		}
		if err := k.checkValue(k.field(&d.Settings)); err != nil {
			return err
		}
		if k.check == nil {
			continue
		}
		if err := k.check(d); err != nil {
			return err
		}
	}
	return nil
}

func (k *key) checkValue(field reflect.Value) error {
	switch {
	case field.IsZero() && k.usual == nil:
		return nil
	case k.choices != nil:
		return OneOf(k.name, field.String(), k.choices...)
	}
	return k.checkBounds(field)
}

func (k *key) checkBounds(field reflect.Value) error {
	if k.above == nil && k.min == nil && k.max == nil || field.Interface() == Period(0) {
		return nil
	}
	if field.Kind() == reflect.Array {
		low, high := field.Index(0), field.Index(1)
		return cmp.Or(k.checkBounds(low), k.checkBounds(high),
			Require(magnitude(low) <= magnitude(high), k.name, "write the smaller value first"))
	}
	number, limit := magnitude(field), func(bound any) float64 { return magnitude(typed(bound, field)) }
	switch {
	case k.above != nil && !(number > limit(k.above)):
		return Require(false, k.name, "must be above %v, not %v", k.above, field)
	case k.min != nil && !(number >= limit(k.min)):
		return Require(false, k.name, "must be at least %v, not %v", typed(k.min, field), field)
	case k.max != nil && number > limit(k.max):
		return Require(false, k.name, "%v is over the limit of %s", field, k.spellBound(k.max, field))
	}
	return nil
}

// magnitude is a number in its key's unit, and a time in seconds.
func magnitude(number reflect.Value) float64 {
	switch {
	case isTime(number):
		return time.Duration(number.Int()).Seconds()
	case number.CanInt():
		return float64(number.Int())
	}
	return number.Float()
}

func isTime(value reflect.Value) bool {
	return value.Type() == reflect.TypeFor[units.Duration]() || value.Type() == reflect.TypeFor[Period]()
}

func (k *key) spellBound(bound any, field reflect.Value) string {
	const day = 24 * time.Hour
	value := typed(bound, field)
	switch {
	case !isTime(value):
		return strings.TrimSpace(plainNumber(magnitude(value)) + " " + k.unit)
	case time.Duration(value.Int()) > day:
		return fmt.Sprintf("%v days", magnitude(value)/day.Seconds())
	}
	return fmt.Sprint(value)
}

func spellAll[T any](items []T) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = fmt.Sprint(item)
	}
	return strings.Join(words, ", ")
}
