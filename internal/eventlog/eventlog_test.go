package eventlog

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/results"
)

// everyEvent spells format 1. Optional keys and new types of line may be added.
// Any other change needs a new Format.
const everyEvent = `{"t":0,"ev":"begin","format":1,"names":["a","b"],"values":[0,1.5],"start":5,` +
	`"warmup":0,"duration":9,"range":250,"nominal":false,"initiators":[0],"algorithm":"vkt",` +
	`"params":{"max_missed":3},"promise":"best","criterion":"value","kinds":[{"name":"ack"}]}
{"t":0,"ev":"move","node":0,"at":[1,2.5,0],"toward":[-3,4,0.001],"until":7}
{"t":0,"ev":"enter","node":1}
{"t":0,"ev":"link","node":0,"peer":1,"up":true}
{"t":1,"ev":"neighbour","node":1,"peer":0,"up":false}
{"t":5,"ev":"start"}
{"t":5,"ev":"send","node":0,"to":1,"kind":"ack","bytes":9}
{"t":5,"ev":"send","node":0,"kind":"ack","bytes":1}
{"t":6,"ev":"receive","node":1,"from":0,"kind":"ack","sent":5}
{"t":6,"ev":"leader","node":0,"leader":1}
{"t":6,"ev":"leader","node":0,"leader":null}
{"t":6,"ev":"timer","node":1,"name":"wait","after":3,"input":2}
{"t":6,"ev":"send","node":0,"kind":"ack","bytes":1,"on":"wait"}
{"t":6,"ev":"leader","node":0,"leader":0,"on":"wait"}
{"t":6,"ev":"parent","node":1,"parent":0}
{"t":6,"ev":"parent","node":1,"parent":null}
{"t":6,"ev":"state","node":1,"state":"a \"b\"\\"}
{"t":6,"ev":"note","node":1,"key":"été","value":"-Inf"}
{"t":7,"ev":"value","node":1,"value":-0.25}
{"t":7,"ev":"merit","node":1,"value":-2.5}
{"t":7,"ev":"packet","node":0,"to":1}
{"t":7,"ev":"packet","node":1,"to":null}
{"t":7,"ev":"arrival","node":1,"from":0,"sent":7}
{"t":7,"ev":"crash","node":1}
{"t":7,"ev":"restart","node":1}
{"t":8,"ev":"crash","node":1,"cause":"battery"}
{"t":8,"ev":"leave","node":1}
{"t":9,"ev":"frames","frames":4,"hello_frames":3,"bytes":2,"background_frames":1}
{"t":9,"ev":"losses","range":1,"collision":2,"queue":3,"retries":4,"injected":5}
{"t":9,"ev":"energy","joules":0.125}
{"t":9,"ev":"drawn","node":1,"joules":0.125}
{"t":9,"ev":"end","outcome":"complete"}
`

type sinkFunc func(*Event)

func (f sinkFunc) Record(event *Event) { f(event) }

var discard = sinkFunc(func(*Event) {})

func zipped(text string) []byte {
	var file bytes.Buffer
	zip := gzip.NewWriter(&file)
	_, _ = io.WriteString(zip, text)
	_ = zip.Close()
	return file.Bytes()
}

func readBytes(t *testing.T, file []byte, sink Sink) (string, error) {
	path := filepath.Join(t.TempDir(), "events.jsonl.gz")
	if err := os.WriteFile(path, file, 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(path, sink)
}

func TestWhatIsReadIsWrittenBackByteForByte(t *testing.T) {
	var file bytes.Buffer
	writer, types := NewWriter(&file), map[Type]bool{}
	read, err := readBytes(t, zipped(everyEvent), sinkFunc(func(event *Event) {
		types[event.Type] = true
		writer.Record(event)
	}))
	if err != nil {
		t.Fatal(err)
	}
	written, fileDigest, err := writer.Close()
	want := digest.Bytes([]byte(everyEvent))
	if err != nil || read != want || written != want || fileDigest != digest.Bytes(file.Bytes()) {
		t.Errorf("read %s and wrote %s (%v), want %s", read, written, err, want)
	}
	unzipped, err := gzip.NewReader(&file)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(unzipped); err != nil || string(text) != everyEvent {
		t.Errorf("wrote (%v)\n%s", err, text)
	}
	if len(types) != len(layouts)+1 {
		t.Errorf("the sample has only %v", types)
	}
}

func TestAnyTextAndNumberSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		event := Event{
			T: time.Duration(rapid.Int64Min(0).Draw(t, "t")), Type: Note, Text: rapid.String().Draw(t, "key"),
			Value: rapid.OneOf(rapid.Float64(), rapid.Just(math.Inf(1))).Draw(t, "value"),
		}
		line, err := appendLine(nil, &event)
		if err != nil || !json.Valid(line) {
			t.Fatalf("%s is not JSON (%v)", line, err)
		}
		var got Event
		s := scanner{nodes: 1, texts: map[string]string{}}
		if err := s.line(bytes.TrimSuffix(line, []byte("\n")), &got); err != nil || !reflect.DeepEqual(got, event) {
			t.Fatalf("%s reads as %+v (%v)", line, got, err)
		}
	})
}

