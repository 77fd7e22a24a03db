package scenariofile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/trace"
	"electsim/scenarios"
)

// Load reads a scenario file or, if there is no such file, the built-in scenario of that name.
func Load(source string, overrides Overrides, algorithms []election.Algorithm) (*Scenario, error) {
	text, err := readLimited(source)
	if err == nil {
		return Parse(source, text, overrides, algorithms)
	}
	name := source + ".yaml"
	if text, err := scenarios.Files.ReadFile(name); err == nil {
		r := reader{algorithms: algorithms, folder: func() (string, error) { return unpackedFolder(name) }}
		return r.parse(name, text, overrides)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s is neither a file nor a built-in scenario; %s",
			source, badinput.Suggest(stem(source), Builtins()))
	}
	return nil, badinput.Mark(err)
}

// readLimited reads just enough of a file to tell that it is too large.
func readLimited(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	return text, errors.Join(err, file.Close())
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// Parse reads a scenario's text. The name is its path: messages cite it, and traces are found beside it.
func Parse(name string, text []byte, overrides Overrides, algorithms []election.Algorithm) (*Scenario, error) {
	r := reader{algorithms: algorithms, folder: func() (string, error) { return filepath.Dir(name), nil }}
	return r.parse(name, text, overrides)
}

// ParseWithoutFiles is Parse for a text that came from another machine. It refuses one that names a file.
func ParseWithoutFiles(name string, text []byte, algorithms []election.Algorithm) (*Scenario, error) {
	r := reader{algorithms: algorithms, folder: func() (string, error) { return "", nil }, noFiles: true}
	return r.parse(name, text, Overrides{})
}

// reader reads one file, with all its studies and variations.
type reader struct {
	algorithms []election.Algorithm
	// folder is where the file's relative paths begin.
	folder func() (string, error)
	// noFiles leaves traces nil, so that none can be read.
	noFiles bool

	name   string
	text   []byte
	traces *trace.Cache
	size   size
	origin *origin
	// copies, storedFlags and discussionFrom are those of the file's `stored` block.
	copies         []traceCopy
	storedFlags    []string
	discussionFrom string
}

func (r *reader) parse(name string, text []byte, overrides Overrides) (*Scenario, error) {
	r.name, r.text = stem(name), text
	if !r.noFiles {
		r.traces = new(trace.Cache)
	}
	tree, err := readFile(name, text)
	if err != nil {
		return nil, err
	}
	if tree.form != mapping {
		return nil, tree.errorf("a scenario is YAML with keys such as `algorithms: [vkt]`, and this holds %.60s",
			tree.describe())
	}
	tree, flags, err := r.readStored(tree, overrides)
	if err != nil {
		return nil, err
	}
	var sc *Scenario
	if studies := cmp.Or(flags.studies, tree.child("studies")); studies != nil && studies.form != empty {
		sc, err = r.readStudies(tree.without("studies"), studies, flags)
	} else {
		sc, err = r.readAlone(tree, flags)
	}
	if err != nil {
		return nil, err
	}
	if r.storedFlags != nil {
		for _, e := range sc.Experiments() {
			e.Notes = append(e.Notes, name+" repeats the flags in its `stored` block: "+strings.Join(r.storedFlags, " "))
		}
	}
	return sc, checkVariationsAct(sc.Experiments())
}

// readAlone reads a file without studies.
func (r *reader) readAlone(tree *value, flags fileFlags) (*Scenario, error) {
	e, err := newExperiment(tree.without("studies"))
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(flags.checkStudies(nil), e.change(flags.common)); err != nil {
		return nil, err
	}
	return r.readExperiment(e)
}

func (r *reader) readExperiment(e *experiment) (*Scenario, error) {
	sc, err := r.readPoints(e)
	if err != nil {
		return nil, err
	}
	return sc, cmp.Or(r.countTrials(sc), r.readRobustness(sc, e))
}

func (r *reader) newScenario() *Scenario {
	return &Scenario{Name: r.name, Text: r.text, origin: r.origin, SweptKeys: []string{}}
}
