package campaign

import (
	"context"
	"time"

	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/units"
	"electsim/realnet"
)

// checkRealNetworks finds what this machine lacks for the points that run on a real network.
func (c *Campaign) checkRealNetworks(ctx context.Context, points []*scenariofile.Point) error {
	c.networkVersions = map[string]string{}
	for _, point := range points {
		radio := point.Settings.Radio
		if _, checked := c.networkVersions[radio.Model]; checked || !radio.Can().WallClock {
			continue
		}
		version, err := realnet.Check(ctx, radio.Model)
		if err != nil {
			return err
		}
		c.networkVersions[radio.Model] = version
		if radio.Can().Exclusive && c.Jobs > 1 {
			c.notef("a machine has room for one run on %s, so the runs are done one at a time", radio.Model)
			c.Jobs = 1
		}
	}
	return nil
}

// inSimulatedTime returns a job in the same world that takes no real time, and writes about as large a log.
func inSimulatedTime(j job) job {
	point := *j.point
	given := point.Settings.Radio
	const hop = units.Duration(2 * time.Millisecond)
	point.Settings.Radio = scenario.Radio{
		Model: "ideal", Range: given.Range, Loss: given.Loss, Delay: units.DurationInterval{hop, hop},
	}
	j.point = &point
	return j
}
