package live

import (
	"math"
	"slices"
	"strconv"

	"electsim/election"
	"electsim/internal/describe"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
)

// asWritten names the world of the user's own scenario.
const asWritten = "scenario"

// networks are the worlds that the page offers: models of motion, and shapes of fixed links.
var networks = []struct {
	name  string
	title lang.Message
	shape bool
}{
	{mobility.Static, lang.Text("standing still"), false},
	{mobility.RandomWaypoint, lang.Text("moving"), false},
	{mobility.RandomWalk, lang.Text("random walk"), false},
	{"ring", lang.Text("ring"), true},
	{"grid", lang.Text("grid"), true},
	{"complete", lang.Text("complete graph"), true},
}

var radios = []string{"802.11b", "802.11g", "802.11a", "ideal"}

// usualArea and usualRange go with each other, for a world that has had no positions so far.
var usualArea = []float64{600, 360}

const usualRange = 170

// networkOf names a world as the page does.
func networkOf(settings scenario.Settings) string {
	for _, network := range networks {
		if settings.Topology != nil && settings.Topology.Shape == network.name ||
			settings.Mobility != nil && settings.Mobility.Model == network.name {
			return network.name
		}
	}
	return asWritten
}

// set changes a setting and starts again. A value is only ever a number or a word from one of the page's lists.
func (l *lab) set(key, value string) error {
	s := l.session.script.before(1)
	s.source, s.shown = "", slices.Clone(s.shown)
	var err error
	switch key {
	case "algorithm":
		err = s.choose(0, value, l.machinery.Fleet.Algorithms())
	case "rival":
		err = s.choose(1, value, l.machinery.Fleet.Algorithms())
	case "network":
		err = s.setNetwork(value)
	case "nodes":
		err = s.setNodes(value)
	case "range":
		err = s.setRange(value, l.session.instance.World)
	case "sensing":
		err = s.setSensing(value)
	case "radio":
		err = s.setRadio(value)
	case "layout":
		s.setup.Settings.Seed++
		s.newWorld()
	default:
		err = refuse(lang.Text("There is no setting %q.", key))
	}
	if err == nil {
		err = s.complete()
	}
	if err == nil {
		err = l.startAgain(s)
	}
	l.unsent.newWorld = err == nil
	return err
}

// complete drops the settings that no longer act, as loading the saved file would.
func (s *script) complete() error {
	settings := &s.setup.Settings
	if settings.Nodes > maxNodes {
		return refuse(lang.Text("The live page holds at most %d nodes, not %d.", maxNodes, settings.Nodes))
	}
	if settings.Mobility != nil {
		spec := *settings.Mobility
		settings.Mobility = &spec
		if err := spec.Resolve(); err != nil {
			return err
		}
	}
	for i, choice := range s.shown {
		if choice.Link != nil {
			own := scenario.Setup{Settings: settings.For(choice), Recorded: s.setup.Recorded}
			if _, err := own.Complete(func(string) bool { return false }); err != nil {
				return err
			}
			s.shown[i].Link = &own.Settings.Link
		}
	}
	if _, err := s.setup.Complete(func(string) bool { return false }); err != nil {
		return err
	}
	if spec := settings.Mobility; spec != nil && spec.Connected {
		// Where the nodes cannot all be linked, the viewer gets to see that.
		_, err := s.setup.Draw(1)
		spec.Connected = err == nil
	}
	return nil
}

// choices lists the scenario's own algorithms, with their parameters, and then all the others.
func (s *script) choices(algorithms []election.Algorithm) []scenario.Choice {
	choices := slices.Clone(s.written.Algorithms)
	for _, algorithm := range algorithms {
		if !slices.ContainsFunc(choices, func(c scenario.Choice) bool { return c.Label == algorithm.Name }) {
			params := scenario.DefaultParams(algorithm.Declaration)
			choices = append(choices, scenario.Choice{Use: algorithm.Name, Label: algorithm.Name, Params: params})
		}
	}
	return choices
}

// choose puts an algorithm in a lane, and gives it the network that it needs. No label leaves one lane.
func (s *script) choose(lane int, label string, algorithms []election.Algorithm) error {
	if lane == 1 && label == "" {
		s.shown = s.shown[:1]
		return nil
	}
	choices := s.choices(algorithms)
	i := slices.IndexFunc(choices, func(c scenario.Choice) bool { return c.Label == label })
	if i < 0 {
		return refuse(lang.Text("There is no algorithm %q.", label))
	}
	s.shown = slices.Replace(s.shown, lane, min(lane+1, len(s.shown)), choices[i])
	s.shown = slices.CompactFunc(s.shown, func(a, b scenario.Choice) bool { return a.Label == b.Label })

	declared, err := declarationOf(choices[i], algorithms)
	if err != nil {
		return err
	}
	needs := declared.Needs
	if needs.OneInitiator {
		s.setup.Settings.Initiators = scenario.Initiators{Rule: "one"}
	}
	if whole := s.whole(); whole.UnfitFor(needs) == "" {
		return nil
	}
	switch {
	case needs.Mobility != "":
		return s.setNetwork(needs.Mobility)
	case needs.Topology != "":
		return s.setNetwork(string(needs.Topology))
	}
	s.newWorld()
	return nil
}

// newWorld forgets what names the nodes or places of the world so far.
func (s *script) newWorld() {
	settings := &s.setup.Settings
	s.actions, settings.Faults, settings.SpareNodes = nil, nil, 0
	if settings.Initiators.List != nil {
		settings.Initiators = scenario.Initiators{Rule: "one"}
	}
	if len(settings.Values.List) > 0 && len(settings.Values.List) != settings.Nodes {
		settings.Values = scenario.Values{Rule: "id"}
	}
	if spec := settings.Mobility; spec != nil && spec.Positions != nil {
		settings.Mobility = &mobility.Spec{Model: mobility.Static, Area: s.area(), Connected: true}
		s.network = mobility.Static
	}
}

