package check

import (
	"context"
	"errors"
	"fmt"
	"runtime/metrics"
	"slices"

	"electsim/campaign/check/internal/model"
)

// search goes through a model's states breadth first, so that the first failure which it meets is a nearest one.
type search struct {
	*checker
	SearchOptions
	model  *model.Model
	result SearchResult

	// seen numbers the states in the order that they were met, and trail has how each was first reached.
	seen    stateSet
	trail   []arrival
	origins []model.Origin
	// next holds, in blocks, the states that are one step further than those being expanded.
	next [][]waiting
	// busiest are those of them that have been busy for longest, and longest is for how many steps.
	busiest []int32
	longest int
	// endless is the first state met whose messages never pause, or noState.
	endless int32
	// successors is a buffer for expand.
	successors []successor
}

// arrival is the last step of a shortest path to a state. For a first state, from is ^(its place in origins).
type arrival struct {
	from int32
	step model.Step
	// onward is the state that its oldest message leads to, or noState if it has none in flight.
	onward int32
}

// waiting is a state that has yet to be expanded, with its place in the trail.
type waiting struct {
	model.State
	index int32
}

const (
	noState        = -1
	statesPerBlock = 128
	// statesPerLook is how many states lie between two looks at the context and the memory.
	statesPerLook = 4096
)

// errOver ends a search whose result has its failure, or its reason for being incomplete.
var errOver = errors.New("the search is over")

func (s *search) giveUp(format string, args ...any) error {
	s.result.Incomplete = fmt.Sprintf(format, args...)
	return errOver
}

func (s *search) run(ctx context.Context) error {
	err := model.ErrStartAgain
	for errors.Is(err, model.ErrStartAgain) {
		*s = search{checker: s.checker, SearchOptions: s.SearchOptions, model: s.model, endless: noState}
		err = s.model.Guard(func() error { return s.explore(ctx) })
	}
	s.result.States = len(s.trail)
	switch {
	case ctx.Err() != nil:
		s.result.Failure, s.result.Incomplete = nil, "it was interrupted"
	case err == nil && s.endless != noState:
		s.result.Incomplete = "in some runs the messages never pause, for as long as the search holds back a timer " +
			"or another message"
		script, err := s.model.Script(s.pathTo(s.endless))
		if err != nil {
			return err
		}
		s.result.Endless = script.Story
	case !errors.Is(err, errOver):
		return err
	}
	return nil
}

func (s *search) explore(ctx context.Context) error {
	for origin := range s.model.Origins() {
		state, err := s.model.Begin(origin)
		if err != nil {
			return err
		}
		s.origins = append(s.origins, origin)
		if _, err := s.visit(ctx, state, s.model.Key(state), arrival{from: ^int32(len(s.origins) - 1)}); err != nil {
			return err
		}
	}
	for len(s.next) > 0 {
		if err := s.lookForStorm(ctx); err != nil {
			return err
		}
		level := s.next
		s.next, s.busiest, s.longest = nil, nil, 0
		s.result.Depth++
		for i, block := range level {
			level[i] = nil // so that its memory is freed
			if err := s.expand(ctx, block); err != nil {
				return err
			}
		}
	}
	s.result.Depth-- // the last level led to nothing new
	return s.lookForCycle(ctx)
}

// successor is where one step leads.
type successor struct {
	model.State
	key uint64
	how arrival
}

// expand takes every step from each state of a block.
func (s *search) expand(ctx context.Context, block []waiting) error {
	var steps []model.Step
	found := s.successors[:0]
	for i := range block {
		before := &block[i]
		steps = s.model.Steps(&before.State, steps)
		for _, step := range steps {
			found = slices.Grow(found, 1)[:len(found)+1] // keeps the memory of the state that was there
			after := &found[len(found)-1]
			after.CopyFrom(&before.State)
			if err := s.model.Take(&after.State, step); err != nil {
				return err
			}
			after.key, after.how = s.model.Key(&after.State), arrival{from: before.index, step: step}
		}
	}
	s.successors = found
	for i := range found {
		s.seen.prefetch(found[i].key)
	}
	for i := range found {
		after := &found[i]
		index, err := s.visit(ctx, &after.State, after.key, after.how)
		if err != nil {
			return err
		}
		if isFirst := i == 0 || found[i-1].how.from != after.how.from; isFirst && after.Busy() > 0 {
			s.trail[after.how.from].onward = index
		}
	}
	return nil
}

