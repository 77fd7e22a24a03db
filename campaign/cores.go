package campaign

import (
	"slices"

	"electsim/internal/scenariofile"
)

// fillCores doubles the jobs of small networks whose messages leave this process. Their runs often wait for the
// broker, and each wait would leave a core idle. A large network waits little, and needs its memory.
func (c *Campaign) fillCores(points []*scenariofile.Point) {
	const smallNetwork = 200
	waitsLittle := func(point *scenariofile.Point) bool {
		return !point.Settings.Radio.Can().NS3 || point.Settings.Nodes > smallNetwork
	}
	if c.JobsAreCores && c.Fleet.Remote() && !slices.ContainsFunc(points, waitsLittle) {
		c.Jobs *= 2
	}
}

// TakesTurns reports whether the whole suite is one run on ns-3 at a time. Bridge, broker and agents then wait
// for each other, and no two have work at once.
func (s *Suite) TakesTurns() bool {
	offNS3 := func(point *scenariofile.Point) bool { return !point.Settings.Radio.Can().NS3 }
	for _, part := range s.Parts {
		severalAtOnce := part.Jobs > 1 && (len(part.jobs) > 1 || s.Adaptive() || s.round != nil)
		if severalAtOnce || slices.ContainsFunc(part.scenario.Points, offNS3) {
			return false
		}
	}
	return true
}
