package scenario

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/units"
)

// Description is all that is needed to say which settings act, and what they mean.
type Description struct {
	Settings Settings
	// LinksGiven means that a topology or a trace gives links in place of positions.
	LinksGiven bool
	// OwnRadio means that the user's own ns-3 program set up the radio, so that its keys say nothing of the runs.
	OwnRadio bool
}

// For returns what holds for one algorithm, which may have link settings of its own.
func (d Description) For(choice Choice) Description {
	d.Settings = d.Settings.For(choice)
	return d
}

// Stated is a setting as a report gives it.
type Stated struct {
	Key, Title string
	// Value is in words, and leaves out Unit. A time or a share carries its own unit, and Unit is then empty.
	Value, Unit string
	// Number is the value in Unit, in seconds or as a share of 1, if it is Numeric. For an interval it is the middle,
	// and for an area the side of a square as large.
	Number  float64
	Numeric bool
}

// SI returns Number in SI units.
func (s Stated) SI() float64 {
	if s.Unit == megabits {
		return s.Number * 1e6
	}
	return s.Number
}

// Acting lists every setting that acts, and no other.
func (d Description) Acting(l lang.Lang) []Stated {
	var all []Stated
	for _, k := range allKeys() {
		if k.acts(&d) {
			all = append(all, k.state(l, &d.Settings))
		}
	}
	for i, fault := range d.Settings.Faults {
		all = append(all, Stated{Key: Subkey("faults", i), Title: l.Say("Fault %d", i+1), Value: fault.Words(l)})
	}
	return all
}

// Title names a dotted key or a block for readers, with the unit of its bare numbers.
func Title(l lang.Lang, dotted string) (title, unit string, found bool) {
	for _, k := range allKeys() {
		if k.name == dotted {
			return k.title.In(l), k.unit, true
		}
	}
	for _, b := range blocks {
		if b.name == dotted && !b.title.IsZero() {
			return b.title.In(l), "", true
		}
	}
	if first, _, _ := strings.Cut(dotted, "."); first == "faults" {
		return faultTitle(l, dotted), "", true
	}
	return "", "", false
}

// Method says in sentences what is the same at all the points. What varies is left to the caller.
func Method(l lang.Lang, points []Description) []string {
	if len(points) == 0 {
		return nil
	}
	var sentences []string
	for _, b := range blocks {
		var clauses []string
		for _, k := range b.keys {
			if clause := common(points, func(d *Description) string { return k.say(l, d) }); clause != "" {
				clauses = append(clauses, clause)
			}
		}
		if clauses != nil {
			sentences = append(sentences, l.Say(b.sentence.Format, l.List(clauses)))
		}
	}
	for i := range points[0].Settings.Faults {
		words := common(points, func(d *Description) string {
			if i >= len(d.Settings.Faults) {
				return ""
			}
			return d.Settings.Faults[i].Words(l)
		})
		if words != "" {
			sentences = append(sentences, words+".")
		}
	}
	return sentences
}

// common returns the text that every point gives, or "" if they differ.
func common(points []Description, text func(*Description) string) string {
	first := text(&points[0])
	for i := range points {
		if text(&points[i]) != first {
			return ""
		}
	}
	return first
}

// value is the key's value, with a default that is stored as zero put back.
func (k *key) value(s *Settings) reflect.Value {
	field := k.field(s)
	switch {
	case k.inEffect != nil:
		return reflect.ValueOf(k.inEffect(s))
	case field.IsZero() && k.zeroMeans != nil:
		return typed(k.zeroMeans, field)
	case field.Kind() == reflect.Pointer && field.IsNil():
		return reflect.Zero(field.Type().Elem())
	}
	return reflect.Indirect(field)
}

// say returns the key's clause in the method, or "".
func (k *key) say(l lang.Lang, d *Description) string {
	if !k.acts(d) {
		return ""
	}
	value := k.value(&d.Settings)
	if clause := k.words[fmt.Sprint(value)].clause; !clause.IsZero() {
		return clause.In(l)
	}
	if k.clause.IsZero() || k.field(&d.Settings).IsZero() {
		return ""
	}
	stated := k.state(l, &d.Settings)
	if value.Kind() == reflect.Array && !k.intervalClause.IsZero() {
		return l.Say(k.intervalClause.Format, stated.Value)
	}
	return l.Say(k.clause.Format, strings.TrimSuffix(stated.Value+unbreakable+stated.Unit, unbreakable))
}

