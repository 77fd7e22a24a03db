package live

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"electsim/agent"
	"electsim/analysis"
	"electsim/bridge"
	"electsim/bridge/fleet"
	"electsim/election"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/wire"
	ns3glue "electsim/ns3-glue"
)

// Machinery is what a run needs beside its scenario: the agents, and ns-3.
type Machinery struct {
	Fleet *fleet.Fleet
	// NS3Program is the user's own ns-3 program, or empty.
	NS3Program string
	// StockNS3 turns off the speed-ups inside ns-3.
	StockNS3 bool
	// Notify gets lines for the terminal.
	Notify func(string)

	// program is built when a run first needs it.
	program *ns3glue.Program
}

func (m *Machinery) notef(format string, args ...any) { m.Notify(fmt.Sprintf(format, args...)) }

// run is a simulation whose messages, variables and timers can be read through an inspect.Tap.
type run struct {
	*bridge.Simulation
	// host is nil for an external algorithm.
	host  *agent.Host
	close func()
}

// start begins a run, whose log goes to the sink that logFor makes.
func (m *Machinery) start(
	ctx context.Context, instance *scenario.Instance, choice scenario.Choice, logFor func(*inspect.Tap) eventlog.Sink,
) (*run, error) {
	algorithm, err := scenario.FindAlgorithm(choice.Use, m.Fleet.Algorithms())
	if err != nil {
		return nil, err
	}
	if instance.Settings.Radio.Can().NS3 && m.program == nil {
		options := ns3glue.BuildOptions{Program: m.NS3Program, Stock: m.StockNS3, Notify: m.Notify}
		if m.program, err = ns3glue.Build(ctx, options); err != nil {
			return nil, err
		}
	}
	r := &run{}
	tap := inspect.NewTap(algorithm, namesOf(instance))
	agents, err := m.openAgents(ctx, r, tap, algorithm, wire.Setup{
		Algorithm: algorithm.Name, Params: choice.Params, Nodes: len(instance.World.Tracks),
	})
	if err != nil {
		return nil, err
	}
	config := bridge.Config{
		Instance: instance.For(choice), Algorithm: algorithm, Params: choice.Params,
		Agents: tap.Before(agents), Log: logFor(tap),
	}
	stopRadio, err := config.StartRadio(ctx, bridge.RadioOptions{Program: m.program})
	if err != nil {
		agents.Close()
		return nil, err
	}
	r.close = func() {
		_ = stopRadio() // nothing of a run is kept once it is closed
		agents.Close()
	}
	if r.Simulation, err = bridge.New(ctx, config); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

// openAgents hosts this program's own algorithms in this process, where their variables can be read.
func (m *Machinery) openAgents(
	ctx context.Context, r *run, tap *inspect.Tap, algorithm election.Algorithm, setup wire.Setup,
) (wire.Session, error) {
	if algorithm.New == nil || m.Fleet.Digest(algorithm.Name) != "" {
		return m.Fleet.Open(ctx, setup)
	}
	r.host = agent.NewHost(tap.Algorithm(), setup)
	return r.host, nil
}

func namesOf(instance *scenario.Instance) []string {
	var names []string
	for _, track := range instance.World.Tracks {
		names = append(names, track.Name)
	}
	return names
}

// advance also ends the log of a run that is over, and returns even if the algorithm does not.
func (r *run) advance(to time.Duration) error {
	work := func() error {
		err := r.Advance(to)
		if err == nil && r.Done() {
			_, err = r.Finish()
		}
		return err
	}
	if r.host == nil {
		return work()
	}
	return r.host.Guard(work)
}

// Rerun returns what a replay needs to make a stored run again.
func (m *Machinery) Rerun(ctx context.Context) analysis.Rerun {
	return func(runDir string, record *results.Record, watch func(*inspect.Tap), log eventlog.Sink) error {
		if !record.Settings.Radio.Can().Repeats {
			return fmt.Errorf("runs on the %s radio differ each time", record.Settings.Radio.Model)
		}
		if record.Versions.NS3Program != "" && m.NS3Program == "" {
			return errors.New("it was made with --ns3-program, so give that file again")
		}
		algorithm, err := scenario.FindAlgorithm(record.Algorithm.Use, m.Fleet.Algorithms())
		if err != nil {
			return fmt.Errorf("this program does not have %s; use the one that has, or --agents external", record.Algorithm.Use)
		}
		choice := record.Algorithm
		choice.Params = scenario.StoredParams(algorithm.Declaration, choice.Params)

		point, err := scenariofile.NewPoint(record.Settings, filepath.Join(runDir, "..", ".."))
		if err != nil {
			return err
		}
		instance, err := point.Instance(record.Repetition)
		if err != nil {
			return err
		}
		if len(instance.World.Tracks) != len(record.Names) {
			return errors.New("its trace has changed")
		}
		r, err := m.start(ctx, instance, choice, func(tap *inspect.Tap) eventlog.Sink {
			watch(tap)
			return log
		})
		if err != nil {
			return err
		}
		defer r.close()
		return r.advance(record.Settings.Duration.Std())
	}
}
