package campaign

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"electsim/analysis"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/interrupt"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
	"electsim/internal/trace"
)

// Check is the result of doing a stored run again.
type Check struct {
	Run, Description string
	// Problem is empty if the rerun, the stored log and the record all have one digest, and the record
	// has the metrics of that log.
	Problem string
	// Skipped says why there was nothing to compare.
	Skipped string
	// StoredOnly means that the run's radio does not repeat, so that only its stored files were checked.
	StoredOnly bool
	// Corrected says why a run of an earlier release no longer repeats. Its stored files and its world were checked.
	Corrected string
}

// storedRun is a job of a campaign that was read back from its folder.
type storedRun struct {
	part *Part
	job  job
}

// Verify does the runs in options.Out again from what the folder holds, with those of its studies and variations,
// and changes nothing there. A sample above 0 takes that many, of all the algorithms and spread over the plans.
func Verify(ctx context.Context, options Options, sample int) ([]Check, error) {
	stored, err := readStoredRuns(ctx, options)
	if err != nil {
		return nil, err
	}
	if sample > 0 && sample < len(stored) {
		stored = sampleOf(stored, sample)
	}
	checks, positions := make([]Check, len(stored)), make([]int, len(stored))
	for i := range positions {
		positions[i] = i
	}
	var mutex sync.Mutex
	var confirmed sync.Map
	done, c := 0, stored[0].part
	c.progress(done, len(stored))
	err = c.inParallel(ctx, positions, func(ctx context.Context, i int) (err error) {
		part := stored[i].part
		checks[i], err = part.check(ctx, stored[i].job, &confirmed)
		if part.Name != "" {
			checks[i].Description = part.Name + ": " + checks[i].Description
		}
		mutex.Lock()
		defer mutex.Unlock()
		done++
		c.progress(done, len(stored))
		return err
	})
	return checks, err
}

// sampleOf shares a sample out among the algorithms, as equally as their runs allow. It keeps the runs' order.
func sampleOf(stored []storedRun, size int) (sample []storedRun) {
	var names []string
	positions := map[string][]int{}
	for i, run := range stored {
		name := run.job.choice.Use
		if positions[name] == nil {
			names = append(names, name)
		}
		positions[name] = append(positions[name], i)
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(positions[a]) - len(positions[b]) })
	var chosen []int
	for n, name := range names {
		own := positions[name]
		share := min(len(own), (size-len(chosen))/(len(names)-n))
		for i := range share {
			chosen = append(chosen, own[(2*i+1)*len(own)/(2*share)])
		}
	}
	slices.Sort(chosen)
	for _, i := range chosen {
		sample = append(sample, stored[i])
	}
	return sample
}

func readStoredRuns(ctx context.Context, options Options) ([]storedRun, error) {
	s := &Suite{Options: options}
	points, err := interrupt.Abandon(ctx, s.loadPlans)
	if err != nil {
		return nil, err
	}
	tools := &Campaign{Options: options}
	if err := tools.prepare(ctx, points); err != nil {
		return nil, err
	}
	var stored []storedRun
	planned := 0
	for _, part := range s.Parts {
		part.executable, part.program = tools.executable, tools.program
		planned += len(part.jobs)
		for _, j := range part.jobs {
			if _, err := results.ReadRecord(results.RunDir(part.Out, j.Run)); errors.Is(err, results.ErrNewerFormat) {
				return nil, err
			} else if !errors.Is(err, fs.ErrNotExist) {
				stored = append(stored, storedRun{part, j})
			}
		}
	}
	if len(stored) == 0 {
		return nil, badinput.Errorf("%s holds no runs to verify", s.Out)
	}
	if gaps := planned - len(stored); gaps > 0 {
		tools.notef("%d of the %d planned runs are not in %s", gaps, planned, s.Out)
	}
	return stored, nil
}

// loadPlans rebuilds the parts from the folder's plans.
func (s *Suite) loadPlans() (points []*scenariofile.Point, err error) {
	traces := new(trace.Cache)
	studies, err := results.ReadStudies(s.Out)
	if err != nil {
		return nil, err
	}
	if studies == nil {
		studies = &results.Studies{Studies: []results.Study{{}}}
	}
	for _, study := range studies.Studies {
		s.add(nil, Part{Name: study.Name})
	}
	// Each plan adds its variations to the end of the list.
	for i := 0; i < len(s.Parts); i++ {
		part := s.Parts[i]
		if part.Name != "" && !exists(part.Out) {
			part.notef("its folder is missing")
			continue
		}
		own, err := part.loadPlan(traces)
		if err != nil {
			return nil, err
		}
		points = append(points, own...)
		for _, v := range part.plan.Robustness {
			if filepath.IsLocal(v.Dir) && !part.variation {
				s.add(nil, Part{Name: path.Join(part.Name, v.Dir), variation: true})
			}
		}
	}
	return points, nil
}

// loadPlan rebuilds the jobs from a folder's plan and its copies of the traces.
func (c *Campaign) loadPlan(traces *trace.Cache) (points []*scenariofile.Point, err error) {
	if c.plan, err = results.ReadPlan(c.Out); err != nil {
		return nil, err
	}
	for _, stored := range c.plan.Points {
		point, err := scenariofile.NewPointWith(traces, stored.Settings, c.Out)
		if err != nil {
			return nil, err
		}
		point.Labels, point.Algorithms = stored.Labels, stored.Algorithms
		points = append(points, point)
	}
	for _, planned := range c.plan.Runs {
		j := job{PlannedRun: planned, point: points[planned.Point]}
		j.choice = j.point.Algorithms[slices.IndexFunc(j.point.Algorithms,
			func(choice scenario.Choice) bool { return choice.Label == planned.Algorithm })]
		j.point = j.point.For(j.choice)
		if j.algorithm, err = c.algorithm(j.choice.Use); err != nil {
			return nil, err
		}
		j.choice.Params = scenario.StoredParams(j.algorithm.Declaration, j.choice.Params)
		c.jobs = append(c.jobs, j)
	}
	return points, nil
}

