// Package browsertest drives real Chromium in tests of pages.
package browsertest

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Tab is real Chromium. Its test fails if a page asks for anything but itself and its own server, or logs an error.
type Tab struct {
	T   testing.TB
	Ctx context.Context
}

// NewTab starts Chromium, or skips the test where it is not installed.
func NewTab(t testing.TB) *Tab {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	ctx, stopClock := context.WithTimeout(context.Background(), 9*time.Minute)
	// Chromium's sandbox cannot start as root, which containers usually are.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.NoSandbox,
		chromedp.WindowSize(1280, 900))
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var mutex sync.Mutex
	var faults []string
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopClock()
		mutex.Lock()
		defer mutex.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	must(t, chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		switch event := event.(type) {
		case *network.EventRequestWillBeSent:
			if !isOwn(event.Request.URL, event.DocumentURL) {
				faults = append(faults, "the page asked for "+event.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, "the page threw "+event.ExceptionDetails.Exception.Description)
		case *log.EventEntryAdded:
			if event.Entry.Level == log.EntryLevelError {
				faults = append(faults, "the browser logged "+event.Entry.Text)
			}
		}
	}))
	return &Tab{t, ctx}
}

// Do acts, and waits until the page has drawn the result.
func (b *Tab) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.T.Helper()
	must(b.T, chromedp.Do(b.Ctx, actions...))
	Evaluate[float64](b, `new Promise(requestAnimationFrame)`)
}

// Click clicks the first element that a selector matches.
func (b *Tab) Click(selector string) {
	b.T.Helper()
	b.Do(chromedp.Click(chromedp.CSS(selector)))
}

// Expect compares a script's value as text.
func (b *Tab) Expect(script, want string) {
	b.T.Helper()
	if got := Evaluate[string](b, "String("+script+")"); got != want {
		b.T.Errorf("%s is %q, want %q", script, got, want)
	}
}

// Evaluate returns a script's value, or that of its promise.
func Evaluate[T any](b *Tab, script string) T {
	b.T.Helper()
	value, err := chromedp.Run(b.Ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.T, err)
	return value
}

// WaitFor returns once a script's value is true.
func (b *Tab) WaitFor(script string) {
	b.T.Helper()
	err := chromedp.Do(b.Ctx, chromedp.Poll[chromedp.Void](script, chromedp.WithPollingTimeout(time.Minute)))
	if err != nil {
		b.T.Fatalf("waiting for %s: %v\nThe page reads:\n%s", script, err, Evaluate[string](b, "document.body.innerText"))
	}
}

// Point is a place in the window, in pixels.
type Point struct{ X, Y float64 }

// Drag presses the mouse at one point, and moves it to another in steps before it lets go.
func (b *Tab) Drag(from, to Point) {
	b.T.Helper()
	const steps = 4
	b.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, from.X, from.Y, chromedp.ButtonLeft,
		chromedp.ClickCount(1)))
	for step := 1.0; step <= steps; step++ {
		x, y := from.X+(to.X-from.X)*step/steps, from.Y+(to.Y-from.Y)*step/steps
		b.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y, chromedp.ButtonLeft))
	}
	b.Do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, to.X, to.Y, chromedp.ButtonLeft,
		chromedp.ClickCount(1)))
}

// Download clicks an element, and returns the path of the file with a name that the page then saves.
func (b *Tab) Download(selector, name string) string {
	b.T.Helper()
	dir := b.T.TempDir()
	_, err := chromedp.CallBrowser(b.Ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir})
	must(b.T, err)
	b.Click(selector)
	path := filepath.Join(dir, name)
	for {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		}
		must(b.T, chromedp.Do(b.Ctx, chromedp.Sleep(20*time.Millisecond)))
	}
}

func isOwn(request, document string) bool {
	page, err := url.Parse(document)
	toItsServer := err == nil && page.Scheme == "http" && strings.HasPrefix(request, "http://"+page.Host+"/")
	return request == document || toItsServer || strings.HasPrefix(request, "data:")
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
