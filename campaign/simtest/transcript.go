package simtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"electsim/internal/eventlog"
)

const (
	transcriptMark = "---\n"
	// With one fixed delay, a transcript can be followed on paper.
	transcriptSettings = "repetitions: 1\nradio: {model: ideal, delay: 10ms}\n"
)

// Transcripts runs each file in testdata, which holds a scenario and, below the mark, what the nodes do in it.
// With update it writes that part anew. Messages of the hidden kinds are left out.
func Transcripts(t *testing.T, update bool, hidden ...string) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatal("no transcripts:", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			scenario, want, _ := strings.Cut(string(text), transcriptMark)
			got := transcript(Run(t, transcriptSettings+scenario)[0], hidden)
			if update {
				if err := os.WriteFile(path, []byte(scenario+transcriptMark+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got this transcript; if it is right, run with -update:\n%s", got)
			}
		})
	}
}

// transcript has a line for each node that acts at an instant. It leaves out the messages of some kinds.
func transcript(run *Result, hidden []string) string {
	var text strings.Builder
	last := ""
	for _, event := range run.Events {
		deed := describe(event)
		isHidden := event.Type == eventlog.Send && slices.Contains(hidden, event.Text)
		if deed == "" || isHidden || event.T < run.Header.Start {
			continue
		}
		if actor := fmt.Sprintf("\n%7.3f  %d ", event.T.Seconds(), event.Node); actor != last {
			text.WriteString(actor + deed)
			last = actor
		} else {
			text.WriteString(", " + deed)
		}
	}
	return strings.TrimPrefix(text.String(), "\n") + "\n"
}

func describe(event eventlog.Event) string {
	switch event.Type {
	case eventlog.Send:
		if event.Peer == eventlog.Everyone {
			return event.Text + " to all"
		}
		return fmt.Sprintf("%s to %d", event.Text, event.Peer)
	case eventlog.Leader:
		if event.Peer != eventlog.None {
			return fmt.Sprintf("NAMES %d", event.Peer)
		}
	case eventlog.Parent:
		if event.Peer != eventlog.None {
			return fmt.Sprintf("under %d", event.Peer)
		}
	case eventlog.State:
		return event.Text
	case eventlog.Link:
		return fmt.Sprintf("[link to %d %s]", event.Peer, map[bool]string{true: "up", false: "down"}[event.Up])
	case eventlog.Value:
		return fmt.Sprintf("[value %v]", event.Value)
	case eventlog.Crash, eventlog.Restart:
		return fmt.Sprintf("[%s]", event.Type)
	}
	return ""
}
