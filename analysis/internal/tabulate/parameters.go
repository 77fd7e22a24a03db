package tabulate

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"

	"electsim/analysis/internal/study"
	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/table"
)

// mostListed is how many values of a setting are spelt out. A run's run.json has them all.
const mostListed = 16

// Parameters tabulates every setting. It goes through their JSON, so that none can be forgotten.
func Parameters(s *wording.Study) (*table.Table, error) {
	t := proseTable(s, "parameters", s.Lang.Say("Simulation parameters"),
		table.Key{Name: "key", Heading: s.Lang.Say("Parameter")})
	t.Columns = []table.Column{{Heading: s.Lang.Say("Value"), Fields: []string{"value"}, Prose: true}}
	sheet := parameterSheet{Study: s, values: map[table.Label][]string{}}
	for _, point := range s.Points {
		data, err := json.Marshal(point.Settings)
		if err != nil {
			return nil, err
		}
		var settings yaml.MapSlice
		if err := yaml.UnmarshalWithOptions(data, &settings, yaml.UseOrderedMap()); err != nil {
			return nil, err
		}
		sheet.last = -1
		sheet.add(point, "", settings)
	}
	for _, row := range sheet.rows {
		t.Rows = append(t.Rows, proseRow(row, s.Lang.Some(sheet.values[row], mostListed)))
	}
	t.Rows = append(t.Rows, proseRow(table.Label{Raw: "repetitions", Text: s.Lang.Say("Runs")}, s.Repetitions(s.Groups)))
	if len(s.Points) > 1 {
		t.Caption = s.Lang.Say("Semicolons separate the values of a parameter that varies.")
	}
	return t, nil
}

func proseTable(s *wording.Study, name, title string, key table.Key) *table.Table {
	return &table.Table{Lang: s.Lang, Name: name, Title: title, Keys: []table.Key{key}}
}

func proseRow(label table.Label, texts ...string) table.Row {
	row := table.Row{Labels: []table.Label{label}}
	for _, text := range texts {
		row.Cells = append(row.Cells, table.Cell{Value: text, Data: []string{strings.ReplaceAll(text, "\u00a0", " ")}})
	}
	return row
}

// parameterSheet gathers the values that each setting takes.
type parameterSheet struct {
	*wording.Study
	rows   []table.Label
	values map[table.Label][]string
	// last is the row noted last. A setting that earlier points lack goes after it.
	last int
}

func (p *parameterSheet) note(row table.Label, value string) {
	if p.values[row] == nil {
		block, _, _ := strings.Cut(row.Raw, "=")
		place := p.last + 1
		for place < len(p.rows) && strings.HasPrefix(p.rows[place].Raw, block+"=") {
			place++
		}
		p.rows = slices.Insert(p.rows, place, row)
	}
	p.values[row], p.last = study.AppendNew(p.values[row], value), slices.Index(p.rows, row)
}

func (p *parameterSheet) add(point *study.Point, key string, value any) {
	block, isBlock := value.(yaml.MapSlice)
	swept := slices.Index(p.Set.SweptKeys, key)
	switch {
	case !applies(key, point.Settings):
	case isBlock && swept >= 0:
		// A block that is swept whole gets a row for each of its labels, which keeps its keys together.
		label := point.Labels[swept]
		block = slices.DeleteFunc(block, func(item yaml.MapItem) bool { return item.Key == "label" })
		p.note(table.Label{Raw: key + "=" + label, Text: p.Setting(key, label)}, spell(p.Lang, block))
	case isBlock:
		for _, item := range block {
			p.add(point, strings.TrimPrefix(fmt.Sprintf("%s.%v", key, item.Key), "."), item.Value)
		}
	default:
		text := spell(p.Lang, value)
		if word, ok := plainWords[key+"="+text]; ok {
			text = word.In(p.Lang)
		}
		p.note(table.Label{Raw: key, Text: p.KeyHeading(key)}, text)
	}
}

