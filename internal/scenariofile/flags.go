package scenariofile

import (
	"slices"
	"strings"

	"electsim/internal/badinput"
)

// Overrides are the flags that change a scenario.
type Overrides struct {
	// Sets are KEY=VALUE, with a dotted key and a YAML value.
	Sets []string
	// Traces replace the scenario's mobility or topology. Several are compared.
	Traces []string
}

// changes are the flags for one experiment.
type changes struct {
	traces   []string
	tracesAt place
	sets     []assignment
}

// fileFlags are the flags, read.
type fileFlags struct {
	common changes
	// studies is the value of --set studies=..., or nil, and inStudies has each --set studies.NAME...
	studies   *value
	inStudies []assignment
	// onlyStudy, unless it is empty, leaves the others out.
	onlyStudy string
}

// add reads more flags, which come after those that it has. Messages name each flag after the prefix.
func (f *fileFlags) add(overrides Overrides, prefix string) error {
	if len(overrides.Traces) > 0 {
		f.common.traces, f.common.tracesAt = overrides.Traces, place{source: prefix + "--trace"}
	}
	for _, flag := range overrides.Sets {
		set, err := readSet(flag, prefix)
		switch {
		case err != nil:
			return err
		case !sameKey(set.path[0], "studies"):
			f.common.sets = append(f.common.sets, set)
		case len(set.path) == 1:
			f.studies = set.value
		case len(set.path) == 2 && set.value.form != empty, len(set.path) > 2 && sameKey(set.path[2], "name"):
			return set.value.errorf("write studies.NAME.KEY=VALUE to change a study, or studies.NAME=null to leave it out")
		default:
			f.inStudies = append(f.inStudies, set)
		}
	}
	return nil
}

func readSet(flag, prefix string) (assignment, error) {
	reader := yamlReader{source: prefix + "--set " + flag}
	key, text, found := strings.Cut(flag, "=")
	path := splitKey(key)
	if !found || slices.Contains(path, "") || strings.TrimSpace(text) == "" {
		return assignment{}, reader.at(0).errorf("write KEY=VALUE, such as radio.range=200; KEY=null gives a key its default")
	}
	v, err := reader.read(text)
	return assignment{path, v}, err
}

func (f fileFlags) leavesOut(study string) bool {
	if f.onlyStudy != "" && !strings.EqualFold(f.onlyStudy, study) {
		return true
	}
	return slices.ContainsFunc(f.inStudies, func(set assignment) bool {
		return len(set.path) == 2 && strings.EqualFold(set.path[1], study)
	})
}

// forStudy returns the flags for every study, but the chapter's own name and title, and then those for this one.
func (f fileFlags) forStudy(study string) changes {
	own := changes{traces: f.common.traces, tracesAt: f.common.tracesAt}
	for _, set := range f.common.sets {
		if !sameKey(set.path[0], "name") && !sameKey(set.path[0], "title") {
			own.sets = append(own.sets, set)
		}
	}
	for _, set := range f.inStudies {
		if strings.EqualFold(set.path[1], study) {
			own.sets = append(own.sets, assignment{set.path[2:], set.value})
		}
	}
	return own
}

// checkStudies refuses a flag for a study that the file does not have.
func (f fileFlags) checkStudies(names []string) error {
	for _, set := range f.inStudies {
		wanted := set.path[1]
		if len(names) == 0 {
			return set.value.errorf("this scenario has no studies")
		}
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }) {
			return set.value.errorf("no study has the name %q; %s", wanted, badinput.Suggest(wanted, names))
		}
	}
	return nil
}
