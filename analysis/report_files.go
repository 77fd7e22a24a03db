package analysis

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/folder"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/replay"
	"electsim/internal/results"
)

// compiled is what pdflatex makes of main.tex. Left beside a new report, the PDF would show old
// numbers, and the others would stop a compilation in another language.
var compiled = []string{"main.pdf", "main.aux", "main.bbl", "main.blg", "main.log"}

// replayedLogBytes bounds the zipped logs that one report reads for its replays.
const replayedLogBytes = 8 << 20

// writeReport makes every file first, so that a failure leaves the earlier report as it was.
func writeReport(d *document.Document, out string) error {
	pages := replayPages(d)
	files, err := render.Files(d)
	if err != nil {
		return err
	}
	for i, r := range d.Replays {
		if r.Page != "" {
			files[r.Page] = pages[i]
		}
	}
	return folder.Replace(out, files, compiled...)
}

// replayPages makes the page of each of the document's replays. One that gets none is told why.
func replayPages(d *document.Document) [][]byte {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	pages := make([][]byte, len(d.Replays))
	room := int64(replayedLogBytes)
	for i := range d.Replays {
		r := &d.Replays[i]
		if log, err := os.Stat(filepath.Join(r.RunDir, results.LogFile)); err == nil && log.Size() > room {
			r.Page = ""
			r.Remark = d.Lang.Say("(too long to include: use electsim replay on the run %s)", filepath.Base(r.RunDir))
			continue
		} else if err == nil {
			room -= log.Size()
		}
		workers.Go(func() error {
			var err error
			pages[i], _, err = replay.Make(r.RunDir, replay.Options{Lang: d.Lang})
			if err != nil {
				r.Page, r.Remark = "", "("+err.Error()+")"
			}
			return nil
		})
	}
	_ = workers.Wait() // each worker keeps its error as a remark
	return pages
}
