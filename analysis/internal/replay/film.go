package replay

import (
	"math"
	"slices"
	"strconv"
	"time"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/truth"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
)

// changeTypes numbers the events that change what the page shows, other than moves and messages.
var changeTypes = []eventlog.Type{
	eventlog.Enter, eventlog.Leave, eventlog.Crash, eventlog.Restart, eventlog.Link, eventlog.Neighbour,
	eventlog.Value, eventlog.Leader, eventlog.Parent, eventlog.State, eventlog.Note,
}

// head is what is known of a run before its first event.
type head struct {
	Names     []string           `json:"names"`
	Values    []float64          `json:"values"`
	Kinds     []election.Kind    `json:"kinds"`
	Promise   election.Promise   `json:"promise"`
	Hops      int                `json:"hops"`
	Criterion election.Criterion `json:"criterion"`
	Range     float64            `json:"range"`
	Start     int64              `json:"start"`
	From      int64              `json:"from"`
	To        int64              `json:"to"`

	// Untold means that no node is told when the election is over.
	Untold bool `json:"untold"`

	ChangeTypes []eventlog.Type `json:"changeTypes"`
}

// film is what a page gets of a run. Times are microseconds, and positions centimetres.
type film struct {
	head
	// Texts holds the states, keys, numbers, fields and variables that the tables refer to.
	Texts []string `json:"texts"`
	// Changes has in a the peer or the text, and in b whether a link is up or a note's number.
	Changes *table `json:"changes"`
	// Legs has each leg's beginning as the step from the node's last goal, and its goal as the step from there.
	Legs *table `json:"legs"`
	// Sends has in fields a text with a line for each field, or unknown.
	Sends      *table `json:"sends"`
	Receptions *table `json:"receptions"`
	// Whole means that no message is left out, so that one without a reception did not arrive.
	Whole bool `json:"whole"`
	// Insides has in value a variable's text or the time left on a timer, or unknown once there is none.
	Insides *table `json:"insides"`
	// InsidesUntil is the time after which variables and timers are not known. It is unknown if they never are.
	InsidesUntil int64 `json:"insidesUntil"`
	// Wrong has a row for each change in the share of nodes, in percent, without their rightful leader.
	Wrong *table `json:"wrong"`
	// Chains say why the nodes agreed when they did.
	Chains []pageChain `json:"chains"`
}

// recorder is the second pass over a log, which makes the film.
type recorder struct {
	film
	span      Span
	header    *eventlog.Header
	lastClass class
	room      int
	notices   []lang.Message
	// tap is nil unless the run is being made as it is filmed.
	tap *inspect.Tap
	// textRoom is how many more bytes the tap may add to Texts, and insidesRoom how many rows Insides may have.
	textRoom, insidesRoom int

	// lastWrong is the share in the last row of Wrong.
	lastWrong int

	world *truth.World
	now   time.Duration
	texts map[string]int64
	goals [][2]int64
	// links holds every pair that is ever linked, where nodes have no positions.
	links map[[2]int]bool
}

func newRecorder(s *survey, span Span, room int) *recorder {
	header, world := s.header, truth.New(s.header)
	r := &recorder{
		film: film{
			head: head{
				Names: header.Names, Values: header.Values, Kinds: header.Kinds, Criterion: world.Criterion(),
				Promise: world.Promise(), Hops: header.Hops, Range: header.Range, ChangeTypes: changeTypes,
				Start: header.Start.Microseconds(), From: span.From.Microseconds(), To: span.To.Microseconds(),
				Untold: metrics.Aim(header.Promise, header.Params) == election.Uniqueness,
			},
			Wrong:      newTable("percent"),
			Changes:    newTable("type", "node", "a", "b"),
			Legs:       newTable("node", "x", "y", "dx", "dy", "length"),
			Sends:      newTable("node", "peer", "kind", "bytes", "fields"),
			Receptions: newTable("node", "peer", "kind", "delay"),
			Insides:    newTable("node", "timer", "name", "value"),
			Whole:      true, InsidesUntil: unknown,
		},
		span: span, header: header, room: room, world: world,
		texts: map[string]int64{}, goals: make([][2]int64, len(header.Names)), links: map[[2]int]bool{},
	}
	var notice lang.Message
	r.lastClass, notice = s.lastClass(room)
	if !notice.IsZero() {
		r.leaveOut(notice)
	}
	return r
}

