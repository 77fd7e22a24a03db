package scenario

import (
	"cmp"
	"time"

	"electsim/internal/lang"
	"electsim/internal/units"
)

// Fault is one scripted event. Of the fields that name a kind, exactly one is set.
type Fault struct {
	At units.Duration `json:"at"`
	// Latest, unless it is 0, makes the time an interval from At. An Instance has the time drawn.
	Latest units.Duration `json:"-"`

	Crash     NodeRef      `json:"crash,omitempty"`
	Restart   NodeRef      `json:"restart,omitempty"`
	Cut       []NodeRef    `json:"cut,omitempty"`  // a pair
	Join      []NodeRef    `json:"join,omitempty"` // a pair: undoes a cut, or adds to given links
	Partition *Partition   `json:"partition,omitempty"`
	Loss      float64      `json:"loss,omitempty"` // on top of radio.loss
	Churn     *Churn       `json:"churn,omitempty"`
	Value     *ValueChange `json:"value,omitempty"`
	Move      *Placement   `json:"move,omitempty"`
	Add       *Placement   `json:"add,omitempty"`
	Remove    NodeRef      `json:"remove,omitempty"`
	RadioLoss *float64     `json:"radio_loss,omitempty"` // in place of radio.loss
	Elect     NodeRef      `json:"elect,omitempty"`
	Delay     *Delay       `json:"delay,omitempty"`

	RestartAfter units.Duration `json:"restart_after,omitempty"`
	// For ends a cut, join, partition, loss or churn; 0 leaves it to the end of the run.
	For units.Duration `json:"for,omitempty"`
}

// Partition cuts a group off from the rest: the listed nodes, or those inside the area when it strikes.
type Partition struct {
	Nodes []NodeRef `json:"nodes,omitempty"`
	Area  []float64 `json:"area,omitempty"` // x0, y0, x1, y1
}

// Churn crashes and restarts every node after exponential times with these means.
type Churn struct {
	Uptime   units.Duration `json:"uptime"`
	Downtime units.Duration `json:"downtime"`
}

// ValueChange gives a node a new value.
type ValueChange struct {
	Node NodeRef `json:"node"`
	To   float64 `json:"to"`
}

// faultKind is all that a scenario knows of one kind of fault. The bridge has what it does.
type faultKind struct {
	// name is the json name of the kind's field in Fault.
	name string
	// lasts means that `for` may end it.
	lasts bool
	// changesGraph means that it adds or removes nodes or links, and loses that it drops frames.
	changesGraph, loses bool
	// required lists the keys of its block that must be written, since 0 would be taken for them.
	required []string
	// nodes lists those that it names, and may be nil. They are known to exist when check is called.
	nodes func(*Fault) []NodeRef
	// check may be nil. Its key is that of the fault, such as faults.2.
	check func(p *Setup, key string, f *Fault) error
	// words says what happens, to follow "At 60 s, ".
	words func(lang.Lang, *Fault) string
	// docs has an example, without its time, and its effect, for each form.
	docs [][2]string
}

