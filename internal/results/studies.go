package results

import (
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

const (
	// StudiesFile stands in place of PlanFile in the folder of a scenario with studies.
	StudiesFile = "studies.json"
	// RobustnessDir holds a results folder for each variation of a plan.
	RobustnessDir = "robustness"
)

// Studies is studies.json. Each study has a results folder of its own beside it, named after the study.
type Studies struct {
	Format int             `json:"format"`
	Name   string          `json:"name"`
	Title  string          `json:"title,omitempty"`
	Report scenario.Report `json:"report"`
	// Question is that of the chapter as a whole.
	Question string  `json:"question,omitempty"`
	Studies  []Study `json:"studies"`
}

// Study is one experiment among several.
type Study struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	// Error is what stopped the study in the last command, if anything did.
	Error string `json:"error,omitempty"`
}

// Variation is a plan's experiment under other assumptions.
type Variation struct {
	Label string `json:"label"`
	// Title is in English, and only default variations have one.
	Title string `json:"title,omitempty"`
	// Set has the values that differ, by dotted key.
	Set map[string]string `json:"set,omitempty"`
	// Dir is the variation's results folder, relative to the plan's. It has the same swept keys, points and labels.
	Dir string `json:"dir,omitempty"`
	// Skipped says why the variation does not apply, and then there is no Dir.
	Skipped *lang.Message `json:"skipped,omitempty"`
}

// ReadStudies reads a folder's list of studies. It returns nil if the folder has none.
func ReadStudies(dir string) (*Studies, error) {
	path := filepath.Join(dir, StudiesFile)
	studies, err := readVersioned[Studies](path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	if err != nil {
		return nil, badinput.Mark(err)
	}
	for _, study := range studies.Studies {
		if !filepath.IsLocal(study.Name) {
			return nil, badinput.Errorf("%s is damaged: %q is no folder inside it", path, study.Name)
		}
	}
	return studies, nil
}
