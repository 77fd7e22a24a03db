package live

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

const (
	// maxNodes, spare ones included, is what a page can draw legibly.
	maxNodes = 200
	// maxActions keeps a saved file within the loader's limits.
	maxActions = 1000
	// sparesAtOnce is how many nodes are made room for, since making room takes a new session.
	sparesAtOnce = 10
	// tick is the grain of the times at which runs stop and actions happen.
	tick = time.Millisecond
)

// script is everything that decides what a session shows. It is a value: changing one makes another.
type script struct {
	setup scenario.Setup
	// shown are the one or two algorithms on the page.
	shown []scenario.Choice
	// source is the node that the viewer made the initiator, if any.
	source scenario.NodeRef
	// actions are in time order. Those at time 0 arrange the network before the start.
	actions []scenario.Fault
	// network is the page's name for the world.
	network string
	// places, if set, say where to draw the nodes of a network that has only links.
	places []complex128
	// repetition is 1, except in a sweep.
	repetition int
	// counterexample is nil unless the run is still the one that `electsim check` wrote.
	counterexample *scenario.Counterexample
	// written is what the scenario says, and usersOwn that it is not the default one, which has no name.
	name     string
	written  *scenariofile.Point
	usersOwn bool
}

// scriptOf takes a scenario's first point, with its first algorithm beside its baseline or its second.
func scriptOf(sc *scenariofile.Scenario, usersOwn bool) (script, error) {
	point := new(*sc.Points[0])
	// The page keeps to the trace and the offset of the first repetition.
	var err error
	if point.Setup, err = point.SetupOf(1); err != nil {
		return script{}, err
	}
	choices := point.Algorithms
	s := script{
		setup: point.Setup, shown: slices.Clone(choices[:min(len(choices), 2)]),
		network: asWritten, written: point, usersOwn: usersOwn,
		name: sc.Name, repetition: 1, counterexample: sc.Counterexample,
	}
	if i := slices.IndexFunc(choices, func(c scenario.Choice) bool { return c.Label == sc.Baseline }); i > 0 {
		s.shown[1] = choices[i]
	}
	if !usersOwn {
		s.network, s.name = networkOf(point.Settings), ""
	}
	return s, nil
}

// whole returns the setup with all that the viewer has done.
func (s script) whole() scenario.Setup {
	setup := s.setup
	setup.Settings.Faults = slices.Concat(setup.Settings.Faults, s.actions)
	if s.source != "" {
		setup.Settings.Initiators = scenario.Initiators{List: []scenario.NodeRef{s.source}}
	}
	return setup
}

// firstPause is where a session waits for the first click: the start, unless nothing can be drawn yet.
func (s script) firstPause() time.Duration { return max(s.setup.Settings.Start.Std(), tick) }

// before returns the script without what was done from a time on.
func (s script) before(t time.Duration) script {
	s.actions = slices.DeleteFunc(slices.Clone(s.actions), func(f scenario.Fault) bool { return f.At.Std() >= t })
	return s
}

func (s script) with(action scenario.Fault) script {
	s.actions, s.counterexample = append(slices.Clone(s.actions), action), nil
	return s
}

// arranged returns the script after an action before the start, where only a node's last move counts.
func (s script) arranged(action scenario.Fault, algorithms []election.Algorithm) script {
	if action.Elect != "" {
		s.source, s.counterexample = action.Elect, nil
		// Later on, making room would hold the page up while a large run is made again.
		large := s.setup.Settings.Nodes >= 2*sparesAtOnce && s.setup.Settings.SpareNodes == 0
		if large && s.withSpares().check(algorithms) == nil {
			return s.withSpares()
		}
		return s
	}
	s.actions = slices.DeleteFunc(slices.Clone(s.actions), func(earlier scenario.Fault) bool {
		return action.Move != nil && earlier.Move != nil && earlier.Move.Node == action.Move.Node
	})
	return s.with(action)
}

// withSpares makes room for more nodes: at least one, so that check tells of the limit.
func (s script) withSpares() script {
	settings := &s.setup.Settings
	settings.SpareNodes += max(min(sparesAtOnce, maxNodes-settings.Nodes-settings.SpareNodes), 1)
	return s
}

// check refuses what `electsim run` would refuse in the saved file, and what is past the page's limits.
func (s script) check(algorithms []election.Algorithm) error {
	setup := s.whole()
	switch nodes := setup.Settings.Nodes + setup.Settings.SpareNodes; {
	case nodes > maxNodes:
		return refuse(lang.Text("The live page holds at most %d nodes, not %d.", maxNodes, nodes))
	case len(s.actions) > maxActions:
		return refuse(lang.Text("A run holds at most %d actions. Save the scenario, and press Reset.", maxActions))
	case !setup.Settings.Radio.Can().Repeats:
		return refuse(lang.Text(
			"The live page needs a radio whose runs repeat, which %s is not.", setup.Settings.Radio.Model))
	}
	if err := setup.Check(); err != nil {
		return err
	}
	for _, choice := range s.shown {
		declared, err := declarationOf(choice, algorithms)
		if err != nil {
			return err
		}
		own := scenario.Setup{Settings: setup.Settings.For(choice), Recorded: setup.Recorded}
		if reason := own.UnfitFor(declared.Needs); reason != "" {
			return fmt.Errorf("%s %s", choice.Label, reason)
		}
	}
	return nil
}

func declarationOf(choice scenario.Choice, algorithms []election.Algorithm) (election.Declaration, error) {
	algorithm, err := scenario.FindAlgorithm(choice.Use, algorithms)
	if err != nil {
		return election.Declaration{}, err
	}
	return algorithm.Declared(choice.Params), nil
}

// save writes the scenario whose runs are those of a session that has reached a time.
func (s script) save(reached time.Duration, algorithms []election.Algorithm) ([]byte, error) {
	settings := s.whole().Settings
	if !s.usersOwn {
		const round = 10 * time.Second
		settings.Duration = min(settings.Duration, units.Duration(reached.Truncate(round)+round))
	}
	if settings.Mobility != nil {
		// The browser saves the file far from the scenario's own folder.
		spec := *settings.Mobility
		spec.Trace = slices.Clone(spec.Trace)
		for i, path := range spec.Trace {
			var err error
			if spec.Trace[i], err = filepath.Abs(path); err != nil {
				return nil, err
			}
		}
		settings.Mobility = &spec
	}
	text, err := scenariofile.Write(settings, s.shown, algorithms)
	const heading = "# Saved from `electsim live`. " +
		"Repetition 1 of `electsim run` on this file is the run that the page showed.\n"
	return append([]byte(heading), text...), err
}

// refusal is an error that the page can show in its own language.
type refusal struct{ lang.Message }

func refuse(why lang.Message) error { return refusal{why} }

func (r refusal) Error() string { return r.String() }

// messageOf returns an error's text, in a form that can be translated if it has one.
func messageOf(err error) lang.Message {
	if own, ok := errors.AsType[refusal](err); ok {
		return own.Message
	}
	return lang.Of(err)
}
