package live

import (
	"context"
	"path"
	"slices"
	"sync"
	"time"

	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/scenariofile"
)

const (
	// maxAdvanceTime is the real time after which an advance answers with what it has, so that an action need not wait.
	maxAdvanceTime = 50 * time.Millisecond
	maxUndos       = 100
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
	// undos has a checkpoint from before each change, the latest last.
	undos   []checkpoint
	results []*result
	sweep   sweep
	// page numbers the page that was opened last, which alone is answered.
	page int
	// unsent is what that page has yet to be told.
	unsent unsent
}

type unsent struct {
	session, newWorld, results bool
	notice                     lang.Message
}

// checkpoint is what Undo goes back to.
type checkpoint struct {
	script script
	now    time.Duration
}

func newLab(ctx context.Context, machinery *Machinery, first script) (*lab, error) {
	l := &lab{ctx: ctx, machinery: machinery}
	return l, l.startAgain(first)
}

func (l *lab) close() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.session.close()
	l.sweep.stop()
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
	if err != nil {
		return err
	}
	if at, special := next.firstSight(); special {
		next.advance(roundUp(at)+tick, time.Second, func() bool { return false })
		next.readyAt = next.now
	}
	l.replaceSession(next)
	return nil
}

func (l *lab) open() {
	l.page++
	l.sweep.stop()
	l.unsent = unsent{session: true, newWorld: true, results: true}
	for _, ln := range l.session.lanes {
		ln.feed.Rewind()
	}
}

// undoable makes a change, and if that succeeds lets undo take it back.
func (l *lab) undoable(change func() error) error {
	before := checkpoint{l.session.script, l.session.now}
	if err := change(); err != nil {
		return err
	}
	l.undos = append(slices.Delete(l.undos, 0, max(len(l.undos)+1-maxUndos, 0)), before)
	return nil
}

// undo makes the run again as it was just before the latest change.
func (l *lab) undo() error {
	if len(l.undos) == 0 {
		return refuse(lang.Text("There is nothing to undo."))
	}
	last := l.undos[len(l.undos)-1]
	next, err := l.play(l.ctx, last.script, last.now)
	if err != nil {
		return err
	}
	l.unsent.newWorld = last.script.network != l.session.script.network || last.script.written != l.session.script.written
	l.undos = l.undos[:len(l.undos)-1]
	l.replaceSession(next)
	return nil
}

// load opens a scenario that the browser has sent. It may not name a file, since that would be one of the server's.
func (l *lab) load(name string, text []byte) error {
	sc, err := scenariofile.ParseWithoutFiles(path.Base(name), text, l.machinery.Fleet.Algorithms())
	var opened script
	if err == nil {
		opened, err = scriptOf(sc.Experiments()[0], true)
	}
	if err == nil {
		err = l.startAgain(opened)
	}
	if err != nil {
		return refuse(lang.Text("The file was not opened: %s", messageOf(err)))
	}
	l.unsent.newWorld = true
	if len(sc.Experiments()) > 1 || len(sc.Experiments()[0].Points) > 1 {
		l.unsent.notice = lang.Text("This file has several experiments or points. The page shows the first.")
	}
	return nil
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
