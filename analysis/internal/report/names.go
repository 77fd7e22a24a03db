package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"electsim/analysis/internal/estimate"
	"electsim/analysis/internal/lists"
	"electsim/analysis/internal/options"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// parameterTitles name the parameters that are often swept. Any other goes by its name.
var parameterTitles = map[string]lang.Message{
	"heartbeat":      lang.Text("Heartbeat period"),
	"max_missed":     lang.Text("Heartbeats missed at most"),
	"probe_interval": lang.Text("Probe period"),
	"probe_timeout":  lang.Text("Probe timeout"),
}

// keyTitle names a dimension or a setting, with the unit of its bare numbers. One without a title keeps its key.
func (s *study) keyTitle(key string) (title, unit string) {
	switch key {
	case options.AlgorithmKey:
		return s.Lang.Say("Algorithm"), ""
	case options.MetricKey:
		return s.Lang.Say("Metric"), ""
	case scenario.BudgetKey:
		if s.Table.Tuning != nil && s.Table.Tuning.Cost == estimate.CostMetric {
			return s.Lang.Say("Budget"), s.Lang.Say("frames/s")
		}
		return s.Lang.Say("Budget"), ""
	}
	if title, unit, found := scenario.Title(s.Lang, key); found {
		return title, unit
	}
	_, name, isParameter := strings.Cut(key, "params.")
	if title, known := parameterTitles[name]; known {
		return title.In(s.Lang), ""
	}
	if isParameter {
		return s.Lang.Say("Parameter %s", name), ""
	}
	return key, ""
}

// keyHeading names a dimension or a setting above its values.
func (s *study) keyHeading(key string) string { return withUnit(s.keyTitle(key)) }

// axisWords names the numbers along an axis, and gives their unit and what they are multiplied by for readers.
func (s *study) axisWords(axis *estimate.Axis) (title, unit string, factor float64) {
	switch {
	case axis.Measure == options.Degree:
		return s.Lang.Say("Mean degree"), "", 1
	case axis.Measure == options.Density:
		return s.Lang.Say("Density"), s.Lang.Say("nodes/km²"), 1
	case axis.Key == "mobility.area" && axis.X != nil:
		return s.Lang.Say("Side of the area"), "m", 1
	}
	title, unit = s.keyTitle(axis.Key)
	for _, group := range s.Groups {
		switch label := s.label(group, axis.Key); {
		case axis.X == nil:
		case strings.HasSuffix(label, "%"):
			return title, "%", 100
		case strings.HasSuffix(label, "\u00a0s") || strings.HasSuffix(label, "\u00a0ms"):
			return title, "s", 1
		}
	}
	return title, unit, 1
}

// wordLabels writes a key's labels as the table of parameters does, unless two would then read the same.
func (s *study) wordLabels(key string) map[string]string {
	worded, taken := map[string]string{}, map[string]bool{}
	for _, same := range lists.GroupBy(s.Groups, func(group *estimate.Group) string { return group.Labels[key] }) {
		label := same[0].Labels[key]
		worded[label] = s.wordLabel(same[0].Point, key, label)
		if taken[worded[label]] {
			return nil
		}
		taken[worded[label]] = true
	}
	return worded
}

func (s *study) wordLabel(point *estimate.Point, key, label string) string {
	if stated, acts := point.Stated(s.Lang, key); acts && !strings.HasPrefix(key, "faults") {
		return strings.ReplaceAll(stated.Value, " × ", "\u00a0×\u00a0")
	}
	ends, isTime := estimate.ReadLabel(label)
	if ends == nil {
		return label
	}
	text := span(s.Lang, s.Lang.Exact(ends[0]), s.Lang.Exact(ends[len(ends)-1]))
	if isTime {
		return followedBy(text, "s")
	}
	return text
}

// label writes a group's value in a dimension, without the unit that keyHeading has.
func (s *study) label(group *estimate.Group, dimension string) string {
	if dimension == options.AlgorithmKey {
		return group.Name()
	}
	return cmp.Or(s.labelWords[dimension][group.Labels[dimension]], group.Labels[dimension])
}

// values lists what some groups have in a dimension, with the unit once.
func (s *study) values(groups []*estimate.Group, dimension string) string {
	_, unit := s.keyTitle(dimension)
	labels := lists.Distinct(groups, func(group *estimate.Group) string { return s.label(group, dimension) })
	return followedBy(s.Lang.List(labels), unit)
}

