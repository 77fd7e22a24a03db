package cli

import (
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// meter shows progress on standard error: a bar on a terminal, and a line per tenth in a log.
// Notices go through it so that they do not tear the bar.
type meter struct {
	app      *app
	terminal bool

	mutex sync.Mutex
	bar   *progressbar.ProgressBar
	// tenths is the progress that the last line showed, or -1 before the first call.
	tenths int
}

func newMeter(a *app) *meter {
	file, isFile := a.stderr.(*os.File)
	return &meter{app: a, terminal: isFile && term.IsTerminal(int(file.Fd())), tenths: -1}
}

func (m *meter) notify(text string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.bar != nil {
		_ = m.bar.Clear()
	}
	m.app.notef("%s", text)
}

func (m *meter) show(done, total int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if total == 0 || m.tenths < 0 && done == total {
		return
	}
	tenths := 10 * done / total
	if m.terminal {
		// `until` adds runs as it goes.
		if m.bar == nil || m.bar.GetMax() != total {
			m.bar = progressbar.NewOptions(total,
				progressbar.OptionSetWriter(m.app.stderr), progressbar.OptionSetDescription("runs"), progressbar.OptionShowCount(),
				progressbar.OptionClearOnFinish(), progressbar.OptionThrottle(50*time.Millisecond),
				progressbar.OptionSetRenderBlankState(true))
		}
		_ = m.bar.Set(done)
	} else if tenths > m.tenths {
		m.app.notef("%d/%d runs", done, total)
	}
	m.tenths = tenths
}
