package campaign

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"electsim/internal/digest"
	"electsim/internal/results"
)

// verdict says whether a stored run can be kept. The texts are the reasons that the user reads.
type verdict string

const (
	keep        verdict = ""
	absent      verdict = "absent"
	damaged     verdict = "their files are damaged"
	interrupted verdict = "an agent, the broker or ns-3 failed in them"
	foreign     verdict = "another build of electsim, ns-3 or an agent made them (--reuse keeps such runs)"
	uncaptured  verdict = "they have no capture"
)

// judge says whether the folder holds a run for a job that can be kept.
func (c *Campaign) judge(j job) (verdict, *results.Record, error) {
	return c.judgeRun(results.RunDir(c.Out, j.Run), j)
}

func (c *Campaign) judgeRun(dir string, j job) (verdict, *results.Record, error) {
	if !results.HasRun(dir) {
		return absent, nil, nil
	}
	record, err := results.ReadRecord(dir)
	if errors.Is(err, results.ErrNewerFormat) {
		return keep, nil, err
	}
	switch {
	case err != nil || record.Run != j.Run || !logIsWhole(dir, record):
		return damaged, nil, nil
	case record.Outcome == results.PartFailed:
		return interrupted, nil, nil
	case !c.Reuse && record.Versions != c.versions(j.point, j.choice.Use):
		return foreign, nil, nil
	}
	if c.Capture && record.FileDigest != "" && j.point.Settings.Radio.Can().NS3 {
		if _, err := os.Stat(filepath.Join(dir, results.CaptureFile)); err != nil {
			return uncaptured, nil, nil
		}
	}
	return keep, record, nil
}

// wholeRun reports whether the folder holds this build's whole log of a job's run, and whether it holds a capture.
func (c *Campaign) wholeRun(j job) (whole, captured bool) {
	dir := results.RunDir(c.Out, j.Run)
	record, err := results.ReadRecord(dir)
	whole = err == nil && record.Run == j.Run && record.FileDigest != "" && logIsWhole(dir, record) &&
		(c.Reuse || record.Versions == c.versions(j.point, j.choice.Use))
	return whole, exists(filepath.Join(dir, results.CaptureFile))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func logIsWhole(dir string, record *results.Record) bool {
	if record.FileDigest == "" {
		return record.Status == results.Failed
	}
	found, err := digest.File(filepath.Join(dir, results.LogFile))
	return err == nil && found == record.FileDigest
}

// outdated returns the test for a stored run that another build, ns-3 or agent made, or nil under --reuse. It spares
// the runs of other shards, which may be on other machines.
func (c *Campaign) outdated() func(*results.Record) bool {
	if c.Reuse {
		return nil
	}
	jobs := make(map[string]*job, len(c.jobs))
	for i := range c.jobs {
		jobs[c.jobs[i].Run] = &c.jobs[i]
	}
	return func(record *results.Record) bool {
		then := record.Versions
		if j := jobs[record.Run]; j != nil {
			return c.Shard.has(j.turn) && then != c.versions(j.point, j.choice.Use)
		}
		return then.Executable != c.executable || then.NS3 != "" && c.program != nil && then.NS3 != c.program.Version
	}
}

// missingRuns divides this shard's runs into those to do and those to keep, and tells the user why any is done again.
// A run that several points share comes once.
func (c *Campaign) missingRuns(ctx context.Context) (missing []int, kept []finishedRun, err error) {
	counts, seen := map[verdict]int{}, map[string]bool{}
	for _, position := range c.share() {
		j := c.jobs[position]
		if seen[j.Run] {
			continue
		}
		seen[j.Run] = true
		verdict, record, err := c.judge(j)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		counts[verdict]++
		if verdict == keep {
			kept = append(kept, finished(j, record))
		} else {
			missing = append(missing, position)
		}
	}
	for _, reason := range []verdict{damaged, interrupted, foreign, uncaptured} {
		if counts[reason] > 0 {
			c.notef("%d of the stored runs are to be done again: %s", counts[reason], reason)
		}
	}
	return missing, kept, nil
}
