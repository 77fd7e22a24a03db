package live

import (
	"context"
	"slices"
	"sync"
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/lang"
)

const (
	// maxAdvanceTime is the real time after which an advance answers with what it has, so that an action need not wait.
	maxAdvanceTime = 50 * time.Millisecond
	maxResults     = 500
)

// lab is what one server holds. Its methods are called with the mutex held.
type lab struct {
	// ctx is the server's. A run outlives the request that makes it.
	ctx       context.Context
	machinery *Machinery
	// logOf, which tests set, gives a further sink for each new run.
	logOf func() eventlog.Sink

	// closing holds the sessions whose ns-3 is still ending, which the page need not wait for.
	closing sync.WaitGroup

	mutex   sync.Mutex
	session *session
	results []result
	// page numbers the page that was opened last, which alone is answered.
	page int
	// unsent is what that page has yet to be told.
	unsent unsent
}

type unsent struct {
	session, newWorld, results bool
}

// result is a row of the table. Messages is nil if the election had not finished.
type result struct {
	Algorithm string `json:"algorithm"`
	Radio     string `json:"radio"`
	First     bool   `json:"first"`
	Nodes     int    `json:"nodes"`
	Messages  *int   `json:"messages"`
}

func newLab(ctx context.Context, machinery *Machinery, first script) (*lab, error) {
	l := &lab{ctx: ctx, machinery: machinery}
	return l, l.startAgain(first)
}

func (l *lab) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.session.close()
	l.closing.Wait()
	l.page = -1
}

// replaceSession puts a session in the place of the present one.
func (l *lab) replaceSession(next *session) {
	if next == l.session {
		return
	}
	if l.session != nil {
		l.closing.Go(l.session.close)
	}
	l.session = next
	l.unsent.session = true
}

func (l *lab) startAgain(s script) error {
	next, err := l.play(l.ctx, s, 0)
	if err == nil {
		l.replaceSession(next)
	}
	return err
}

func (l *lab) open() {
	l.page++
	l.unsent = unsent{session: true, newWorld: true, results: true}
	for _, ln := range l.session.lanes {
		ln.feed.Rewind()
	}
}

// reset keeps the arrangement that was made before the start.
func (l *lab) reset() error {
	s := l.session.script.before(1)
	s.source = ""
	return l.startAgain(s)
}

// advance goes on until a time, but stops early after the first message of a class: "election" or "any".
func (l *lab) advance(until time.Duration, stopAt string) error {
	counter, known := map[string]func(*lane) int{
		"":         func(*lane) int { return 0 },
		"election": func(ln *lane) int { return ln.electionSends },
		"any":      func(ln *lane) int { return ln.traffic },
	}[stopAt]
	if !known {
		return refuse(lang.Text("There is no class of messages %q.", stopAt))
	}
	s, step := l.session, tick
	if stopAt == "" {
		step = coarseStep
	}
	before, began := s.count(counter), time.Now()
	s.advance(roundUp(until), step, func() bool { return s.count(counter) > before || time.Since(began) > maxAdvanceTime })
	if stopAt == "any" && s.count(counter) > before {
		// The node's variables change once it has had the time to answer.
		s.advance(s.now+tick, tick, func() bool { return false })
	}
	return nil
}

func roundUp(t time.Duration) time.Duration { return (t + tick - 1).Truncate(tick) }

// act does an action at a time. One in the past drops the actions after it. One that is refused changes nothing.
func (l *lab) act(a action, at time.Duration) error {
	s := l.session
	// replay makes s play another script. The lab keeps its own session until all has gone well.
	replay := func(other script, until time.Duration) error {
		next, err := l.play(l.ctx, other, until)
		if err != nil {
			return err
		}
		l.discard(s)
		s = next
		return nil
	}
	defer func() { l.discard(s) }()

	if firstPause := s.script.firstPause(); at < s.now && s.now > firstPause {
		at = max(roundUp(at), firstPause)
		if err := replay(s.script.before(at), at); err != nil {
			return err
		}
	}
	if !s.ended.IsZero() {
		return refuse(s.ended)
	}
	if a.Do == "add" && s.needsSpares() {
		if err := replay(s.script.withSpares(), s.now); err != nil {
			return err
		}
	}
	fault, err := s.faultFor(a)
	if err != nil {
		return err
	}
	algorithms, arranging := l.machinery.Fleet.Algorithms(), s.arranging()
	if arranging {
		err = replay(s.script.arranged(fault, algorithms), 0)
	} else {
		err = s.inject(fault, algorithms)
	}
	if err != nil {
		return err
	}
	if !arranging || a.Do == "elect" {
		// The nodes answer one tick after the action, and a second tick brings that into the film.
		s.advance(s.now+2*tick, tick, func() bool { return false })
	}
	l.replaceSession(s)
	return nil
}

// discard closes a session unless it is the lab's own.
func (l *lab) discard(s *session) {
	if s != l.session {
		s.close()
	}
}

// reserve makes room for a node that the viewer is about to add.
func (l *lab) reserve() error {
	if !l.session.needsSpares() {
		return nil
	}
	next, err := l.play(l.ctx, l.session.script.withSpares(), l.session.now)
	if err == nil {
		l.replaceSession(next)
	}
	return err
}

func (s *session) needsSpares() bool {
	return !s.instance.World.LinksGiven && s.nextSpare() >= len(s.instance.World.Tracks)
}

// canRecord reports whether an election has finished that is not in the table.
func (s *session) canRecord() bool {
	return slices.ContainsFunc(s.lanes, func(ln *lane) bool { return ln.election.finished && !ln.election.recorded })
}

// record adds each lane's election to the table. One that has not finished gets a row that says so.
func (l *lab) record() error {
	s := l.session
	if !s.canRecord() {
		return refuse(lang.Text("No election has finished that is not in the table."))
	}
	if len(l.results)+len(s.lanes) > maxResults {
		return refuse(lang.Text("The table holds at most %d rows. Empty it first.", maxResults))
	}
	for _, ln := range s.lanes {
		e := &ln.election
		row := result{Algorithm: ln.label, Radio: s.instance.Settings.Radio.Model, First: e.first, Nodes: e.nodes}
		if e.finished {
			row.Messages = new(e.messages)
		} else {
			row.Nodes, _ = ln.feed.Settled()
		}
		if !e.recorded {
			l.results = append(l.results, row)
		}
		e.recorded = e.finished
	}
	l.unsent.results = true
	return nil
}

func (l *lab) forget() {
	l.results = nil
	l.unsent.results = true
}
