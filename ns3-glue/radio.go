// Package ns3glue builds and drives the ns-3 program that supplies the 802.11 radio.
//
// The program's C++ source is in src/. [Build] compiles it on first use and caches it. [Program.Start] starts one
// process for each run and returns it as a radio.Radio (remote.go). The two sides take turns on a pair of pipes
// (codec.go): Go sends frames and a deadline, and ns-3 simulates until then, or until shortly after a reception.
// process.go notices a program that dies or freezes. docs/radio.md describes the model.
package ns3glue

import (
	"time"

	"electsim/internal/mobility"
	"electsim/internal/scenario"
)

// Config describes one run's radio.
type Config struct {
	Radio scenario.Radio
	World *mobility.World
	// Routing is the protocol that carries routed frames: aodv, olsr, or empty for none.
	Routing string
	// Signals asks for the strength of each reception.
	Signals bool
	// Run selects ns-3's random streams.
	Run uint64
	// Lookahead is how long Advance may go on after a report that needs an answer.
	Lookahead time.Duration
	// Capture, if set, is the file that gets each transmission once.
	Capture string
	// StockChannel turns off the speed-ups that BuildOptions.Stock leaves out, so that one build can be compared
	// with and without them.
	StockChannel bool
}