const unbreakable = "\u00a0"

func (k *key) state(l lang.Lang, s *Settings) Stated {
	value := k.value(s)
	stated := Stated{Key: k.name, Title: k.title.In(l), Unit: k.unit}
	stated.Number, stated.Numeric = numberOf(value)
	switch named := k.words[fmt.Sprint(value)].value; {
	case !named.IsZero():
		stated.Value = named.In(l)
	case k.quantity["%"] != 0:
		stated.Value = percent(l, stated.Number)
	case k.name == "mobility.area" && value.Len() == 2:
		stated.Number, stated.Numeric = s.Mobility.Side(), true
		stated.Value = spell(l, value.Index(0)) + " × " + spell(l, value.Index(1))
	case k.name == "mobility.trace" || k.name == "mobility.traces":
		var names []string
		for _, files := range s.Mobility.Recordings() {
			names = append(names, path.Base(files[0]))
		}
		stated.Value = cmp.Or(s.Mobility.Label, l.Some(names, mostListed))
	case strings.HasPrefix(k.name, "limits.") && stated.Numeric:
		stated.Value = l.Exact(stated.Number)
	default:
		stated.Value = spell(l, value)
	}
	return stated
}

func numberOf(value reflect.Value) (float64, bool) {
	switch {
	case value.Kind() == reflect.Array:
		return (magnitude(value.Index(0)) + magnitude(value.Index(1))) / 2, true
	case value.CanInt() || value.CanFloat():
		return magnitude(value), value.Interface() != Period(0)
	}
	return 0, false
}

// mostListed is how many items of a list are spelt out. A run's run.json has them all.
const mostListed = 16

// spell writes any value of a setting for readers.
func spell(l lang.Lang, value reflect.Value) string {
	if rule, ok := reflect.New(value.Type()).Interface().(RuleOrList); ok {
		reflect.ValueOf(rule).Elem().Set(value)
		name, list, _ := rule.Parts()
		return cmp.Or(*name, spell(l, reflect.ValueOf(list).Elem()))
	}
	var parts []string
	switch kind := value.Kind(); {
	case isTime(value):
		return spellTime(l, units.Duration(value.Int()))
	case value.CanFloat():
		return l.Exact(value.Float())
	case kind == reflect.Bool && value.Bool():
		return l.Say("yes")
	case kind == reflect.Bool:
		return l.Say("no")
	case kind == reflect.Array && value.Index(0).Equal(value.Index(1)):
		return spell(l, value.Index(0))
	case kind == reflect.Array:
		return l.Say("%s to %s", spell(l, value.Index(0)), spell(l, value.Index(1)))
	case kind == reflect.Slice:
		for _, item := range value.Seq2() {
			parts = append(parts, spell(l, item))
			if item.Kind() == reflect.Slice {
				parts[len(parts)-1] = "(" + parts[len(parts)-1] + ")"
			}
		}
	case kind == reflect.Map:
		entries := map[string]string{}
		for name, item := range value.Seq2() {
			entries[name.String()] = spell(l, item)
		}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			parts = append(parts, name+unbreakable+"= "+entries[name])
		}
	default:
		return fmt.Sprint(value)
	}
	return l.Some(parts, mostListed)
}

func spellTime(l lang.Lang, d units.Duration) string {
	if d != 0 && d.Std().Abs() < 100*time.Millisecond {
		return l.Exact(float64(d)/float64(time.Millisecond)) + unbreakable + "ms"
	}
	return l.Exact(d.Std().Seconds()) + unbreakable + "s"
}

func percent(l lang.Lang, share float64) string {
	// Twelve digits drop the error that multiplying leaves in 0.07.
	return l.Say("%.12g%%", 100*share)
}

func plainNumber(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
