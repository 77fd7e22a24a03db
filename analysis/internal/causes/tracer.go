package causes

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"time"

	"electsim/analysis/internal/truth"
	"electsim/election"
	"electsim/internal/eventlog"
)

const (
	// maxDepth is the length at which a chain is summed up, unless its steps are to be kept.
	maxDepth = 64
	// A node's sends are forgotten once minSends later ones have left and they are older than minPatience, or than
	// twice the longest delay so far. The chain of a message that arrives even later begins with its time on the air.
	minSends    = 64
	minPatience = 10 * time.Second
	// maxTimers is how many of a node's timers are kept before those that were cancelled are looked for.
	maxTimers = 64
)

// Tracer is a Sink that keeps, for each message on its way and each running timer, the chain that led to it.
// It works only while some time is watched, and its memory does not grow with how long that lasts.
type Tracer struct {
	// KeepSteps keeps each step of a chain, so that it can be shown. Without it only a chain's Shares are right.
	KeepSteps bool

	header *eventlog.Header
	world  *truth.World
	nodes  []node
	// origins are the times that are watched, ascending.
	origins []time.Duration
	// linkChanged has, for each pair, when their true link last came or went.
	linkChanged  map[[2]int]time.Duration
	longestDelay time.Duration
}

// node is what the tracer knows of one node since it last started.
type node struct {
	neighbours map[int]bool
	// switched is when it last started or stopped, and told when it last started or got a new value.
	switched, told time.Duration
	// electing is its state, and wasElecting that before the instant stateChanged.
	electing, wasElecting bool
	stateChanged          time.Duration

	history
}

// history is the part of a node that is kept only while the tracer watches.
type history struct {
	// inputs are its receive and neighbour lines that it may not have answered yet.
	inputs []input
	sends  []send
	timers map[string]timer
	// answering is the input of its latest action, and answer the chain that led to that.
	answering trigger
	answer    *link
	// named is its latest change of leader, and worked the latest of those and of its messages that are not upkeep.
	named, worked *link
}

type input struct {
	at, sent time.Duration
	peer     int
	// kind is empty for news of a neighbour, which up describes.
	kind string
	up   bool
}

type send struct {
	at    time.Duration
	to    int
	kind  string
	cause *link
}

type timer struct {
	set, due time.Duration
	cause    *link
	// periodic means that it was set as it ran out.
	periodic bool
}

// trigger identifies the input that an action answers, as the log does.
type trigger struct {
	at    time.Duration
	timer string
	input int
}

// New returns a tracer that reads the true graph from a world, which the caller keeps up to date.
func New(header *eventlog.Header, world *truth.World) *Tracer {
	return &Tracer{
		header: header, world: world, nodes: make([]node, len(header.Names)), linkChanged: map[[2]int]time.Duration{},
	}
}

// Watch says that a chain from the present time may be asked for, until that time is released.
func (t *Tracer) Watch(now time.Duration) { t.origins = append(t.origins, now) }

// Release undoes the Watch of a time.
func (t *Tracer) Release(from time.Duration) {
	i := slices.Index(t.origins, from)
	if t.origins = slices.Delete(t.origins, i, i+1); len(t.origins) > 0 {
		return
	}
	clear(t.linkChanged)
	for id := range t.nodes {
		t.nodes[id].history = history{}
	}
}

// Chain explains why some nodes, or all if none is listed, came to agree now. It begins at a time that is watched.
func (t *Tracer) Chain(from, now time.Duration, among []int32) Chain {
	var last, lastOfAll *link
	for id := range t.nodes {
		named := t.nodes[id].named
		if named.end() >= lastOfAll.end() {
			lastOfAll = named
		}
		if _, listed := slices.BinarySearch(among, int32(id)); listed && named.end() >= last.end() {
			last = named
		}
	}
	// A node outside the list can have the last word, as when a rival steps down.
	if among == nil || last.end() < now && lastOfAll.end() == now {
		last = lastOfAll
	}
	// If no leader changed just now, then the network did: for instance, the last node that disagreed has left.
	return t.extend(last, now, Motion, Step{Ending: NetworkChanges, Node: eventlog.None, Peer: eventlog.None}).since(from)
}

// Record takes the run's next event.
func (t *Tracer) Record(event *eventlog.Event) {
	switch event.Type {
	case eventlog.Enter, eventlog.Leave, eventlog.Crash, eventlog.Restart:
		// Its last messages may still arrive.
		n := &t.nodes[event.Node]
		*n = node{switched: event.T, told: event.T, history: history{sends: n.sends}}
	case eventlog.Value:
		t.nodes[event.Node].told = event.T
	case eventlog.State:
		t.nodes[event.Node].setState(event)
	case eventlog.Neighbour:
		t.nodes[event.Node].setNeighbour(event)
	}
	if len(t.origins) == 0 {
		return
	}
	switch event.Type {
	case eventlog.Link:
		t.linkChanged[pair(event.Node, event.Peer)] = event.T
	case eventlog.Neighbour:
		t.nodes[event.Node].addInput(input{at: event.T, peer: event.Peer, up: event.Up})
	case eventlog.Receive:
		t.longestDelay = max(t.longestDelay, event.T-event.Sent)
		t.nodes[event.Node].addInput(input{at: event.T, peer: event.Peer, kind: event.Text, sent: event.Sent})
	case eventlog.Send, eventlog.Leader, eventlog.Timer:
		t.act(event)
	}
}

