package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"electsim/internal/eventlog"
)

const (
	maxPilots   = 8
	pilotLength = 750 * time.Millisecond
	// recordBytes allows for run.json and the folder's blocks.
	recordBytes = 16 << 10
)

// Group is the runs of one algorithm at one point, with an estimate of what the missing ones will cost.
type Group struct {
	Labels        []string
	Algorithm     string
	Runs, Missing int
	// Time is for one job.
	Time  time.Duration
	Bytes int64
	// WallClock means that the runs go in real time, so that Time is exact.
	WallClock bool

	job job
}

type cost struct{ seconds, bytes float64 }

// Estimate lists the groups of each part, and those of the trials. It plays the first moments of a few runs on this
// machine and scales them up, and writes no result. A run that several parts lack counts as missing in the first.
func (s *Suite) Estimate(ctx context.Context) (byPart [][]Group, trials []Group, err error) {
	if trials, err = s.trialGroups(); err != nil {
		return nil, nil, err
	}
	byPart = make([][]Group, len(s.Parts))
	counted := map[string]bool{}
	var all []*Group
	if err := s.resume(); err != nil {
		return nil, nil, err
	}
	for i, part := range s.Parts {
		byPart[i], err = part.groups(ctx, counted)
		if err != nil {
			return nil, nil, part.blame(err)
		}
		for g := range byPart[i] {
			all = append(all, &byPart[i][g])
		}
	}
	for g := range trials {
		all = append(all, &trials[g])
	}
	return byPart, trials, s.Parts[0].estimate(ctx, all)
}

// resume finds what the folders hold, as running would, and writes nothing.
func (s *Suite) resume() error {
	for _, part := range s.Parts {
		if _, err := part.resumeExtents(); err != nil {
			return part.blame(err)
		}
	}
	s.findStoredRuns(s.Parts)
	return nil
}

func (c *Campaign) groups(ctx context.Context, counted map[string]bool) ([]Group, error) {
	missing, _, err := c.missingRuns(ctx)
	var groups []Group
	for _, position := range c.share() {
		j := c.jobs[position]
		if last := len(groups) - 1; last < 0 || groups[last].job.Point != j.Point || groups[last].Algorithm != j.Algorithm {
			groups = append(groups, Group{Labels: j.point.Labels, Algorithm: j.Algorithm, job: j})
		}
		groups[len(groups)-1].Runs++
		_, lacking := slices.BinarySearch(missing, position)
		j.Run = c.countedAs(j)
		if (lacking || c.awaitsTuning()) && !counted[j.Run] {
			counted[j.Run] = true
			if _, lent := c.findInOtherFolders(j); lent == nil {
				groups[len(groups)-1].Missing++
			}
		}
	}
	return groups, err
}

// countedAs is the same for jobs that will be one run. One that awaits tuning will have other settings at each budget.
func (c *Campaign) countedAs(j job) string {
	if c.awaitsTuning() {
		return fmt.Sprint(j.Run, " at ", j.point.Budget)
	}
	return j.Run
}

// estimate fills in the groups' time and bytes. They may be of any campaign that has this one's programs.
func (c *Campaign) estimate(ctx context.Context, groups []*Group) error {
	var simulated, wallClock []*Group
	for _, group := range groups {
		group.WallClock = group.job.point.Settings.Radio.Can().WallClock
		switch {
		case group.Missing == 0:
		case group.WallClock:
			group.job = inSimulatedTime(group.job)
			wallClock = append(wallClock, group)
		default:
			simulated = append(simulated, group)
		}
	}
	if err := errors.Join(c.scaleUpPilots(ctx, simulated), c.scaleUpPilots(ctx, wallClock)); err != nil {
		return err
	}
	for _, group := range wallClock {
		seconds := float64(group.Missing) * group.job.point.Settings.Duration.Std().Seconds()
		group.Time = time.Duration(min(seconds, 1e9) * float64(time.Second))
	}
	return nil
}

// scaleUpPilots fills in the groups' Time and Bytes.
func (c *Campaign) scaleUpPilots(ctx context.Context, open []*Group) error {
	// Groups of similar size share one pilot run, that of the middle group.
	slices.SortStableFunc(open, func(a, b *Group) int { return int(workload(a.job) - workload(b.job)) })
	for band := range slices.Chunk(open, (len(open)+maxPilots)/maxPilots) {
		pilot := band[len(band)/2].job
		measured, err := c.pilot(ctx, pilot)
		if err != nil {
			return err
		}
		for _, group := range band {
			runs := float64(group.Missing) * workload(group.job) / workload(pilot)
			group.Time = time.Duration(min(runs*measured.seconds, 1e9) * float64(time.Second))
			group.Bytes = int64(runs*measured.bytes) + int64(group.Missing)*recordBytes
		}
	}
	return nil
}

// workload is proportional to a run's receptions: every node sends, and the others hear it.
func workload(j job) float64 {
	nodes := float64(j.point.Settings.Nodes)
	return nodes * nodes * j.point.Settings.Duration.Std().Seconds()
}

// stopwatch follows a pilot run, and ends it once it has played for pilotLength.
type stopwatch struct {
	began   time.Time
	reached time.Duration
	bytes   float64
	stop    *time.Timer
}

func (s *stopwatch) Record(event *eventlog.Event) {
	if s.reached == 0 && event.T > 0 {
		s.began = time.Now()
		s.stop.Reset(pilotLength)
	}
	s.reached = event.T
}

func (s *stopwatch) Write(data []byte) (int, error) {
	s.bytes += float64(len(data))
	return len(data), nil
}

func (c *Campaign) pilot(ctx context.Context, j job) (cost, error) {
	launched := time.Now()
	run, err := c.simulation(j)
	if err != nil {
		return cost{}, err
	}
	pilotCtx, cancel := context.WithCancel(ctx)
	defer cancel()
	watch := &stopwatch{began: launched, stop: time.AfterFunc(20*pilotLength, cancel)}
	defer watch.stop.Stop()
	_, err = c.simulateInto(pilotCtx, run, watch, watch)
	if err == nil {
		return cost{time.Since(launched).Seconds(), watch.bytes}, nil
	}
	if ctx.Err() != nil || pilotCtx.Err() == nil {
		return cost{}, errors.Join(ctx.Err(), err)
	}
	scale := j.point.Settings.Duration.Std().Seconds() / max(watch.reached, time.Millisecond).Seconds()
	return cost{watch.began.Sub(launched).Seconds() + scale*time.Since(watch.began).Seconds(), scale * watch.bytes}, nil
}
