package vkt_test

import (
	"flag"
	"testing"

	"electsim/campaign/simtest"
)

var update = flag.Bool("update", false, "rewrite the transcripts in testdata")

func TestTranscripts(t *testing.T) { simtest.Transcripts(t, *update, "heartbeat") }
