// Package trace reads and writes the mobility files of other tools.
//
// A reader per format collects what its files say into a reading. The steps that all formats share
// (time origin, projection, presence, offset) then turn that into a world. The readers get their lines, numbers and
// dates from internal/scan, and the layout of a table from internal/tabular.
package trace

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/digest"
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// Trace is one or more files, read.
type Trace struct {
	// Spec is the one that was asked for, with the presence that the reading chose.
	Spec   mobility.Spec
	Format string
	// Outline is the world with only the nodes' names and LinksGiven.
	Outline *mobility.World
	// Length is when the trace ends, after the offset. It is 0 if the trace describes one instant.
	Length time.Duration
	// Digest stands for the files' content and the nodes' names, wherever the files lie.
	Digest string
	// Notes say which reading was chosen; Warnings say what looks unintended.
	Notes    []string
	Warnings []lang.Message

	source *source
	files  []file
	// knownStill means that the user knows that nothing moves: the format has no motion, or a warning has said so.
	knownStill bool
}

// Load reads the trace that a spec names. Every error is bad input.
func Load(spec mobility.Spec) (*Trace, error) {
	if err := checkSpec(&spec); err != nil {
		return nil, err
	}
	r, err := readAsShown(spec)
	if err != nil {
		return nil, err
	}
	return (&source{reading: r}).newTrace(spec)
}

func checkSpec(spec *mobility.Spec) error {
	if len(spec.Trace) == 0 {
		return badinput.Errorf("mobility.trace: no file is given")
	}
	return cmp.Or(spec.Resolve(), checkUnits(*spec))
}

func (s *source) newTrace(spec mobility.Spec) (*Trace, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.user, s.world = nil, nil
	spec.Presence = s.reading.spec.Presence
	r := s.reading.with(spec)
	world, err := r.world()
	if err != nil {
		return nil, badinput.Mark(err)
	}
	outline := &mobility.World{LinksGiven: world.LinksGiven}
	var content strings.Builder
	for _, f := range r.files {
		content.WriteString(f.digest)
	}
	for _, track := range world.Tracks {
		content.WriteString("\n" + track.Name)
		outline.Tracks = append(outline.Tracks, mobility.Track{Name: track.Name})
	}
	summary := fmt.Sprintf("%s: read as %s, %s", r.name, r.format.title, scan.Count(len(world.Tracks), "node"))
	if r.end > 0 || !r.knownStill {
		summary += " over " + seconds(r.end).String()
	}
	s.world = world
	s.user = &Trace{
		Spec: spec, Format: r.format.name, Outline: outline, Length: r.end,
		Digest: digest.Bytes([]byte(content.String())),
		Notes:  append([]string{summary}, r.notes...), Warnings: r.warnings,
		source: s, files: r.files, knownStill: r.knownStill,
	}
	return s.user, nil
}

// readAsShown reads the files a second time if a date shows that those before it were read in the wrong order.
func readAsShown(spec mobility.Spec) (*reading, error) {
	r, err := readFiles(spec)
	if errors.Is(err, scan.ErrMonthFirst) {
		spec.Dates = mobility.MonthFirst
		r, err = readFiles(spec)
	}
	return r, badinput.Mark(err)
}

func readFiles(spec mobility.Spec) (*reading, error) {
	r := &reading{spec: spec, remarks: remarks{name: nameOf(spec)}, nodes: map[string]*node{},
		dates: scan.DateParser{Order: spec.Dates}}
	paths, err := r.listFiles()
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := r.withFile(path, false, r.readTrace); err != nil {
			return nil, err
		}
	}
	if err := r.reader.finish(); err != nil {
		return nil, err
	}
	if r.degrees {
		r.dropSamplesWithoutFix()
	}
	if r.format.content == recordings && r.useAutoPresence() {
		r.findGaps()
	}
	r.compact()
	return r, nil
}

func (r *reading) readTrace(in *scan.Input) error {
	chosen, err := r.chooseFormat(in)
	if err != nil {
		return err
	}
	if r.reader == nil {
		if err := chosen.checkKeys(r.spec); err != nil {
			return in.FileErrorf("%w", err)
		}
		r.format, r.reader = chosen, chosen.newReader(r)
	} else if chosen.name != r.format.name {
		return in.FileErrorf("this is %s, but %s is %s; the files of one trace have one format",
			chosen.title, r.files[0].path, r.format.title)
	}
	return r.reader.read(in)
}

// nameOf is what messages call a trace.
func nameOf(spec mobility.Spec) string {
	if others := len(spec.Trace) - 1; others > 0 {
		return fmt.Sprintf("%s and %d more", spec.Trace[0], others)
	}
	return spec.Trace[0]
}
