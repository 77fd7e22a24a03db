package check

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
)

// The defaults of an exhaustive search.
const (
	UsualMaxChanges = 1
	UsualMaxStates  = 100_000_000
	UsualMaxMemory  = 4
	searchNodes     = 3
)

// mostInARun is far more changes, or early timers, than any search can finish.
const mostInARun = 20

// searchSettable are the scenario keys that --set may fix in a search.
var searchSettable = []string{"params", "nodes", "values", "link.fifo"}

// SearchOptions bound an exhaustive search.
type SearchOptions struct {
	// MaxChanges is how many changes a run may have, and MaxEarly how many of its timers may overtake a message.
	MaxChanges, MaxEarly int
	// InUpkeep also tries every order and change while the nodes only watch over a promise that holds.
	InUpkeep bool
	// MaxStates and MaxMemory, in GB, are where the search gives up. 0 means the default.
	MaxStates int
	MaxMemory float64
	// OnProgress, if set, is called now and then with the states met so far, and the steps that lead to the latest.
	OnProgress func(states, depth int)

	// These two let a test compare the search with one that follows every path by itself.
	noMerging bool
	atEnd     func(*model.Model, *model.State)
}

// SearchResult is what a search found. It passed if it has neither a Failure nor a reason for being Incomplete.
type SearchResult struct {
	Failure    *Failure
	Incomplete string
	// Endless leads into an exchange of messages that has no end, if that is why the search is incomplete.
	Endless []scenario.Step
	// Depth is the number of steps that lead to the furthest state.
	States, Depth int
	// Covered and NotCovered say in words which runs a whole search tries, and Demanded what they are held to.
	Covered, NotCovered []string
	Demanded            string
}

// Search tries every order of events on a small network. Of the Options, it ignores Runs, Jobs and Progress.
// An interrupted search is incomplete, and is no error.
func Search(
	ctx context.Context, algorithm election.Algorithm, options Options, bounds SearchOptions,
) (*SearchResult, error) {
	s, err := newSearch(algorithm, options, bounds)
	if err != nil {
		return nil, err
	}
	if err := s.run(ctx); err != nil {
		return nil, err
	}
	s.result.Covered, s.result.NotCovered, s.result.Demanded = s.covered(), s.notCovered(), s.demanded("once at rest")
	return &s.result, nil
}

func newSearch(algorithm election.Algorithm, options Options, bounds SearchOptions) (*search, error) {
	c, err := newChecker(algorithm, options, searchSettable)
	if err != nil {
		return nil, err
	}
	s := &search{checker: c, SearchOptions: bounds}
	s.MaxStates, s.MaxMemory = cmp.Or(s.MaxStates, UsualMaxStates), cmp.Or(s.MaxMemory, UsualMaxMemory)
	if !c.pinned("nodes") {
		c.base.Nodes = cmp.Or(len(c.base.Values.List), searchNodes)
	}
	if err := s.checkBounds(); err != nil {
		return nil, err
	}
	config := model.Config{
		Algorithm: algorithm, Params: c.params, Values: c.base.Values.List, FIFO: c.base.Link.FIFO,
		Range: c.base.Radio.Range, Seed: c.Seed, Start: second.Std(), Settle: c.Settle,
		MaxEarly: s.MaxEarly, InUpkeep: s.InUpkeep, NoMerging: s.noMerging,
	}
	if config.Values == nil {
		config.Values = c.valuesFromThreshold(c.base.Nodes, nil)
	}
	if c.class != static {
		config.Class, config.MaxChanges = c.class, s.MaxChanges
		config.ValueChanges, config.Threshold = c.declared.ToleratesValues, c.threshold()
	}
	s.model = model.New(config)
	return s, nil
}

