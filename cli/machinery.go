package cli

import (
	"context"
	"runtime"

	"github.com/spf13/cobra"

	"electsim/bridge/fleet"
	"electsim/campaign"
	"electsim/internal/badinput"
	"electsim/internal/build"
)

// maxJobs is far above any machine's cores; each job holds an ns-3 process and open files.
const maxJobs = 1024

// machinery holds the flags that say what does the runs, for the commands that simulate.
type machinery struct {
	jobs                              int
	broker, agents, group, ns3Program string
	stockNS3                          bool
}

func (m *machinery) addFlags(cmd *cobra.Command, defaultBroker string) {
	flags := cmd.Flags()
	flags.IntVar(&m.jobs, "jobs", runtime.GOMAXPROCS(0), "do `N` runs at a time")
	flags.StringVar(&m.broker, "broker", defaultBroker, "embedded, none (call the agents in-process) or a broker's `URL`")
	flags.StringVar(&m.agents, "agents", "1",
		"spread the nodes over `N` agent hosts, or use the external ones on the broker")
	flags.StringVar(&m.group, "group", "", "use only the external agents that were started with this `NAME`")
	flags.BoolVar(&m.stockNS3, "stock-ns3", false,
		"turn off the speed-ups inside ns-3; slower, with the same logs except under fading or shadowing")
	m.addProgramFlag(cmd)
}

func (m *machinery) addProgramFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&m.ns3Program, "ns3-program", "", "build and use your own ns-3 program, `FILE.cc`")
}

// start brings up the agents. The caller closes the options' Fleet.
func (m *machinery) start(ctx context.Context, a *app) (campaign.Options, error) {
	if m.jobs < 1 || m.jobs > maxJobs {
		return campaign.Options{}, badinput.Errorf("--jobs %d: give a number from 1 to %d", m.jobs, maxJobs)
	}
	executable, err := build.Executable()
	if err != nil {
		return campaign.Options{}, err
	}
	meter := newMeter(a)
	agents, err := fleet.Start(ctx, fleet.Options{
		Broker: m.broker, Agents: m.agents, Group: m.group,
		Algorithms: a.algorithms, Executable: executable, Notify: meter.notify,
	})
	return campaign.Options{
		Fleet: agents, Jobs: m.jobs, NS3Program: m.ns3Program, StockNS3: m.stockNS3,
		Notify: meter.notify, Progress: meter.show,
	}, err
}
