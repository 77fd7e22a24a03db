package scenario

import (
	"time"

	"electsim/election"
)

// Device holds the settings that apply to one node on a real device.
type Device struct {
	Params election.Params
	Link   Link
	// Nodes is the size of the network, or 0 if that is not known.
	Nodes int
	// Start is how long the node listens for neighbours before its algorithm starts.
	Start     time.Duration
	Initiator bool
}
