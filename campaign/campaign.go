package campaign

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"electsim/bridge/fleet"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/build"
	"electsim/internal/results"
	"electsim/internal/scenariofile"
	"electsim/internal/store"
	ns3glue "electsim/ns3-glue"
)

// Options say where and how runs are done. Only NS3Program and StockNS3 can change a result.
type Options struct {
	Out   string
	Fleet *fleet.Fleet
	Jobs  int
	// JobsAreCores says that Jobs is the default and not the user's choice, so fillCores may add to it.
	JobsAreCores bool
	Shard        Shard
	// NS3Program is the user's own C++ file, or empty.
	NS3Program string
	// StockNS3 turns off the speed-ups inside ns-3.
	StockNS3 bool
	// Reuse keeps runs that another build, ns-3 or agent made.
	Reuse     bool
	Capture   bool
	Unbatched bool
	// NoLogs has Verify compare each rerun with its record alone.
	NoLogs bool
	// Notify gets notices for the user, and Progress the count of runs done. Either may be nil.
	Notify   func(string)
	Progress func(done, total int)
}

// Campaign is one experiment's runs in one folder, planned and ready to be done.
type Campaign struct {
	Options
	scenario   *scenariofile.Scenario
	executable string
	// program is nil if no run is on ns-3.
	program *ns3glue.Program
	// extraJobs is the number of runs in flight beyond Jobs.
	extraJobs int
	// networkVersions has an entry for each radio.model in use that is a real network.
	networkVersions map[string]string
	plan            *results.Plan
	jobs            []job
	stuck           stuckRuns
	failureWatch    failureWatch
	// folder and tally are set while the suite runs.
	folder *store.Folder
	tally  *tally
	// foldersOfRun lists the results folders of the suite that may have a run, by the run's name.
	foldersOfRun map[string][]string
	// extents has an entry for each point, and laterRound means that `until` has already run a smaller plan.
	extents    []extent
	laterRound bool
	// outcome is nil unless tuning has chosen the settings. ofTrials marks a round of that tuning.
	outcome  *outcome
	ofTrials bool
}

// New plans an experiment's own runs, without its variations. NewSuite plans a whole file.
func New(ctx context.Context, sc *scenariofile.Scenario, options Options) (*Campaign, error) {
	if sc.Tune != nil {
		return nil, badinput.Errorf("%s has `tune`, which only `electsim run` and `submit` can do", sc.Name)
	}
	c := &Campaign{Options: options, scenario: sc}
	if err := c.prepare(ctx, sc.Points); err != nil {
		return nil, err
	}
	return c, c.planRuns(ctx)
}

func (c *Campaign) planRuns(ctx context.Context) error {
	c.extents = slices.Repeat([]extent{{repetitions: c.scenario.Repetitions}}, len(c.scenario.Points))
	c.fillCores(c.scenario.Points)
	if err := c.checkRealNetworks(ctx, c.scenario.Points); err != nil {
		return err
	}
	if err := c.makePlan(); err != nil {
		return err
	}
	return c.tryPoints(ctx, c.scenario.Points)
}

func (c *Campaign) prepare(ctx context.Context, points []*scenariofile.Point) (err error) {
	if c.executable, err = build.Executable(); err != nil {
		return err
	}
	if slices.ContainsFunc(points, func(point *scenariofile.Point) bool { return point.Settings.Radio.Can().NS3 }) {
		return c.buildRadio(ctx, points)
	}
	switch {
	case c.NS3Program != "":
		return badinput.Errorf("--ns3-program has no use without ns-3")
	case c.StockNS3:
		return badinput.Errorf("--stock-ns3 has no use without ns-3")
	case c.Capture:
		return badinput.Errorf("--pcap needs ns-3: no other radio writes a capture")
	}
	return nil
}

func (c *Campaign) buildRadio(ctx context.Context, points []*scenariofile.Point) (err error) {
	c.program, err = ns3glue.Build(ctx, ns3glue.BuildOptions{
		Program: c.NS3Program, Stock: c.StockNS3, Notify: func(text string) { c.notef("%s", text) },
	})
	if err == nil && slices.ContainsFunc(points, usesRouting) {
		err = c.program.BuildRouting(ctx)
	}
	if err != nil || !c.StockNS3 {
		return err
	}
	differs := func(point *scenariofile.Point) bool { return c.program.StockChangesLog(point.Settings.Radio) }
	if slices.ContainsFunc(points, differs) {
		c.notef("under fading or shadowing --stock-ns3 gives other logs, with the same statistics: " +
			"the stock channel also draws random numbers for nodes that are out of reach")
	}
	return nil
}

func usesRouting(point *scenariofile.Point) bool {
	for _, choice := range point.Algorithms {
		if point.For(choice).Settings.Link.Routed() {
			return true
		}
	}
	return false
}

// tryPoints finds, before any run, the bad input that only shows when a world is drawn or ns-3 reads an attribute.
func (c *Campaign) tryPoints(ctx context.Context, points []*scenariofile.Point) error {
	for _, point := range points {
		instance, err := point.Instance(1)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if len(point.Settings.Radio.Attributes) == 0 || !point.Settings.Radio.Can().NS3 {
			continue
		}
		radio, err := c.program.Start(ctx, simulation{instance: instance}.radioConfig())
		if err != nil {
			return err
		}
		if err := radio.Close(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) algorithm(name string) (election.Algorithm, error) {
	var names []string
	for _, algorithm := range c.Fleet.Algorithms() {
		if algorithm.Name == name {
			return algorithm, nil
		}
		names = append(names, algorithm.Name)
	}
	return election.Algorithm{}, badinput.Errorf("neither this program nor an agent has the algorithm %q; %s",
		name, badinput.Suggest(name, names))
}

// versions names the programs that a run of an algorithm at a point would be made with.
func (c *Campaign) versions(point *scenariofile.Point, algorithm string) results.Versions {
	versions := results.Versions{Electsim: build.Version, Executable: c.executable, Agent: c.Fleet.Digest(algorithm)}
	versions.Architecture = runtime.GOARCH
	if point.Settings.Radio.Can().NS3 {
		versions.NS3, versions.NS3Program = c.program.Version, c.program.Digest
	}
	versions.MininetWiFi = c.networkVersions[point.Settings.Radio.Model]
	return versions
}

func (c *Campaign) simulation(j job) (simulation, error) {
	instance, err := j.point.Instance(j.Repetition)
	return simulation{
		instance: instance, algorithm: j.algorithm, params: j.choice.Params, program: c.program, unbatched: c.Unbatched,
	}, err
}

func (c *Campaign) notef(format string, args ...any) {
	if c.Notify != nil {
		c.Notify(fmt.Sprintf(format, args...))
	}
}
