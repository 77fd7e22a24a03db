package campaign

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/results"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

// runNamespace is the namespace of the version 5 UUIDs that name runs. With another, no stored run would be found.
var runNamespace = uuid.MustParse("6f1f0f0e-7c1b-4d55-9a43-e1ec75130001")

// job is one planned run with what it takes to do it.
type job struct {
	results.PlannedRun
	point     *scenariofile.Point
	choice    scenario.Choice
	algorithm election.Algorithm
	// turn is its place in the order in which runs are assigned to shards.
	turn int
}

func (j job) String() string {
	return fmt.Sprintf("%s, repetition %d",
		strings.Join(append([]string{j.Algorithm}, j.point.Labels...), ", "), j.Repetition)
}

// makePlan lists the runs by point, then algorithm, then repetition.
func (c *Campaign) makePlan() error {
	sc := c.scenario
	c.jobs = nil
	c.plan = &results.Plan{
		Format: results.Format, Name: sc.Name, Title: sc.Title, Baseline: sc.Baseline,
		Report: sc.Report.StoredIn(c.Out), Argument: sc.Argument,
		SweptKeys: sc.SweptKeys, Linked: sc.Linked, Until: sc.Until, Caveats: sc.Caveats,
	}
	for _, v := range sc.Variations {
		c.plan.Robustness = append(c.plan.Robustness, storedVariation(v))
	}
	for index, point := range sc.Points {
		fingerprint, err := c.fingerprint(point)
		if err != nil {
			return err
		}
		c.plan.Points = append(c.plan.Points, results.Point{
			Labels: point.Labels, Settings: keptSettings(point), Algorithms: point.Algorithms, Fingerprint: fingerprint,
			LinksGiven: point.Traces != nil && point.LinksGiven(), Caveats: point.Caveats, Stopped: c.extents[index].stopped,
		})
		for _, choice := range point.Algorithms {
			algorithm, err := c.algorithm(choice.Use)
			if err != nil {
				return err
			}
			if !slices.ContainsFunc(c.plan.Algorithms, func(d election.Declaration) bool { return d.Name == choice.Use }) {
				c.plan.Algorithms = append(c.plan.Algorithms, algorithm.Declaration)
			}
			inputs, err := c.runInputs(point, choice, algorithm)
			if err != nil {
				return err
			}
			own := point.For(choice)
			for repetition := 1; repetition <= c.extents[index].repetitions; repetition++ {
				name := uuid.NewSHA1(runNamespace, fmt.Appendf(nil, "%s %d", inputs, repetition))
				planned := results.PlannedRun{Run: name.String(), Point: index, Algorithm: choice.Label, Repetition: repetition}
				c.plan.Runs = append(c.plan.Runs, planned)
				c.jobs = append(c.jobs, job{planned, own, choice, algorithm, len(c.jobs)})
			}
		}
	}
	c.planOutcome()
	return nil
}

func storedVariation(v scenariofile.Variation) results.Variation {
	stored := results.Variation{Label: v.Label, Title: v.Title, Set: v.Set}
	if v.Scenario == nil {
		stored.Skipped = &v.Skipped
	} else {
		stored.Dir = variationDir(v)
	}
	return stored
}

// runInputs returns, as text, all that a run's name depends on except its repetition. An algorithm's own link
// settings count as the point's, so that a run has one name wherever they were written.
func (c *Campaign) runInputs(
	point *scenariofile.Point, choice scenario.Choice, algorithm election.Algorithm,
) (string, error) {
	fingerprint, err := c.fingerprint(point.For(choice))
	if err != nil {
		return "", err
	}
	choice.Link, choice.Name = nil, ""
	choice.Params = algorithm.Declared(choice.Params).Recorded(choice.Params)
	chosen, err := json.Marshal(choice)
	return fingerprint + " " + string(chosen), err
}

// fingerprint digests what decides a point's worlds and radio: a trace's content, but not its path or label.
func (c *Campaign) fingerprint(point *scenariofile.Point) (string, error) {
	inputs := struct {
		Settings scenario.Settings `json:"settings"`
		Trace    string            `json:"trace,omitempty"`
		Program  string            `json:"program,omitempty"`
	}{Settings: point.Settings, Program: c.versions(point, "").NS3Program}
	if point.Settings.Mobility != nil {
		spec := *point.Settings.Mobility
		spec.Label, spec.Trace, spec.Traces = "", nil, nil
		inputs.Settings.Mobility = &spec
	}
	if point.Settings.Topology != nil {
		topology := *point.Settings.Topology
		topology.Label = ""
		inputs.Settings.Topology = &topology
	}
	for _, t := range point.Traces {
		inputs.Trace += t.Digest
	}
	data, err := json.Marshal(inputs)
	return digest.Bytes(data), err
}

// Shard is the share of a plan that one command does. The zero Shard is all of it.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N", with I counted from 1.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(first)
	count, countErr := strconv.Atoi(second)
	if indexErr != nil || countErr != nil || index < 1 || index > count {
		return Shard{}, badinput.Errorf("--shard %s: write I/N with I from 1 to N, such as 1/3", text)
	}
	return Shard{index, count}, nil
}

func shardOf(turn, count int) int { return turn%count + 1 }

func (s Shard) has(turn int) bool { return s.Count == 0 || shardOf(turn, s.Count) == s.Index }

// share lists the positions in the plan that fall to this command's shard.
func (c *Campaign) share() []int {
	var positions []int
	for position, j := range c.jobs {
		if c.Shard.has(j.turn) {
			positions = append(positions, position)
		}
	}
	return positions
}

// SweptKeys name the entries of each point's labels.
func (c *Campaign) SweptKeys() []string { return c.plan.SweptKeys }
