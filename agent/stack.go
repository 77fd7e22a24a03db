package agent

import (
	"regexp"
	"strings"
)

const (
	maxStackFrames = 32
	hostFunctions  = "electsim/agent.(*Host)."
)

// internalCall matches the calls of Go's runtime and of electsim that lie between an algorithm and its panic.
var internalCall = regexp.MustCompile(`^(panic$|runtime[./]|electsim/agent\.(\(\*(Host|node)\)|refuse$))`)

// algorithmFrames keeps the algorithm's part of a goroutine's stack trace, innermost call first.
// It drops arguments and addresses, so that one failure always reads the same.
func algorithmFrames(trace string) string {
	var frames []string
	function := ""
	for line := range strings.SplitSeq(trace, "\n") {
		if !strings.HasPrefix(line, "\t") {
			function = line[:max(strings.LastIndexByte(line, '('), 0)]
			continue
		}
		switch place, _, _ := strings.Cut(line, " +0x"); {
		case strings.HasPrefix(function, hostFunctions) && len(frames) > 0 || len(frames) == maxStackFrames:
			return strings.Join(frames, "\n")
		case !internalCall.MatchString(function):
			frames = append(frames, function+"\n"+place)
		}
	}
	return strings.Join(frames, "\n")
}
