package live

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"electsim/election"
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

var radios = []string{"802.11b", "802.11g", "802.11a", "802.11p", "ideal"}

var orders = []string{"ascending", "descending", "random"}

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
// The key of a parameter of a lane's algorithm is "params." and its name.
func (l *lab) set(key, value string, lane int) error {
	s, algorithms := l.session.script.before(1), l.machinery.Fleet.Algorithms()
	s.source, s.shown, s.counterexample = "", slices.Clone(s.shown), nil
	var notice lang.Message
	var err error
	switch key {
	case "algorithm":
		notice, err = s.choose(0, value, algorithms, l.session.drawnRing())
	case "rival":
		notice, err = s.choose(1, value, algorithms, l.session.drawnRing())
	case "network":
		err = s.setNetwork(value)
	case "nodes":
		err = s.setNodes(value)
	case "range":
		err = s.setRange(value, l.session.instance.World)
	case "sensing":
		err = s.setSensing(value)
	case "order":
		err = s.setOrder(value)
	case "sources":
		err = s.setSources(value)
	case "radio":
		err = s.setRadio(value)
	case "layout":
		s.setup.Settings.Seed++
		s.newWorld()
	default:
		err = s.setParam(lane, strings.TrimPrefix(key, "params."), value, algorithms)
	}
	if err == nil {
		err = s.complete(algorithms)
	}
	if err == nil {
		err = l.startAgain(s)
	}
	if err == nil {
		l.unsent.newWorld, l.unsent.notice = true, notice
	}
	return err
}

// complete drops the settings that no longer act, as loading the saved file would.
func (s *script) complete(algorithms []election.Algorithm) error {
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
		declared, err := declarationOf(choice, algorithms)
		if err != nil {
			return err
		}
		own := scenario.Setup{Settings: settings.For(choice), Recorded: s.setup.Recorded}
		if !choice.HelloGiven && settings.Link.HasUsualHello() {
			own.Settings.Link.Hello = settings.DefaultHello(declared)
		}
		if choice.Link == nil && own.Settings.Link == settings.Link {
			continue
		}
		if _, err := own.Complete(func(string) bool { return false }); err != nil {
			return err
		}
		s.shown[i].Link = &own.Settings.Link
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
			if algorithm.Promise == election.Uniqueness && params["announce"] == false {
				// Without this no node ever learns that the election is over. The thesis's experiment sets it too.
				params["announce"] = true
			}
			choices = append(choices, scenario.Choice{Use: algorithm.Name, Label: algorithm.Name, Params: params})
		}
	}
	return choices
}

// choose puts an algorithm in a lane. No label leaves one lane. The notice says how the network had to change.
func (s *script) choose(
	lane int, label string, algorithms []election.Algorithm, drawn drawnRing,
) (notice lang.Message, err error) {
	if lane == 1 && label == "" {
		s.shown = s.shown[:1]
		return notice, nil
	}
	choices := s.choices(algorithms)
	i := slices.IndexFunc(choices, func(c scenario.Choice) bool { return c.Label == label })
	if i < 0 {
		return notice, refuse(lang.Text("There is no algorithm %q.", label))
	}
	s.shown = slices.Replace(s.shown, lane, min(lane+1, len(s.shown)), choices[i])
	s.shown = slices.CompactFunc(s.shown, func(a, b scenario.Choice) bool { return a.Label == b.Label })
	declared, err := declarationOf(choices[i], algorithms)
	if err != nil {
		return notice, err
	}
	return s.fitNetworkTo(declared, label, drawn)
}

// fitNetworkTo gives an algorithm a network on which it can run and finish, and changes no more than that takes.
func (s *script) fitNetworkTo(declared election.Declaration, label string, drawn drawnRing) (lang.Message, error) {
	needs, settings := declared.Needs, &s.setup.Settings
	if needs.OneInitiator {
		settings.Initiators = scenario.Initiators{Rule: "one"}
	}
	whole := s.whole()
	fits := whole.UnfitFor(needs) == ""
	if !fits && needs.Topology == election.Ring && !needs.OneInitiator {
		// The best and worst cases of the textbooks are those in which every node starts.
		settings.Initiators = scenario.Initiators{Rule: "all"}
	}
	network := networkOf(*settings)
	motionless := network == mobility.Static || settings.Topology != nil && network != "complete"
	switch {
	case !fits && needs.Topology == election.Ring && drawn.order != nil:
		return lang.Text("%s runs on the ring that you drew, whose links are now fixed.", label), s.keepRing(drawn)
	case !fits && (needs.Mobility != "" || needs.Topology != ""):
		network = cmp.Or(needs.Mobility, string(needs.Topology))
	case !fits && needs.Positioned() && whole.LinksGiven(),
		motionless && slices.Contains(declared.Hazards(), election.NoMotion):
		network = mobility.RandomWaypoint
	case fits:
		return lang.Message{}, nil
	default:
		s.newWorld()
		return lang.Message{}, nil
	}
	return lang.Text("%s needs another network, so that is now “%s”. Undo brings the last one back.",
		label, networkTitle(network)), s.setNetwork(network)
}

// newWorld forgets what names the nodes or places of the world so far.
func (s *script) newWorld() {
	settings := &s.setup.Settings
	s.actions, settings.Faults, settings.SpareNodes, s.places = nil, nil, 0, nil
	if t := settings.Topology; t != nil && t.Order.List != nil {
		topology := *t
		topology.Order = scenario.Order{Rule: "random"}
		settings.Topology = &topology
	}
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
		s.setup, s.actions, s.places, s.network = s.written.Setup, nil, nil, asWritten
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

// setOrder says which id stands where in a shape.
func (s *script) setOrder(rule string) error {
	if s.setup.Settings.Topology == nil || !slices.Contains(orders, rule) {
		return refuse(lang.Text("There is no order %q for this network.", rule))
	}
	topology := *s.setup.Settings.Topology
	topology.Order = scenario.Order{Rule: rule}
	s.setup.Settings.Topology = &topology
	s.newWorld()
	return nil
}

func (s *script) setSources(rule string) error {
	if rule != "one" && rule != "all" {
		return refuse(lang.Text("An election is started by one node or by all."))
	}
	s.setup.Settings.Initiators = scenario.Initiators{Rule: rule}
	return nil
}

func (s *script) setParam(lane int, name, text string, algorithms []election.Algorithm) error {
	if lane < 0 || lane >= len(s.shown) {
		return refuse(lang.Text("There is no setting %q.", name))
	}
	choice := &s.shown[lane]
	declared, err := declarationOf(*choice, algorithms)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(declared.Params, func(p election.Param) bool { return p.Name == name })
	if i < 0 {
		return refuse(lang.Text("There is no setting %q.", name))
	}
	choice.Params = maps.Clone(choice.Params)
	if choice.Params[name], err = scenario.ParseParam(declared.Params[i], strings.TrimSpace(text)); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
