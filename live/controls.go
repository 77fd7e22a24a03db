package live

import (
	"slices"

	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
)

// setup is what the page is told once about new runs.
type setup struct {
	Lanes []laneSetup `json:"lanes"`
	// At is the time to show.
	At int64 `json:"at"`
	// Box has the corners of the area, or of a trace's motion: left, bottom, right and top.
	Box []float64 `json:"box"`
	// SameView means that the network is the same, so that the page keeps its zoom.
	SameView       bool               `json:"sameView"`
	Settings       map[string]control `json:"settings"`
	Counterexample *counterexample    `json:"counterexample"`
}

type laneSetup struct {
	Title   string  `json:"title"`
	Summary string  `json:"summary"`
	Params  []param `json:"params"`
}

type param struct {
	Name    string   `json:"name"`
	Value   string   `json:"value"`
	Help    string   `json:"help"`
	Choices []string `json:"choices"`
}

// counterexample is scenario.Counterexample with its times in microseconds.
type counterexample struct {
	Rule  string `json:"rule"`
	Steps []step `json:"steps"`
	// Breach is the last step: when the rule breaks, and how.
	Breach step `json:"breach"`
}

type step struct {
	Time int64  `json:"time"`
	Text string `json:"text"`
}

// control is the state of one of the page's settings.
type control struct {
	Value   any      `json:"value"`
	Options []option `json:"options,omitempty"`
	// Hidden means that the setting has no effect on this network.
	Hidden bool `json:"hidden,omitempty"`
}

type option struct {
	Value string `json:"value"`
	Text  string `json:"text"`
	About string `json:"about,omitempty"`
}

func (s *session) setup(l lang.Lang, algorithms []election.Algorithm) *setup {
	described := &setup{At: s.now.Microseconds(), Box: s.box(), Settings: s.script.controls(l, algorithms)}
	if at, special := s.firstSight(); special && s.now == s.readyAt {
		described.At = at.Microseconds()
	}
	for i, ln := range s.lanes {
		lane := laneSetup{Title: ln.label, Summary: describe.Algorithm(l, ln.declared), Params: []param{}}
		for _, p := range ln.declared.Params {
			value := scenario.SpellParam(p, s.script.shown[i].Params[p.Name])
			if p.Type == election.BoolType {
				p.Choices = []string{"false", "true"}
			}
			lane.Params = append(lane.Params, param{p.Name, value, l.Translate(p.Doc), p.Choices})
		}
		described.Lanes = append(described.Lanes, lane)
	}
	if c := s.script.counterexample; c != nil {
		described.Counterexample = &counterexample{
			Rule: c.Rule, Steps: []step{}, Breach: step{c.At.Std().Microseconds(), c.Why},
		}
		for _, one := range c.Steps {
			described.Counterexample.Steps = append(described.Counterexample.Steps,
				step{one.At.Std().Microseconds(), one.What})
		}
	}
	return described
}

// box lets the page fit all the motion to come, which it cannot tell from the run so far.
func (s *session) box() (box []float64) {
	settings := &s.instance.Settings
	if spec := settings.Mobility; spec != nil && len(spec.Area) == 2 {
		return []float64{0, 0, spec.Area[0], spec.Area[1]}
	}
	if s.script.setup.Recorded == nil || s.instance.World.LinksGiven {
		return nil
	}
	for _, track := range s.instance.World.Tracks[:settings.Nodes] {
		for from, to := range track.Legs(0, settings.Duration.Std()) {
			for _, p := range []mobility.Waypoint{from, to} {
				if box == nil {
					box = []float64{p.X, p.Y, p.X, p.Y}
				}
				box[0], box[1], box[2], box[3] = min(box[0], p.X), min(box[1], p.Y), max(box[2], p.X), max(box[3], p.Y)
			}
		}
	}
	return box
}

func (s *script) controls(l lang.Lang, algorithms []election.Algorithm) map[string]control {
	settings, linksGiven := &s.setup.Settings, s.setup.LinksGiven()
	var labels, worlds, models, orderings []option
	for _, choice := range s.choices(algorithms) {
		declared, _ := declarationOf(choice, algorithms) // the choices come from these algorithms
		labels = append(labels, option{choice.Label, choice.Label, describe.Algorithm(l, declared)})
	}
	rival := ""
	if len(s.shown) > 1 {
		rival = s.shown[1].Label
	}
	if s.usersOwn || networkOf(s.written.Settings) == asWritten {
		worlds = append(worlds, option{Value: asWritten, Text: networkTitle(asWritten).In(l)})
	}
	for _, network := range networks {
		worlds = append(worlds, option{Value: network.name, Text: network.title.In(l)})
	}
	for _, model := range radios {
		models = append(models, option{Value: model, Text: radioName(model).In(l)})
	}
	order := orderOf(settings.Topology)
	for _, name := range slices.Concat(orders, []string{listed}) {
		if name != listed || order == listed {
			orderings = append(orderings, option{Value: name, Text: orderTitles[name].In(l)})
		}
	}
	sources := []option{{Value: "one", Text: l.Say("one node")}, {Value: "all", Text: l.Say("all nodes")}}
	if s.whole().Settings.Initiators.List != nil {
		sources = append(sources, option{Text: l.Say("as chosen")})
	}
	var sensing any = ""
	if settings.Link.SensingRange > 0 {
		sensing = settings.Link.SensingRange
	}
	noShape := settings.Topology == nil || settings.Topology.Shape == ""
	return map[string]control{
		"algorithm": {Value: s.shown[0].Label, Options: labels},
		"rival":     {Value: rival, Options: append([]option{{Text: l.Say("no other")}}, labels...)},
		"network":   {Value: s.network, Options: worlds},
		"nodes":     {Value: settings.Nodes},
		"range":     {Value: settings.Radio.Range, Hidden: linksGiven},
		"sensing":   {Value: sensing, Hidden: linksGiven},
		"order":     {Value: order, Options: orderings, Hidden: noShape},
		"sources":   {Value: s.whole().Settings.Initiators.Rule, Options: sources},
		"radio":     {Value: settings.Radio.Model, Options: models},
	}
}

func networkTitle(name string) lang.Message {
	for _, network := range networks {
		if network.name == name {
			return network.title
		}
	}
	return lang.Text("the scenario's")
}

// listed names the order of ids that the viewer has drawn, or that the scenario lists.
const listed = "listed"

var orderTitles = map[string]lang.Message{
	"ascending": lang.Text("ascending ids"), "descending": lang.Text("descending ids"),
	"random": lang.Text("shuffled ids"), listed: lang.Text("ids as drawn"),
}

func orderOf(topology *scenario.Topology) string {
	switch {
	case topology != nil && topology.Order.List != nil:
		return listed
	case topology != nil && topology.Order.Rule != "":
		return topology.Order.Rule
	}
	return "ascending"
}

func radioName(model string) lang.Message {
	if (scenario.Radio{Model: model}).Can().NS3 {
		return lang.Verbatim("ns-3 " + model)
	}
	return lang.Text("ideal radio")
}
