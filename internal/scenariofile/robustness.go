package scenariofile

import (
	"fmt"
	"slices"
	"strings"

	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// Variation is an experiment again, under other assumptions.
type Variation struct {
	Label string
	// Title is in English, and only default variations have one.
	Title string
	// Set spells the values that differ, by dotted key.
	Set map[string]string
	// Scenario has the experiment's swept keys, points and labels. It is nil if the variation is Skipped.
	Scenario *Scenario
	Skipped  lang.Message

	// written is nil for a default variation.
	written *value
}

// readRobustness adds to an experiment the variations that its `robustness` asks for.
func (r *reader) readRobustness(base *Scenario, e *experiment) error {
	written := e.tree.child("robustness")
	if written == nil || isOff(written) {
		return nil
	}
	for _, entry := range written.asList() {
		var err error
		switch {
		case entry.form == scalar && strings.EqualFold(entry.text, "default"):
			err = r.addDefaultVariations(base, e, entry.place)
		case entry.form == mapping && entry.has("label") && entry.has("set"):
			err = r.addVariation(base, e, entry)
		case entry.form == mapping:
			err = decode(entry, "robustness", new(variationKeys))
			if err == nil {
				err = entry.errorf("robustness: a variation is written like {label: all-initiate, set: {initiators: all}}")
			}
		default:
			err = entry.errorf("robustness: write `default`, `none` or a list of variations, not %s", entry.describe())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type variationKeys struct {
	Label *value `json:"label"`
	Set   *value `json:"set"`
}

// fixedKeys are those that make the experiment what it is. A variation leaves them alone.
var fixedKeys = []string{"name", "title", "baseline", "report", "sweep", "studies", "robustness"}

func (r *reader) addVariation(base *Scenario, e *experiment, entry *value) error {
	var keys variationKeys
	if err := decode(entry, "robustness", &keys); err != nil {
		return err
	}
	if err := checkFolderName(keys.Label, "robustness", "label", base.variationLabels()); err != nil {
		return err
	}
	if keys.Set.form != mapping {
		return keys.Set.errorf("robustness: `set` takes keys with values, such as {radio.loss: 10%%}")
	}
	v := Variation{Label: keys.Label.text, written: entry}
	if err := r.vary(&v, base, e, keys.Set); err != nil {
		return fmt.Errorf("%w (in the variation %s)", err, v.Label)
	}
	base.Variations = append(base.Variations, v)
	return nil
}

func (s *Scenario) variationLabels() []string {
	var labels []string
	for _, v := range s.Variations {
		labels = append(labels, v.Label)
	}
	return labels
}

// vary reads the experiment with other values for some keys, or says in v why that would show nothing.
func (r *reader) vary(v *Variation, base *Scenario, original *experiment, set *value) error {
	e := original.clone()
	v.Set = map[string]string{}
	for _, f := range set.fields {
		path := spellKey(splitKey(f.key))
		if slices.Contains(fixedKeys, path[0]) {
			return f.at.errorf("robustness: a variation cannot change %v", path)
		}
		v.Set[path.String()] = labelOf(f.value, path.String())
		if err := e.merge(path, f.value); err != nil {
			return err
		}
	}
	for _, a := range original.axes {
		if !slices.ContainsFunc(e.axes, func(kept axis) bool { return e.same(kept.path, a.path) }) {
			v.Skipped = alreadyVaried(a.path.String())
			return nil
		}
	}
	e.tree = e.tree.without("robustness")
	varied, err := r.readPoints(e)
	if err != nil {
		return err
	}
	if !slices.EqualFunc(base.Points, varied.Points, sameLabels) {
		return set.errorf("robustness: a variation must keep the sweep's values and the algorithms' labels")
	}
	sameRuns := func(a, b *Point) bool { return slices.Equal(a.runInputs, b.runInputs) }
	if slices.EqualFunc(base.Points, varied.Points, sameRuns) && sameTuning(base, varied) {
		v.Skipped = changesNothing
		return nil
	}
	varied.Name += "-" + v.Label
	varied.Held = base.Tune != nil && !slices.ContainsFunc(set.fields, func(f field) bool {
		return slices.ContainsFunc(splitKey(f.key), func(name string) bool { return sameKey(name, "tune") })
	})
	v.Scenario = varied
	return r.countTrials(varied)
}

var changesNothing = lang.Text("it would change nothing in this experiment")

func alreadyVaried(key string) lang.Message {
	return lang.Text("“%s” is what the experiment itself varies", keyTitle(key))
}

func sameLabels(a, b *Point) bool {
	return slices.Equal(a.Labels, b.Labels) &&
		slices.EqualFunc(a.Algorithms, b.Algorithms, func(x, y scenario.Choice) bool { return x.Label == y.Label })
}

// keyTitle names a dotted key in a message.
func keyTitle(key string) lang.Message {
	title, _, found := scenario.Title(lang.English, key)
	if !found {
		return lang.Verbatim(key)
	}
	return lang.Message{Format: title}
}

// checkVariationsAct refuses a user's variation that is skipped wherever it is asked for. One that several studies
// share need only act in one of them.
func checkVariationsAct(experiments []*Scenario) error {
	acts := map[*value]bool{}
	for _, sc := range experiments {
		for _, v := range sc.Variations {
			acts[v.written] = acts[v.written] || v.Scenario != nil
		}
	}
	for _, sc := range experiments {
		for _, v := range sc.Variations {
			if v.written != nil && !acts[v.written] {
				return v.written.errorf("robustness: the variation %s cannot be run, since %v", v.Label, v.Skipped)
			}
		}
	}
	return nil
}
