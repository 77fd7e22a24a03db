// Package bridge does one run. It owns simulated time, exchanges inputs and actions with the agents,
// applies faults and writes the log.
//
// Run does a whole run. A caller that wants to watch it or inject faults makes a Simulation and steps it.
// The parts are in internal/:
//
//   - clock keeps the time and the steps to come;
//   - world plays motion, presence, true links and loss;
//   - link is one node's link layer;
//   - network is the ideal radio, or a link layer for each node on a radio that carries frames.
package bridge

import (
	"context"

	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/lang"
	"electsim/internal/radio"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/wire"
	"electsim/realnet"
)

// Config is one run. It is made of internal types: other programs go through package cli.
type Config struct {
	Instance  *scenario.Instance
	Algorithm election.Algorithm
	Params    election.Params
	Agents    wire.Session
	// Radio is nil for the ideal radio.
	Radio radio.Radio
	// Nominal says that Radio may link other pairs than the true graph does, as under fading.
	Nominal bool
	Log     eventlog.Sink
	// Unbatched sends each input in an exchange of its own. The log must not change.
	Unbatched bool
}

// Result is how a run ended.
type Result struct {
	// Outcome is eventlog.Complete or eventlog.MessageLimit.
	Outcome  string
	Warnings []lang.Message
	// Lag is nil in simulated time.
	Lag *results.Lag
}

func (r *Result) warn(warnings ...lang.Message) { r.Warnings = append(r.Warnings, warnings...) }

// Run simulates one run to its end. It leaves Agents and Radio open.
func Run(ctx context.Context, config Config) (Result, error) {
	s, err := New(ctx, config)
	if err != nil {
		return Result{}, err
	}
	result, err := s.Finish()
	if network, ok := config.Radio.(*realnet.Radio); ok && err == nil {
		result.recordLag(network)
	}
	return result, err
}