type discard struct{}

func (discard) Record(*eventlog.Event) {}

// check does a run again, unless another study's run with the same inputs has already given the same digest.
func (c *Campaign) check(ctx context.Context, j job, confirmed *sync.Map) (Check, error) {
	check, dir := Check{Run: j.Run, Description: j.String()}, results.RunDir(c.Out, j.Run)
	record, err := results.ReadRecord(dir)
	if err != nil {
		check.Problem = err.Error()
		return check, nil
	}
	if record.Digest == "" && record.Status == results.Failed {
		check.Skipped = "it failed and left no log"
		return check, nil
	}
	repeats := j.point.Settings.Radio.Can().Repeats
	if c.NoLogs && (record.Outcome == results.AlgorithmFailed || !repeats) {
		check.Skipped = "only its log could be checked"
		return check, nil
	}
	if record.Outcome == results.AlgorithmFailed {
		// How far such a log goes depends on how the inputs were batched.
		if check.Problem = storedProblem(dir, record); check.Problem == "" {
			check.Skipped = "its algorithm failed; the log up to there is intact"
		}
		return check, nil
	}
	now := c.versions(j.point, j.choice.Use)
	if record.Versions.NS3Program != now.NS3Program {
		return check, badinput.Errorf("give --ns3-program exactly when the runs in %s were made with one, and the same file",
			c.Out)
	}
	if !c.NoLogs {
		check.Problem = storedProblem(dir, record)
	}
	if check.StoredOnly = !repeats; check.Problem != "" || check.StoredOnly {
		return check, nil
	}
	inputs, err := c.runInputs(j.point, j.choice, j.algorithm)
	if err != nil {
		return check, err
	}
	claim := fmt.Sprint(inputs, " ", j.Repetition, " ", record.Digest)
	if c.NoLogs && record.Analysis != nil {
		claim += fmt.Sprint(record.Analysis.Metrics, string(record.Analysis.Details))
	}
	if _, found := confirmed.Load(claim); found {
		return check, nil
	}
	run, err := c.simulation(j)
	if err != nil {
		return check, err
	}
	var observers []eventlog.Sink
	corrected, world := correctedSince(record), newWorldDigest(&j.point.Settings)
	earlier := withoutCauses{eventlog.NewWriter(io.Discard)}
	if slices.Contains(earlierReleases, record.Versions.Electsim) {
		observers = []eventlog.Sink{world, earlier}
	}
	collector := analysis.NewCollector()
	if c.NoLogs {
		observers = append(observers, collector)
	}
	logged, err := c.simulateInto(ctx, run, io.Discard, observers...)
	switch {
	case err != nil:
		check.Problem = "the rerun failed: " + err.Error()
	case logged.digest == record.Digest || earlier.hasDigest(record.Digest):
		if c.NoLogs {
			check.Problem = metricsProblem(collector, record)
		}
		if check.Problem == "" {
			confirmed.Store(claim, true)
		}
	case corrected == "" || c.NoLogs:
		check.Problem = "the rerun gives another log" + likelyCause(record.Versions, now)
	case world.sameAsStored(dir):
		check.Corrected = corrected
	default:
		check.Problem = "the rerun has other nodes or another motion than the stored log; " +
			"the folder's settings or traces were changed, or it was made on another kind of processor"
	}
	return check, nil
}

// storedProblem says how a run's log, or the metrics stored beside it, differ from its record.
func storedProblem(dir string, record *results.Record) string {
	collector := analysis.NewCollector()
	stored, err := eventlog.Read(filepath.Join(dir, results.LogFile), collector)
	if err != nil {
		return err.Error()
	}
	if stored != record.Digest {
		return "the stored log was altered: it does not have the digest in run.json"
	}
	return metricsProblem(collector, record)
}

func metricsProblem(collector *analysis.Collector, record *results.Record) string {
	if err := collector.Confirm(record.Analysis); err != nil {
		return "run.json was altered: " + err.Error()
	}
	return ""
}

func likelyCause(then, now results.Versions) string {
	switch {
	case then.NS3 != now.NS3:
		return fmt.Sprintf("; the run was made on ns-3 %s, and this is %s", then.NS3, now.NS3)
	case then.Agent != now.Agent:
		return "; the run was made by another agent program"
	case then.Architecture != now.Architecture && then.Architecture != "":
		return fmt.Sprintf("; the run was made on %s and this is %s, which round the last digit of some positions "+
			"differently; verify it on %[1]s", then.Architecture, now.Architecture)
	case then.Executable != now.Executable && then.Architecture == "":
		return fmt.Sprintf("; the run was made by another build of electsim (%s), and perhaps on another kind of processor: "+
			"x86 and Arm round the last digit of some positions differently", then.Electsim)
	case then.Executable != now.Executable:
		return fmt.Sprintf("; the run was made by another build of electsim (%s)", then.Electsim)
	}
	return "; the folder's settings or traces were changed, or the algorithm does not repeat itself"
}
