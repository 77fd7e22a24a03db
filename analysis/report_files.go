package analysis

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/replay"
	"electsim/internal/results"
	"electsim/internal/store"
)

// replayedLogBytes bounds the zipped logs that one report reads for its replays.
const replayedLogBytes = 8 << 20

// reportFiles makes every file of a report, and writes none.
func reportFiles(d *document.Document, dir string) (store.Report, error) {
	pages := replayPages(d)
	files, err := render.Files(d)
	if err != nil {
		return store.Report{}, err
	}
	for i, r := range d.Replays {
		if r.Page != "" {
			files[r.Page] = pages[i]
		}
	}
	// pdflatex makes these of main.tex. Its old working files would stop a compilation in another language.
	return store.Report{
		Dir: dir, Files: files,
		Compiled: []string{"main.pdf"}, Auxiliary: []string{"main.aux", "main.bbl", "main.blg", "main.log"},
	}, nil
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
