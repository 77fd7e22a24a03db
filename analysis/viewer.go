package analysis

import (
	"electsim/analysis/internal/replay"
	"electsim/internal/inspect"
	"electsim/internal/lang"
)

// Feed films a run that is still being made, for the live page.
type Feed = replay.Feed

// NewFeed returns the sink for the log of the run that a tap watches. Places may be nil.
func NewFeed(tap *inspect.Tap, places []complex128) *Feed { return replay.NewFeed(tap, places) }

// ViewerParts are the files that a page adds to the replay's drawing.
type ViewerParts = replay.Parts

// ViewerPage makes a page that draws runs as a replay does. Its template gets the data.
func ViewerPage(l lang.Lang, parts ViewerParts, data map[string]any) ([]byte, error) {
	return replay.Render(l, parts, data)
}
