package replay

import (
	"math"
	"time"

	"electsim/analysis/internal/causes"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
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

	// tracer follows each election, from disagreedAt until the nodes agree again. chains has those that are over.
	tracer      *causes.Tracer
	disagreeing bool
	disagreedAt time.Duration
	chains      []causes.Chain

	// begun means that the page has had the first piece. fedTexts and fedChains say how many of those it has had.
	begun               bool
	fedTexts, fedChains int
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
		f.tracer = causes.New(event.Header, f.recorder.world)
		f.tracer.KeepSteps = true
	}
	if event.T > f.recorder.now {
		f.followElection()
	}
	f.tracer.Record(event)
	f.recorder.Record(event)
}

// followElection looks at the world after the events of an instant. An election lasts while the nodes disagree or,
// where they are not meant to agree, while the algorithm's promise does not hold.
func (f *Feed) followElection() {
	r := f.recorder
	if r.now < r.header.Start {
		return
	}
	census := r.world.Census()
	disagreeing := census.NotAgreed > 0
	if r.Untold || r.Promise == election.WithinHops {
		disagreeing = !r.world.Kept(census)
	}
	switch {
	case disagreeing && !f.disagreeing:
		f.disagreedAt = r.now
		f.tracer.Watch(r.now)
	case !disagreeing && f.disagreeing:
		f.chains = append(f.chains, f.tracer.Chain(f.disagreedAt, r.now, nil))
		f.tracer.Release(f.disagreedAt)
	}
	f.disagreeing = disagreeing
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
	f.begun, f.fedTexts, f.fedChains = false, 0, 0
	for _, t := range f.tables() {
		t.rewind()
	}
}

// Piece returns, ready for JSON, what the page lacks of a run that has reached a time.
func (f *Feed) Piece(now time.Duration, l lang.Lang) map[string]any {
	r := f.recorder
	r.filmInsides()
	if now > r.now {
		f.followElection()
		r.advance(now)
	}
	piece := map[string]any{"texts": append([]string{}, r.Texts[f.fedTexts:]...)}
	f.fedTexts = len(r.Texts)
	chains := []pageChain{}
	for _, chain := range f.chains[f.fedChains:] {
		title := lang.Text("The leaders are unsettled from %.3f s, for %.3f s.",
			chain.From.Seconds(), (chain.To - chain.From).Seconds())
		chains = append(chains, chainForPage(l, title, chain, r.Names))
	}
	piece["chains"], f.fedChains = chains, len(f.chains)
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
