package live

import (
	"slices"
	"strings"
	"time"

	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/scenariofile"
)

const (
	maxResults = 500
	// A sweep holds the first election on sweepRepetitions networks of each size, and gives each sweepLimit to finish.
	sweepRepetitions = 5
	sweepLimit       = 300 * time.Second
	// sweepSlice is the real time that one request spends on a sweep, so that the page can show progress and stop it.
	sweepSlice = 200 * time.Millisecond
)

// sweepSizes are the numbers of nodes in the thesis.
var sweepSizes = []int{5, 10, 15, 20}

// result is a row of the table. Messages and Frames are nil if the election had not finished.
type result struct {
	Algorithm string `json:"algorithm"`
	// Network has all that two rows must share to be on one curve, apart from the algorithm and First.
	Network  string `json:"network"`
	First    bool   `json:"first"`
	Nodes    int    `json:"nodes"`
	Messages *int   `json:"messages"`
	Frames   *int64 `json:"frames"`

	// network is Network before it is put into the page's language.
	network []lang.Message
}

func (r result) in(l lang.Lang) result {
	var parts []string
	for _, part := range r.network {
		parts = append(parts, part.In(l))
	}
	r.Network = strings.Join(parts, ", ")
	return r
}

// canRecord reports whether an election has finished that is not in the table.
func (s *session) canRecord() bool {
	return slices.ContainsFunc(s.lanes, func(ln *lane) bool { return ln.election.finished && !ln.election.recorded })
}

func (l *lab) record() error {
	if !l.session.canRecord() {
		return refuse(lang.Text("No election has finished that is not in the table."))
	}
	return l.addRows(l.session)
}

// addRows adds each lane's election to the table. One that has not finished gets a row that says so, which its
// count replaces if it is added again later.
func (l *lab) addRows(s *session) error {
	if len(l.results)+len(s.lanes) > maxResults {
		return refuse(lang.Text("The table holds at most %d rows. Empty it first.", maxResults))
	}
	for i, ln := range s.lanes {
		e := &ln.election
		if e.recorded {
			continue
		}
		if e.row == nil || !slices.Contains(l.results, e.row) {
			e.row = new(result)
			l.results = append(l.results, e.row)
		}
		*e.row = result{Algorithm: s.title(i), network: s.describeNetwork(), First: e.first, Nodes: e.nodes}
		if e.recorded = e.finished; e.finished {
			e.row.Messages, e.row.Frames = new(e.messages), new(e.frames)
		} else {
			e.row.Nodes, _ = ln.feed.Settled()
		}
	}
	l.unsent.results = true
	return nil
}

func (l *lab) forget() {
	l.results = nil
	l.unsent.results = true
}

// title is a lane's label, with the parameters that are not at their defaults.
func (s *session) title(lane int) string {
	choice := s.script.shown[lane]
	var changed []string
	for _, param := range s.lanes[lane].declared.Params {
		if value := choice.Params[param.Name]; value != param.Default {
			changed = append(changed, param.Name+": "+scenario.SpellParam(param, value))
		}
	}
	if changed == nil {
		return choice.Label
	}
	return choice.Label + " (" + strings.Join(changed, ", ") + ")"
}

// describeNetwork names the settings that the page can change, apart from the number of nodes and the seed.
func (s *session) describeNetwork() []lang.Message {
	settings := s.script.whole().Settings
	parts := []lang.Message{networkTitle(s.script.network)}
	if s.script.name != "" {
		parts = []lang.Message{lang.Verbatim(s.script.name), parts[0]}
	}
	if topology := settings.Topology; topology != nil && topology.Shape != "" {
		parts = append(parts, orderTitles[orderOf(topology)])
	}
	if !s.script.setup.LinksGiven() {
		parts = append(parts, lang.Text("range %g m", settings.Radio.Range))
	}
	if sensing := settings.Link.SensingRange; sensing > 0 {
		parts = append(parts, lang.Text("sensing %g m", sensing))
	}
	parts = append(parts, radioName(settings.Radio.Model))
	if loss := s.loss(); loss > 0 {
		parts = append(parts, lang.Text("%.3g %% loss", 100*loss))
	}
	if len(s.instance.Initiators) > 1 {
		parts = append(parts, lang.Text("several sources"))
	}
	if slices.ContainsFunc(s.script.actions, func(f scenario.Fault) bool { return f.RadioLoss == nil && f.Elect == "" }) {
		parts = append(parts, lang.Text("changed by hand"))
	}
	return parts
}

// sweep is the elections that are still to be held for a curve. They run beside the session on the page.
type sweep struct {
	todo []script
	// current plays todo[0], once that has begun.
	current *session
}

func (w *sweep) stop() {
	if w.current != nil {
		w.current.close()
	}
	*w = sweep{}
}

// controlSweep begins the sweep of the "thesis" or of what is "shown", does "more" of it, or has it "stop".
func (l *lab) controlSweep(command string) (err error) {
	switch command {
	case "thesis", "shown":
		l.sweep.stop()
		err = l.planSweep(command == "thesis")
	case "more":
		err = l.continueSweep()
	case "stop":
		l.sweep.stop()
	default:
		err = refuse(lang.Text("There is no action %q.", command))
	}
	if err != nil {
		l.sweep.stop()
	}
	return err
}

// planSweep takes the algorithms and the kind of network from the page or, but for the radio, from the thesis.
func (l *lab) planSweep(thesis bool) error {
	base := l.session.script
	if thesis {
		overrides := scenariofile.Overrides{Sets: []string{"radio.model=" + base.setup.Settings.Radio.Model}}
		sc, err := scenariofile.Load("thesis", overrides, l.machinery.Fleet.Algorithms())
		if err != nil {
			return err
		}
		if base, err = scriptOf(sc, true); err != nil {
			return err
		}
		base.shown, base.network = sc.Points[0].Algorithms, networkOf(base.setup.Settings)
	}
	base.source = ""
	// Repetitions come last, so that the whole curve appears early and then firms up.
	for repetition := 1; repetition <= sweepRepetitions; repetition++ {
		for _, nodes := range sweepSizes {
			for _, choice := range base.shown {
				s := base
				s.shown, s.repetition, s.setup.Settings.Nodes = []scenario.Choice{choice}, repetition, nodes
				s.newWorld()
				if err := s.complete(l.machinery.Fleet.Algorithms()); err != nil {
					return err
				}
				l.sweep.todo = append(l.sweep.todo, s)
			}
		}
	}
	return nil
}

func (l *lab) continueSweep() (err error) {
	w, began := &l.sweep, time.Now()
	late := func() bool { return time.Since(began) > sweepSlice }
	for len(w.todo) > 0 && !late() {
		if w.current == nil {
			if w.current, err = l.play(l.ctx, w.todo[0], 0); err != nil {
				return err
			}
		}
		s := w.current
		s.advance(sweepLimit, 10*coarseStep, func() bool { return s.canRecord() || late() })
		if s.canRecord() || s.now >= sweepLimit || !s.ended.IsZero() {
			if err := l.addRows(s); err != nil {
				return err
			}
			l.closing.Go(s.close)
			w.todo, w.current = w.todo[1:], nil
		}
	}
	return nil
}
