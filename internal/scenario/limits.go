package scenario

import (
	"time"

	"electsim/internal/lang"
)

// Limits end a message storm.
type Limits struct {
	Messages int64 `json:"messages"`
	InFlight int64 `json:"in_flight"`
}

var limitKeys = block{name: "limits", title: lang.Text("Limits"), keys: []key{
	{
		name: "limits.messages", title: lang.Text("Message limit"), usual: 20_000_000, min: 1,
		doc: "Messages in one run",
	},
	{
		name: "limits.in_flight", title: lang.Text("Limit of messages in flight"), usual: 200_000, min: 1,
		doc: "Messages on their way at once",
	},
}}

// The sizes past which a scenario is refused before any work is done.
const (
	maxNodes    = 10_000
	maxLinks    = 1_000_000
	maxDuration = 30 * 24 * time.Hour
	// maxFrameBytes is the most that one 802.11 frame carries here.
	maxFrameBytes = 1500
)
