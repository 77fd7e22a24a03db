package scenario

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/seed"
	"electsim/internal/units"
)

// kindsGiven names the kinds whose fields are set. A good fault has one, but `loss: 0` has none.
func (f *Fault) kindsGiven() []string {
	var names []string
	for _, kind := range faultKinds {
		if !fieldByTag(reflect.ValueOf(f).Elem(), kind.name).IsZero() {
			names = append(names, kind.name)
		}
	}
	return names
}

// Kind names what the fault does, by its key: crash, cut, loss and so on.
func (f *Fault) Kind() string { return append(f.kindsGiven(), "loss")[0] }

func (f *Fault) kind() *faultKind {
	name := f.Kind()
	return &faultKinds[slices.IndexFunc(faultKinds, func(kind faultKind) bool { return kind.name == name })]
}

func kindNames(keep func(faultKind) bool) string {
	var names []string
	for _, kind := range faultKinds {
		if keep(kind) {
			names = append(names, kind.name)
		}
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Nodes lists those that the fault names.
func (f *Fault) Nodes() []NodeRef {
	if nodes := f.kind().nodes; nodes != nil {
		return nodes(f)
	}
	return nil
}

func withoutLeader(refs []NodeRef) []NodeRef {
	return slices.DeleteFunc(slices.Clone(refs), func(ref NodeRef) bool { return ref == LeaderRef })
}

// Drawn reports whether the fault's time is an interval, from which each repetition draws its own.
func (f *Fault) Drawn() bool { return f.Latest != 0 }

func (f *Fault) latest() units.Duration { return max(f.At, f.Latest) }

// drawTimes gives each fault whose time is an interval one time in it, to the microsecond.
func drawTimes(faults []Fault, source seed.Source) []Fault {
	const step = units.Duration(time.Microsecond)
	drawn := slices.Clone(faults)
	for i, f := range faults {
		if f.Drawn() {
			steps := source.Stream("fault time", i).Int64N(int64((f.Latest-f.At)/step) + 1)
			drawn[i].At, drawn[i].Latest = f.At+step*units.Duration(steps), 0
		}
	}
	return drawn
}

func (p *Setup) checkFault(key string, f *Fault) error {
	const longest = units.Duration(maxDuration)
	given, kind := f.kindsGiven(), f.kind()
	_, unknownNode := p.resolveRefs(key, withoutLeader(f.Nodes()))
	err := cmp.Or(
		Require(len(given) <= 1, key, "a fault does one thing, and this has %s", strings.Join(given, " and ")),
		between(key+".at", f.At, 0, longest),
		between(key+".at", f.latest(), 0, longest),
		Require(!f.Drawn() || f.Latest > f.At, key+".at", "write the earlier time first"),
		between(key+".for", f.For, 0, longest),
		between(key+".restart_after", f.RestartAfter, 0, longest),
		Require(f.RestartAfter == 0 || f.Crash != "", key+".restart_after", "it is for a crash; `for` ends other faults"),
		Require(f.For == 0 || kind.lasts, key+".for", "it ends a %s; `restart_after` ends a crash",
			kindNames(func(kind faultKind) bool { return kind.lasts })),
		unknownNode,
	)
	if err != nil || kind.check == nil {
		return err
	}
	return kind.check(p, key, f)
}

// CheckWritten finds what a user left out of a fault, which its fields cannot tell from 0. The key is the fault's
// own, and written tells whether a dotted key inside the fault was given.
func (f *Fault) CheckWritten(key string, written func(key string) bool) error {
	kind := f.kind()
	for _, part := range kind.required {
		if !written(Subkey(kind.name, part)) {
			return &Problem{Subkey(key, kind.name), "give `" + part + "`, as in " + kind.docs[0][0]}
		}
	}
	return cmp.Or(
		Require(written("at"), key, "say when it strikes, as in `at: [100s, 110s]`"),
		Require(written("loss") || f.kindsGiven() != nil, key, "say what happens: %s",
			kindNames(func(faultKind) bool { return true })),
		Require(!written("for") || f.For != 0, key+".for", "must be above 0; leave it out to let the fault last"),
		Require(!written("restart_after") || f.RestartAfter != 0, key+".restart_after",
			"must be above 0; leave it out to let the crash last"),
	)
}

// Words describes the fault in a sentence without its full stop.
func (f *Fault) Words(l lang.Lang) string {
	what := f.kind().words(l, f)
	if f.For > 0 {
		what = l.Say("%s, for %s", what, spellTime(l, f.For))
	}
	if f.Drawn() {
		return l.Say("At a time drawn between %s and %s, %s", spellTime(l, f.At), spellTime(l, f.Latest), what)
	}
	return l.Say("At %s, %s", spellTime(l, f.At), what)
}

// faultTitle names `faults` or a key below it.
func faultTitle(l lang.Lang, dotted string) string {
	parts := strings.SplitN(dotted+"..", ".", 3)
	index, err := strconv.Atoi(parts[1])
	switch inside := strings.Trim(parts[2], "."); {
	case err != nil:
		return l.Say("Faults")
	case inside == "":
		return l.Say("Fault %d", index+1)
	case inside == "at":
		return l.Say("Time of fault %d", index+1)
	default:
		return l.Say("Fault %d", index+1) + " (" + inside + ")"
	}
}

func (r NodeRef) words(l lang.Lang) string {
	if r == LeaderRef {
		return l.Say("the leader")
	}
	return l.Say("node %s", string(r))
}

func nodesInWords(l lang.Lang, refs []NodeRef) string {
	words := make([]string, len(refs))
	for i, ref := range refs {
		words[i] = ref.words(l)
	}
	return l.List(words)
}

// faultFields is a Fault without its methods.
type faultFields Fault

// drawnFault is stored with `at` as an interval, as a scenario writes it.
type drawnFault struct {
	At units.DurationInterval `json:"at"`
	faultFields
}

func (f Fault) MarshalJSON() ([]byte, error) {
	if f.Drawn() {
		return json.Marshal(drawnFault{units.DurationInterval{f.At, f.Latest}, faultFields(f)})
	}
	return json.Marshal(faultFields(f))
}

func (f *Fault) UnmarshalJSON(data []byte) error {
	var drawn drawnFault
	if json.Unmarshal(data, &drawn) != nil {
		return json.Unmarshal(data, (*faultFields)(f))
	}
	*f = Fault(drawn.faultFields)
	f.At, f.Latest = drawn.At[0], drawn.At[1]
	return nil
}
