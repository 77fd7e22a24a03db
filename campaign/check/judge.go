package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"electsim/campaign"
	"electsim/campaign/check/internal/model"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
	"electsim/internal/wire"
)

// breach is a rule that a run broke.
type breach struct {
	rule, why string
	// at is the time from which the rule is broken.
	at units.Duration
}

// trial is a schedule with the first rule that it broke. The rule is empty if it broke none.
type trial struct {
	schedule
	breach
	events int
}

func (c *checker) try(ctx context.Context, s schedule) (trial, error) {
	broken, events, err := c.simulate(ctx, s)
	t := trial{schedule: s, events: events}
	if len(broken) > 0 {
		t.breach = broken[0]
	}
	return t, err
}

// simulate runs a schedule. It returns the rules that the run broke, and the length of its log.
func (c *checker) simulate(ctx context.Context, s schedule) (broken []breach, events int, err error) {
	point, err := scenariofile.NewPoint(c.settings(s), "")
	if err != nil {
		return nil, 0, err
	}
	instance, err := point.Instance(1)
	if err != nil {
		return nil, 0, err
	}
	w := newWatcher(s)
	err = campaign.Simulate(ctx, instance, c.algorithm, c.params, w)
	switch limits := instance.Settings.Limits; {
	case ctx.Err() != nil:
		return nil, 0, ctx.Err()
	case err != nil:
		if failure, ok := errors.AsType[*wire.AlgorithmError](err); ok {
			w.now = units.Duration(failure.T)
		}
		broken = []breach{{model.RuleError, err.Error(), w.now}}
	case w.outcome == eventlog.MessageLimit:
		why := fmt.Sprintf("a storm: at %v the messages pass the limit of %d in all or %d in flight",
			w.now, limits.Messages, limits.InFlight)
		broken = []breach{{model.RuleStorm, why, min(w.now, s.lastChange())}}
	default:
		broken = []breach{c.judgePromise(s, w)}
	}
	for _, invariant := range c.invariants() {
		broken = append(broken, w.judgeInvariant(invariant, s))
	}
	return slices.DeleteFunc(broken, func(b breach) bool { return b.rule == "" }), w.events, nil
}

func (c *checker) judgePromise(s schedule, w *watcher) breach {
	if c.declared.Promise == election.Nothing {
		return breach{}
	}
	settle := units.Duration(c.Settle)
	if err := w.collector.Verdict(); err != nil {
		return breach{model.RulePromise, fmt.Sprintf("%v after the last change, %v", settle, err), w.lastNews}
	}
	// A promise that comes and goes could hold at the very end by luck.
	settled := s.start + units.Duration(units.Seconds(w.collector.Result().Metrics["settled_s"]))
	if w.now-settled < settle/4 {
		why := fmt.Sprintf("the promise is still broken just before %v, and the run ends at %v", settled, w.now)
		return breach{model.RuleUnsteady, why, settled}
	}
	if node := slices.Index(w.electing, true); node >= 0 && !model.MayKeepElecting(c.declared.Promise) {
		why := fmt.Sprintf("%v after the last change, node %d is still electing", settle, node)
		return breach{model.RuleElecting, why, w.lastNews}
	}
	return breach{}
}

// invariants leaves out first-leader-stays on a real radio, where a lost broadcast can hide the best node.
func (c *checker) invariants() []election.Invariant {
	return slices.DeleteFunc(slices.Clone(c.declared.Invariants), func(invariant election.Invariant) bool {
		return invariant == election.FirstLeaderStays && c.hasLinkLayer()
	})
}

func (c *checker) demanded(when string) string {
	demands := []string{Promise(c.declared) + ", " + when}
	if c.declared.Promise == election.Nothing {
		demands = []string{"no error and no storm of messages, since it promises nothing"}
	}
	for _, invariant := range c.invariants() {
		demands = append(demands, string(invariant))
	}
	return strings.Join(demands, "; ")
}

// Promise spells an algorithm's promise with its criterion.
func Promise(declared election.Declaration) string {
	switch declared.Promise {
	case election.Best:
		return fmt.Sprintf("best by %s", declared.Criterion)
	case election.WithinHops:
		return fmt.Sprintf("%d-hop leader", declared.Hops)
	}
	return string(declared.Promise)
}