func (r *recorder) leaveOut(notice lang.Message) {
	r.Whole = false
	r.notices = append(r.notices, notice)
}

func (r *recorder) Record(event *eventlog.Event) {
	if event.T > r.now {
		r.advance(event.T)
	}
	r.filmInsides()
	if event.T > r.span.To {
		return
	}
	r.world.Apply(event)
	switch event.Type {
	case eventlog.Send, eventlog.Receive:
		r.message(event)
	case eventlog.Move:
		r.leg(event.T, event.Node, event.Leg)
	default:
		r.change(event)
	}
}

// advance ends an instant: it notes the share of wrong leaders that holds from then until a later time.
func (r *recorder) advance(to time.Duration) {
	if r.now >= r.header.Start && r.now <= r.span.To {
		percent := 0
		if census := r.world.Census(); census.Wrong > 0 {
			percent = (100*census.Wrong + census.Live - 1) / census.Live
		}
		if percent != r.lastWrong {
			r.Wrong.add(r.now.Microseconds(), int64(percent))
			r.lastWrong = percent
		}
	}
	r.now = to
}

func (r *recorder) message(event *eventlog.Event) {
	var sent election.Message
	if r.tap != nil && event.Type == eventlog.Send {
		sent = r.tap.Sent(event)
	}
	class, kind := classify(event, r.Kinds)
	if !r.span.holds(event.T) || class > r.lastClass || kind < 0 {
		return
	}
	t, node, peer := event.T.Microseconds(), int64(event.Node), int64(event.Peer)
	switch r.room--; {
	case r.room == -1:
		r.leaveOut(leftOut(lang.Text("Messages after %.3f s", event.T.Seconds())))
	case r.room < 0:
	case event.Type == eventlog.Send:
		r.Sends.add(t, node, peer, int64(kind), int64(event.Bytes), r.fields(sent))
	default:
		r.Receptions.add(t, node, peer, int64(kind), t-event.Sent.Microseconds())
	}
}

func (r *recorder) leg(at time.Duration, node int, leg *eventlog.Leg) {
	flat := func(p [3]float64) [2]int64 {
		return [2]int64{int64(math.Round(100 * p[0])), int64(math.Round(100 * p[1]))}
	}
	last, from, goal := r.goals[node], flat(leg.At), flat(leg.Toward)
	t := at.Microseconds()
	r.Legs.add(t, int64(node), from[0]-last[0], from[1]-last[1], goal[0]-from[0], goal[1]-from[1],
		leg.Until.Microseconds()-t)
	r.goals[node] = goal
}

func (r *recorder) change(event *eventlog.Event) {
	changeType := slices.Index(changeTypes, event.Type)
	if changeType < 0 {
		return
	}
	var a, b int64
	switch event.Type {
	case eventlog.Link, eventlog.Neighbour:
		if a = int64(event.Peer); event.Up {
			b = 1
		}
	case eventlog.Leader, eventlog.Parent:
		a = int64(event.Peer)
	case eventlog.State, eventlog.Crash:
		a = r.text(event.Text)
	case eventlog.Value:
		a = r.number(event.Value)
	case eventlog.Note:
		a, b = r.text(event.Text), r.number(event.Value)
	}
	r.Changes.add(event.T.Microseconds(), int64(changeType), int64(event.Node), a, b)
	if event.Type == eventlog.Link && r.Range == 0 {
		r.links[[2]int{event.Node, event.Peer}] = true
	}
}

func (r *recorder) number(value float64) int64 {
	return r.text(strconv.FormatFloat(value, 'f', -1, 64))
}

func (r *recorder) text(text string) int64 {
	if _, known := r.texts[text]; !known {
		r.texts[text] = int64(len(r.Texts))
		r.Texts = append(r.Texts, text)
		r.textRoom -= len(text)
	}
	return r.texts[text]
}

// placeNodes gives positions to the nodes of a run that has only links: these, in metres, or else a layout's.
func (r *recorder) placeNodes(places []complex128) {
	if r.Legs.rows > 0 {
		return
	}
	if places == nil {
		places = layout(len(r.Names), r.header.Ring, r.links)
		for node := range places {
			// A link is drawn about 100 m long, so that centimetres are fine enough.
			places[node] *= 100
		}
	}
	for node, place := range places {
		at := [3]float64{real(place), imag(place)}
		r.leg(0, node, &eventlog.Leg{At: at, Toward: at})
	}
}
