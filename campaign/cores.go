package campaign

import (
	"runtime"
	"slices"

	"electsim/internal/scenariofile"
)

const (
	// Each further run in flight holds an ns-3 process and its own network, so there is a limit for each core, one
	// for the whole command, and one for the nodes of all those runs together.
	extraJobsPerCore  = 11
	maxExtraJobs      = 64
	extraNodesPerCore = 400
)

// fillCores puts more runs in flight than there are cores, if the user gave no --jobs. A core then has work while runs
// wait for ns-3 or their agents, and many steps can share one publish.
func (c *Campaign) fillCores(points []*scenariofile.Point) {
	c.extraJobs = 0
	if c.JobsAreCores {
		c.extraJobs = extraJobs(points, c.Jobs, c.Fleet.UsesBroker())
	}
}

func extraJobs(points []*scenariofile.Point, cores int, broker bool) int {
	perCore := extraJobsPerCore
	if !broker {
		perCore = 1 // each change of run costs time, since the core's caches then hold the wrong one
	}
	for _, point := range points {
		if can := point.Settings.Radio.Can(); can.WallClock || !can.NS3 && !broker {
			return 0
		}
		perCore = min(perCore, extraNodesPerCore/max(point.Settings.Nodes, 1))
	}
	return min(perCore*cores, maxExtraJobs)
}

// runsAtOnce is the number of runs in flight.
func (c *Campaign) runsAtOnce() int { return max(c.Jobs, 1) + c.extraJobs }

// batchesSteps reports whether some of the runs in flight can wait for a shared publish while the others use the cores.
func (c *Campaign) batchesSteps() bool { return c.runsAtOnce() > runtime.GOMAXPROCS(0) }

// TakesTurns reports whether the whole suite is one run on ns-3 at a time. Bridge, broker and agents then wait
// for each other, and no two have work at once.
func (s *Suite) TakesTurns() bool {
	offNS3 := func(point *scenariofile.Point) bool { return !point.Settings.Radio.Can().NS3 }
	for _, part := range s.Parts {
		severalAtOnce := part.runsAtOnce() > 1 && (len(part.jobs) > 1 || s.Adaptive() || s.round != nil)
		if severalAtOnce || slices.ContainsFunc(part.scenario.Points, offNS3) {
			return false
		}
	}
	return true
}
