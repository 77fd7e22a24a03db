package campaign

import (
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
	if _, err := os.Stat(dir); err != nil {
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

// wholeRun reports whether the folder holds a job's run with its whole log, whatever made it, and with a capture.
func (c *Campaign) wholeRun(j job) (whole, captured bool) {
	dir := results.RunDir(c.Out, j.Run)
	record, err := results.ReadRecord(dir)
	whole = err == nil && record.Run == j.Run && record.FileDigest != "" && logIsWhole(dir, record)
	return whole, exists(filepath.Join(dir, results.CaptureFile))
}

func logIsWhole(dir string, record *results.Record) bool {
	if record.FileDigest == "" {
		return record.Status == results.Failed
	}
	found, err := digest.File(filepath.Join(dir, results.LogFile))
	return err == nil && found == record.FileDigest
}

// missingRuns divides this shard's runs into those to do and those to keep, and tells the user why any is done again.
func (c *Campaign) missingRuns() (missing []int, kept Summary, err error) {
	counts := map[verdict]int{}
	for _, position := range c.share() {
		j := c.jobs[position]
		verdict, record, err := c.judge(j)
		if err != nil {
			return nil, kept, err
		}
		counts[verdict]++
		if verdict == keep {
			kept.add(j, record)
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
