package agent

// This file cuts one goroutine's stack out of the text of all stacks, since Go has no call for it. That
// gives the author of a stuck algorithm the line that it is stuck in, and costs nothing until then.
//
// A new Go could change the text. The failure would then name the node and the time but no line, and
// the test of a stuck algorithm would fail.

import (
	"runtime"
	"strings"
)

const maxDumpBytes = 8 << 20

// goroutineHeading returns the words that begin the calling goroutine's trace, such as "goroutine 7 ".
func goroutineHeading() string {
	buffer := make([]byte, 64)
	heading, _, _ := strings.Cut(string(buffer[:runtime.Stack(buffer, false)]), "[")
	return heading
}

// traceOf returns the stack trace of another goroutine.
func traceOf(heading string) string {
	buffer := make([]byte, maxDumpBytes)
	for trace := range strings.SplitSeq(string(buffer[:runtime.Stack(buffer, true)]), "\n\n") {
		if strings.HasPrefix(trace, heading) {
			return trace
		}
	}
	return ""
}
