package analysis

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/chapter"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/folder"
	"electsim/analysis/internal/page"
	"electsim/analysis/internal/replay"
	"electsim/internal/results"
	"electsim/internal/table"
)

const pageFile = "report.html"

// compiled is what pdflatex makes of main.tex. Left beside a new report, the PDF would show old
// numbers, and the others would stop a compilation in another language.
var compiled = []string{"main.pdf", "main.aux", "main.bbl", "main.blg", "main.log"}

// replayedLogBytes bounds the zipped logs that one report reads for its replays.
const replayedLogBytes = 8 << 20

// writeReport makes every file first, so that a failure leaves the earlier report as it was.
func writeReport(c *chapter.Chapter, out string) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	replays := c.Replays()
	replayPages := startReplays(&workers, c, replays)
	figures := c.Figures()
	pictures := make([]figure.Pictures, len(figures))
	for i, f := range figures {
		workers.Go(func() (err error) {
			pictures[i], err = f.Render()
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}

	files := textFiles(c, replays)
	for i, r := range replays {
		if r.Page != "" {
			files[r.Page] = replayPages[i]
		}
	}
	svgs := map[string][]byte{}
	for i, f := range figures {
		name := "figures/" + f.Name
		files[name+".pdf"], files[name+".png"], files[name+".svg"] = pictures[i].PDF, pictures[i].PNG, pictures[i].SVG
		files[name+".csv"], svgs[f.Name] = []byte(f.CSV()), pictures[i].SVG
	}
	var err error
	if files[pageFile], err = page.Render(c, svgs, replays); err != nil {
		return err
	}
	return folder.Replace(out, files, compiled...)
}

func textFiles(c *chapter.Chapter, replays []chapter.Replay) map[string][]byte {
	texts := map[string]string{
		"summary.csv":     table.CSV(c.Summary()),
		"comparisons.csv": table.CSV(c.Comparisons()),
		"report.md":       c.Markdown(replays),
		"chapter.tex":     c.LaTeX(),
		"main.tex":        c.Main(),
		"macros.tex":      c.Macros(),
		"references.bib":  c.BibTeX(),
	}
	for _, t := range c.Tables() {
		name := "tables/" + t.Name
		texts[name+".tex"], texts[name+".md"], texts[name+".csv"] = c.TableLaTeX(t), t.Markdown(), t.CSV()
	}
	files := map[string][]byte{results.TableFile: c.Set.Table()}
	for name, text := range texts {
		files[name] = []byte(text)
	}
	return files
}

// startReplays has the workers make the replays' pages. A replay that gets none is told why.
func startReplays(workers *errgroup.Group, c *chapter.Chapter, replays []chapter.Replay) [][]byte {
	pages := make([][]byte, len(replays))
	room := int64(replayedLogBytes)
	for i := range replays {
		r := &replays[i]
		if log, err := os.Stat(filepath.Join(r.Run.Dir, results.LogFile)); err == nil && log.Size() > room {
			r.Page, r.Remark = "", c.Lang.Say("(too long to include: use electsim replay on the run %s)", r.Run.Run)
			continue
		} else if err == nil {
			room -= log.Size()
		}
		workers.Go(func() error {
			var err error
			if pages[i], _, err = replay.Page(r.Run.Dir, replay.Span{}); err != nil {
				r.Page, r.Remark = "", "("+err.Error()+")"
			}
			return nil
		})
	}
	return pages
}
