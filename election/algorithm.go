package election

// Algorithm is what electsim needs to run, judge and describe an algorithm.
type Algorithm struct {
	Declaration
	// New makes one node. It may read env, but acts only from Start on.
	New func(env Env, params Params) Node
	// Adjust, if set, corrects a declaration that depends on the parameters.
	Adjust func(declared Declaration, params Params) Declaration
	// Formula, if set, predicts the message count on a static network without loss.
	Formula func(graph Graph, params Params) Prediction
	// Layouts, if set, names the fields of each kind of message, so that `live` and replays can show them.
	Layouts map[string]Layout
}

// Declared returns the declaration that holds under these parameters.
func (a Algorithm) Declared(params Params) Declaration {
	if a.Adjust == nil {
		return a.Declaration
	}
	return a.Adjust(a.Declaration, params)
}

// Declaration is what an algorithm states about itself. An external agent sends it as JSON.
type Declaration struct {
	Name      string    `json:"name"`
	Promise   Promise   `json:"promise"`
	Criterion Criterion `json:"criterion,omitempty"`
	Kinds     []Kind    `json:"kinds"`
	Params    []Param   `json:"params,omitempty"`
	Needs     Needs     `json:"needs,omitzero"`
	// NoHellos says that the algorithm works without Env.Neighbours, LinkUp and LinkDown. Its nodes then send no
	// hellos unless the scenario sets `link.hello`, so that it is not charged for them.
	NoHellos bool `json:"no_hellos,omitempty"`
	// Tolerates names the changes after which the promise holds again; `electsim check` tries them.
	Tolerates Changes `json:"tolerates,omitempty"`
	// ToleratesValues names the changes of value after which an algorithm that elects ByValue finds the best node
	// again. After any other, `electsim check` requires only that the nodes agree.
	ToleratesValues ValueChanges `json:"tolerates_values,omitempty"`
	// Invariants are what `electsim check` requires during a run, as well as the promise at its end.
	Invariants []Invariant `json:"invariants,omitempty"`
	About      About       `json:"about,omitzero"`
	// Hops is the distance in the promise WithinHops, and 0 with any other.
	Hops int `json:"hops,omitempty"`
	// CannotSurvive lists what breaks the promise although Tolerates and Needs do not rule it out.
	// A report on runs that meet one carries a caveat.
	CannotSurvive []Hazard `json:"cannot_survive,omitempty"`
	// ElectsOnDemand says that every node is an Elector, so that a scenario may use the `elect` fault.
	ElectsOnDemand bool `json:"elects_on_demand,omitempty"`
}

// Promise is what holds in every component of the true graph once changes stop.
type Promise string

const (
	// Uniqueness: exactly one member names itself.
	Uniqueness Promise = "uniqueness"
	// Agreement: all members name that node.
	Agreement Promise = "agreement"
	// Best: and that node is the best by the algorithm's criterion.
	Best Promise = "best"
	// Majority: Agreement, but only in a component with over half of all the nodes, live or not.
	Majority Promise = "majority"
	// WithinHops: every member names a node that names itself and is at most Declaration.Hops links
	// away. A component may have several such leaders, as in clustering.
	WithinHops Promise = "within-hops"
	// Nothing is the promise of an algorithm that is judged only by its costs and its notes.
	Nothing Promise = "nothing"
)

// Criterion says which member of a component should lead. It is empty unless the promise is Best.
type Criterion string

const (
	ByValue      Criterion = "value"       // largest (value, id)
	ByID         Criterion = "id"          // largest id
	BySmallestID Criterion = "smallest-id" // smallest id
	ByCloseness  Criterion = "closeness"   // least total hop distance, then largest id
)

// Kind is one type of message. Its name has lower-case letters, digits, '-' and '_'.
type Kind struct {
	Name string `json:"name"`
	// Upkeep marks messages that maintain a result, such as heartbeats and probes.
	Upkeep bool `json:"upkeep,omitempty"`
}

// Needs lists an algorithm's assumptions. A scenario that breaks one is refused.
type Needs struct {
	Size         bool     `json:"size,omitempty"`          // reads Env.Size
	Neighbours   bool     `json:"neighbours,omitempty"`    // useless without neighbour sensing
	OneInitiator bool     `json:"one_initiator,omitempty"` // exactly one node may start it
	Topology     Topology `json:"topology,omitempty"`
	Mobility     string   `json:"mobility,omitempty"` // the only mobility model that it accepts
	Position     bool     `json:"position,omitempty"` // reads Env.Position or Env.Velocity
	Signal       bool     `json:"signal,omitempty"`   // reads Env.Signal
	Storage      bool     `json:"storage,omitempty"`  // calls Env.Save or Env.Saved
	// FIFO is not enforced, so that `link.fifo: false` can show what goes wrong without it.
	FIFO bool `json:"fifo,omitempty"`
}

