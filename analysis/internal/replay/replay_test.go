package replay

import (
	"bytes"
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/analysis/internal/logtest"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/eventlog"
	"electsim/internal/inspect"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// hostile would run a script, and close any element, if the page took it for markup.
const hostile = `</script></title><img src=x onerror="window.broken=1">&`

// story has three nodes in a row. They elect, node 0 drives away, and the leader crashes.
func story(t testing.TB) []eventlog.Event {
	header := logtest.Header(3)
	header.Range, header.Names[1] = 250, hostile
	return logtest.Parse(t, header, `
		0     move 0 0 0 0 0 12; move 1 200 0 200 0; move 2 400 100 400 100
		0     enter 0; enter 1; enter 2; link 0 1 up; link 1 2 up; neighbour 0 1 up
		10    state 0 electing; send 0 1 vote
		10.1  receive 1 0 vote 10; parent 1 0; send 1 2 vote
		10.2  receive 2 1 vote 10.1; parent 2 1; leader 2 2; send 2 - beat
		10.3  receive 1 2 beat 10.2; leader 1 2; send 1 - beat
		10.4  receive 0 1 beat 10.3; receive 2 1 beat 10.3; leader 0 2; state 0 idle
		12    move 0 0 0 -200 0 20
		14    link 0 1 down
		16    crash 2`)
}

func writeRun(t testing.TB, events []eventlog.Event) string {
	record := results.Record{Algorithm: scenario.Choice{Label: hostile},
		Settings: scenario.DefaultSettings(), Repetition: 1}
	dir := t.TempDir()
	logtest.WriteRun(t, dir, record, events)
	return dir
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	events := story(t)
	whole := Span{To: 20 * time.Second}
	for _, c := range []struct {
		span              Span
		room              int
		sends, receptions int
		notices           string
	}{
		{whole, 9, 4, 5, ""},
		{whole, 8, 4, 2, "Receptions of upkeep messages"},
		{whole, 5, 2, 2, "Upkeep messages"},
		{whole, 3, 2, 1, "Upkeep messages, Messages after 10.200 s"},
		{Span{10250 * time.Millisecond, 10350 * time.Millisecond}, 3, 1, 1, ""},
	} {
		surveyed := &survey{span: c.span}
		logtest.Feed(surveyed, events)
		recorder := newRecorder(surveyed, c.span, c.room)
		logtest.Feed(recorder, events)
		var parts []string
		for _, notice := range recorder.notices {
			parts = append(parts, fmt.Sprint(notice.Args[0]))
		}
		notices := strings.Join(parts, ", ")
		if recorder.Sends.rows != c.sends || recorder.Receptions.rows != c.receptions || notices != c.notices {
			t.Errorf("%+v: got %d sends, %d receptions and %q", c, recorder.Sends.rows, recorder.Receptions.rows, notices)
		}
	}
}

func TestBadInput(t *testing.T) {
	refused := func(dir string, span Span, want string) {
		t.Helper()
		if _, _, err := Make(dir, Options{Span: span}); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	dir := writeRun(t, story(t))
	refused(dir, Span{From: time.Minute}, "nothing to replay from 60s to 20s")
	logtest.WriteRecord(t, dir, &results.Record{Format: 1, Digest: "another"})
	refused(dir, Span{}, "events.jsonl.gz was altered")
	logtest.Must(t, os.Truncate(filepath.Join(dir, results.LogFile), 200))
	refused(dir, Span{}, "events.jsonl.gz is truncated")
	logtest.WriteRecord(t, dir,
		&results.Record{Format: 1, Status: results.Failed, Error: "a panic\nits stack"})
	refused(dir, Span{}, "failed and left no log: a panic")
}

func TestARerunThatDiffersIsNotShown(t *testing.T) {
	events := story(t)
	dir := writeRun(t, events)
	want, _, err := Make(dir, Options{})
	logtest.Must(t, err)
	page, notices, err := Make(dir, Options{
		Rerun: func(_ string, _ *results.Record, _ func(*inspect.Tap), log eventlog.Sink) error {
			logtest.Feed(log, slices.Delete(slices.Clone(events), 12, 20))
			return nil
		},
	})
	logtest.Must(t, err)
	if len(notices) != 1 || !strings.Contains(notices[0].String(), "gives another log") {
		t.Errorf("the notices are %v", notices)
	}
	const film = `<script id="film"`
	if !bytes.Equal(page[bytes.Index(page, []byte(film)):], want[bytes.Index(want, []byte(film)):]) {
		t.Error("the page does not play the stored log")
	}
}

func TestAFeedSaysWhenItIsFull(t *testing.T) {
	header := logtest.Header(1)
	feed := NewFeed(inspect.NewTap(election.Algorithm{}, header.Names), nil)
	feed.Record(&eventlog.Event{Type: eventlog.Begin, Header: header})
	note := eventlog.Event{Type: eventlog.Note, Text: "count"}
	for range maxFeedRows - 1 {
		feed.Record(&note)
	}
	if feed.Full() {
		t.Error("it is full too soon")
	}
	feed.Record(&note)
	if !feed.Full() {
		t.Error("it goes on past its limit")
	}
}

func TestAPageOf120NodesStaysUnder10MB(t *testing.T) {
	// On 500 m every broadcast has some 60 receivers, which fills the page's room for messages.
	side := 2000.0
	if os.Getenv("ELECTSIM_LONG") == "1" {
		side = 560
	}
	page, notices, err := Make(writeRun(t, logtest.Crowd(120, side, 300*time.Second)), Options{})
	logtest.Must(t, err)
	t.Logf("%d bytes on %v m", len(page), side)
	if len(page) >= 10e6 || len(notices) > 0 {
		t.Errorf("%d bytes, with notices %q", len(page), notices)
	}
}

func TestPagesRepeatExactly(t *testing.T) {
	events := logtest.Parse(t, logtest.Header(4), "0 link 0 1 up; link 1 2 up; link 1 3 up")
	first, _, err := Make(writeRun(t, events), Options{})
	logtest.Must(t, err)
	if second, _, err := Make(writeRun(t, events), Options{}); err != nil || !bytes.Equal(first, second) {
		t.Errorf("two pages of one run differ (%v)", err)
	}
}

func TestLayout(t *testing.T) {
	grid := map[[2]int]bool{}
	for id := range 16 {
		if id%4 < 3 {
			grid[[2]int{id, id + 1}] = true
		}
		if id < 12 {
			grid[[2]int{id, id + 4}] = true
		}
	}
	// Node 16 has no link.
	places := layout(17, nil, grid)
	for a := range places {
		for b := range a {
			if distance := cmplx.Abs(places[a] - places[b]); distance < 0.9 || grid[[2]int{b, a}] != (distance < 1.45) {
				t.Errorf("nodes %d and %d of a grid are %.2f apart", b, a, distance)
			}
		}
	}
	if top := places[3] - places[0]; math.Abs(cmplx.Phase(top)) > 0.05 {
		t.Errorf("the grid's first row runs along %v", top)
	}
	ring := layout(4, []int{3, 0, 2, 1}, nil)
	for id, want := range []float64{0, math.Pi, math.Pi / 2 * 3, math.Pi / 2} {
		if cmplx.Abs(ring[id]/complex(cmplx.Abs(ring[id]), 0)-cmplx.Rect(1, want)) > 1e-9 {
			t.Errorf("node %d of a ring is at %v", id, ring[id])
		}
	}
}
