package analysis

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"electsim/analysis/internal/document"
	"electsim/analysis/internal/figure"
	"electsim/analysis/internal/folder"
	"electsim/analysis/internal/render"
	"electsim/analysis/internal/replay"
	"electsim/analysis/internal/wording"
	"electsim/internal/lang"
	"electsim/internal/results"
	"electsim/internal/table"
)

// compiled is what pdflatex makes of main.tex. Left beside a new report, the PDF would show old
// numbers, and the others would stop a compilation in another language.
var compiled = []string{"main.pdf", "main.aux", "main.bbl", "main.blg", "main.log"}

// replayedLogBytes bounds the zipped logs that one report reads for its replays.
const replayedLogBytes = 8 << 20

// writeReport makes every file first, so that a failure leaves the earlier report as it was.
func writeReport(d *document.Document, data map[string][][]string, out string) error {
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
	for name, records := range data {
		files[name] = []byte(table.CSV(records))
	}
	return folder.Replace(out, files, compiled...)
}

// studyData returns the records of a study's CSV files, by the files' names.
func studyData(s *wording.Study) map[string][][]string {
	data := map[string][][]string{
		results.TableFile: records(s.Set.Table()),
		"data.csv":        records(s.Set.Data()),
		"summary.csv":     s.Summary(),
		"comparisons.csv": s.Comparisons(),
		"trends.csv":      s.TrendRecords(),
	}
	if len(s.Variants) > 0 {
		data["robustness.csv"] = s.Robustness(s.Variants)
	}
	return data
}

func records(text []byte) [][]string {
	all, _ := csv.NewReader(bytes.NewReader(text)).ReadAll() // package runs wrote it
	return all
}

const warningsFile = "warnings.csv"

func warningRecords(l lang.Lang, caveats []lang.Message) [][]string {
	all := [][]string{{"code", "text"}}
	for _, caveat := range caveats {
		all = append(all, []string{cmp.Or(caveat.Code, "warning"), strings.ReplaceAll(caveat.In(l), "\u00a0", " ")})
	}
	return all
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
			pages[i], _, err = replay.Make(r.RunDir, replay.Options{Lang: d.Lang})
			if err != nil {
				r.Page, r.Remark = "", "("+err.Error()+")"
			}
			return nil
		})
	}
	return pages
}