// visit returns a state's number. It judges and queues a state that has not been met before.
func (s *search) visit(ctx context.Context, state *model.State, key uint64, how arrival) (index int32, err error) {
	if index = s.seen.number(key); int(index) < len(s.trail) {
		return index, nil
	}
	if err := s.checkLimits(ctx); err != nil {
		return 0, err
	}
	how.onward = noState
	if len(s.trail) == cap(s.trail) {
		s.trail = slices.Grow(s.trail, len(s.trail)) // append would copy it far more often
	}
	s.trail = append(s.trail, how)
	if rule := s.model.Broken(state); rule != "" {
		if err := s.confirm(ctx, index, rule); err != nil {
			return 0, err
		}
		return 0, s.giveUp("it found a run that breaks the rule %q, but the simulator does not repeat it", rule)
	}
	if s.atEnd != nil && s.model.AtRest(state) {
		s.atEnd(s.model, state)
	}
	s.queue(state, index)
	return index, nil
}

func (s *search) queue(state *model.State, index int32) {
	if state.Busy() == s.mostBusy() {
		s.noteEndless(index)
		return
	}
	if state.Busy() > s.longest {
		s.busiest, s.longest = s.busiest[:0], state.Busy()
	}
	if state.Busy() == s.longest {
		s.busiest = append(s.busiest, index)
	}
	if len(s.next) == 0 || len(s.next[len(s.next)-1]) == statesPerBlock {
		s.next = append(s.next, make([]waiting, 0, statesPerBlock))
	}
	queued := waiting{index: index}
	queued.CopyFrom(state)
	s.next[len(s.next)-1] = append(s.next[len(s.next)-1], queued)
}

func (s *search) checkLimits(ctx context.Context) error {
	if len(s.trail) == s.MaxStates {
		return s.giveUp("it reached --max-states")
	}
	if len(s.trail)%statesPerLook != 0 {
		return nil
	}
	if s.OnProgress != nil {
		s.OnProgress(len(s.trail), s.result.Depth)
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	if metrics.Read(heap); float64(heap[0].Value.Uint64()) > s.MaxMemory*1e9 {
		return s.giveUp("it reached --max-memory, %v GB", s.MaxMemory)
	}
	return ctx.Err()
}

func (s *search) pathTo(index int32) (origin model.Origin, path []model.Step) {
	for ; s.trail[index].from >= 0; index = s.trail[index].from {
		path = append(path, s.trail[index].step)
	}
	slices.Reverse(path)
	return s.origins[^s.trail[index].from], path
}

// confirm runs the path to a state in the simulator. If that breaks the rule, it records the failure and
// returns errOver. The scenario scripts only as much of the path as the failure needs.
func (s *search) confirm(ctx context.Context, index int32, rule string) error {
	origin, path := s.pathTo(index)
	whole, err := s.model.Script(origin, path)
	if err != nil {
		return err
	}
	if t, err := s.tryFor(ctx, s.scheduleOf(origin, whole, whole.End), rule); err != nil || t.rule == "" {
		return err
	}
	length := whole.ToLastNews
	if rule == model.RuleStorm || rule == model.RuleUnsteady { // their news never ends
		length = whole.ToLastChange
	}
	for ; ; length++ { // the whole path fails, so this ends
		part, err := s.model.Script(origin, path[:length])
		if err != nil {
			return err
		}
		t, err := s.tryFor(ctx, s.scheduleOf(origin, part, whole.End), rule)
		if err != nil {
			return err
		}
		if t.rule != "" {
			s.result.Failure = new(s.failure(t, part.Story))
			return errOver
		}
	}
}
