package scenariofile

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"electsim/internal/mobility"
	"electsim/internal/units"
)

// The scenario in a results folder is the user's text and then a `stored` block, with what else decided the runs.
// Reading it takes the same steps as the first command did, so it gives the same runs whatever keys it uses.

// storedComment comes before the block.
const storedComment = "\n" +
	"# electsim added the block below, so that this file repeats the experiment from its folder.\n" +
	"# `set` and `trace` act as the flags --set and --trace do: they replace keys above.\n"

// stored is the `stored` block.
type stored struct {
	// Name stands for that of the file, which names a scenario that has no `name`.
	Name string `json:"name"`
	// Study leaves the other studies out.
	Study  string      `json:"study"`
	Set    units.List  `json:"set"`
	Trace  units.List  `json:"trace"`
	Copies []traceCopy `json:"copies"`
	// DiscussionFrom is the folder in which the path of a `report.discussion` begins.
	DiscussionFrom string `json:"discussion_from"`
}

// traceCopy says where the folder keeps a trace.
type traceCopy struct {
	// Of has the paths as they were written, in the file or else in a Flag.
	Of   units.List `json:"of"`
	Flag bool       `json:"flag"`
	In   units.List `json:"in"`
}

// origin is how a file was read.
type origin struct {
	// tree is the file without its `stored` block.
	tree *value
	// stored has all the flags. Its copies are the traces that were read, each In the paths where it was found.
	stored stored
}

// readStored takes the `stored` block out of a file, and puts its flags before those of the command.
func (r *reader) readStored(tree *value, overrides Overrides) (*value, fileFlags, error) {
	var block stored
	written := tree.child("stored")
	if written != nil {
		if err := decode(written, "stored", &block); err != nil {
			return nil, fileFlags{}, err
		}
	}
	if len(overrides.Traces) > 0 {
		block.Trace, block.Set = nil, slices.DeleteFunc(block.Set, setsTheWorld)
	}
	r.name, r.copies, r.discussionFrom = cmp.Or(block.Name, r.name), block.Copies, block.DiscussionFrom
	flags := fileFlags{onlyStudy: block.Study}
	if written != nil {
		if err := checkLabel(block.Name, written.placeOf("name")); err != nil {
			return nil, flags, err
		}
		if err := flags.add(Overrides{block.Set, block.Trace}, written.String()+": the stored "); err != nil {
			return nil, flags, err
		}
	}
	r.origin = &origin{tree.without("stored"), stored{
		Name: r.name, Study: block.Study,
		Set: slices.Concat(block.Set, overrides.Sets), Trace: slices.Concat(block.Trace, overrides.Traces),
	}}
	for _, path := range block.Trace {
		r.storedFlags = append(r.storedFlags, "--trace "+path)
	}
	for _, set := range block.Set {
		r.storedFlags = append(r.storedFlags, "--set "+set)
	}
	return r.origin.tree, flags, flags.add(overrides, "")
}

// setsTheWorld reports whether a --set gives a key that --trace replaces.
func setsTheWorld(flag string) bool {
	key, _, _ := strings.Cut(flag, "=")
	path := splitKey(key)
	if len(path) > 2 && sameKey(path[0], "studies") {
		path = path[2:]
	}
	if len(path) > 1 && sameKey(path[0], "sweep") {
		path = path[1:]
	}
	return slices.Contains([]string{"mobility", "topology", "nodes"}, canonical(path[0]))
}

// findTraces returns the spec with the paths at which its traces are to be read. They were written at a place.
func (r *reader) findTraces(spec mobility.Spec, at place) (_ *mobility.Spec, err error) {
	spec.Traces = slices.Clone(spec.Traces)
	if spec.Trace != nil {
		spec.Trace, err = r.findTrace(spec.Trace, at)
	}
	for i := 0; i < len(spec.Traces) && err == nil; i++ {
		spec.Traces[i], err = r.findTrace(spec.Traces[i], at)
	}
	return &spec, err
}