func pair(a, b int) [2]int { return [2]int{min(a, b), max(a, b)} }

func (n *node) setState(event *eventlog.Event) {
	if event.T > n.stateChanged {
		n.wasElecting, n.stateChanged = n.electing, event.T
	}
	n.electing = event.Text == election.Electing
}

// electingAt reports the node's state as it got an input, before any change that it made in answer.
func (n *node) electingAt(at time.Duration) bool {
	if n.stateChanged > at {
		return n.wasElecting
	}
	return n.electing
}

func (n *node) setNeighbour(event *eventlog.Event) {
	if n.neighbours == nil {
		n.neighbours = map[int]bool{}
	}
	if n.neighbours[event.Peer] = true; !event.Up {
		delete(n.neighbours, event.Peer)
	}
}

func (n *node) addInput(in input) {
	if len(n.inputs) > 0 && n.inputs[0].at < in.at-election.ProcessingDelay {
		n.inputs = slices.DeleteFunc(n.inputs, func(old input) bool { return old.at < in.at-election.ProcessingDelay })
	}
	n.inputs = append(n.inputs, in)
}

// act notes an action with the chain that led to it.
func (t *Tracer) act(event *eventlog.Event) {
	id, n := event.Node, &t.nodes[event.Node]
	// One input's actions follow each other in the log. The first may change what the chain is worked out from.
	by := trigger{event.T - election.ProcessingDelay, event.On, event.Input}
	if by != n.answering || n.answer == nil {
		n.answer, n.answering = t.chainTo(id, by), by
	}
	switch event.Type {
	case eventlog.Leader:
		n.named = t.extend(n.answer, event.T, Processing, Step{Ending: Names, Node: id, Peer: event.Peer})
		n.worked = n.named
	case eventlog.Send:
		oldest := event.T - max(minPatience, 2*t.longestDelay)
		for len(n.sends) > minSends && n.sends[0].at < oldest {
			n.sends = n.sends[1:]
		}
		n.sends = append(n.sends, send{event.T, event.Peer, event.Text, n.answer})
		if !t.isUpkeep(event.Text) {
			n.worked = n.answer
		}
	case eventlog.Timer:
		if n.timers == nil {
			n.timers = map[string]timer{}
		}
		n.timers[event.Text] = timer{by.at, by.at + event.After, n.answer, event.On == event.Text}
		if len(n.timers)%maxTimers == 0 {
			maps.DeleteFunc(n.timers, func(_ string, old timer) bool { return old.due < by.at })
		}
	}
}

// extend adds to a chain a wait that ends at a time, in the way that the step describes.
func (t *Tracer) extend(chain *link, to time.Duration, cause string, step Step) *link {
	step.From, step.To, step.Cause = chain.end(), max(to, chain.end()), cause
	if chain == nil {
		return &link{Step: step}
	}
	if !t.KeepSteps && chain.depth >= maxDepth {
		chain.sumUp(t.origins)
	}
	return &link{Step: step, previous: chain, depth: chain.depth + 1}
}

// endedBy returns a chain if it is over by a time, and else none.
func endedBy(chain *link, at time.Duration) *link {
	if chain.end() > at {
		return nil
	}
	return chain
}

// chainTo returns the chain that ends with a node's input.
func (t *Tracer) chainTo(id int, by trigger) *link {
	n := &t.nodes[id]
	if by.timer != "" {
		return t.chainToTimer(id, by.timer, by.at)
	}
	var found *input
	for i, place := 0, 0; i < len(n.inputs); i++ {
		// An earlier release's log does not say which input of an instant was answered. The last is taken.
		if n.inputs[i].at == by.at && (place <= by.input || !t.header.Causes) {
			found, place = &n.inputs[i], place+1
		}
	}
	switch {
	case found != nil && found.kind != "":
		return t.chainToMessage(id, found)
	case found != nil:
		return t.chainToNeighbour(id, found)
	case !t.header.Causes && by.at != n.told && by.at != t.header.Start:
		// Nor does it have timers. One must have run out, and it was most likely set when the node last acted.
		return t.extend(endedBy(n.answer, by.at), by.at, UnnamedTimer, Step{Ending: TimesOut, Node: id, Peer: eventlog.None})
	}
	// The node has started, has a new value, or was told to elect.
	return t.extend(endedBy(n.named, by.at), by.at, Motion, Step{Ending: NetworkChanges, Node: id, Peer: eventlog.None})
}

// sentAt returns a node's sends of one instant.
func (n *node) sentAt(at time.Duration) []send {
	byTime := func(s send, at time.Duration) int { return cmp.Compare(s.at, at) }
	first, _ := slices.BinarySearchFunc(n.sends, at, byTime)
	end, _ := slices.BinarySearchFunc(n.sends, at+1, byTime)
	return n.sends[first:end]
}

