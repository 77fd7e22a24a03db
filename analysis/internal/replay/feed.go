package replay

import (
	"math"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
)

// A feed is full at maxFeedRows events or maxFeedText bytes of fields and variables.
const (
	maxFeedRows = 2_000_000
	maxFeedText = 64 << 20
)

// Feed films a run that is still being made, for a page that takes the film piece by piece.
type Feed struct {
	tap      *inspect.Tap
	recorder *recorder
	// frames has a row for each change in the count of frames, and lastFrames is the latest count.
	frames     *table
	lastFrames int64
	places     []complex128
	// begun means that the page has had the first piece, and fedTexts is how many texts it has had.
	begun    bool
	fedTexts int
}

// NewFeed returns the sink for the log of the run that a tap watches. Places, if not nil, say where to draw
// the nodes of a run that has only links.
func NewFeed(tap *inspect.Tap, places []complex128) *Feed {
	return &Feed{tap: tap, places: places, frames: newTable("count")}
}

// CountFrames notes how many frames have been sent from the start up to a time.
func (f *Feed) CountFrames(now time.Duration, frames int64) {
	if frames != f.lastFrames {
		f.frames.add(now.Microseconds(), frames)
		f.lastFrames = frames
	}
}

// Record takes the run's next event.
func (f *Feed) Record(event *eventlog.Event) {
	if event.Type == eventlog.Begin {
		span := Span{To: event.Header.Duration}
		f.recorder = newRecorder(&survey{header: event.Header}, span, math.MaxInt)
		f.recorder.watch(f.tap, math.MaxInt, math.MaxInt)
	}
	f.recorder.Record(event)
}

// Full reports whether the film is as long as a page can hold.
func (f *Feed) Full() bool {
	rows := 0
	for _, t := range f.tables() {
		rows += t.rows
	}
	return rows >= maxFeedRows || math.MaxInt-f.recorder.textRoom >= maxFeedText
}

// Settled returns the number of live nodes, and whether the algorithm's promise holds with none of them electing.
// Nodes that are never told the result stay electing for good, so there the promise alone decides.
func (f *Feed) Settled() (live int, settled bool) {
	census := f.recorder.world.Census()
	kept := f.recorder.Promise == election.Nothing || f.recorder.world.Kept(census)
	// Nodes outside a majority stay electing too.
	return census.Live, kept && (census.Electing == 0 || f.recorder.Untold || f.recorder.Promise == election.Majority)
}

func (f *Feed) tables() map[string]*table {
	r := f.recorder
	return map[string]*table{
		"changes": r.Changes, "legs": r.Legs, "sends": r.Sends, "receptions": r.Receptions,
		"insides": r.Insides, "wrong": r.Wrong, "frames": f.frames,
	}
}

// Rewind makes the next piece begin at time 0 again.
func (f *Feed) Rewind() {
	f.begun, f.fedTexts = false, 0
	for _, t := range f.tables() {
		t.rewind()
	}
}

// Piece returns, ready for JSON, what the page lacks of a run that has reached a time.
func (f *Feed) Piece(now time.Duration) map[string]any {
	r := f.recorder
	r.filmInsides()
	if now > r.now {
		r.advance(now)
	}
	piece := map[string]any{"texts": append([]string{}, r.Texts[f.fedTexts:]...)}
	f.fedTexts = len(r.Texts)
	if !f.begun {
		f.begun = true
		r.placeNodes(f.places)
		piece["head"] = &r.head
	}
	for name, t := range f.tables() {
		piece[name] = t.feed()
	}
	return piece
}
