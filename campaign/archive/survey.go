package archive

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// survey says what made the runs that a folder's plans list. Each list has the values that occur.
type survey struct {
	runs, missing int
	algorithms    []string
	// external are the algorithms that agents outside the program ran.
	external                                            []string
	releases, executables, processors, ns3, ns3Programs []string
}

func surveyRuns(dir string) (*survey, error) {
	s := new(survey)
	studies, err := results.ReadStudies(dir)
	if err != nil {
		return nil, err
	}
	if studies == nil {
		studies = &results.Studies{Studies: []results.Study{{}}}
	}
	seen := map[string]bool{}
	for _, study := range studies.Studies {
		if err := s.addFolder(filepath.Join(dir, study.Name), seen, true); err != nil {
			return nil, err
		}
	}
	if s.runs == 0 {
		return nil, badinput.Errorf("%s holds no runs to archive", dir)
	}
	return s, nil
}

func (s *survey) addFolder(dir string, seen map[string]bool, withVariations bool) error {
	plan, err := results.ReadPlan(dir)
	if err != nil {
		return err
	}
	for _, run := range plan.Runs {
		if seen[run.Run] {
			continue
		}
		seen[run.Run] = true
		switch record, err := results.ReadRecord(results.RunDir(dir, run.Run)); {
		case errors.Is(err, results.ErrNewerFormat):
			return err
		case err != nil:
			s.missing++
		default:
			s.addRun(record)
		}
	}
	for _, v := range plan.Robustness {
		if withVariations && filepath.IsLocal(v.Dir) {
			err = errors.Join(err, s.addFolder(filepath.Join(dir, v.Dir), seen, false))
		}
	}
	return err
}

func (s *survey) addRun(record *results.Record) {
	note := func(list *[]string, value string) {
		if value != "" && !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
	v := record.Versions
	s.runs++
	note(&s.algorithms, record.Algorithm.Use)
	note(&s.releases, v.Electsim)
	note(&s.executables, v.Executable)
	note(&s.processors, v.Architecture)
	note(&s.ns3, v.NS3)
	note(&s.ns3Programs, v.NS3Program)
	if v.Agent != "" {
		note(&s.external, record.Algorithm.Use)
	}
}

// warn says what the archive will lack.
func (s *survey) warn(options Options) {
	if s.missing > 0 {
		options.Notify(fmt.Sprintf("warning: %d of the %d planned runs are missing or damaged", s.missing,
			s.runs+s.missing))
	}
	if s.external != nil && options.Include == nil {
		options.Notify(fmt.Sprintf("warning: an external agent ran %s, and the archive does not have its code; "+
			"add that with --include", s.external[0]))
	}
}
