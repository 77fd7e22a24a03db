package scenariofile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
)

// spellOutAlgorithms makes `algorithms` a list of blocks, so that dotted keys can reach into each.
func spellOutAlgorithms(tree *value) *value {
	written := tree.child("algorithms")
	if written == nil {
		return tree
	}
	entries := &value{place: written.place, form: list, size: written.size}
	for _, entry := range written.asList() {
		if entry.form == scalar {
			entry = (&value{place: entry.place}).withField("use", entry)
		}
		entries.items = append(entries.items, entry)
	}
	return tree.withField("algorithms", entries)
}

// byPosition turns algorithms.LABEL.params.NAME and algorithms.LABEL.NAME into algorithms.POSITION.params.NAME.
func byPosition(path keyPath, tree *value) (keyPath, error) {
	entries := tree.child("algorithms")
	if len(path) < 3 || !sameKey(path[0], "algorithms") || entries == nil {
		return path, nil
	}
	var labels []string
	for _, entry := range entries.items {
		labels = append(labels, cmp.Or(entry.child("label"), entry.child("use"), entry).text)
	}
	position := path[1]
	if index := keyIndex(labels, position); index >= 0 {
		position = strconv.Itoa(index)
	} else if entries.child(position) == nil {
		return nil, fmt.Errorf("no algorithm has the label %q; %s", position, badinput.Suggest(position, labels))
	}
	if !slices.Contains([]string{"use", "label", "name", "params", "link", "tune"}, canonical(path[2])) {
		return slices.Concat(keyPath{"algorithms", position, "params"}, path[2:]), nil
	}
	return slices.Concat(keyPath{"algorithms", position}, path[2:]), nil
}

// chooser reads a point's `algorithms`, with the `params` that they share.
type chooser struct {
	known  []election.Algorithm
	shared []field
	// declared collects the parameters of the algorithms chosen so far, and open those
	// that an algorithm has not set for itself.
	declared, open []string
}

func (l *loader) chooseAlgorithms(p *Point, doc *document, tree *value) error {
	c := chooser{known: l.algorithms}
	var err error
	if c.shared, err = paramFields(doc.Params); err != nil {
		return err
	}
	var needNoHellos []scenario.Choice
	for i, entry := range doc.Algorithms.items {
		choice, declared, err := c.choose(entry, subkey("algorithms", i))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(p.Algorithms,
			func(other scenario.Choice) bool { return strings.EqualFold(other.Label, choice.Label) }) {
			return entry.errorf("two algorithms have the label %q; write one like {use: %s, label: another-name}",
				choice.Label, choice.Use)
		}
		if slices.ContainsFunc(p.Algorithms, func(other scenario.Choice) bool {
			return cmp.Or(other.Name, other.Label) == cmp.Or(choice.Name, choice.Label)
		}) {
			return entry.errorf("readers would see two algorithms as %q; give each a name of its own",
				cmp.Or(choice.Name, choice.Label))
		}
		shared := doc.Link
		choice.HelloGiven = tree.has("link.hello") && !l.experiment.variesHelloOnly || entry.has("link.hello")
		if !choice.HelloGiven && p.Settings.DefaultHello(declared) == 0 {
			shared.Hello = 0
		}
		own, err := l.ownLink(p.Setup, shared, entry, subkey("algorithms", i))
		if err != nil {
			return err
		}
		if own.Settings.Link != p.Settings.Link {
			choice.Link = &own.Settings.Link
		}
		if reason := own.UnfitFor(declared.Needs); reason != "" {
			return entry.errorf("%s %s", choice.Label, reason)
		}
		p.Algorithms = append(p.Algorithms, choice)
		if declared.NoHellos && !entry.has("link.hello") {
			needNoHellos = append(needNoHellos, choice)
		}
	}
	l.review.hellos(p, tree, needNoHellos)
	for _, f := range c.shared {
		// The file's parameters are for all its studies, and this one may have other algorithms.
		if l.experiment.inherits(subkey("params", f.key)) && !l.experiment.inherits("algorithms") {
			continue
		}
		if keyIndex(c.declared, f.key) < 0 {
			return f.at.errorf("none of the algorithms has a parameter %q%s", f.key, paramAdvice(f.key, c.declared))
		}
		if keyIndex(c.open, f.key) < 0 && f.value.form != empty {
			return f.at.errorf("params.%s would change nothing, since each algorithm that has it sets its own; use "+
				"algorithms.LABEL.params.%[1]s", f.key)
		}
	}
	return nil
}