// plainWords are the values that are plain words, unlike the names of models.
var plainWords = map[string]lang.Message{
	"initiators=one":    lang.Text("one"),
	"initiators=all":    lang.Text("all"),
	"values=id":         lang.Text("id"),
	"values=random":     lang.Text("random"),
	"values=battery":    lang.Text("battery"),
	"radio.model=ideal": lang.Text("ideal"),
	"radio.fading=none": lang.Text("none"),
	"link.hello=off":    lang.Text("off"),
}

// applies reports whether a setting has any effect under the others.
func applies(key string, settings scenario.Settings) bool {
	switch key {
	case "energy.battery_j":
		return settings.Values.Battery()
	case "energy":
		return !settings.Radio.Ideal() || settings.Values.Battery()
	case "link.hello", "link.max_missed", "link.reliable", "link.jitter", "radio.fading":
		return !settings.Radio.Ideal()
	case "link.fifo", "link.notices", "radio.delay":
		return settings.Radio.Ideal()
	case "radio.range":
		return settings.Mobility != nil
	case "mobility.label", "topology.label":
		return false
	}
	return true
}

var timeText = regexp.MustCompile(`^(\d+(?:\.\d+)?)(s|ms|µs|ns)$`)

// spell writes a decoded value for readers.
func spell(l lang.Lang, value any) string {
	var parts []string
	switch v := value.(type) {
	case yaml.MapSlice:
		for _, item := range v {
			parts = append(parts, fmt.Sprintf("%v\u00a0= %s", item.Key, spell(l, item.Value)))
		}
		return strings.Join(parts, ", ")
	case []any:
		for _, item := range v[:min(len(v), mostListed)] {
			parts = append(parts, spell(l, item))
		}
		if len(v) > mostListed {
			parts = append(parts, l.Say("… %d in all", len(v)))
		}
		separator := l.Say(", ")
		if _, blocks := first(v).(yaml.MapSlice); blocks {
			separator = l.Semicolon()
		}
		return "[" + strings.Join(parts, separator) + "]"
	case bool:
		return map[bool]string{true: l.Say("yes"), false: l.Say("no")}[v]
	case float64:
		return l.Exact(v)
	case string:
		if match := timeText.FindStringSubmatch(v); match != nil {
			return strings.Replace(match[1], ".", l.Point(), 1) + "\u00a0" + match[2]
		}
	}
	return fmt.Sprint(value)
}

func first(list []any) any {
	if len(list) == 0 {
		return nil
	}
	return list[0]
}

// Algorithms tabulates what each label runs, with every parameter.
func Algorithms(s *wording.Study) *table.Table {
	t := proseTable(s, "algorithms", s.Lang.Say("Algorithms and their parameters"),
		table.Key{Name: "label", Heading: s.Lang.Say("Label")})
	t.Columns = []table.Column{
		{Heading: s.KeyHeading(study.AlgorithmKey), Fields: []string{"use"}, Prose: true},
		{Heading: s.Lang.Say("Parameters"), Fields: []string{"params"}, Prose: true},
	}
	for _, label := range s.Algorithms {
		var uses, params []string
		values := map[string][]string{}
		for _, group := range s.GroupsOf(label) {
			uses = study.AppendNew(uses, group.Use)
			for name, value := range group.Params {
				values[name] = study.AppendNew(values[name], spell(s.Lang, value)+unitOf(s.Declaration(group), name))
			}
		}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			params = append(params, name+"\u00a0=\u00a0"+strings.Join(values[name], s.Lang.Say(" or ")))
		}
		if params == nil {
			params = []string{table.Blank}
		}
		t.Rows = append(t.Rows, proseRow(table.Label{Raw: label, Text: label}, strings.Join(uses, ", "), strings.Join(params, s.Lang.Say(", "))))
	}
	return t
}

func unitOf(declared election.Declaration, name string) string {
	if slices.ContainsFunc(declared.Params, func(p election.Param) bool { return p.Name == name && p.Type == election.DurationType }) {
		return "\u00a0s"
	}
	return ""
}
