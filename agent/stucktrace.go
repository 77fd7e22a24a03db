package agent

// A trick: one goroutine's stack is cut out of the text of all stacks, since Go has no call for it.
//
// It costs nothing until an algorithm is stuck. It then buys the line that the algorithm is stuck
// in, which is all that its author has to go on.
//
// A new Go could break it by changing the text. The failure would then name node and time but no
// line, which the test of a stuck algorithm notices.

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
