// Package replay makes the offline page that plays a run. The live page draws with the same scripts.
//
//  1. A survey reads the log once, to count its events and decide which messages the page has room for. The
//     chains of causes are worked out in the same pass.
//  2. A recorder reads it again and fills the film: the tables of moves, messages and changes that a page plays.
//     If the run can be made again, the film also gets the fields of its messages and the "insides" of its nodes,
//     which are their variables and timers. No log holds those.
//  3. Render puts the film and the scripts of page/ into one HTML file.
//
// A Feed is a recorder for a run that is still being made. It gives the film to the live page piece by piece.
package replay

import (
	"context"
	"errors"
	"strings"
	"time"

	"electsim/analysis/internal/metrics"
	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/results"
	"electsim/internal/units"
)

// maxChanges bounds the moves and changes of links and states that a browser is asked to hold.
const maxChanges = 5_000_000

// Span is the part of a run to play. A To of 0 stands for its end.
type Span struct{ From, To time.Duration }

func (s Span) holds(t time.Duration) bool { return s.From <= t && t <= s.To }

// Options adjusts a replay. The zero value plays the whole run in English, from its log alone.
type Options struct {
	Span Span
	Lang lang.Lang
	// Rerun, if set, is used to get what the log leaves out.
	Rerun Rerun
}

// Rerun makes a stored run again. It passes the run's tap to watch before the first event goes to the log.
type Rerun func(runDir string, record *results.Record, watch func(*inspect.Tap), log eventlog.Sink) error

// Make returns the replay of the run in a folder, and notices of what it lacks.
func Make(runDir string, options Options) (html []byte, notices []lang.Message, err error) {
	span := options.Span
	record, err := results.ReadRecord(runDir)
	if err != nil {
		return nil, nil, badinput.Mark(err)
	}
	if record.Digest == "" {
		cause, _, _ := strings.Cut(record.Error, "\n")
		return nil, nil, badinput.Errorf("the run in %s failed and left no log: %s", runDir, cause)
	}
	if span.To == 0 {
		span.To = mobility.Forever
	}
	surveyed, measured := &survey{span: span}, &metrics.Collector{KeepChains: true}
	if err := runs.ReadLog(runDir, record, both{surveyed, measured}); err != nil {
		return nil, nil, err
	}
	if span.To = min(span.To, surveyed.end); span.To-span.From < time.Microsecond {
		return nil, nil, badinput.Errorf("there is nothing to replay from %v to %v of a run that lasts %v",
			units.Duration(span.From), units.Duration(span.To), units.Duration(surveyed.end))
	}
	if surveyed.changes > maxChanges {
		return nil, nil, badinput.Errorf(
			"the run in %s has %d moves and changes, and a replay holds %d; end it earlier with --to",
			runDir, surveyed.changes, maxChanges)
	}
	r, err := recordFilm(runDir, record, surveyed, span, options.Rerun)
	if err != nil {
		return nil, nil, err
	}
	r.placeNodes(nil)
	measured.Result() // this judges the last instant
	for _, chain := range measured.Explanations() {
		if chain.To >= span.From && chain.From <= span.To && len(r.Chains) < maxChains {
			r.Chains = append(r.Chains, chainForPage(options.Lang, chain.Title(r.Names), chain.Chain, r.Names))
		}
	}
	html, err = render(options.Lang, record, r)
	return html, r.notices, err
}

// recordFilm makes the run again and records that. If it then gives another log, the stored log is recorded instead.
func recordFilm(runDir string, record *results.Record, surveyed *survey, span Span, rerun Rerun) (*recorder, error) {
	r := newRecorder(surveyed, span, maxMessages)
	if rerun != nil {
		err := r.filmRerun(runDir, record, rerun)
		if err == nil || errors.Is(err, context.Canceled) {
			return r, err
		}
		r = newRecorder(surveyed, span, maxMessages)
		r.notices = append(r.notices,
			lang.Text("Fields, variables and timers are not shown, because the run could not be repeated: %s.", err.Error()))
	}
	return r, runs.ReadLog(runDir, record, r)
}

func render(l lang.Lang, record *results.Record, r *recorder) ([]byte, error) {
	var notices []string
	for _, notice := range append(caveats(record, r.header), r.notices...) {
		notices = append(notices, notice.In(l))
	}
	return Render(l, Parts{Files: pageFiles, Page: "page.html", Scripts: []string{"main.js"}}, map[string]any{
		"Algorithm": record.Algorithm.Label, "Setting": describe(l, record, r.header), "Run": record.Run,
		"Notices": notices, "Film": &r.film,
	})
}

func describe(l lang.Lang, record *results.Record, header *eventlog.Header) string {
	reach := lang.Text("given links")
	if header.Range > 0 {
		reach = lang.Text("range %g m", header.Range)
	}
	radio := lang.Text("%s radio", record.Settings.Radio.Model)
	if record.Settings.Radio.Model == "ideal" {
		radio = lang.Text("ideal radio")
	}
	return l.Say("%d nodes, %s, %s, repetition %d", len(header.Names), radio, reach, record.Repetition)
}

func caveats(record *results.Record, header *eventlog.Header) (texts []lang.Message) {
	if record.Status == results.Failed {
		texts = append(texts, lang.Text("This run failed: %s.", record.Error))
	}
	if header.Nominal {
		texts = append(texts, lang.Text("The links drawn are nominal: this radio does not follow the range exactly."))
	}
	return texts
}
