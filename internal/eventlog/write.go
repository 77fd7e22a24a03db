package eventlog

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash"
	"io"
	"strconv"
	"time"

	"github.com/klauspost/compress/gzip"
)

// chunkSize is how much text is gathered before it is hashed and zipped.
const chunkSize = 64 << 10

// Writer is a Sink that writes a zipped log. It keeps its first error for Close.
type Writer struct {
	pending        []byte
	zip            *gzip.Writer
	text, fileHash hash.Hash
	err            error
	// last is the time of the latest event.
	last time.Duration
}

// NewWriter begins a log on w.
func NewWriter(w io.Writer) *Writer {
	writer := &Writer{text: sha256.New(), fileHash: sha256.New()}
	writer.zip, writer.err = gzip.NewWriterLevel(io.MultiWriter(w, writer.fileHash), gzip.BestSpeed)
	return writer
}

// Record adds a line.
func (w *Writer) Record(event *Event) {
	if w.err != nil {
		return
	}
	w.last = event.T
	w.pending, w.err = appendLine(w.pending, event)
	if len(w.pending) >= chunkSize {
		w.flush()
	}
}

// EndAt returns the event that ends the log of a run which broke off at some time.
func (w *Writer) EndAt(t time.Duration, outcome string) *Event {
	return &Event{T: max(t, w.last), Type: End, Text: outcome}
}

// Close completes the log, and returns the SHA-256 of its text and of its zipped bytes.
// It leaves the underlying writer open.
func (w *Writer) Close() (digest, fileDigest string, err error) {
	if w.flush(); w.err == nil {
		w.err = w.zip.Close()
	}
	if w.err != nil {
		return "", "", fmt.Errorf("writing the log: %w", w.err)
	}
	return hex.EncodeToString(w.text.Sum(nil)), hex.EncodeToString(w.fileHash.Sum(nil)), nil
}

func (w *Writer) flush() {
	if w.err == nil {
		_, w.err = io.MultiWriter(w.text, w.zip).Write(w.pending)
		w.pending = w.pending[:0]
	}
}

func appendLine(line []byte, event *Event) ([]byte, error) {
	line = strconv.AppendInt(append(line, `{"t":`...), int64(event.T), 10)
	line = append(append(append(line, `,"ev":"`...), event.Type...), '"')
	if event.Type == Begin {
		header, err := json.Marshal(event.Header)
		if err != nil {
			return nil, err
		}
		return append(append(append(line, ','), header[1:]...), '\n'), nil
	}
	layout, known := layouts[event.Type]
	if !known {
		return nil, fmt.Errorf("unknown event %q", event.Type)
	}
	for i := range layout {
		if f := &layout[i]; f.omit == nil || !f.omit(event) {
			line = f.write(append(line, f.prefix...), event)
		}
	}
	return append(line, "}\n"...), nil
}