// area is that of the world, or the last that it had.
func (s *script) area() []float64 {
	for _, spec := range []*mobility.Spec{s.setup.Settings.Mobility, s.written.Settings.Mobility} {
		if spec != nil && len(spec.Area) == 2 {
			return spec.Area
		}
	}
	return usualArea
}

func (s *script) setNetwork(name string) error {
	if name == asWritten {
		s.setup, s.actions, s.network = s.written.Setup, nil, asWritten
		return nil
	}
	settings := &s.setup.Settings
	for _, network := range networks {
		if network.name != name {
			continue
		}
		if s.setup.LinksGiven() && !network.shape {
			settings.Radio.Range = usualRange
		}
		area := s.area()
		settings.Mobility, settings.Topology, s.setup.Recorded = nil, nil, nil
		if network.shape {
			settings.Topology = &scenario.Topology{Shape: name}
		} else {
			settings.Mobility = &mobility.Spec{Model: name, Area: area, Connected: true}
		}
		s.network = name
		s.newWorld()
		return nil
	}
	return refuse(lang.Text("There is no network %q.", name))
}

func (s *script) setNodes(value string) error {
	nodes, err := strconv.Atoi(value)
	if err != nil || nodes < 1 {
		return refuse(lang.Text("The number of nodes is a whole number from 1 to %d.", maxNodes))
	}
	s.setup.Settings.Nodes = nodes
	s.newWorld()
	return nil
}

func metres(value string) (float64, error) {
	length, err := strconv.ParseFloat(value, 64)
	if err != nil || !(length > 0) || math.IsInf(length, 0) {
		return 0, refuse(lang.Text("A range is a number of metres above 0."))
	}
	return length, nil
}

// setRange keeps nodes that stand still where they are. Drawing a connected world anew would move them.
func (s *script) setRange(value string, world *mobility.World) (err error) {
	settings := &s.setup.Settings
	if settings.Radio.Range, err = metres(value); err != nil {
		return err
	}
	if spec := settings.Mobility; spec != nil && spec.Model == mobility.Static && spec.Connected {
		fixed := mobility.Spec{Model: mobility.Static}
		for _, track := range world.Tracks[:settings.Nodes] {
			at := track.PositionAt(0)
			fixed.Positions = append(fixed.Positions, []float64{math.Round(100*at.X) / 100, math.Round(100*at.Y) / 100})
		}
		settings.Mobility = &fixed
	}
	return nil
}

func (s *script) setRadio(model string) error {
	if !slices.Contains(radios, model) {
		return refuse(lang.Text("There is no radio %q.", model))
	}
	radio := &s.setup.Settings.Radio
	radio.Model, radio.Rate = model, 0
	return nil
}

// setSensing takes no value for the radio's whole range.
func (s *script) setSensing(value string) (err error) {
	var sensing float64
	if value != "" {
		if sensing, err = metres(value); err != nil {
			return err
		}
	}
	s.setup.Settings.Link.SensingRange = sensing
	for i, choice := range s.shown {
		if choice.Link != nil {
			own := *choice.Link
			own.SensingRange = sensing
			s.shown[i].Link = &own
		}
	}
	return nil
}

// control is the state of one of the page's settings.
type control struct {
	Value    any      `json:"value"`
	Options  []option `json:"options,omitempty"`
	Disabled bool     `json:"disabled,omitempty"`
}

type option struct {
	Value string `json:"value"`
	Text  string `json:"text"`
	About string `json:"about,omitempty"`
}

func (s *script) controls(l lang.Lang, algorithms []election.Algorithm) map[string]control {
	settings, linksGiven := &s.setup.Settings, s.setup.LinksGiven()
	var labels, worlds, models []option
	for _, choice := range s.choices(algorithms) {
		declared, _ := declarationOf(choice, algorithms) // the choices come from these algorithms
		labels = append(labels, option{choice.Label, choice.Label, describe.Algorithm(l, declared)})
	}
	rival := ""
	if len(s.shown) > 1 {
		rival = s.shown[1].Label
	}
	if s.usersOwn || networkOf(s.written.Settings) == asWritten {
		worlds = append(worlds, option{Value: asWritten, Text: l.Say("the scenario's")})
	}
	for _, network := range networks {
		worlds = append(worlds, option{Value: network.name, Text: network.title.In(l)})
	}
	for _, model := range radios {
		models = append(models, option{Value: model, Text: radioName(l, model)})
	}
	var sensing, radioRange any = "", ""
	if settings.Link.SensingRange > 0 {
		sensing = settings.Link.SensingRange
	}
	if !linksGiven {
		radioRange = settings.Radio.Range
	}
	return map[string]control{
		"algorithm": {Value: s.shown[0].Label, Options: labels},
		"rival":     {Value: rival, Options: append([]option{{Text: l.Say("no other")}}, labels...)},
		"network":   {Value: s.network, Options: worlds},
		"nodes":     {Value: settings.Nodes},
		"range":     {Value: radioRange, Disabled: linksGiven},
		"sensing":   {Value: sensing, Disabled: linksGiven},
		"radio":     {Value: settings.Radio.Model, Options: models},
	}
}

func radioName(l lang.Lang, model string) string {
	if (scenario.Radio{Model: model}).Can().NS3 {
		return "ns-3 " + model
	}
	return l.Say("ideal radio")
}
