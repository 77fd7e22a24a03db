package scenariofile

import (
	"cmp"
	"slices"
	"strings"

	"electsim/internal/scenario"
)

// document is every top-level key.
type document struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Repetitions *value `json:"repetitions"`
	Algorithms  *value `json:"algorithms"`
	Params      *value `json:"params"`
	Baseline    string `json:"baseline"`
	scenario.Settings
	scenario.Argument
	Report         scenario.Report          `json:"report"`
	Counterexample *scenario.Counterexample `json:"counterexample"`
	// These are read elsewhere, and are here to be suggested.
	Sweep      *value `json:"sweep"`
	Robustness *value `json:"robustness"`
	Studies    *value `json:"studies"`
	Tune       *value `json:"tune"`
}

// loader reads the points of one experiment.
type loader struct {
	*reader
	experiment *experiment
	scenario   *Scenario
	review     review

	// Under `tune`, budgets are those at which the algorithms are compared. at is `tune.at`, and apart has the axes
	// that it leaves alone, each of whose values is tuned for itself.
	budgets []float64
	at      []assignment
	apart   []axis
	// trainings are by the labels of those axes. sharesTrace means that one has a trace which is also reported.
	trainings   map[string]*Training
	sharesTrace bool
}

func (r *reader) readPoints(written *experiment) (*Scenario, error) {
	e, sc := written.clone(), r.newScenario()
	if _, _, err := e.measure(); err != nil {
		return nil, err
	}
	for i, a := range e.axes {
		sc.SweptKeys = append(sc.SweptKeys, a.path.String())
		if a.with != nil {
			sc.link(a.path.String(), e.axes[e.leader(i)].path.String())
		}
	}
	l := loader{reader: r, experiment: e, scenario: sc, review: newReview(sc), trainings: map[string]*Training{}}
	e.resolveBlocks(&l.review)
	points, values, err := e.measure()
	if err != nil {
		return nil, err
	}
	if err := l.readTune(); err != nil {
		return nil, locate(err, e.tree)
	}
	r.size.points += points * max(len(l.budgets), 1)
	r.size.values += points * values
	for index := range points {
		tree, labels, err := e.combination(index)
		if err != nil {
			return nil, err
		}
		if err := l.addPoint(tree, labels, points); err != nil {
			return nil, locate(err, tree)
		}
	}
	if err := l.review.finish(e); err != nil {
		return nil, err
	}
	if sc.Tune != nil {
		l.spreadOverBudgets()
	}
	return sc, nil
}

func (l *loader) addPoint(tree *value, labels []string, points int) error {
	doc, sc := document{Settings: scenario.DefaultSettings()}, l.scenario
	if err := decode(tree, "", &doc); err != nil {
		return err
	}
	if sc.Points == nil {
		if err := l.takeCommonKeys(&doc, tree, points*max(len(l.budgets), 1)); err != nil {
			return err
		}
	}
	p := &Point{Labels: labels, Setup: scenario.Setup{Settings: doc.Settings}, worldPlace: tree.placeOf("mobility")}
	dropped, err := l.complete(p, tree)
	if err != nil {
		return err
	}
	if err := l.chooseAlgorithms(p, &doc, tree); err != nil {
		return err
	}
	sc.Points = append(sc.Points, p)
	l.review.point(p, tree, dropped)
	err = cmp.Or(p.digestInputs(), l.chooseBaseline(doc.Baseline, p.Algorithms, tree), l.readRanges(p, tree))
	if err != nil || sc.Tune == nil {
		return err
	}
	return l.train(p, tree)
}

// takeCommonKeys reads the keys that no sweep changes.
func (l *loader) takeCommonKeys(doc *document, tree *value, points int) (err error) {
	if doc.Algorithms == nil || len(doc.Algorithms.items) == 0 {
		return &scenario.Problem{
			Key: "algorithms", Text: "list the algorithms to run, such as [vkt, hatzis]; `electsim algorithms` names them all",
		}
	}
	sc := l.scenario
	sc.Repetitions, sc.Until, err = readRepetitions(doc.Repetitions)
	if err != nil {
		return err
	}
	l.size.runs += float64(points) * float64(len(doc.Algorithms.items)) * float64(sc.mostRepetitions())
	return cmp.Or(l.size.check(), l.takeHeading(sc, doc, tree))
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
	case l.experiment.inherits("baseline") && !l.experiment.inherits("algorithms"):
	case tree.placeOf("baseline").line > 0 && tree.placeOf("algorithms").line == 0:
		l.review.warnf("the baseline %s is not among the algorithms given with --set; choose another with "+
			"--set baseline=LABEL", baseline)
	default:
		return scenario.OneOf("baseline", baseline, labels...)
	}
	return nil
}
