package check

import (
	"context"
	"slices"

	"electsim/election"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

const (
	// shrinkEvents limits shrinking by simulated events, so that every machine gives the same result.
	shrinkEvents = 20_000_000
	// ns3Events is what a trial on ns-3 counts for, since most of its work is in no log.
	ns3Events = 50_000
	// reseeds is how many seeds a simpler schedule is tried with, since any edit changes all the random delays.
	reseeds = 6
)

// shrink simplifies a failed schedule for as long as it breaks the same rule.
func (c *checker) shrink(ctx context.Context, failed trial) (trial, error) {
	budget := shrinkEvents
search:
	for budget > 0 {
		for _, candidate := range c.simpler(failed.schedule) {
			if c.class == static && !candidate.connected() {
				continue
			}
			for attempt := 0; attempt < reseeds && budget > 0; attempt++ {
				t, err := c.try(ctx, candidate)
				if err != nil {
					return trial{}, err
				}
				budget -= t.events
				if c.base.Radio.Can().NS3 {
					budget -= ns3Events
				}
				if t.rule == failed.rule {
					failed = t
					continue search
				}
				candidate.seed++
			}
		}
		break
	}
	return failed, nil
}

// edits collects schedules that each differ from one in a single way.
type edits struct {
	from       schedule
	candidates []schedule
}

func (e *edits) add(when bool, change func(*schedule)) {
	if when {
		candidate := e.from
		change(&candidate)
		e.candidates = append(e.candidates, candidate)
	}
}

// simpler lists simpler schedules of the same class, boldest first.
func (c *checker) simpler(s schedule) []schedule {
	e := edits{from: s}
	for length := len(s.faults); length > 0; length /= 2 {
		for from := 0; from < len(s.faults); from += length {
			e.add(true, func(s *schedule) { s.faults = without(s.faults, from, length) })
		}
	}
	removable := func(node int) bool { return s.nodes > 2 && !slices.Equal(s.initiators, []int{node}) }
	for node := s.nodes - 1; node >= 0; node-- {
		e.add(removable(node), func(s *schedule) { s.removeNode(node, noHeir) })
	}
	for i := range s.edges {
		e.add(true, func(s *schedule) { s.edges = without(s.edges, i, 1) })
	}
	// A node that only relays cannot be removed, but a neighbour can take over its links.
	for _, pair := range s.pairsEverLinked() {
		e.add(removable(pair[0]), func(s *schedule) { s.removeNode(pair[0], pair[1]) })
		e.add(removable(pair[1]), func(s *schedule) { s.removeNode(pair[1], pair[0]) })
	}
	changesValues := slices.ContainsFunc(s.faults, func(f scenario.Fault) bool { return f.Value != nil })
	e.add(s.values != nil && !changesValues, func(s *schedule) { s.values = nil })
	e.add(s.silent, func(s *schedule) { s.silent = false })
	e.add(s.initiators != nil && !c.declared.Needs.OneInitiator, func(s *schedule) { s.initiators = nil })
	e.add(!c.hasLinkLayer() && s.delay != c.base.Radio.Delay, func(s *schedule) { s.delay = c.base.Radio.Delay })
	e.simplerTimes(c.class != election.Meetings)
	return e.candidates
}

func (e *edits) simplerTimes(mayLast bool) {
	previous := e.from.start
	for i, fault := range e.from.faults {
		// A burst of loss must end, since a promise holds only in the calm after it.
		e.add(mayLast && fault.Loss == 0 && fault.For+fault.RestartAfter > 0, func(s *schedule) {
			s.faults = slices.Clone(s.faults)
			s.faults[i].For, s.faults[i].RestartAfter = 0, 0
		})
		// Shorten a long wait by whole seconds, so that round times stay round. Otherwise round the time up.
		if idle := (fault.At - previous - e.from.calm()) / second * second; idle > 0 {
			e.add(true, func(s *schedule) { s.shift(i, -idle) })
		} else if fault.At > previous && fault.At%second != 0 {
			e.add(true, func(s *schedule) { s.shift(i, second-fault.At%second) })
		}
		previous = fault.At
	}
}

func without[T any](items []T, from, length int) []T {
	return append(append([]T{}, items[:from]...), items[min(from+length, len(items)):]...)
}

// shift moves a fault and all later ones, which keeps their order and spacing.
func (s *schedule) shift(from int, by units.Duration) {
	s.faults = slices.Clone(s.faults)
	for i := from; i < len(s.faults); i++ {
		s.faults[i].At += by
	}
}
