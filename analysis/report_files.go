package analysis

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/folder"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/replay"
	"electsim/analysis/internal/study"
	"electsim/internal/results"
	"electsim/internal/table"
)

// compiled is what pdflatex makes of main.tex. Left beside a new report, the PDF would show old
// numbers, and the others would stop a compilation in another language.
var compiled = []string{"main.pdf", "main.aux", "main.bbl", "main.blg", "main.log"}

// replayedLogBytes bounds the zipped logs that one report reads for its replays.
const replayedLogBytes = 8 << 20

// writeReport makes every file first, so that a failure leaves the earlier report as it was.
func writeReport(s *study.Study, d *document.Document, out string) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	replayPages := startReplays(&workers, d)
	figures := d.Figures()
	drawn := make([]figure.Pictures, len(figures))
	for i, f := range figures {
		workers.Go(func() (err error) {
			drawn[i], err = f.Render()
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}
	pictures := map[string]figure.Pictures{}
	for i, f := range figures {
		pictures[f.Name] = drawn[i]
	}
	files, err := render.Files(d, pictures)
	if err != nil {
		return err
	}
	for i, r := range d.Replays {
		if r.Page != "" {
			files[r.Page] = replayPages[i]
		}
	}
	maps.Copy(files, dataFiles(s))
	return folder.Replace(out, files, compiled...)
}

func dataFiles(s *study.Study) map[string][]byte {
	return map[string][]byte{
		results.TableFile: s.Set.Table(),
		"summary.csv":     []byte(table.CSV(s.Summary())),
		"comparisons.csv": []byte(table.CSV(s.Comparisons())),
	}
}

// startReplays has the workers make the replays' pages. A replay that gets none is told why.
func startReplays(workers *errgroup.Group, d *document.Document) [][]byte {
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
			pages[i], _, err = replay.Page(r.RunDir, replay.Span{})
			if err != nil {
				r.Page, r.Remark = "", "("+err.Error()+")"
			}
			return nil
		})
	}
	return pages
}
