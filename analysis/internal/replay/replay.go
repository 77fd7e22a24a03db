// Package replay makes the offline page that plays a run, and lends its drawing to the live page.
package replay

import (
	"context"
	"errors"
	"strings"
	"time"

	"electsim/analysis/internal/runs"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/results"
	"electsim/internal/units"
)

// mostChanges bounds the moves and changes of links and states that a browser is asked to hold.
const mostChanges = 5_000_000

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
	surveyed := &survey{span: span}
	if err := runs.ReadLog(runDir, record, surveyed); err != nil {
		return nil, nil, err
	}
	if span.To = min(span.To, surveyed.end); span.To-span.From < time.Microsecond {
		return nil, nil, badinput.Errorf("there is nothing to replay from %v to %v of a run that lasts %v",
			units.Duration(span.From), units.Duration(span.To), units.Duration(surveyed.end))
	}
	if surveyed.changes > mostChanges {
		return nil, nil, badinput.Errorf("the run in %s has %d moves and changes, and a replay holds %d; end it earlier with --to",
			runDir, surveyed.changes, mostChanges)
	}
	c, err := shoot(runDir, record, surveyed, span, options.Rerun)
	if err != nil {
		return nil, nil, err
	}
	c.placeNodes()
	html, err = render(options.Lang, record, c)
	return html, c.notices, err
}

// shoot films a rerun if that gives the stored log again, and else the stored log.
func shoot(runDir string, record *results.Record, surveyed *survey, span Span, rerun Rerun) (*camera, error) {
	c := newCamera(surveyed, span, mostMessages)
	if rerun != nil {
		err := c.filmRerun(runDir, record, rerun)
		if err == nil || errors.Is(err, context.Canceled) {
			return c, err
		}
		c = newCamera(surveyed, span, mostMessages)
		c.notices = append(c.notices,
			lang.Text("Fields, variables and timers are not shown, because the run could not be repeated: %s.", err.Error()))
	}
	return c, runs.ReadLog(runDir, record, c)
}

func render(l lang.Lang, record *results.Record, c *camera) ([]byte, error) {
	var notices []string
	for _, notice := range append(caveats(record, c.header), c.notices...) {
		notices = append(notices, notice.In(l))
	}
	return Render(l, Parts{Files: pageFiles, Page: "page.html", Scripts: []string{"main.js"}}, map[string]any{
		"Algorithm": record.Algorithm.Label, "Setting": describe(l, record, c.header), "Run": record.Run,
		"Notices": notices, "Film": &c.film,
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
