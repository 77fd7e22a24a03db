package radio

import (
	"time"

	"electsim/internal/mobility"
)

// Mover is a Radio whose nodes can leave the tracks that it was started with.
type Mover interface {
	// Move makes a node jump to a point, where it stays.
	Move(at time.Duration, node int, to mobility.Point)
}
