// Package scan turns a trace's file into lines, XML tokens, numbers and dates, within limits and with line numbers.
package scan

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"electsim/internal/lang"
)

// HeadBytes is how much of a file its format is chosen from.
const HeadBytes = 256 << 10

// Input is one file as UTF-8 text whose lines end in \n.
type Input struct {
	*bufio.Reader
	Path string
	// Head is the start of the text, and Whole says whether that is all of it.
	Head  string
	Whole bool
	// Line is the line being read, from 1.
	Line  int
	guard *guard
}

func NewInput(path string, raw io.Reader, size int64) (*Input, error) {
	buffered := bufio.NewReader(raw)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, damaged(err)
		}
	}
	g := &guard{text: transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder())), fileBytes: size}
	in := &Input{Reader: bufio.NewReaderSize(g, HeadBytes), Path: path, guard: g}
	head, err := in.Peek(HeadBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	in.Head, in.Whole = string(head), err == io.EOF
	return in, nil
}

func damaged(err error) error { return fmt.Errorf("the file is cut short or damaged: %w", err) }

var ErrTooLarge = fmt.Errorf("the file holds more than the limit of %d GB", MaxFileBytes>>30)

// guard enforces the limits on size, and turns \r\n and \r into \n.
type guard struct {
	text      io.Reader
	fileBytes int64
	// total counts all bytes, and record those since the reader last finished a line, row or tag.
	total, record int64
	afterReturn   bool
	// failure is why reading stopped early.
	failure error
}

func (g *guard) Read(buffer []byte) (int, error) {
	if g.failure != nil {
		return 0, g.failure
	}
	n, err := g.text.Read(buffer)
	g.total += int64(n)
	g.record += int64(n)
	switch {
	case g.total > MaxFileBytes:
		g.failure = ErrTooLarge
	case g.total > maxUnzipRatio*g.fileBytes+16<<20:
		g.failure = fmt.Errorf("the file unzips to more than the limit of %d times its size", maxUnzipRatio)
	case g.record > maxRecordBytes:
		g.failure = fmt.Errorf("a line, row or tag is longer than the limit of %d MB", maxRecordBytes>>20)
	case err != nil && err != io.EOF:
		g.failure = damaged(err)
	default:
		return g.joinLineEnds(buffer[:n]), err
	}
	return 0, g.failure
}

func (g *guard) joinLineEnds(text []byte) (length int) {
	if !g.afterReturn && bytes.IndexByte(text, '\r') < 0 {
		return len(text)
	}
	for _, c := range text {
		second := g.afterReturn && c == '\n'
		if g.afterReturn = c == '\r'; g.afterReturn {
			c = '\n'
		}
		if !second {
			text[length] = c
			length++
		}
	}
	return length
}

// EachLine calls handle with every line that is not blank, trimmed, and puts the place before any error.
func (in *Input) EachLine(handle func(line string) error) error {
	for in.Line = 1; ; in.Line++ {
		line, err := in.ReadString('\n')
		in.guard.record = 0
		if err != nil && err != io.EOF {
			return in.At(err)
		}
		if line = strings.TrimSpace(line); line != "" {
			if err := handle(line); err != nil {
				return in.At(err)
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

// EachStatement is EachLine without the comments that begin with #.
func (in *Input) EachStatement(handle func(line string) error) error {
	return in.EachLine(func(line string) error {
		if line[0] == '#' {
			return nil
		}
		return handle(line)
	})
}

// EndRecord says that a row has ended, so that the limit on its length starts again.
func (in *Input) EndRecord() { in.guard.record = 0 }

// At puts the file and line before an error.
func (in *Input) At(err error) error { return fmt.Errorf("%s:%d: %w", in.Path, in.Line, err) }

func (in *Input) FileErrorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.Path, fmt.Errorf(format, args...))
}

// Place names the line being read, for a message that already names the trace.
func (in *Input) Place() lang.Message { return lang.Text("line %d of %s", in.Line, BaseName(in.Path)) }

// BaseName is a file's name without .gz.
func BaseName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".gz") }
