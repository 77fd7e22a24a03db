package analysis

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"electsim/analysis/internal/replay"
	"electsim/internal/badinput"
	"electsim/internal/lang"
	"electsim/internal/results"
)

// ReplayOptions adjusts a replay. The zero value plays the whole run in silence.
type ReplayOptions struct {
	// From and To bound the simulated time that is played. A To of 0 stands for the run's end.
	From, To time.Duration
	// Notify, if set, is told what the page has no room for. The page says so too.
	Notify func(notice string)
	// Lang is the page's language. If it is empty, that of the scenario's report is used.
	Lang string
	// Pick chooses among the runs of a results folder.
	Pick RunPick
	// Rerun, if set, makes the run again, for its messages' fields and its nodes' variables and timers.
	Rerun Rerun
}

// Rerun makes a stored run again.
type Rerun = replay.Rerun

// WriteReplay writes an offline HTML page that plays the run in a folder.
func WriteReplay(runDir, out string, options ReplayOptions) error {
	// This also keeps a slip of the hand from replacing a log or a table.
	if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(out))) {
		return badinput.Errorf("cannot write the replay to %q: its name must end in .html", out)
	}
	runDir, err := findRun(runDir, options.Pick)
	if err != nil {
		return err
	}
	if plan, err := results.ReadPlan(filepath.Join(runDir, "..", "..")); err == nil {
		options.Lang = cmp.Or(options.Lang, plan.Report.Lang)
	}
	page, notices, err := replay.Make(runDir, replay.Options{
		Span: replay.Span{From: options.From, To: options.To},
		Lang: lang.Lang(strings.ToLower(options.Lang)), Rerun: options.Rerun,
	})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(out), 0o777); err != nil {
		return badinput.Errorf("cannot write the replay to %s: %w", out, err)
	}
	if options.Notify != nil {
		for _, notice := range notices {
			options.Notify(notice.String())
		}
	}
	return renameio.WriteFile(out, page, 0o644, renameio.WithTempDir(filepath.Dir(out)))
}
