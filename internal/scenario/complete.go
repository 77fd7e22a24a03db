package scenario

import (
	"reflect"
	"strings"
)

// DefaultSettings is what a scenario gets for the keys that it leaves out. It has no mobility or topology, and none
// of the defaults that depend on other settings: Check adds those.
func DefaultSettings() Settings {
	var s Settings
	for _, k := range allKeys() {
		if k.usual != nil {
			field := k.field(&s)
			field.Set(typed(k.usual, field))
		}
	}
	return s
}

// Unused is a setting that the run would ignore.
type Unused struct {
	Key, Reason string
	// Changed means that the setting was not at its default.
	Changed bool
}

// Complete checks settings as a user wrote them. It puts those that cannot act back to their defaults, so that no
// record claims them, and lists them. Written tells whether the user gave a dotted key.
func (p *Setup) Complete(written func(key string) bool) ([]Unused, error) {
	var dropped []Unused
	d := p.Describe()
	for _, k := range allKeys() {
		field := k.field(&d.Settings)
		if !field.IsValid() {
			continue
		}
		if k.choices != nil && !field.IsZero() {
			field.SetString(strings.ToLower(field.String()))
			if err := OneOf(k.name, field.String(), k.choices...); err != nil {
				return nil, err
			}
		}
		if k.zeroMeans != nil && field.Equal(typed(k.zeroMeans, field)) {
			field.SetZero()
		} else if field.IsZero() && written(k.name) && k.unmet(&d) == nil {
			// Later on, this 0 would pass for the default.
			if err := k.checkBounds(field); err != nil {
				return nil, err
			}
		}
		if reason := k.whyDropped(&d); reason != "" {
			usual := typed(k.usual, field)
			dropped = append(dropped, Unused{k.name, reason, !reflect.DeepEqual(field.Interface(), usual.Interface())})
			field.Set(usual)
		}
	}
	p.Settings = d.Settings
	return dropped, p.Check()
}

func (k *key) whyDropped(d *Description) string {
	for _, c := range k.when {
		if c.otherwise != "" && !c.holds(d) {
			return c.otherwise
		}
	}
	return ""
}

// fillDerived adds the defaults that depend on other settings.
func (s *Settings) fillDerived() {
	for _, k := range allKeys() {
		if k.derived == nil {
			continue
		}
		if field := k.field(s); field.IsZero() {
			field.Set(typed(k.derived(s), field))
		}
	}
}
