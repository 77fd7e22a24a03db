package trace

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"electsim/internal/lang"
)

// headBytes is how much of a file its format is chosen from.
const headBytes = 256 << 10

// input is one file as UTF-8 text whose lines end in \n.
type input struct {
	*bufio.Reader
	path string
	// head is the start of the text, and whole says whether that is all of it.
	head  string
	whole bool
	// line is the line being read, from 1.
	line  int
	guard *guard
	// table is the layout, if the file is a table.
	table *table
}

// withFile hands a file to read, and adds it to the trace's files.
func (r *reading) withFile(path string, companion bool, read func(*input) error) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return pathError(path, err)
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s: a trace must be an ordinary file, since a copy is kept with the results", path)
	case info.Size() > maxFileBytes:
		return fmt.Errorf("%s: %w", path, errTooLarge)
	}
	raw, err := os.Open(path)
	if err != nil {
		return pathError(path, err)
	}
	defer func() { _ = raw.Close() }()
	hash := sha256.New()
	in, err := newInput(path, io.TeeReader(raw, hash), info.Size())
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	index := len(r.files)
	r.files = append(r.files, file{path: path, companion: companion})
	if err := read(in); err != nil {
		return err
	}
	r.files[index].digest = hex.EncodeToString(hash.Sum(nil))
	return nil
}

func pathError(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: there is no such trace file", path)
	}
	return fmt.Errorf("cannot read the trace: %w", err)
}

func newInput(path string, raw io.Reader, size int64) (*input, error) {
	buffered := bufio.NewReader(raw)
	var content io.Reader = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if content, err = gzip.NewReader(buffered); err != nil {
			return nil, damaged(err)
		}
	}
	g := &guard{text: transform.NewReader(content, unicode.BOMOverride(unicode.UTF8.NewDecoder())), fileBytes: size}
	in := &input{Reader: bufio.NewReaderSize(g, headBytes), path: path, guard: g}
	head, err := in.Peek(headBytes)
	if err != nil && err != io.EOF {
		return nil, err
	}
	in.head, in.whole = string(head), err == io.EOF
	return in, nil
}

func damaged(err error) error { return fmt.Errorf("the file is cut short or damaged: %w", err) }

var errTooLarge = fmt.Errorf("the file holds more than the limit of %d GB", maxFileBytes>>30)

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
	case g.total > maxFileBytes:
		g.failure = errTooLarge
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

// eachLine calls handle with every line that is not blank, trimmed, and puts the place before any error.
func (in *input) eachLine(handle func(line string) error) error {
	for in.line = 1; ; in.line++ {
		line, err := in.ReadString('\n')
		in.guard.record = 0
		if err != nil && err != io.EOF {
			return in.at(err)
		}
		if line = strings.TrimSpace(line); line != "" {
			if err := handle(line); err != nil {
				return in.at(err)
			}
		}
		if err == io.EOF {
			return nil
		}
	}
}

// eachStatement is eachLine without the comments that begin with #.
func (in *input) eachStatement(handle func(line string) error) error {
	return in.eachLine(func(line string) error {
		if line[0] == '#' {
			return nil
		}
		return handle(line)
	})
}

func (in *input) at(err error) error { return fmt.Errorf("%s:%d: %w", in.path, in.line, err) }

func (in *input) fileErrorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", in.path, fmt.Errorf(format, args...))
}

// place names the line being read, for a message that already names the trace.
func (in *input) place() lang.Message { return lang.Text("line %d of %s", in.line, baseName(in.path)) }
