// Package causes says why an election took as long as it did. It works from the log alone, so it needs nothing of
// an algorithm.
//
// Whatever a node does is its answer to one input: a message, a timer, or news of a neighbour. Each input has a cause
// of its own: the message was sent, the timer was set, the link came or went. Going back in this way from the last
// change of leader gives a chain of steps that covers the whole time with no gap, and each step is a wait for one
// cause. This is the critical path of the run. docs/explain.md has the rules and their limits.
//
// A Tracer builds the chains forwards, in the same pass over the log as the metrics.
package causes

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

// What a wait can be for. The cause of a wait for a timer is TimerPrefix and the timer's name.
const (
	Air            = "air"
	Processing     = "processing"
	NeighbourTable = "neighbour-table"
	Motion         = "motion"
	TimerPrefix    = "timer:"
	// UnnamedTimer stands for every timer in a log from before timers were logged.
	UnnamedTimer = TimerPrefix + "(unnamed)"
)

// Ending is the event that ends a wait.
type Ending int

// The comments say what a Step's Peer and Text are.
const (
	Sends          Ending = iota // to Peer, or to everyone; Text is the kind of message
	Receives                     // from Peer; Text is the kind of message
	Names                        // Peer as its leader, or no node
	TimesOut                     // Text is the timer
	WaitsForAbsent               // Peer has gone but is still in the neighbour table; Text is the timer that runs out
	FindsNeighbour               // Peer
	LosesNeighbour               // Peer
	LinkComes                    // to Peer
	LinkGoes                     // to Peer
	NetworkChanges               // in another way, such as a restart or a split
)

// Step is a wait, which ends with an event at a node.
type Step struct {
	From, To   time.Duration
	Cause      string
	Ending     Ending
	Node, Peer int
	Text       string
	// Repeats counts the earlier steps that Joined has made part of this one.
	Repeats int
}

// Words says what ends the step, given the names of the nodes.
func (s Step) Words(names []string) lang.Message {
	node, peer := "", ""
	if s.Node != eventlog.None {
		node = names[s.Node]
	}
	if s.Peer != eventlog.None {
		peer = names[s.Peer]
	}
	switch {
	case s.Ending == Sends && s.Peer == eventlog.None:
		return lang.Text("%s broadcasts %s", node, s.Text)
	case s.Ending == Sends:
		return lang.Text("%s sends %s to %s", node, s.Text, peer)
	case s.Ending == Receives:
		return lang.Text("%s receives %s from %s", node, s.Text, peer)
	case s.Ending == Names && s.Peer == eventlog.None:
		return lang.Text("%s gives up its leader", node)
	case s.Ending == Names:
		return lang.Text("%s names %s leader", node, peer)
	case s.Ending == TimesOut && s.Cause == UnnamedTimer:
		return lang.Text("a timer runs out at %s", node)
	case s.Ending == TimesOut && s.Repeats > 0:
		return lang.Text("the timer %s runs out at %s, %d times", s.Text, node, s.Repeats+1)
	case s.Ending == TimesOut:
		return lang.Text("the timer %s runs out at %s", s.Text, node)
	case s.Ending == WaitsForAbsent:
		return lang.Text("%s waits for %s, which has gone, until its timer %s runs out", node, peer, s.Text)
	case s.Ending == FindsNeighbour:
		return lang.Text("%s learns that %s is its neighbour", node, peer)
	case s.Ending == LosesNeighbour:
		return lang.Text("%s drops %s from its neighbours", node, peer)
	case s.Ending == LinkComes:
		return lang.Text("%s and %s are now linked", node, peer)
	case s.Ending == LinkGoes:
		return lang.Text("%s and %s are no longer linked", node, peer)
	}
	return lang.Text("the network changes, by motion or by a fault")
}

// Chain is the steps that fill the time from one moment to another, in order.
type Chain struct {
	From, To time.Duration
	Steps    []Step
}

// Joined returns the steps for a reader, with a timer that runs out again and again at one node as one step.
func (c Chain) Joined() []Step {
	var joined []Step
	for _, step := range c.Steps {
		if n := len(joined); n > 0 && (step.Ending == TimesOut || step.Ending == WaitsForAbsent) {
			if last := joined[n-1]; last.Ending == step.Ending && last.Node == step.Node && last.Text == step.Text {
				step.From, step.Repeats, joined = last.From, last.Repeats+1, joined[:n-1]
			}
		}
		joined = append(joined, step)
	}
	return joined
}

// Share is the part of a chain that has one cause.
type Share struct {
	Cause string
	Time  time.Duration
}

// Shares adds the steps up by cause, the longest first. Their times add up to the chain's.
func (c Chain) Shares() []Share {
	sums := map[string]time.Duration{}
	for _, step := range c.Steps {
		if step.To > step.From {
			sums[step.Cause] += step.To - step.From
		}
	}
	var shares []Share
	for _, cause := range slices.Sorted(maps.Keys(sums)) {
		shares = append(shares, Share{cause, sums[cause]})
	}
	slices.SortStableFunc(shares, func(a, b Share) int { return cmp.Compare(b.Time, a.Time) })
	return shares
}

// Title names a cause for a reader.
func Title(cause string) lang.Message {
	switch cause {
	case Air:
		return lang.Text("messages on the air")
	case Processing:
		return lang.Text("processing")
	case NeighbourTable:
		return lang.Text("a stale neighbour table")
	case Motion:
		return lang.Text("a wait for links to come or go")
	case UnnamedTimer:
		return lang.Text("timers that the log does not name")
	}
	return lang.Text("the timer %s", strings.TrimPrefix(cause, TimerPrefix))
}

// link is a step with the steps before it. Chains share their beginnings, and the garbage collector frees those
// that no message or timer can continue. A nil link is the time before anything that is being explained.
type link struct {
	Step
	previous *link
	// depth counts the steps since the chain was last summed up.
	depth int
	// repeats marks a periodic timer at a node whose leader has not changed since that timer last ran out.
	repeats bool
}

// end is the time at which the chain ends.
func (l *link) end() time.Duration {
	if l == nil {
		return 0
	}
	return l.To
}

// since returns the part of the chain after a time.
func (l *link) since(from time.Duration) Chain {
	chain := Chain{From: from, To: max(from, l.end())}
	for ; l != nil && l.To >= from; l = l.previous {
		step := l.Step
		step.From = max(step.From, from)
		// On the ideal radio a node learns of a link at once. That takes no time, but says why the node acts.
		if step.To > step.From || step.Cause == NeighbourTable {
			chain.Steps = append(chain.Steps, step)
		}
	}
	slices.Reverse(chain.Steps)
	return chain
}

// sumUp shortens the chain before this step. From each of some times, ascending, to the next it leaves one step for
// each cause, so the chain since any of those times keeps its shares. It drops what is before the first.
func (l *link) sumUp(origins []time.Duration) {
	rest := l.previous.since(origins[0]).Steps
	l.previous, l.depth = nil, 0
	for i, from := range origins {
		until := l.From
		if i+1 < len(origins) {
			until = min(until, origins[i+1])
		}
		var part Chain
		for len(rest) > 0 && rest[0].From < until {
			step := rest[0]
			step.To = min(step.To, until)
			part.Steps = append(part.Steps, step)
			// A step that goes on past the time stays, as what is left of it.
			if rest[0].From = until; rest[0].To <= until {
				rest = rest[1:]
			}
		}
		for _, share := range part.Shares() {
			l.previous = &link{Step: Step{From: from, To: from + share.Time, Cause: share.Cause}, previous: l.previous}
			from += share.Time
		}
	}
}