func (r *reader) findTrace(written units.List, at place) (units.List, error) {
	read := traceCopy{Of: written, Flag: at.line == 0, In: written}
	same := func(other traceCopy) bool { return other.Flag == read.Flag && slices.Equal(other.Of, written) }
	// A path in a flag is relative to the working folder, and a flag that was typed now means no copy.
	besideFile := !read.Flag
	if i := slices.IndexFunc(r.copies, same); i >= 0 && !at.typed() {
		read.In, besideFile = r.copies[i].In, true
	}
	if besideFile {
		folder, err := r.folder()
		if err != nil {
			return nil, err
		}
		read.In = relativeTo(folder, mobility.Spec{Trace: read.In}).Trace
	}
	if copies := &r.origin.stored.Copies; !slices.ContainsFunc(*copies, same) {
		*copies = append(*copies, read)
	}
	return slices.Clone(read.In), nil
}

// typed reports whether a place is a flag of this command.
func (p place) typed() bool { return p.line == 0 && strings.HasPrefix(p.source, "--") }

// Stored returns the text that repeats a scenario, flags included, from a file at the given path. If study is not
// empty, it repeats that one alone. copyOf is given the paths that a trace was read from. It returns the paths of the
// copy, relative to that file, or nil if there is none.
func (s *Scenario) Stored(file, study string, copyOf func(paths []string) []string) []byte {
	block := s.origin.stored
	var text strings.Builder
	if !s.origin.tree.has("name") && block.Name != stem(file) && checkLabel(block.Name, place{}) == nil {
		fmt.Fprintf(&text, "  name: %s\n", Flow(block.Name))
	}
	if study = cmp.Or(study, block.Study); study != "" {
		fmt.Fprintf(&text, "  study: %s\n", Flow(study))
	}
	if len(block.Trace) > 0 {
		fmt.Fprintf(&text, "  trace: %s\n", flowList(block.Trace))
	}
	if len(block.Set) > 0 {
		fmt.Fprintf(&text, "  set: %s\n", flowList(block.Set))
	}
	if block.DiscussionFrom != "" {
		if from := relativePath(filepath.Dir(file), block.DiscussionFrom); from != "." {
			fmt.Fprintf(&text, "  discussion_from: %s\n", quote(from))
		}
	}
	heading := "  copies:\n"
	for _, read := range block.Copies {
		if kept := copyOf(read.In); kept != nil {
			fmt.Fprintf(&text, "%s    - {of: %s, flag: %t, in: %s}\n", heading, flowList(read.Of), read.Flag, flowList(kept))
			heading = ""
		}
	}
	if text.Len() == 0 && s.origin.isWhole(s.Text) {
		return s.Text
	}
	if text.Len() == 0 {
		return s.origin.textBeforeBlock(s.Text)
	}
	return slices.Concat(s.origin.textBeforeBlock(s.Text), []byte(storedComment+"stored:\n"+text.String()))
}

// relativePath leads from a folder to an absolute path, or is that path if it cannot.
func relativePath(dir, path string) string {
	dir, _ = filepath.Abs(dir) // If that fails, so does Rel.
	if relative, err := filepath.Rel(dir, path); err == nil {
		return filepath.ToSlash(relative)
	}
	return path
}

// isWhole reports whether a text holds the tree and no more.
func (o *origin) isWhole(text []byte) bool {
	tree, err := readFile("", text)
	return err == nil && tree.flow() == o.tree.flow()
}

// textBeforeBlock is the user's text with its comments, if a block can follow it. That fails for a file that is all
// in braces, for example, whose keys are then written out again.
func (o *origin) textBeforeBlock(text []byte) []byte {
	text, _, _ = transform.Bytes(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), text) // It was read before.
	text, _, _ = bytes.Cut(text, []byte(storedComment))
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	tree, err := readFile("", slices.Concat(text, []byte(storedComment+"stored: {}\n")))
	if err == nil && tree.has("stored") && tree.without("stored").flow() == o.tree.flow() {
		return text
	}
	text = nil
	for _, f := range o.tree.fields {
		text = fmt.Appendf(text, "%s: %s\n", quote(f.key), f.value.flow())
	}
	return text
}

// flow writes a value on one line.
func (v *value) flow() string {
	var parts []string
	switch v.form {
	case scalar:
		return quote(v.text)
	case list:
		for _, item := range v.items {
			parts = append(parts, item.flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case mapping:
		for _, f := range v.fields {
			parts = append(parts, quote(f.key)+": "+f.value.flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "null"
}

// quote leaves a plain word as it is.
func quote(text string) string {
	if strings.ContainsAny(text, "\r\n") || plainWord.MatchString(`"`+text+`"`) {
		return Flow(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func flowList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