// ownLink lays the `link` of an entry of `algorithms` over the scenario's, as that was written.
func (l *loader) ownLink(setup scenario.Setup, shared scenario.Link, entry *value, key string) (scenario.Setup, error) {
	written := entry.child("link")
	if written == nil && (shared.Hello != 0 || setup.Settings.Link.Hello == 0) {
		return setup, nil
	}
	setup.Settings.Link = shared
	if written != nil {
		if err := decode(written, subkey(key, "link"), &setup.Settings.Link); err != nil {
			return setup, err
		}
	}
	dropped, err := setup.Complete(entry.has)
	for _, u := range dropped {
		if u.Changed && entry.has(u.Key) {
			l.review.warnf("%v: %s is ignored: %s", entry.placeOf(u.Key), u.Key, u.Reason)
		}
	}
	return setup, locate(err, entry)
}

func paramFields(params *value) ([]field, error) {
	if params == nil {
		return nil, nil
	}
	if params.form != mapping {
		return nil, params.errorf("params: expected a block of keys, such as {heartbeat: 2s}, not %s", params.describe())
	}
	return params.fields, nil
}

func paramAdvice(name string, declared []string) string {
	if len(declared) == 0 {
		return ""
	}
	return "; " + badinput.Suggest(name, slices.Compact(slices.Sorted(slices.Values(declared))))
}

func (c *chooser) choose(entry *value, key string) (scenario.Choice, election.Declaration, error) {
	var written struct {
		Use    string `json:"use"`
		Label  string `json:"label"`
		Name   string `json:"name"`
		Params *value `json:"params"`
		Link   *value `json:"link"`
		Tune   *value `json:"tune"`
	}
	if entry.form == mapping && !entry.has("use") {
		return scenario.Choice{}, election.Declaration{},
			entry.errorf("%s: write a name, or {use: NAME, params: {...}}", key)
	}
	if err := decode(entry, key, &written); err != nil {
		return scenario.Choice{}, election.Declaration{}, err
	}
	algorithm, err := scenario.FindAlgorithm(written.Use, c.known)
	if err != nil {
		return scenario.Choice{}, election.Declaration{}, entry.placeOf("use").errorf("%w", err)
	}
	choice := scenario.Choice{Use: algorithm.Name, Label: cmp.Or(written.Label, algorithm.Name), Name: written.Name}
	err = cmp.Or(checkLabel(choice.Label, entry.placeOf("label")), checkLabel(choice.Name, entry.placeOf("name")))
	if err != nil {
		return scenario.Choice{}, election.Declaration{}, err
	}
	if choice.Params, err = c.params(algorithm.Declaration, written.Params); err != nil {
		return scenario.Choice{}, election.Declaration{}, err
	}
	return choice, algorithm.Declared(choice.Params), nil
}

func checkLabel(label string, at place) error {
	if utf8.RuneCountInString(label) > maxLabelLength || strings.ContainsFunc(label, unicode.IsControl) {
		return at.errorf("a name or label is one line of at most %d characters", maxLabelLength)
	}
	return nil
}

// params lays an algorithm's own parameters over the shared ones, and those over its defaults.
func (c *chooser) params(declaration election.Declaration, written *value) (election.Params, error) {
	own, err := paramFields(written)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, param := range declaration.Params {
		names = append(names, param.Name)
		if written == nil || written.child(param.Name) == nil {
			c.open = append(c.open, param.Name)
		}
	}
	c.declared = append(c.declared, names...)
	params := scenario.DefaultParams(declaration)
	for i, f := range slices.Concat(c.shared, own) {
		index := keyIndex(names, f.key)
		if index < 0 && i >= len(c.shared) {
			return nil, f.at.errorf("%s has no parameter %q%s", declaration.Name, f.key, paramAdvice(f.key, names))
		}
		if index < 0 || f.value.form == empty {
			continue
		}
		param := declaration.Params[index]
		if err := decodeScalar(f.value, "params."+param.Name, func(text string) (err error) {
			params[param.Name], err = scenario.ParseParam(param, text)
			return err
		}); err != nil {
			return nil, err
		}
	}
	return params, nil
}