// Positioned reports whether the nodes must have positions, which a graph of given links lacks.
func (n Needs) Positioned() bool { return n.Position || n.Signal }

// Topology restricts the networks that an algorithm runs on. Empty means any.
type Topology string

const (
	Static   Topology = "static"   // links that never change
	Ring     Topology = "ring"     // a static ring
	Complete Topology = "complete" // a static complete graph, with a ring through it
)

// Changes is a class of schedules. Empty means static networks only.
type Changes string

const (
	// SingleLinkChanges: each link change comes after the last one has settled.
	SingleLinkChanges Changes = "single-link-changes"
	// Meetings: any link changes, provided that every pair meets in the end.
	Meetings Changes = "meetings"
	// LinkChanges: any link changes.
	LinkChanges Changes = "link-changes"
	// Crashes: any link changes, crashes and restarts.
	Crashes Changes = "crashes"
	// SilentChanges: as Crashes, even when the loss of a link is not reported.
	SilentChanges Changes = "silent-changes"
)

// ValueChanges is a class of changes to the nodes' values. Empty means none.
type ValueChanges string

const (
	// AnyValues: any rises and falls.
	AnyValues ValueChanges = "any"
	// FallsBelowThreshold: a value may fall once, from at or above the parameter ThresholdParam to below it.
	FallsBelowThreshold ValueChanges = "falls-below-threshold"
)

// ThresholdParam names the FloatParam that FallsBelowThreshold refers to.
const ThresholdParam = "threshold"

// Invariant is something that holds during a run, and not only once changes stop.
type Invariant string

const (
	// NeverTwoLeaders: on a static network, no two nodes name themselves at once.
	NeverTwoLeaders Invariant = "never-two-leaders"
	// FirstLeaderStays: on a static connected network with one initiator, the first leader
	// that any node names is the one that is named in the end.
	FirstLeaderStays Invariant = "first-leader-stays"
	// CountsAddUp: the nodes' latest notes of "count" never sum to more than n, and sum to n in the end.
	CountsAddUp Invariant = "counts-add-up"
	// OneLeaderPerTerm: two nodes never name themselves, even at different times, with the same latest TermNote.
	OneLeaderPerTerm Invariant = "one-leader-per-term"
)

// TermNote is the key under which a node notes its term, for OneLeaderPerTerm.
const TermNote = "term"

// About is the prose that `electsim algorithms` prints.
type About struct {
	// Title is the name as a paper prints it, such as "VKT-Opt".
	Title string `json:"title,omitempty"`
	// Origin says whose rules these are. A report says so in a sentence, and prints Source only if it is empty.
	Origin Origin `json:"origin,omitempty"`

	Summary       string `json:"summary,omitempty"`
	Assumptions   string `json:"assumptions,omitempty"`
	Complexity    string `json:"complexity,omitempty"`
	Source        string `json:"source,omitempty"`
	KnownFailures string `json:"known_failures,omitempty"`
	// BibTeX is the source as one entry, for the report's bibliography.
	BibTeX string `json:"bibtex,omitempty"`
	// VariantOf names the algorithm that this one is derived from, and OriginBibTeX is that one's source.
	// A report cites it as the origin, and does not credit the variant to its authors.
	VariantOf    string `json:"variant_of,omitempty"`
	OriginBibTeX string `json:"origin_bibtex,omitempty"`
}

// Origin says how close an algorithm is to its source.
type Origin string

const (
	// Published rules are those of the source.
	Published Origin = "published"
	// A Reconstruction fills in what the source leaves open, or comes from a second-hand account.
	Reconstruction Origin = "reconstruction"
	// Ours is a design of this project.
	Ours Origin = "ours"
)

// Graph is the size of the true graph when the algorithms start.
type Graph struct {
	Nodes, Links, Initiators int
}

// Prediction is a message count from theory, drawn beside the measured one.
type Prediction struct {
	// Text is the formula in plain text, such as "6m-3n+3". Empty means no prediction.
	Text     string   `json:"text"`
	Messages float64  `json:"messages"`
	Relation Relation `json:"relation"`
	// Kinds are the kinds that the formula counts. Empty means all but upkeep.
	Kinds []string `json:"kinds,omitempty"`
}

// Relation says how a run's count compares with a prediction.
type Relation string

const (
	Exactly   Relation = "exactly"
	AtMost    Relation = "at-most"
	OnAverage Relation = "on-average"
)
