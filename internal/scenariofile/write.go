package scenariofile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/scenario"
)

// Write returns a scenario of one repetition that loads as these settings and choices. It leaves defaults out.
func Write(settings scenario.Settings, choices []scenario.Choice, algorithms []election.Algorithm) ([]byte, error) {
	var file bytes.Buffer
	file.WriteString("algorithms:\n")
	for _, choice := range choices {
		algorithm, err := scenario.FindAlgorithm(choice.Use, algorithms)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(&file, "  - %s\n", spellChoice(choice, algorithm.Declared(choice.Params), settings))
	}
	file.WriteString("repetitions: 1\n")

	usual := usualBeside(settings)
	for _, m := range membersOf(settings) {
		switch {
		case m.key == "faults":
		case slices.Contains([]string{"duration", "seed", "nodes", "mobility", "topology"}, m.key):
			fmt.Fprintf(&file, "%s: %s\n", m.key, Flow(m.value))
		case bytes.Equal(m.value, usual.get(m.key)):
		case m.value[0] == '{':
			fmt.Fprintf(&file, "%s: %s\n", m.key, membersOf(m.value).without(membersOf(usual.get(m.key))))
		default:
			fmt.Fprintf(&file, "%s: %s\n", m.key, Flow(m.value))
		}
	}
	if len(settings.Faults) > 0 {
		file.WriteString("faults:\n")
	}
	for _, fault := range settings.Faults {
		fmt.Fprintf(&file, "  - %s\n", spellFault(fault))
	}
	return file.Bytes(), nil
}

// usualBeside returns the defaults, with those that follow from the settings' radio model.
func usualBeside(settings scenario.Settings) members {
	usual := scenario.Setup{Settings: scenario.DefaultSettings()}
	usual.Settings.Radio.Model = settings.Radio.Model
	usual.Settings.Topology = &scenario.Topology{Shape: "ring"}
	_ = usual.Check() // it is called for the defaults that it adds
	// The model is always written.
	usual.Settings.Radio.Model = ""
	return membersOf(usual.Settings)
}

func spellChoice(choice scenario.Choice, declaration election.Declaration, settings scenario.Settings) string {
	var more, params []string
	if choice.Label != choice.Use {
		more = append(more, "label: "+Flow(choice.Label))
	}
	if choice.Name != "" {
		more = append(more, "name: "+Flow(choice.Name))
	}
	for _, param := range declaration.Params {
		if value := choice.Params[param.Name]; value != param.Default {
			params = append(params, param.Name+": "+Flow(scenario.SpellParam(param, value)))
		}
	}
	if params != nil {
		more = append(more, "params: {"+strings.Join(params, ", ")+"}")
	}
	implied := settings.Link
	if implied.HasUsualHello() { // which Write leaves out
		implied.Hello = settings.DefaultHello(declaration)
	}
	if own := membersOf(settings.For(choice).Link).without(membersOf(implied)); len(own) > 0 {
		more = append(more, "link: "+own.String())
	}
	if more == nil {
		return choice.Use
	}
	return "{use: " + choice.Use + ", " + strings.Join(more, ", ") + "}"
}

// spellFault writes the loss of a burst that loses nothing, which JSON leaves out.
func spellFault(fault scenario.Fault) string {
	written := membersOf(fault)
	if fault.Kind() == "loss" && fault.Loss == 0 {
		written = append(written, member{"loss", json.RawMessage("0")})
	}
	return written.String()
}

// members are those of a JSON object, in their order.
type members []member

type member struct {
	key   string
	value json.RawMessage
}

// membersOf ignores errors, since checked settings hold nothing that JSON cannot.
func membersOf(object any) members {
	data, _ := json.Marshal(object)
	decoder := json.NewDecoder(bytes.NewReader(data))
	_, _ = decoder.Token()
	var all members
	for decoder.More() {
		key, _ := decoder.Token()
		m := member{key: fmt.Sprint(key)}
		_ = decoder.Decode(&m.value)
		all = append(all, m)
	}
	return all
}

func (all members) get(key string) json.RawMessage {
	if i := slices.IndexFunc(all, func(m member) bool { return m.key == key }); i >= 0 {
		return all[i].value
	}
	return nil
}

// without leaves out the members that a base has too.
func (all members) without(base members) members {
	return slices.DeleteFunc(slices.Clone(all), func(m member) bool { return bytes.Equal(m.value, base.get(m.key)) })
}

func (all members) String() string {
	var parts []string
	for _, m := range all {
		parts = append(parts, m.key+": "+Flow(m.value))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

var (
	jsonPunctuation = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[,:]`)
	plainWord       = regexp.MustCompile(`^"\w[\w.-]*"$`)
)

// Flow writes a value's JSON as people write YAML: with spaces, and without needless quotes.
func Flow(value any) string {
	data, _ := json.Marshal(value) // Checked settings hold nothing that JSON cannot.
	return jsonPunctuation.ReplaceAllStringFunc(string(data), func(token string) string {
		switch {
		case len(token) == 1:
			return token + " "
		case plainWord.MatchString(token) && !strings.EqualFold(token, `"null"`):
			return strings.Trim(token, `"`)
		}
		return token
	})
}
