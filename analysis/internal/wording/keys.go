package wording

import (
	"cmp"
	"slices"
	"strings"

	"electsim/analysis/internal/study"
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

// KeyTitle names a dimension or a setting, with the unit of its bare numbers. One without a title keeps its key.
func (s *Study) KeyTitle(key string) (title, unit string) {
	switch key {
	case study.AlgorithmKey:
		return s.Lang.Say("Algorithm"), ""
	case study.MetricKey:
		return s.Lang.Say("Metric"), ""
	}
	if title, unit, found := scenario.Title(s.Lang, key); found {
		return title, unit
	}
	name, isParameter := study.IsParameter(key)
	if title, known := parameterTitles[name]; known {
		return title.In(s.Lang), ""
	}
	if isParameter {
		return s.Lang.Say("Parameter %s", name), ""
	}
	return key, ""
}

// KeyHeading names a dimension or a setting above its values.
func (s *Study) KeyHeading(key string) string { return WithUnit(s.KeyTitle(key)) }

// AxisWords names the numbers along an axis, and gives their unit and what they are multiplied by for readers.
func (s *Study) AxisWords(axis *study.Axis) (title, unit string, scale float64) {
	switch {
	case axis.Measure == study.Degree:
		return s.Lang.Say("Mean degree"), "", 1
	case axis.Measure == study.Density:
		return s.Lang.Say("Density"), s.Lang.Say("nodes/km²"), 1
	case axis.Key == "mobility.area" && axis.X != nil:
		return s.Lang.Say("Side of the area"), "m", 1
	}
	title, unit = s.KeyTitle(axis.Key)
	for _, point := range s.Points {
		switch label := s.Label(point, axis.Key); {
		case axis.X == nil:
		case strings.HasSuffix(label, "%"):
			return title, "%", 100
		case strings.HasSuffix(label, "\u00a0s") || strings.HasSuffix(label, "\u00a0ms"):
			return title, "s", 1
		}
	}
	return title, unit, 1
}

// AxisPhrase names an axis inside a sentence.
func (s *Study) AxisPhrase(axis *study.Axis) string {
	if axis.Key == study.NodesKey && axis.Measure == "" {
		return s.Lang.Say("number of nodes")
	}
	title, _, _ := s.AxisWords(axis)
	return s.Lang.Say("“%s”", title)
}

// Along writes a point's number on an axis, with its unit.
func (s *Study) Along(axis *study.Axis, point *study.Point) string {
	_, unit, scale := s.AxisWords(axis)
	number := s.Lang.Exact(lang.Rounded(axis.X[point] * scale))
	if unit == "%" {
		return s.Lang.Say("%s%%", number)
	}
	return followedBy(number, unit)
}

// wordLabels writes a key's labels as the parameter table does, unless two would then read the same.
func (s *Study) wordLabels(key string) map[string]string {
	words, taken := map[string]string{}, map[string]bool{}
	for _, point := range s.Points {
		label := s.Value(point.Groups[0], key)
		if _, known := words[label]; known {
			continue
		}
		words[label] = s.wordLabel(point, key, label)
		if taken[words[label]] {
			return nil
		}
		taken[words[label]] = true
	}
	return words
}

func (s *Study) wordLabel(point *study.Point, key, label string) string {
	if stated, acts := point.Stated(s.Lang, key); acts && !strings.HasPrefix(key, "faults") {
		return strings.ReplaceAll(stated.Value, " × ", "\u00a0×\u00a0")
	}
	ends, isTime := study.ReadLabel(label)
	if ends == nil {
		return label
	}
	words := Span(s.Lang, s.Lang.Exact(ends[0]), s.Lang.Exact(ends[len(ends)-1]))
	if isTime {
		return followedBy(words, "s")
	}
	return words
}

// Label writes a point's value of a swept key, without the unit that KeyHeading has.
func (s *Study) Label(point *study.Point, key string) string {
	label := s.Value(point.Groups[0], key)
	return cmp.Or(s.labels[key][label], label)
}

// Where spells a point's value of each swept key but those named.
func (s *Study) Where(point *study.Point, except ...string) string {
	var parts []string
	for _, key := range study.Dimensions(s.Set) {
		if !slices.Contains(except, key) {
			parts = append(parts, s.Setting(key, s.Label(point, key)))
		}
	}
	return strings.Join(parts, s.Lang.Semicolon())
}

// Setting spells one key with its value.
func (s *Study) Setting(key, value string) string {
	return s.Lang.Say("%s: %s", s.KeyHeading(key), value)
}

// Describe names a group by its label and its settings.
func (s *Study) Describe(group *study.Group) string {
	return WithUnit(group.Label, s.Where(group.Point))
}

// Named writes a group's value in a dimension with its unit, to stand in a sentence.
func (s *Study) Named(group *study.Group, dimension string) string {
	if dimension == study.AlgorithmKey {
		return group.Label
	}
	_, unit := s.KeyTitle(dimension)
	return followedBy(s.Label(group.Point, dimension), unit)
}

const mostContendersNamed = 3

// Contenders names what these groups stand for in the comparison: algorithms, or values of a key.
func (s *Study) Contenders(groups ...*study.Group) string {
	names := s.values(groups, s.Compare)
	if count := len(s.names(groups, s.Compare)); s.Compare == study.AlgorithmKey && count > mostContendersNamed && count == len(s.Algorithms)-1 {
		return s.Lang.Say("all the others")
	}
	if s.Compare == study.AlgorithmKey {
		return names
	}
	title, _ := s.KeyTitle(s.Compare)
	return s.Lang.Say("“%s”", title) + "\u00a0= " + names
}

// BaselineName names the baseline, which there must be.
func (s *Study) BaselineName() string {
	i := slices.IndexFunc(s.Groups, func(group *study.Group) bool { return s.Contender(group) == s.Baseline })
	name := s.Named(s.Groups[i], s.Compare)
	if s.Compare == study.AlgorithmKey {
		return name
	}
	// Alone, a value would read as a result: "sooner than 2 s".
	return s.Lang.Say("the baseline (%s)", name)
}

// values lists what groups have in a dimension, with the unit once.
func (s *Study) values(groups []*study.Group, dimension string) string {
	_, unit := s.KeyTitle(dimension)
	names := s.names(groups, dimension)
	for i := range len(names) - 1 {
		names[i] = strings.TrimSuffix(names[i], "\u00a0"+unit)
	}
	return s.Lang.List(names)
}

func (s *Study) names(groups []*study.Group, dimension string) []string {
	var names []string
	for _, group := range groups {
		names = study.AppendNew(names, s.Named(group, dimension))
	}
	return names
}

// At says where these groups are, such as "at 5 and 10 nodes", leaving one dimension aside. It is empty where
// nothing else varies.
func (s *Study) At(groups []*study.Group, aside string) string {
	const mostNamed = 4
	varying := slices.DeleteFunc(append(study.Dimensions(s.Set), study.AlgorithmKey), func(dimension string) bool {
		return dimension == aside || len(s.names(s.Groups, dimension)) == 1
	})
	place := func(group *study.Group) string { return s.Apart(group, aside) }
	places, all := study.Split(groups, place), len(study.Split(s.Groups, place))
	switch {
	case len(varying) == 0:
		return ""
	case len(places) == all:
		return s.Lang.Say("in every configuration")
	case len(places)*len(varying) > mostNamed:
		return s.Lang.Say("in %d configurations of %d", len(places), all)
	case len(varying) == 1:
		return s.atValues(varying[0], groups)
	}
	var alternatives []string
	for _, own := range places {
		var parts []string
		for _, dimension := range varying {
			parts = append(parts, s.atValues(dimension, own))
		}
		alternatives = append(alternatives, strings.Join(parts, " "))
	}
	return s.Lang.List(alternatives)
}

// Places is the same for sets of groups that are compared under the same settings.
func (s *Study) Places(groups []*study.Group) string {
	places := ""
	for _, group := range groups {
		places += s.Apart(group, s.Compare)
	}
	return places
}

func (s *Study) atValues(dimension string, groups []*study.Group) string {
	values := s.values(groups, dimension)
	switch dimension {
	case study.NodesKey:
		return s.Lang.Say("at %s nodes", values)
	case study.AlgorithmKey:
		return s.Lang.Say("for %s", values)
	}
	title, _ := s.KeyTitle(dimension)
	return s.Lang.Say("with “%s” at %s", title, values)
}

// Sentence capitalises a sentence that begins with Contenders, unless that is an algorithm's label.
func (s *Study) Sentence(text string) string {
	if rest, found := strings.CutPrefix(text, s.Lang.Say("all the others")); found {
		return s.Lang.Say("All the others") + rest
	}
	return text
}

// Words joins the parts of a sentence that are not empty.
func Words(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " ")
}