func (s *search) checkBounds() error {
	switch {
	case s.base.Nodes > model.MaxNodes:
		return badinput.Errorf("an exhaustive search takes from 2 to %d nodes, not %d", model.MaxNodes, s.base.Nodes)
	case s.MaxChanges < 0 || s.MaxChanges > mostInARun:
		return badinput.Errorf("--max-changes must be from 0 to %d, not %d", mostInARun, s.MaxChanges)
	case s.MaxEarly < 0 || s.MaxEarly > mostInARun:
		return badinput.Errorf("--max-early must be from 0 to %d, not %d", mostInARun, s.MaxEarly)
	case s.MaxStates < 1 || s.MaxStates > math.MaxInt32:
		return badinput.Errorf("--max-states must be from 1 to %d, not %d", math.MaxInt32, s.MaxStates)
	case !(s.MaxMemory > 0):
		return badinput.Errorf("--max-memory must be above 0, not %v", s.MaxMemory)
	case s.lossy:
		return badinput.Errorf("an exhaustive search loses no message on a link that is up; " +
			"leave out --exhaustive to try --changes lossy")
	case s.pinned("values") && s.base.Values.List == nil:
		return badinput.Errorf("--set values: an exhaustive search takes a list, such as [2, 1, 0]")
	}
	return nil
}

// scheduleOf makes the simulator follow a script, and then go on until a time.
func (s *search) scheduleOf(origin model.Origin, script *model.Script, end time.Duration) schedule {
	const tick = units.Duration(model.Tick)
	scripted := schedule{
		seed: s.Seed, start: second, end: units.Duration(end), nodes: s.base.Nodes, values: s.model.Values,
		initiators: origin.Initiators(), ring: origin.Ring, delay: units.DurationInterval{tick, tick},
		silent: origin.Silent, faults: script.Changes, script: script.Delays,
	}
	if origin.Ring == nil {
		scripted.edges = origin.Edges()
	}
	return scripted
}

// tryFor runs a schedule. The trial that it returns has no rule unless the given one is broken.
func (s *search) tryFor(ctx context.Context, scripted schedule, rule string) (trial, error) {
	broken, _, err := s.simulate(ctx, scripted)
	if place := slices.IndexFunc(broken, func(b breach) bool { return b.rule == rule }); place >= 0 {
		return trial{schedule: scripted, breach: broken[place]}, nil
	}
	return trial{}, err
}

func (s *search) covered() []string {
	m := s.model
	networks := "every graph"
	switch topology := s.declared.Needs.Topology; {
	case topology == election.Ring:
		networks = "every ring"
	case topology == election.Complete:
		networks = "the complete graph in every ring order"
	case s.class == static:
		networks = "every connected graph"
	case s.class == election.SingleLinkChanges:
		networks = "every order of building a graph"
	}
	initiators, links := "every set of initiators", "FIFO links"
	if s.declared.Needs.OneInitiator {
		initiators = "each as the initiator"
	}
	if !m.FIFO {
		links = "links that reorder"
	}
	covered := []string{
		fmt.Sprintf("%s of %d nodes, with the values %s and %s",
			networks, len(m.Values), scenariofile.Flow(m.Values), initiators),
		"every order of deliveries and link notices, on " + links,
		"timers that fire when nothing is in flight, in every order if they run out together",
	}
	if m.MaxEarly > 0 {
		covered = append(covered, fmt.Sprintf("timers that fire while something is in flight, at most %d", m.MaxEarly))
	}
	if m.MaxChanges > 0 || s.class == election.Meetings {
		when := "at any step"
		if s.class == election.SingleLinkChanges {
			when = "each at rest"
		}
		changes := Describe(s.class)
		if m.ValueChanges != "" {
			changes += "; " + s.describeValueChanges()
		}
		covered = append(covered, fmt.Sprintf("changes, at most %d, %s: %s", m.MaxChanges, when, changes))
	}
	return covered
}

func (s *search) notCovered() []string {
	left := []string{fmt.Sprintf("over %d timers that fire while something is in flight (--max-early)", s.MaxEarly)}
	if s.MaxEarly == 0 {
		left = []string{"a timer that fires while something is in flight (--max-early)"}
	}
	if s.declared.Needs.Positioned() {
		left = append(left, fmt.Sprintf("motion and errors of sensors: the nodes stand in a row, %v m apart", model.Spacing))
	}
	if !s.InUpkeep {
		left = append(left, "changes, and orders but one, while the promise holds and only upkeep is sent (--in-upkeep)")
	}
	return append(left,
		"a change late in the wait for a timer, or long after coming to rest; loss on a link that is up",
		fmt.Sprintf("random numbers other than those of seed %d; clocks that differ only by the time that steps take",
			s.Seed),
	)
}