func TestDamageIsNamed(t *testing.T) {
	edit := func(old, replacement string) []byte { return zipped(strings.Replace(everyEvent, old, replacement, 1)) }
	flipped := zipped(everyEvent)
	flipped[len(flipped)-6] ^= 1
	for want, file := range map[string][]byte{
		"is truncated: it stops before the run's end":          edit(`{"t":9,"ev":"end","outcome":"complete"}`+"\n", ""),
		"is damaged: gzip: invalid header":                     []byte(everyEvent),
		"is damaged: gzip: invalid checksum":                   flipped,
		"is damaged: bufio.Scanner: token too long":            zipped(strings.Repeat(" ", longestLine+1)),
		"was altered: line 1: it is not a":                     edit(`"format":1,`, ""),
		"was altered: line 1: it has 2 names and 1 values":     edit(`[0,1.5]`, `[0]`),
		"was altered: line 3: there is no node 2 among 2":      edit(`"enter","node":1`, `"enter","node":2`),
		"was altered: line 3: expected a whole number":         edit(`"enter","node":1`, `"enter","node":-1`),
		`was altered: line 3: expected ,"node":`:               edit(`"enter","node":1`, `"enter"`),
		`was altered: line 3: unexpected event "begin"`:        edit(`"enter"`, `"begin"`),
		"was altered: line 4: a node is linked to itself":      edit(`"peer":1`, `"peer":0`),
		"was altered: line 6: time goes backwards":             edit(`"t":1,`, `"t":6,`),
		"was altered: line 5: its time is after the run's":     edit(`"t":1,`, `"t":10,`),
		"was altered: line 5: expected a whole number":         edit(`"t":1,`, `"t":9999999999999999999,`),
		"was altered: line 6: expected the end of the line":    edit(`"start"}`, `"start","x":1}`),
		"was altered: line 33: it goes on after the run's end": zipped(everyEvent + everyEvent),
	} {
		if _, err := readBytes(t, file, discard); !badinput.Is(err) ||
			!strings.Contains(err.Error(), "events.jsonl.gz "+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := Read(filepath.Join(t.TempDir(), "gone.gz"), discard); err == nil ||
		!strings.HasSuffix(err.Error(), "gone.gz is missing") {
		t.Errorf("got %v for a missing log", err)
	}
}

func TestEveryTruncationIsNamed(t *testing.T) {
	whole := zipped(everyEvent)
	for length := range whole {
		if _, err := decode(bytes.NewReader(whole[:length]), discard); !errors.Is(err, errTruncated) {
			t.Fatalf("the first %d bytes of the file: %v", length, err)
		}
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	_, err := readBytes(t, zipped(`{"t": 0, "ev": "begin", "format": 2, "names": {"other": "shape"}}`+"\n"), discard)
	if !errors.Is(err, results.ErrNewerFormat) || !strings.Contains(err.Error(), "has format 2") {
		t.Errorf("got %v", err)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, os.ErrDeadlineExceeded }

func TestAFailedWriteIsReportedByClose(t *testing.T) {
	writer := NewWriter(fullDisk{})
	for range 10_000 {
		writer.Record(&Event{Type: Start})
	}
	if _, _, err := writer.Close(); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}

func TestLinesCostNoAllocation(t *testing.T) {
	event, line := Event{Type: Receive, Text: "ack", Sent: time.Second}, make([]byte, 0, 100)
	s := scanner{nodes: 1, texts: map[string]string{}}
	if allocations := testing.AllocsPerRun(100, func() {
		line, _ = appendLine(line[:0], &event)
		if err := s.line(line[:len(line)-1], &event); err != nil {
			t.Fatal(err)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations a line", allocations)
	}
}

// FuzzLine checks that a line is either refused, or means what it means once written again.
func FuzzLine(f *testing.F) {
	for line := range strings.Lines(everyEvent) {
		f.Add([]byte(strings.TrimSpace(line)))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		rewrite := func(line []byte) ([]byte, error) {
			var event Event
			s := scanner{nodes: 2, texts: map[string]string{}}
			if err := s.line(line, &event); err != nil {
				return nil, err
			}
			written, err := appendLine(nil, &event)
			return bytes.TrimSpace(written), err
		}
		once, err := rewrite(line)
		if err != nil {
			return
		}
		if twice, err := rewrite(once); err != nil || !bytes.Equal(once, twice) {
			t.Errorf("%s became %s, then %s (%v)", line, once, twice, err)
		}
	})
}