var faultKinds = []faultKind{
	{
		name: "crash", changesGraph: true,
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Crash} },
		words: func(l lang.Lang, f *Fault) string {
			if f.RestartAfter == 0 {
				return l.Say("%s crashes", f.Crash.words(l))
			}
			return l.Say("%s crashes, and restarts %s later", f.Crash.words(l), spellTime(l, f.RestartAfter))
		},
		docs: [][2]string{{
			"crash: leader, restart_after: 30s", "The node stops and forgets everything; without `restart_after`, for good",
		}},
	},
	{
		name:  "restart",
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Restart} },
		check: func(_ *Setup, key string, f *Fault) error {
			return Require(f.Restart != LeaderRef, key+".restart",
				"a crashed node leads nobody; give the crash a `restart_after`")
		},
		words: func(l lang.Lang, f *Fault) string { return l.Say("%s restarts", f.Restart.words(l)) },
		docs:  [][2]string{{"restart: 3", "A crashed node starts again"}},
	},
	{
		name: "cut", lasts: true, changesGraph: true,
		nodes: func(f *Fault) []NodeRef { return f.Cut },
		check: func(p *Setup, key string, f *Fault) error { return p.checkPair(key+".cut", f.Cut) },
		words: func(l lang.Lang, f *Fault) string { return l.Say("the link between %s is cut", nodesInWords(l, f.Cut)) },
		docs:  [][2]string{{"cut: [0, 1]", "The pair stops hearing each other"}},
	},
	{
		name: "join", lasts: true, changesGraph: true,
		nodes: func(f *Fault) []NodeRef { return f.Join },
		check: func(p *Setup, key string, f *Fault) error { return p.checkPair(key+".join", f.Join) },
		words: func(l lang.Lang, f *Fault) string { return l.Say("%s are joined", nodesInWords(l, f.Join)) },
		docs:  [][2]string{{"join: [0, 1]", "Lifts earlier cuts of the pair. Where links are given it also adds one"}},
	},
	{
		name: "partition", lasts: true, changesGraph: true,
		nodes: func(f *Fault) []NodeRef { return f.Partition.Nodes },
		check: func(p *Setup, key string, f *Fault) error {
			return f.Partition.resolve(key+".partition", p.LinksGiven())
		},
		words: func(l lang.Lang, f *Fault) string { return f.Partition.words(l) },
		docs: [][2]string{
			{"partition: {nodes: [0, leader]}", "Cuts a group off from the rest"},
			{"partition: {area: [0, 0, 250, 500]}", "The same for the nodes then between two corners"},
		},
	},
	{
		name: "loss", lasts: true, loses: true,
		check: func(_ *Setup, key string, f *Fault) error { return probability(key+".loss", f.Loss) },
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("a further %s of receptions are dropped", percent(l, f.Loss))
		},
		docs: [][2]string{{"loss: 0.5", "Extra loss, independent of `radio.loss`"}},
	},
	{
		name: "churn", lasts: true, changesGraph: true,
		check: func(_ *Setup, key string, f *Fault) error {
			const shortest = units.Duration(10 * time.Millisecond)
			return cmp.Or(
				AtLeast(key+".churn.uptime", f.Churn.Uptime, shortest),
				AtLeast(key+".churn.downtime", f.Churn.Downtime, shortest),
			)
		},
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("nodes begin to crash and restart at random, with a mean of %s up and %s down",
				spellTime(l, f.Churn.Uptime), spellTime(l, f.Churn.Downtime))
		},
		docs: [][2]string{{
			"churn: {uptime: 100s, downtime: 10s}", "Every node crashes and restarts after exponential times with these means",
		}},
	},
	{
		name: "value", required: []string{"node", "to"},
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Value.Node} },
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("%s takes the value %s", f.Value.Node.words(l), l.Exact(f.Value.To))
		},
		docs: [][2]string{{"value: {node: leader, to: 0}", "Changes a node's value"}},
	},
	{
		name: "move", changesGraph: true, required: []string{"node", "to"},
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Move.Node} },
		check: func(p *Setup, key string, f *Fault) error { return f.Move.check(key+".move", p) },
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("%s jumps to %s and stays there", f.Move.Node.words(l), f.Move.position(l))
		},
		docs: [][2]string{{"move: {node: 3, to: [0, 0]}", "The node jumps there, and stays"}},
	},
	{
		name: "add", changesGraph: true, required: []string{"node", "to"},
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Add.Node} },
		check: func(p *Setup, key string, f *Fault) error {
			return cmp.Or(
				Require(f.Add.Node != LeaderRef, key+".add", "the leader is in the network already; name a spare node"),
				f.Add.check(key+".add", p),
			)
		},
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("%s enters the network at %s", f.Add.Node.words(l), f.Add.position(l))
		},
		docs: [][2]string{{
			"add: {node: 20, to: [0, 0]}", "One of the `spare_nodes`, or any node that is absent, enters there and stays",
		}},
	},
	{
		name: "remove", changesGraph: true,
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Remove} },
		words: func(l lang.Lang, f *Fault) string { return l.Say("%s leaves the network", f.Remove.words(l)) },
		docs:  [][2]string{{"remove: 3", "The node leaves the network and forgets everything. Only `add` brings it back"}},
	},
	{
		name: "radio_loss", loses: true,
		check: func(_ *Setup, key string, f *Fault) error { return probability(key+".radio_loss", *f.RadioLoss) },
		words: func(l lang.Lang, f *Fault) string {
			return l.Say("the share of receptions that are dropped becomes %s", percent(l, *f.RadioLoss))
		},
		docs: [][2]string{{"radio_loss: 0.2", "Replaces `radio.loss` from then on"}},
	},
	{
		name:  "elect",
		nodes: func(f *Fault) []NodeRef { return []NodeRef{f.Elect} },
		words: func(l lang.Lang, f *Fault) string { return l.Say("%s is told to start an election", f.Elect.words(l)) },
		docs: [][2]string{{"elect: 3",
			"The node starts an election, if its algorithm declares that it can; else the run warns"}},
	},
	delayKind,
}

func (p *Setup) checkPair(key string, pair []NodeRef) error {
	ids, err := p.resolveRefs(key, withoutLeader(pair))
	different := len(ids) == 1 || len(ids) == 2 && ids[0] != ids[1]
	return cmp.Or(err, Require(len(pair) == 2 && different, key, "give two different nodes, as in [0, 1]"))
}

// resolve checks a partition and puts its area's lower corner first.
func (p *Partition) resolve(key string, linksGiven bool) error {
	if err := cmp.Or(
		Require(p.Nodes != nil || p.Area != nil, key, "give the `nodes` or the `area` to cut off"),
		Require(p.Area == nil || len(p.Area) == 4, key+".area", "give two corners, as [x0, y0, x1, y1]"),
		Require(p.Area == nil || !linksGiven, key+".area",
			"these nodes have links but no positions; list the `nodes` to cut off"),
	); err != nil {
		return err
	}
	if a := p.Area; a != nil {
		p.Area = []float64{min(a[0], a[2]), min(a[1], a[3]), max(a[0], a[2]), max(a[1], a[3])}
	}
	return nil
}

func (p *Partition) words(l lang.Lang) string {
	var parts []string
	for _, node := range p.Nodes {
		parts = append(parts, node.words(l))
	}
	if a := p.Area; a != nil {
		parts = append(parts, l.Say("the nodes between (%v, %v) and (%v, %v)", a[0], a[1], a[2], a[3]))
	}
	return l.Say("a partition cuts off %s", l.List(parts))
}
