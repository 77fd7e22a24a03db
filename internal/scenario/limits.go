package scenario

import "time"

// The sizes past which a scenario is refused before any work is done.
const (
	maxNodes    = 10_000
	maxLinks    = 1_000_000
	maxDuration = 30 * 24 * time.Hour
	// maxFrameBytes is the most that one 802.11 frame carries here.
	maxFrameBytes = 1500
)
