package replay

import (
	"math"
	"time"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
)

// A feed is full at mostFeedRows events or mostFeedText bytes of fields and variables.
const (
	mostFeedRows = 2_000_000
	mostFeedText = 64 << 20
)

// Feed films a run that is still being made, for a page that takes the film piece by piece.
type Feed struct {
	tap    *inspect.Tap
	camera *camera
	// begun means that the page has had the first piece, and fedTexts is how many texts it has had.
	begun    bool
	fedTexts int
}

// NewFeed returns the sink for the log of the run that a tap watches.
func NewFeed(tap *inspect.Tap) *Feed { return &Feed{tap: tap} }

// Record takes the run's next event.
func (f *Feed) Record(event *eventlog.Event) {
	if event.Type == eventlog.Begin {
		span := Span{To: event.Header.Duration}
		f.camera = newCamera(&survey{header: event.Header}, span, math.MaxInt)
		f.camera.watch(f.tap, math.MaxInt, math.MaxInt)
		f.camera.wrong = newTable("percent")
	}
	f.camera.Record(event)
}

// Full reports whether the film is as long as a page can hold.
func (f *Feed) Full() bool {
	rows := 0
	for _, t := range f.tables() {
		rows += t.rows
	}
	return rows >= mostFeedRows || math.MaxInt-f.camera.textRoom >= mostFeedText
}

// Settled returns the number of live nodes, and whether the algorithm's promise holds with none of them electing.
func (f *Feed) Settled() (live int, settled bool) {
	census := f.camera.world.Census()
	kept := f.camera.Promise == election.Nothing || f.camera.world.Kept(census)
	return census.Live, kept && census.Electing == 0
}

func (f *Feed) tables() map[string]*table {
	c := f.camera
	return map[string]*table{
		"changes": c.Changes, "legs": c.Legs, "sends": c.Sends, "receptions": c.Receptions,
		"insides": c.Insides, "wrong": c.wrong,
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
	c := f.camera
	c.filmInsides()
	if now > c.now {
		c.noteTrouble(now)
	}
	piece := map[string]any{"texts": append([]string{}, c.Texts[f.fedTexts:]...)}
	f.fedTexts = len(c.Texts)
	if !f.begun {
		f.begun = true
		c.placeNodes()
		piece["head"] = &c.head
	}
	for name, t := range f.tables() {
		piece[name] = t.feed()
	}
	return piece
}
