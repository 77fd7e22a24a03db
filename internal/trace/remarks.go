package trace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"electsim/internal/lang"
)

// warningCode is that of the warnings that have none of their own.
const warningCode = "trace"

// remarks are what is said about a trace. Notes stay in the terminal; warnings go on into reports, and are translated.
type remarks struct {
	name     string
	notes    []string
	warnings []lang.Message
}

func (r *remarks) errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.name, fmt.Errorf(format, args...))
}

func (r *remarks) notef(format string, args ...any) {
	note := r.name + ": " + fmt.Sprintf(format, args...)
	if !slices.Contains(r.notes, note) {
		r.notes = append(r.notes, note)
	}
}

// warn names the trace without its folder, which a thesis has no use for.
func (r *remarks) warn(text lang.Message) {
	warning := lang.Text("%s: %s", filepath.Base(r.name), text)
	warning.Code = cmp.Or(text.Code, warningCode)
	r.warnings = append(r.warnings, warning)
}

// warnOf gives a warning if the oddity occurred. The tally becomes the text's last argument.
func (r *remarks) warnOf(t tally, text lang.Message) {
	if t.n > 0 {
		text.Args = append(text.Args, t.message())
		r.warn(text)
	}
}

// tally gathers the occurrences of one oddity, so that they make one message.
type tally struct {
	n     int
	first lang.Message
}

func (t *tally) add(where lang.Message) {
	t.n++
	if t.n == 1 {
		t.first = where
	}
}

func (t tally) message() lang.Message {
	if t.n == 1 {
		return t.first
	}
	return lang.Text("%s and %d more", t.first, t.n-1)
}

func (t tally) String() string { return t.message().String() }

func nodeCalled(name string) lang.Message { return lang.Text("node %s", name) }

// seconds spells a time for a message, to the millisecond.
func seconds(t time.Duration) lang.Message {
	_, decimals, _ := strings.Cut(FormatSeconds(t.Round(time.Millisecond)), ".")
	format := fmt.Sprintf("%%.%df s", len(decimals))
	return lang.Message{Format: format, Args: []any{t.Round(time.Millisecond).Seconds()}}
}
