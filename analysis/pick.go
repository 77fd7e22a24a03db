package analysis

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"electsim/internal/badinput"
	"electsim/internal/results"
	"electsim/internal/units"
)

// RunPick chooses one run of a results folder. What has only one value there may be left out.
type RunPick struct {
	// Algorithm is a label.
	Algorithm string
	// Repetition counts from 1. Beside another choice, 0 stands for the first.
	Repetition int
	// Values are KEY=VALUE, for swept keys.
	Values []string
}

func (p RunPick) isZero() bool { return p.Algorithm == "" && p.Repetition == 0 && len(p.Values) == 0 }

// facet is something by which a plan's runs differ.
type facet struct {
	// flag is what the user writes before a value.
	flag string
	of   func(results.PlannedRun) string
}

// findRun takes a results folder, or a run's folder, log or record.
func findRun(path string, pick RunPick) (runDir string, err error) {
	if name := filepath.Base(path); name == results.LogFile || name == results.RecordFile {
		path = filepath.Dir(path)
	}
	if _, err := os.Stat(filepath.Join(path, results.RecordFile)); err == nil {
		if !pick.isZero() {
			return "", badinput.Errorf("%s is one run; --algorithm, --repetition and --filter pick from a results folder", path)
		}
		return path, nil
	}
	plan, err := results.ReadPlan(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || err == nil && len(plan.Runs) == 0:
		return "", notARun(path)
	case err != nil:
		return "", err
	case pick.isZero() && len(plan.Runs) > 1:
		return "", badinput.Errorf("%s has %d runs; pick one, as with %s, or give its folder, such as %s",
			path, len(plan.Runs), flagsFor(plan), results.RunDir(path, plan.Runs[0].Run))
	}
	run, err := pick.among(plan)
	if err != nil {
		return "", badinput.Errorf("%s: %w", path, err)
	}
	runDir = results.RunDir(path, run.Run)
	if _, err := os.Stat(runDir); err != nil {
		return "", badinput.Errorf("%s plans that run, %s, but does not hold it yet; electsim run makes it", path, run.Run)
	}
	return runDir, nil
}

func notARun(path string) error {
	entries, _ := os.ReadDir(path)
	for _, entry := range entries {
		inner := filepath.Join(path, entry.Name())
		if _, err := os.Stat(filepath.Join(inner, results.PlanFile)); err == nil {
			return badinput.Errorf("%s holds results folders; give one of them, such as %s", path, inner)
		}
	}
	return badinput.Errorf("%s is not a run's folder: it has no %s", path, results.RecordFile)
}

// facetsOf lists the algorithm, the swept keys and the repetition.
func facetsOf(plan *results.Plan) []facet {
	facets := []facet{{"--algorithm ", func(run results.PlannedRun) string { return run.Algorithm }}}
	for k, key := range plan.SweptKeys {
		facets = append(facets, facet{"--filter " + key + "=", func(run results.PlannedRun) string {
			return plan.Points[run.Point].Labels[k]
		}})
	}
	return append(facets, facet{
		"--repetition ", func(run results.PlannedRun) string { return strconv.Itoa(run.Repetition) },
	})
}

func (f facet) values(runs []results.PlannedRun) []string {
	var values []string
	for _, run := range runs {
		if value := f.of(run); !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// flagsFor spells the flags that pick a plan's first run.
func flagsFor(plan *results.Plan) string {
	var flags []string
	for _, f := range facetsOf(plan) {
		values := f.values(plan.Runs)
		if len(values) == 1 {
			continue
		}
		if strings.ContainsAny(values[0], " []{}&<>") {
			values[0] = "'" + values[0] + "'"
		}
		flags = append(flags, f.flag+values[0])
	}
	return strings.Join(flags, " ")
}

func (p RunPick) among(plan *results.Plan) (results.PlannedRun, error) {
	facets := facetsOf(plan)
	wanted := make([]string, len(facets))
	wanted[0], wanted[len(facets)-1] = p.Algorithm, strconv.Itoa(max(p.Repetition, 1))
	for _, given := range p.Values {
		key, value, _ := strings.Cut(given, "=")
		k := slices.IndexFunc(plan.SweptKeys, func(swept string) bool { return strings.EqualFold(swept, key) })
		switch {
		case value == "":
			return results.PlannedRun{}, fmt.Errorf("--filter %s: write KEY=VALUE, such as nodes=10", given)
		case strings.EqualFold(key, "algorithm"):
			wanted[0] = value
		case len(plan.SweptKeys) == 0:
			return results.PlannedRun{}, fmt.Errorf("--filter %s: its scenario sweeps nothing", given)
		case k < 0:
			return results.PlannedRun{}, fmt.Errorf("--filter %s: %s is not swept; %s", given, key,
				badinput.Suggest(key, plan.SweptKeys))
		default:
			wanted[1+k] = value
		}
	}

	left := slices.Clone(plan.Runs)
	for i, f := range facets {
		if wanted[i] == "" {
			continue
		}
		values := f.values(left)
		match := slices.IndexFunc(values, func(value string) bool { return sameValue(value, wanted[i]) })
		if match < 0 {
			return results.PlannedRun{}, fmt.Errorf("no run has %s%s; there is %.300s", f.flag, wanted[i],
				strings.Join(values, ", "))
		}
		left = slices.DeleteFunc(left, func(run results.PlannedRun) bool { return f.of(run) != values[match] })
	}
	for _, f := range facets {
		if values := f.values(left); len(values) > 1 {
			return results.PlannedRun{}, fmt.Errorf("%d runs match; add %sVALUE with one of %.300s", len(left), f.flag,
				strings.Join(values, ", "))
		}
	}
	return left[0], nil
}

// sameValue takes any letter case, 250.0 for 250, 2 for 2s, and [1,9] for [1, 9].
func sameValue(a, b string) bool {
	first, firstErr := units.ParseDuration(a)
	second, secondErr := units.ParseDuration(b)
	if firstErr == nil && secondErr == nil {
		return first == second
	}
	return strings.EqualFold(strings.ReplaceAll(a, " ", ""), strings.ReplaceAll(b, " ", ""))
}