// where spells a group's value of each swept key but those named.
func (s *study) where(group *estimate.Group, except ...string) string {
	keys := lists.Filter(s.shownKeys(s.Table.Dimensions()), func(key string) bool { return !slices.Contains(except, key) })
	settings := lists.Map(keys, func(key string) string { return s.setting(key, s.label(group, key)) })
	return strings.Join(settings, s.Lang.Semicolon())
}

// setting spells one key with its value.
func (s *study) setting(key, value string) string {
	return s.Lang.Say("%s: %s", s.keyHeading(key), value)
}

// describe names a group by its algorithm and its settings.
func (s *study) describe(group *estimate.Group) string { return withUnit(group.Name(), s.where(group)) }

// contenders names some groups of one contest: algorithms, or one algorithm with values of the key that is compared.
func (s *study) contenders(groups ...*estimate.Group) string {
	values := s.values(groups, s.Compare)
	if s.Compare == options.AlgorithmKey {
		return values
	}
	title, _ := s.keyTitle(s.Compare)
	return withUnit(groups[0].Name(), s.Lang.Say("%s: %s", s.Lang.Uncapitalised(title), values))
}

// at says where some groups are, such as "at 5 and 10 nodes", leaving one dimension aside. It is empty where
// nothing else varies.
func (s *study) at(groups []*estimate.Group, aside string) string {
	const mostNamed = 4
	differ := func(among []*estimate.Group) func(string) bool {
		return func(dimension string) bool {
			return len(lists.Distinct(among, func(g *estimate.Group) string { return g.Labels[dimension] })) > 1
		}
	}
	varying := lists.Filter(s.Dimensions(), func(key string) bool { return key != aside && differ(s.Groups)(key) })
	place := func(group *estimate.Group) string { return s.Apart(group, aside) }
	places, all := len(lists.Distinct(groups, place)), len(lists.Distinct(s.Groups, place))
	switch {
	case len(varying) == 0:
		return ""
	case places == all && (len(varying) > 1 || places > mostNamed):
		return s.Lang.Say("in every setting")
	case len(lists.Filter(varying, differ(groups))) > 1 || places > mostNamed:
		return s.Lang.Say("in %d settings of %d", places, all)
	}
	return s.Lang.List(lists.Map(varying, func(dimension string) string { return s.atValues(dimension, groups) }))
}

// placePhrases put the values of the keys that are often swept into a sentence.
var placePhrases = map[string]lang.Message{
	options.AlgorithmKey: lang.Text("for %s"),
	estimate.NodesKey:    lang.Text("at %s nodes"),
	scenario.BudgetKey:   lang.Text("at a budget of %s"),
	"mobility.speed":     lang.Text("at %s"),
	"mobility.area":      lang.Text("on %s"),
	"radio.loss":         lang.Text("at %s loss"),
	"energy.leader_w":    lang.Text("when leading draws %s"),
	"radio.range":        lang.Text("at a range of %s"),
}

func (s *study) atValues(dimension string, groups []*estimate.Group) string {
	if phrase, known := placePhrases[dimension]; known {
		return s.Lang.Say(phrase.Format, s.values(groups, dimension))
	}
	title, _ := s.keyTitle(dimension)
	return s.Lang.Say("with “%s” at %s", title, s.values(groups, dimension))
}

// variation names a variation in a sentence: a default one by its title, the user's by its label.
func (s *study) variation(variant estimate.Variant) string {
	return s.Lang.Translate(cmp.Or(variant.Title, variant.Label))
}

// variationSettings says what each of the user's own variations sets.
func (s *study) variationSettings() string {
	var sentences []string
	for _, variant := range lists.Filter(s.Tried(), func(v estimate.Variant) bool { return v.Title == "" }) {
		settings := lists.Map(slices.Sorted(maps.Keys(variant.Set)), func(key string) string {
			return s.setting(key, s.wordLabel(variant.Study.Points[0], key, variant.Set[key]))
		})
		sentences = append(sentences, s.Lang.Say("“%s” sets %s.", s.variation(variant),
			strings.Join(settings, s.Lang.Semicolon())))
	}
	return words(sentences...)
}
