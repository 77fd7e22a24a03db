// Package campaign plans the runs of a scenario, does those that its results folder lacks, and stores them. It is
// the one package that joins the bridge, the agents and the analysis.
//
//  1. A [Suite] (suite.go) is a whole scenario file: one [Campaign], with its own folder, for each study and variation.
//  2. A campaign lists its runs, and names each by a digest of its inputs (plan.go).
//  3. It keeps the stored runs that are still valid (resume.go), and does the others in parallel (run.go).
//  4. Each run is written in a temporary folder and renamed into place when it is whole (execute.go, package store).
//     So a killed command loses only the runs under way, and several commands can share a folder.
//
// [Verify] does stored runs again and compares their logs. docs/campaigns.md is the user's guide.
package campaign

import (
	"context"

	"electsim/agent"
	"electsim/bridge"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/radio"
	"electsim/internal/scenario"
	"electsim/internal/wire"
	ns3glue "electsim/ns3-glue"
)

// Simulate does one run with its agents in this process, and writes no file. A run that
// reaches the message limit is no error: its last event says so.
func Simulate(ctx context.Context, instance *scenario.Instance, algorithm election.Algorithm,
	params election.Params, sink eventlog.Sink) error {
	run := simulation{instance: instance, algorithm: algorithm, params: params}
	if instance.Settings.Radio.Can().NS3 {
		var err error
		if run.program, err = ns3glue.Build(ctx, ns3glue.BuildOptions{}); err != nil {
			return err
		}
	}
	agents := agent.NewHost(algorithm, run.setup())
	defer agents.Close()
	_, err := run.do(ctx, agents, sink)
	return err
}

// simulation is everything that decides a run's log, and how it is to be run.
type simulation struct {
	instance  *scenario.Instance
	algorithm election.Algorithm
	params    election.Params
	// program is unused on the ideal radio.
	program   *ns3glue.Program
	capture   string
	unbatched bool
	// tap, if set, stands between the bridge and ns-3.
	tap func(radio.Radio) radio.Radio
}

func (s simulation) setup() wire.Setup {
	return wire.Setup{
		Algorithm: s.algorithm.Name, Params: s.params, Nodes: len(s.instance.World.Tracks),
		MeasureState: s.instance.Settings.MeasureState,
	}
}

func (s simulation) radioOptions() bridge.RadioOptions {
	return bridge.RadioOptions{Program: s.program, Capture: s.capture}
}

func (s simulation) nominal() bool { return s.radioOptions().Nominal(s.instance) }

func (s simulation) radioConfig() ns3glue.Config { return s.radioOptions().NS3Config(s.instance) }

func (s simulation) do(ctx context.Context, agents wire.Session, sink eventlog.Sink) (bridge.Result, error) {
	config := bridge.Config{
		Instance: s.instance, Algorithm: s.algorithm, Params: s.params,
		Agents: agents, Log: sink, Unbatched: s.unbatched,
	}
	stopRadio, err := config.StartRadio(ctx, s.radioOptions())
	if err != nil {
		return bridge.Result{}, err
	}
	if s.tap != nil && config.Radio != nil {
		config.Radio = s.tap(config.Radio)
	}
	result, err := runGuarded(ctx, config)
	stopErr := stopRadio()
	if err != nil {
		return result, err
	}
	return result, stopErr
}

// tee sends each event to several sinks.
type tee []eventlog.Sink

func (t tee) Record(event *eventlog.Event) {
	for _, sink := range t {
		sink.Record(event)
	}
}
