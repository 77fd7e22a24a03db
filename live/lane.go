package live

import (
	"slices"
	"time"

	"electsim/analysis"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
)

// minQuiet is how long an election must have been without a message or a change of leader to count as finished.
const minQuiet = 500 * time.Millisecond

// lane is one algorithm's run on the page. It is the run's log, and keeps what the server must know of it.
type lane struct {
	*run
	label    string
	declared election.Declaration
	feed     *analysis.Feed
	// also, if set, gets the log too.
	also eventlog.Sink

	present, crashed []bool
	// links holds the pairs that are in range and not cut, and places where each node last began a move.
	links  map[[2]int]bool
	places []complex128
	// traffic counts sends and receptions, and electionSends the sends that are not upkeep.
	traffic, electionSends int
	outcome                string

	// frames are those on the air so far, and framesAtStart those before the algorithm started.
	frames, framesAtStart int64
	started               bool
	ideal                 bool

	quiet time.Duration
	// changes are the times of the faults to come, ascending.
	changes  []time.Duration
	election electionCount
}

// electionCount follows the first election, and then the one that follows each change.
type electionCount struct {
	// first means that nothing has been changed since the start.
	first    bool
	messages int
	// lastActive is the time of its latest message or change of leader.
	lastActive time.Duration
	// frames are those from its beginning to its last message or change of leader, and framesBefore those before it.
	frames, framesBefore int64
	// named means that some node has changed its leader.
	named bool
	// nodes is the number that were live when it finished.
	nodes              int
	finished, recorded bool
	// row is its row in the table, once it has one.
	row *result
}

func newLane(instance *scenario.Instance, label string, declared election.Declaration) *lane {
	settings := &instance.Settings
	size := len(instance.World.Tracks)
	l := &lane{
		label: label, declared: declared, present: make([]bool, size), crashed: make([]bool, size),
		links: map[[2]int]bool{}, places: make([]complex128, size),
		quiet: max(minQuiet, 2*settings.Radio.Delay[1].Std()), election: electionCount{first: true},
		ideal: !settings.Radio.Can().Frames,
	}
	for _, fault := range settings.Faults {
		if fault.At > settings.Start {
			l.expectChange(fault.At.Std())
		}
	}
	return l
}

func (l *lane) expectChange(at time.Duration) {
	l.changes = append(l.changes, at)
	slices.Sort(l.changes)
}

// Record implements eventlog.Sink.
func (l *lane) Record(event *eventlog.Event) {
	l.reach(event.T)
	l.feed.Record(event)
	if l.also != nil {
		l.also.Record(event)
	}
	switch event.Type {
	case eventlog.Start:
		l.started, l.framesAtStart = true, l.Frames().Frames
	case eventlog.Move:
		l.places[event.Node] = complex(event.Leg.At[0], event.Leg.At[1])
	case eventlog.Link:
		pair := [2]int{min(event.Node, event.Peer), max(event.Node, event.Peer)}
		if l.links[pair] = true; !event.Up {
			delete(l.links, pair)
		}
	case eventlog.Enter, eventlog.Leave:
		l.present[event.Node] = event.Type == eventlog.Enter
	case eventlog.Crash, eventlog.Restart:
		l.crashed[event.Node] = event.Type == eventlog.Crash
	case eventlog.Leader:
		l.election.named, l.election.lastActive = true, event.T
		l.extendElection(event)
	case eventlog.Receive:
		l.traffic++
		l.extendElection(event)
	case eventlog.Send:
		l.traffic++
		l.countSend(event)
		if l.ideal {
			// Each message is a frame at once, which the radio counts only after this line of the log.
			l.feed.CountFrames(event.T, l.Frames().Frames-l.framesAtStart+1)
		}
	case eventlog.End:
		l.outcome = event.Text
	}
}

func (l *lane) isUpkeep(message *eventlog.Event) bool {
	return slices.Contains(l.declared.Kinds, election.Kind{Name: message.Text, Upkeep: true})
}

// countFrames brings the count of frames up to a time, on the page too.
func (l *lane) countFrames(now time.Duration) {
	if l.started {
		l.frames = l.Frames().Frames - l.framesAtStart
		l.feed.CountFrames(now, l.frames)
	}
}

// extendElection counts the frames up to a reception or a change of leader, either of which may be the election's last.
func (l *lane) extendElection(event *eventlog.Event) {
	l.countFrames(event.T)
	if e := &l.election; !e.finished && (event.Type == eventlog.Leader || !l.isUpkeep(event)) {
		e.frames = l.frames - e.framesBefore
	}
}

func (l *lane) countSend(send *eventlog.Event) {
	if l.isUpkeep(send) {
		return
	}
	l.electionSends++
	if !l.election.finished {
		l.election.messages++
		l.election.lastActive = send.T
	}
}

// reach updates the count of the election up to a time. Call it before the events of that time.
func (l *lane) reach(now time.Duration) {
	for len(l.changes) > 0 && l.changes[0] <= now {
		l.judgeElection(l.changes[0])
		l.changes = l.changes[1:]
		if l.election.finished {
			l.election = electionCount{framesBefore: l.frames}
		}
		l.election.first = false
	}
	l.judgeElection(now)
}

func (l *lane) judgeElection(now time.Duration) {
	if e := &l.election; !e.finished && e.named && now >= e.lastActive+l.quiet {
		e.nodes, e.finished = l.feed.Settled()
	}
}
