package cli

// A trick: while runs on ns-3 are done one at a time, Go gets one processor.
//
// A step passes through a dozen goroutines, one after the other. With a second processor, each hand-over
// wakes a thread that then finds nothing to do. docs/performance.md has the cost.
//
// It can change no result. It would cost time if a run came to have work for two processors at once.

import "runtime"

// useOneProcessor does nothing under Run, whose caller owns the process.
func (a *app) useOneProcessor() (restore func()) {
	if !a.ownsProcess {
		return func() {}
	}
	before := runtime.GOMAXPROCS(1)
	return func() { runtime.GOMAXPROCS(before) }
}
