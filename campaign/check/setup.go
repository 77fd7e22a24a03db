package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/wire"
)

const (
	maxRuns     = 100_000_000
	maxNodes    = 100
	usualNodes  = 10
	maxSettle   = 7 * 24 * time.Hour
	leastSettle = time.Minute
	// settleTimers is how many of its longest timers an algorithm gets to settle in.
	settleTimers = 30
)

// static is the class of an algorithm that tolerates no change.
const static election.Changes = "static"

// lossy is no class that an algorithm declares. It adds bursts of loss to the declared one.
const lossy = "lossy"

var classes = []election.Changes{
	static, election.SingleLinkChanges, election.Meetings, election.LinkChanges,
	election.Crashes, election.SilentChanges,
}

var classTexts = map[election.Changes]string{
	static:                     "static networks",
	election.SingleLinkChanges: "one link change at a time",
	election.Meetings:          "any link changes, with every pair meeting in the end",
	election.LinkChanges:       "any link changes",
	election.Crashes:           "any link changes, crashes and restarts",
	election.SilentChanges:     "any link changes, reported or not, crashes and restarts",
}

// Classes names the classes of schedule, mildest first.
func Classes() []string {
	var names []string
	for _, class := range classes {
		names = append(names, string(class))
	}
	return append(names, lossy)
}

// Describe says in words what an algorithm that tolerates a class is tried on.
func Describe(class election.Changes) string { return classTexts[cmp.Or(class, static)] }

// settable are the scenario keys that --set may fix. The schedules decide all others.
var settable = []string{
	"params", "nodes", "radio.model", "radio.delay", "radio.loss",
	"link.fifo", "link.reliable", "link.hello", "link.max_missed", "link.jitter", "limits",
}

// checker is a check with everything resolved.
type checker struct {
	Options
	algorithm election.Algorithm
	declared  election.Declaration
	params    election.Params
	class     election.Changes
	lossy     bool
	// base holds the defaults and what Sets gave.
	base scenario.Settings
}

func newChecker(algorithm election.Algorithm, options Options, settable []string) (*checker, error) {
	if err := wire.CheckDeclarations([]election.Declaration{algorithm.Declaration}); err != nil {
		return nil, badinput.Mark(err)
	}
	c := &checker{Options: options, algorithm: algorithm}
	if err := cmp.Or(c.checkOptions(settable), c.readSets()); err != nil {
		return nil, err
	}
	c.declared = algorithm.Declared(c.params)
	if c.Settle == 0 {
		c.Settle = leastSettle
		for _, param := range c.declared.Params {
			if param.Type == election.DurationType {
				c.Settle = max(c.Settle, settleTimers*min(c.params.Duration(param.Name), maxSettle/settleTimers))
			}
		}
	}
	return c, c.chooseClass()
}

func (c *checker) checkOptions(settable []string) error {
	switch {
	case c.Jobs < 0:
		return badinput.Errorf("--jobs must be at least 1, not %d", c.Jobs)
	case c.Settle != 0 && (c.Settle < time.Second || c.Settle > maxSettle):
		return badinput.Errorf("--settle must be from 1s to %v, not %v", maxSettle, c.Settle)
	}
	for _, set := range c.Sets {
		if !slices.ContainsFunc(settable, func(key string) bool { return sets(set, key) }) {
			return badinput.Errorf("--set %s: this check takes params.NAME, %s; its schedules decide the rest",
				set, strings.Join(settable[1:], ", "))
		}
	}
	return nil
}

// sets reports whether KEY=VALUE is about a key or something under it.
func sets(set, key string) bool {
	given, _, _ := strings.Cut(strings.ToLower(set), "=")
	return strings.HasPrefix(strings.TrimSpace(given)+".", key+".")
}

func (c *checker) pinned(key string) bool {
	return slices.ContainsFunc(c.Sets, func(set string) bool { return sets(set, key) })
}

// mobilityModel names the model that an algorithm's nodes must move by, or is empty if they need no positions.
func mobilityModel(needs election.Needs) string {
	if needs.Mobility == "" && needs.Positioned() {
		return mobility.RandomWalk
	}
	return needs.Mobility
}

// readSets validates the --set flags by applying them to a small scenario that the algorithm accepts.
func (c *checker) readSets() error {
	world := "topology: {shape: complete}"
	if model := mobilityModel(c.algorithm.Needs); model != "" {
		world = fmt.Sprintf("mobility: {model: %q, area: [500, 500]}", model)
	}
	text := fmt.Sprintf("algorithms: [%q]\nradio: {model: ideal}\ninitiators: one\n%s", c.algorithm.Name, world)
	overrides := scenariofile.Overrides{Sets: c.Sets}
	sc, err := scenariofile.Parse("check", []byte(text), overrides, []election.Algorithm{c.algorithm})
	if err != nil {
		return err
	}
	choice := sc.Points[0].Algorithms[0]
	c.base, c.params = sc.Points[0].Settings.For(choice), choice.Params
	if !c.base.Radio.Can().Repeats {
		return badinput.Errorf("a check needs runs that repeat, and those on the radio %s follow the wall clock",
			c.base.Radio.Model)
	}
	if c.base.Nodes < 2 || c.base.Nodes > maxNodes {
		return badinput.Errorf("a check takes from 2 to %d nodes, not %d", maxNodes, c.base.Nodes)
	}
	return nil
}

func (c *checker) chooseClass() error {
	asked := election.Changes(strings.ToLower(c.Changes))
	if asked == lossy {
		c.lossy = true
		asked = ""
	}
	c.class = cmp.Or(asked, c.declared.Tolerates, static)
	switch {
	case !slices.Contains(classes, c.class):
		advice := badinput.Suggest(string(c.class), Classes())
		return badinput.Errorf("unknown class of changes %q; %s", c.class, advice)
	case c.declared.Needs.Topology != "" && c.class != static:
		return badinput.Errorf("%s needs links that never change, so it cannot be tried on %s",
			c.declared.Name, c.class)
	}
	return nil
}

// hasLinkLayer is true on ns-3, where hellos find the links and the MAC decides the delays.
func (c *checker) hasLinkLayer() bool { return c.base.Radio.Can().Frames }

// hasSlowMessages is true where the check chooses the delays.
func (c *checker) hasSlowMessages() bool { return !c.hasLinkLayer() && !c.pinned("radio.delay") }

func (c *checker) tried() string {
	nodes, world := fmt.Sprintf("2 to %d", usualNodes), Describe(c.class)
	if c.pinned("nodes") {
		nodes = fmt.Sprint(c.base.Nodes)
	}
	switch c.declared.Needs.Topology {
	case election.Ring:
		world = "static rings"
	case election.Complete:
		world = "static complete graphs"
	}
	if c.hasLinkLayer() && c.base.Link.Hello != 0 && c.class == election.SilentChanges {
		world = Describe(election.Crashes)
	}
	if c.changesValues() {
		world += "; " + c.describeValueChanges()
	}
	if c.hasSlowMessages() {
		world += "; some very slow messages"
	}
	if c.lossy {
		world += "; bursts of loss, then calm"
	}
	if c.hasLinkLayer() {
		world += "; on " + c.base.Radio.Model
	}
	if !c.base.Link.FIFO {
		world += "; links that reorder"
	}
	return fmt.Sprintf("%s nodes; %s", nodes, world)
}
