package scenariofile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"electsim/internal/results"
)

// readStudies reads each entry of `studies` as an experiment of its own: the file's other keys, then the study's,
// then the flags.
func (r *reader) readStudies(shared, studies *value, flags fileFlags) (*Scenario, error) {
	if studies.form != list || len(studies.items) == 0 {
		return nil, studies.errorf("studies: expected a list, such as [{name: size, sweep: {nodes: [5, 10]}}]")
	}
	whole, err := r.readHeading(shared, flags.common)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, written := range studies.items {
		name, err := studyName(written, names)
		if err != nil {
			return nil, err
		}
		names = append(names, name)
		if flags.leavesOut(name) {
			continue
		}
		study, err := r.readStudy(shared, written, flags.forStudy(name))
		if err != nil {
			return nil, fmt.Errorf("%w (in the study %s)", err, name)
		}
		whole.Studies = append(whole.Studies, study)
	}
	if err := flags.checkStudies(names); err != nil {
		return nil, err
	}
	if whole.Studies == nil {
		return nil, studies.errorf("studies: the flags leave none")
	}
	return whole, checkRoomForTrials(whole)
}

// checkRoomForTrials refuses a study whose folder would be that of the trials.
func checkRoomForTrials(whole *Scenario) error {
	tuned := slices.ContainsFunc(whole.Studies, func(study *Scenario) bool { return study.Tune != nil })
	for _, study := range whole.Studies {
		if tuned && strings.EqualFold(study.Name, results.TrialsDir) {
			return study.KeyError("name", fmt.Errorf("under `tune` the results folder has another use for %q", study.Name))
		}
	}
	return nil
}

// readHeading reads the keys that belong to the chapter as a whole.
func (r *reader) readHeading(shared *value, flags changes) (*Scenario, error) {
	tree := shared
	for _, set := range flags.sets {
		if !slices.Contains([]string{"name", "title", "report"}, canonical(set.path[0])) {
			continue
		}
		var err error
		tree, err = set.apply(tree)
		if err != nil {
			return nil, err
		}
	}
	// Decoding all of it also finds a mistake in a key that every study replaces.
	var doc document
	if err := decode(tree, "", &doc); err != nil {
		return nil, err
	}
	if doc.Claims != nil {
		return nil, tree.placeOf("claims").errorf("claims: put each claim in the study that it is about")
	}
	whole := r.newScenario()
	return whole, r.takeHeading(whole, &doc, tree)
}

// reservedNames are the other files and folders beside those of the studies.
var reservedNames = []string{
	"report", "slurm", "studies.json", "scenario.yaml", "campaign.json", "runs.csv",
	"earlier-runs",
}

func studyName(study *value, earlier []string) (string, error) {
	if study.form != mapping || !study.has("name") {
		return "", study.errorf("studies: each needs a name, as in {name: size, sweep: {nodes: [5, 10]}}")
	}
	if study.has("studies") {
		return "", study.placeOf("studies").errorf("a study cannot have studies of its own")
	}
	name := study.child("name")
	if slices.Contains(reservedNames, strings.ToLower(name.text)) {
		return "", name.errorf("a study cannot be named %q, which the results folder has another use for", name.text)
	}
	return name.text, checkFolderName(name, "studies", "name", earlier)
}

// windowsDevice matches the names that Windows keeps for itself, whatever follows a dot.
var windowsDevice = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d) *(\.|$)`)

// checkFolderName refuses a name that some system could not give to a folder of its own.
func checkFolderName(name *value, list, key string, earlier []string) error {
	const forbidden = `/\:*?"<>|`
	text, reason := name.text, ""
	switch {
	case name.form != scalar || text == "":
		reason = "must be one word or phrase"
	case strings.ContainsAny(text, forbidden) || strings.ContainsFunc(text, unicode.IsControl):
		reason = "cannot hold a line end or any of " + forbidden
	case strings.HasPrefix(text, ".") || strings.HasSuffix(text, "."):
		reason = "cannot begin or end with a dot"
	case len(text) > maxLabelLength:
		reason = fmt.Sprintf("cannot be longer than %d bytes", maxLabelLength)
	case windowsDevice.MatchString(text):
		reason = "cannot be that of a Windows device"
	case slices.ContainsFunc(earlier, func(other string) bool { return strings.EqualFold(other, text) }):
		return name.errorf("%s: two have the %s %q", list, key, text)
	default:
		return nil
	}
	return name.errorf("%s: the %s %.40q names a folder, so it %s", list, key, text, reason)
}

func (r *reader) readStudy(shared, study *value, flags changes) (*Scenario, error) {
	e, err := newExperiment(shared.without("name", "title", "question"))
	if err != nil {
		return nil, err
	}
	e.inherited = e.tree
	// The study's sweep takes the place of the file's before any key meets it, and has the last word as ever.
	sweep := study.fieldIndex("sweep")
	if sweep >= 0 {
		e.axes = nil
	}
	if err := e.merge(nil, study.without("sweep")); err != nil {
		return nil, err
	}
	if sweep >= 0 {
		if err := e.setSweep(nil, study.fields[sweep].value); err != nil {
			return nil, err
		}
	}
	swept := len(e.axes) > 0
	if err := e.change(flags); err != nil {
		return nil, err
	}
	sc, err := r.readExperiment(e)
	if err == nil && swept && len(e.axes) == 0 {
		sc.Warnings = append(sc.Warnings, "the flags leave nothing to sweep; --set studies.NAME=null leaves a study out")
	}
	return sc, err
}

// merge lays a value over the experiment's. Blocks merge key by key, and anything else replaces what was there.
func (e *experiment) merge(path keyPath, written *value) error {
	if len(path) > 0 {
		current, found := e.tree.nearest(e.plain(path))
		isBlock := found && current.form == mapping && sameKind(current, written)
		if written.form != mapping || !isBlock {
			return e.set(assignment{path, written})
		}
	}
	for _, f := range written.fields {
		if err := e.merge(slices.Concat(path, keyPath{f.key}), f.value); err != nil {
			return err
		}
	}
	return nil
}

var rivalKeys = [][2]string{
	{"trace", "model"}, {"trace", "positions"}, {"traces", "model"}, {"traces", "positions"}, {"trace", "traces"},
	{"shape", "edges"}, {"shape", "file"}, {"edges", "file"},
}

// sameKind is false for two blocks whose keys cannot stand together, such as a model's and a trace's.
func sameKind(a, b *value) bool {
	for _, pair := range rivalKeys {
		if a.has(pair[0]) && b.has(pair[1]) || a.has(pair[1]) && b.has(pair[0]) {
			return false
		}
	}
	return true
}

// inherits reports whether a study has a dotted key from the file's top level.
func (e *experiment) inherits(key string) bool {
	if e.inherited == nil {
		return false
	}
	shared, found := e.inherited.nearest(splitKey(key))
	own, _ := e.tree.nearest(splitKey(key))
	return found && shared == own
}
