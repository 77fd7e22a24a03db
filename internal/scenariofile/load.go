package scenariofile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/scenario"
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
		l := loader{algorithms: algorithms, folder: func() (string, error) { return unpackedFolder(name) }}
		return l.parse(name, text, overrides)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badinput.Errorf("%s is neither a file nor a built-in scenario; %s", source, badinput.Suggest(stem(source), Builtins()))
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
	l := loader{algorithms: algorithms, folder: func() (string, error) { return filepath.Dir(name), nil }}
	return l.parse(name, text, overrides)
}

// document is every top-level key.
type document struct {
	Name        string `json:"name"`
	Repetitions int    `json:"repetitions"`
	Algorithms  *value `json:"algorithms"`
	Params      *value `json:"params"`
	Baseline    string `json:"baseline"`
	scenario.Settings
	// Sweep is taken out before decoding, and is here to be suggested.
	Sweep  *value          `json:"sweep"`
	Report scenario.Report `json:"report"`
}

type loader struct {
	algorithms []election.Algorithm
	// folder is where the file's relative paths begin.
	folder func() (string, error)

	scenario *Scenario
	traces   traceCache
	review   review
}

func (l *loader) parse(name string, text []byte, overrides Overrides) (*Scenario, error) {
	tree, err := readFile(name, text)
	if err != nil {
		return nil, err
	}
	if tree.form != mapping {
		return nil, tree.errorf("a scenario is YAML with keys such as `algorithms: [vkt]`, and this holds %.60s", tree.describe())
	}
	e, err := newExperiment(tree, overrides)
	if err != nil {
		return nil, err
	}
	points, err := e.countPoints()
	if err != nil {
		return nil, err
	}
	l.scenario, l.traces = &Scenario{Name: stem(name), Text: text, SweptKeys: []string{}}, traceCache{}
	for _, a := range e.axes {
		l.scenario.SweptKeys = append(l.scenario.SweptKeys, a.path.String())
	}
	l.review = newReview(l.scenario)
	for index := range points {
		tree, labels, err := e.combination(index)
		if err != nil {
			return nil, err
		}
		if err := l.addPoint(tree, labels, points); err != nil {
			return nil, locate(err, tree)
		}
	}
	if err := l.review.finish(e.axes); err != nil {
		return nil, err
	}
	return l.scenario, nil
}

func (l *loader) addPoint(tree *value, labels []string, points int) error {
	doc := document{Repetitions: defaultRepetitions, Settings: scenario.DefaultSettings()}
	if err := decode(tree, "", &doc); err != nil {
		return err
	}
	if err := cmp.Or(doc.check(points), checkLabel(doc.Name, tree.placeOf("name"))); err != nil {
		return err
	}
	p := &Point{Labels: labels, Setup: scenario.Setup{Settings: doc.Settings}, worldPlace: tree.placeOf("mobility")}
	dropped, err := l.complete(p, tree)
	if err != nil {
		return err
	}
	if err := l.chooseAlgorithms(p, &doc); err != nil {
		return err
	}
	sc := l.scenario
	sc.Name, sc.Repetitions, sc.Report = cmp.Or(doc.Name, sc.Name), doc.Repetitions, doc.Report
	sc.written = tree
	sc.Points = append(sc.Points, p)
	l.review.point(p, tree, dropped)
	return l.chooseBaseline(doc.Baseline, p.Algorithms, tree)
}

func (d *document) check(points int) error {
	if d.Algorithms == nil || len(d.Algorithms.items) == 0 {
		return &scenario.Problem{Key: "algorithms", Text: "list the algorithms to run, such as [vkt, hatzis]; `electsim algorithms` names them all"}
	}
	runs := float64(points) * float64(len(d.Algorithms.items)) * float64(d.Repetitions)
	return cmp.Or(
		scenario.AtLeast("repetitions", d.Repetitions, 1),
		scenario.Require(runs <= maxRuns, "repetitions", "%.0f runs are over the limit of %d", runs, maxRuns),
	)
}

func (l *loader) chooseBaseline(baseline string, choices []scenario.Choice, tree *value) error {
	var labels []string
	for _, choice := range choices {
		labels = append(labels, choice.Label)
	}
	index := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, baseline) })
	switch {
	case index >= 0:
		l.scenario.Baseline = labels[index]
	case baseline == "":
	case tree.placeOf("baseline").line > 0 && tree.placeOf("algorithms").line == 0:
		l.review.warnf("the baseline %s is not among the algorithms given with --set; choose another with --set baseline=LABEL", baseline)
	default:
		return scenario.OneOf("baseline", baseline, labels...)
	}
	return nil
}

const defaultRepetitions = 10
