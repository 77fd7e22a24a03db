package live

import (
	"slices"
	"time"

	"electsim/analysis"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/scenario"
)

// minQuiet is how long no election message must have been sent for an election to count as finished.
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
	// traffic counts sends and receptions, and electionSends the sends that are not upkeep.
	traffic, electionSends int
	outcome                string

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
	lastSent time.Duration
	// named means that some node has changed its leader.
	named bool
	// nodes is the number that were live when it finished.
	nodes              int
	finished, recorded bool
}

func newLane(instance *scenario.Instance, label string, declared election.Declaration) *lane {
	settings := &instance.Settings
	size := len(instance.World.Tracks)
	l := &lane{
		label: label, declared: declared, present: make([]bool, size), crashed: make([]bool, size),
		quiet: max(minQuiet, 2*settings.Radio.Delay[1].Std()), election: electionCount{first: true},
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
	case eventlog.Enter, eventlog.Leave:
		l.present[event.Node] = event.Type == eventlog.Enter
	case eventlog.Crash, eventlog.Restart:
		l.crashed[event.Node] = event.Type == eventlog.Crash
	case eventlog.Leader:
		l.election.named = true
	case eventlog.Receive:
		l.traffic++
	case eventlog.Send:
		l.traffic++
		l.countSend(event)
	case eventlog.End:
		l.outcome = event.Text
	}
}

func (l *lane) countSend(send *eventlog.Event) {
	if slices.Contains(l.declared.Kinds, election.Kind{Name: send.Text, Upkeep: true}) {
		return
	}
	l.electionSends++
	if !l.election.finished {
		l.election.messages++
		l.election.lastSent = send.T
	}
}

// reach updates the count of the election up to a time. Call it before the events of that time.
func (l *lane) reach(now time.Duration) {
	for len(l.changes) > 0 && l.changes[0] <= now {
		l.judgeElection(l.changes[0])
		l.changes = l.changes[1:]
		if l.election.finished {
			l.election = electionCount{}
		}
		l.election.first = false
	}
	l.judgeElection(now)
}

func (l *lane) judgeElection(now time.Duration) {
	if e := &l.election; !e.finished && e.named && now >= e.lastSent+l.quiet {
		e.nodes, e.finished = l.feed.Settled()
	}
}
