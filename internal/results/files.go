package results

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// ErrNewerFormat is wrapped by the error for a file that a later release wrote.
var ErrNewerFormat = errors.New("written by a newer electsim; upgrade to read it")

// RunDir returns the folder of a run.
func RunDir(dir, run string) string { return filepath.Join(dir, RunsDir, run) }

// ReadPlan reads a results folder's plan.
func ReadPlan(dir string) (*Plan, error) {
	plan, err := readVersioned[Plan](filepath.Join(dir, PlanFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s is not a results folder: %w", dir, err)
	}
	if err != nil {
		return nil, badinput.Mark(err)
	}
	for _, run := range plan.Runs {
		if !filepath.IsLocal(run.Run) || run.Point < 0 || run.Point >= len(plan.Points) ||
			!slices.ContainsFunc(plan.Points[run.Point].Algorithms, func(choice scenario.Choice) bool {
				return choice.Label == run.Algorithm
			}) {
			return nil, badinput.Errorf("%s is damaged: run %q does not fit the plan's points", filepath.Join(dir, PlanFile),
				run.Run)
		}
	}
	if !plan.tuningFits() {
		return nil, badinput.Errorf("%s is damaged: its tuned settings do not fit its trials", filepath.Join(dir, PlanFile))
	}
	return plan, nil
}

// ReadRecord reads the record in a run's folder.
func ReadRecord(runDir string) (*Record, error) {
	stored, err := readVersioned[struct {
		Record
		// Format 1 has the warnings as English text, and since its second release again under caveats.
		Caveats []lang.Message `json:"caveats"`
	}](filepath.Join(runDir, RecordFile))
	if err != nil {
		return nil, err
	}
	if stored.Caveats != nil {
		stored.Warnings = stored.Caveats
	}
	return &stored.Record, nil
}

func readVersioned[T any](path string) (*T, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var version struct{ Format int }
	if err := json.Unmarshal(data, &version); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if version.Format > Format {
		return nil, badinput.Errorf("%s has format %d, and this program reads up to %d: %w", path, version.Format, Format,
			ErrNewerFormat)
	}
	if version.Format < 1 {
		return nil, fmt.Errorf("%s has no format version", path)
	}
	value := new(T)
	if err := json.Unmarshal(data, value); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return value, nil
}

// Encode returns the file of a plan, a record or a list of studies.
func Encode(value any) ([]byte, error) {
	data, err := json.MarshalIndent(value, "", " ")
	return append(data, '\n'), err
}
