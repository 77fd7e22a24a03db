package vkt_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/campaign/simtest"
	"electsim/internal/eventlog"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

const (
	transcriptMark = "---\n"
	// With one fixed delay, a transcript can be followed on paper.
	transcriptRadio = "radio: {model: ideal, delay: 10ms}\n"
)

// Each file in testdata is a scenario and, below the mark, what the nodes do in it.
func TestTranscripts(t *testing.T) {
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
			got := transcript(runOnce(t, transcriptRadio+scenario))
			if *update {
				if err := os.WriteFile(path, []byte(scenario+transcriptMark+got), 0o644); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got this transcript; if it is right, run with -update:\n%s", got)
			}
		})
	}
}

// transcript has a line for each node that acts at an instant. It leaves heartbeats out.
func transcript(run *simtest.Result) string {
	var text strings.Builder
	last := ""
	for _, event := range run.Events {
		deed := describe(event)
		if deed == "" || event.T < run.Header.Start {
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
		if event.Text == "heartbeat" {
			return ""
		} else if event.Peer == eventlog.Everyone {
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