// changedAt returns when the true link between two nodes last came or went, which it also does as either stops.
func (t *Tracer) changedAt(a, b int) time.Duration {
	return max(t.linkChanged[pair(a, b)], t.nodes[a].switched, t.nodes[b].switched)
}

func (t *Tracer) chainToMessage(id int, in *input) *link {
	sender, arrival := &t.nodes[in.peer], Step{Ending: Receives, Node: id, Peer: in.peer, Text: in.kind}
	sends := sender.sentAt(in.sent)
	i := slices.IndexFunc(sends, func(s send) bool {
		return s.kind == in.kind && (s.to == id || s.to == eventlog.Everyone)
	})
	if i < 0 {
		return t.extend(nil, in.at, Air, arrival)
	}
	chain := sends[i].cause
	// The sender has been repeating itself, and this is the first time that the receiver could hear it. So the wait
	// was for the two to meet, and only its last part for the timer.
	if met := t.changedAt(id, in.peer); chain.repeats && chain.From < met && met <= chain.To {
		meeting := t.extend(endedBy(sender.named, met), met, Motion, Step{Ending: LinkComes, Node: id, Peer: in.peer})
		chain = t.extend(meeting, chain.To, chain.Cause, chain.Step)
	}
	chain = t.extend(chain, in.sent, Processing, Step{Ending: Sends, Node: in.peer, Peer: sends[i].to, Text: in.kind})
	return t.extend(chain, in.at, Air, arrival)
}

func (t *Tracer) chainToNeighbour(id int, in *input) *link {
	chain := t.waitingSince(id, in)
	change, news := Step{Ending: LinkGoes, Node: id, Peer: in.peer}, Step{Ending: LosesNeighbour, Node: id, Peer: in.peer}
	if in.up {
		change.Ending, news.Ending = LinkComes, FindsNeighbour
	}
	switch linked := t.world.Linked(id, in.peer); {
	case linked && t.header.SensingRange > 0:
		// The log has only the links of the radio's range, so it cannot say when the peer crossed the sensing range.
		chain = t.extend(chain, in.at, Motion, change)
	case linked == in.up:
		chain = t.extend(chain, min(t.changedAt(id, in.peer), in.at), Motion, change)
	}
	return t.extend(chain, in.at, NeighbourTable, news)
}

// waitingSince returns the chain after which a node had nothing to do but wait for news of a neighbour.
func (t *Tracer) waitingSince(id int, news *input) *link {
	n := &t.nodes[id]
	if n.electingAt(news.at) {
		return endedBy(n.worked, news.at)
	}
	if !news.up && t.changedAt(id, news.peer) <= t.origins[0] {
		// The neighbour went as the time to explain began. Whatever the node did meanwhile, it had this wait ahead.
		return nil
	}
	// Not every algorithm says when it is electing. A message to the neighbour shows that an answer may be due.
	chain := endedBy(n.named, news.at)
	for _, s := range slices.Backward(n.sends) {
		if s.at < chain.end() {
			break
		}
		if s.to == news.peer && !s.cause.repeats && !t.isUpkeep(s.kind) {
			return s.cause
		}
	}
	return chain
}

func (t *Tracer) isUpkeep(kind string) bool {
	return slices.Contains(t.header.Kinds, election.Kind{Name: kind, Upkeep: true})
}

// serial matches the number that tells apart timers of one purpose, as in "retry-17".
var serial = regexp.MustCompile(`[-_:/#. ]\d+\b`)

func (t *Tracer) chainToTimer(id int, name string, at time.Duration) *link {
	n := &t.nodes[id]
	// A timer that was set before the tracer began to watch is not here. Its chain then begins with its own wait.
	running := n.timers[name]
	delete(n.timers, name)
	chain, repeats := running.cause, running.periodic
	if news := endedBy(n.named, at); running.periodic && news != nil && news.From > running.set {
		// A periodic timer passes on what the node has learnt since it last ran out, so follow that.
		chain, repeats = news, false
	}
	cause := TimerPrefix + serial.ReplaceAllString(name, "")
	timeout := Step{Ending: TimesOut, Node: id, Peer: eventlog.None, Text: name}
	if peer, found := t.awaitedAbsentee(id, running.set); found && n.electingAt(at) {
		if gone := min(t.changedAt(id, peer), at); gone > chain.end() {
			chain = t.extend(chain, gone, cause, Step{Ending: LinkGoes, Node: id, Peer: peer})
		}
		timeout.Ending, timeout.Peer = WaitsForAbsent, peer
		return t.extend(chain, at, NeighbourTable, timeout)
	}
	chain = t.extend(chain, at, cause, timeout)
	chain.repeats = repeats
	return chain
}

// awaitedAbsentee finds a peer that a node wrote to as it set a timer, and that is in its table although it has gone.
func (t *Tracer) awaitedAbsentee(id int, set time.Duration) (peer int, found bool) {
	n := &t.nodes[id]
	for _, s := range n.sentAt(set + election.ProcessingDelay) {
		if n.neighbours[s.to] && !t.world.Linked(id, s.to) {
			return s.to, true
		}
	}
	return 0, false
}
