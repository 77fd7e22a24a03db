package cli_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"electsim/cli"
	"electsim/internal/digest"
	"electsim/internal/results"
)

// TestNoSequenceOfCommandsLosesAByte plays random commands, edits, rebuilds and kills on one results folder. After
// each step, all that the user wrote and every finished run must still be somewhere in it.
func TestNoSequenceOfCommandsLosesAByte(t *testing.T) {
	seeds, steps := 1, 30
	if os.Getenv("ELECTSIM_LONG") != "" {
		seeds, steps = 20, 60
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := newSequence(t, uint64(seed))
			actions := []func(){s.run, s.run, s.report, s.edit, s.edit, s.addNote, s.rebuild, s.kill, s.kill, s.refuse}
			s.run()
			for step := range steps {
				// Every action comes once in each shuffle.
				if step%len(actions) == 0 {
					s.random.Shuffle(len(actions), func(i, j int) { actions[i], actions[j] = actions[j], actions[i] })
				}
				actions[step%len(actions)]()
				s.check()
			}
			// Whatever has happened, the next command ends as it would in a new folder.
			s.must(s.command(t.Context(), "run", s.scenario(0), "--no-report", "--out", s.out))
			fresh := t.TempDir()
			s.must(s.command(t.Context(), "run", s.scenario(0), "--no-report", "--out", fresh))
			if s.check(); s.read(s.out)[results.TableFile] != s.read(fresh)[results.TableFile] {
				t.Errorf("the table is not that of a new folder, after:\n%s", s.story)
			}
		})
	}
}

const sequenceBase = "algorithms: [flooding]\nrepetitions: 2\nduration: 8s\nradio: {model: ideal}\n" +
	"report: {metrics: [messages]}\n"

var sequenceScenarios = []string{
	sequenceBase + "topology: {shape: line}\nnodes: 3\n",
	sequenceBase + "mobility: {trace: walk.csv}\n",
	sequenceBase + "topology: {shape: line}\nnodes: 3\nstudies: [{name: a}, {name: b, seed: 2}]\n",
	sequenceBase + "topology: {shape: line}\nnodes: 3\nstudies: [{name: c, robustness: [{label: v, set: {seed: 3}}]}]\n",
}

type sequence struct {
	t                 *testing.T
	random            *rand.Rand
	dir, out, program string
	// precious describes, by its digest, each file that must never be gone.
	precious map[string]string
	story    string
}

func newSequence(t *testing.T, seed uint64) *sequence {
	s := &sequence{t: t, random: rand.New(rand.NewPCG(seed, 25)), dir: t.TempDir(), precious: map[string]string{}}
	s.out, s.program = filepath.Join(s.dir, "out"), filepath.Join(s.dir, "electsim")
	self, err := os.Executable()
	s.must(err)
	program, err := os.ReadFile(self)
	s.must(errors.Join(err, os.WriteFile(s.program, program, 0o755)))
	walk := "time,node,x,y\n0,a,0,0\n20,a,9,0\n0,b,100,0\n20,b,100,50\n"
	s.must(os.WriteFile(filepath.Join(s.dir, "walk.csv"), []byte(walk), 0o666))
	for i, text := range sequenceScenarios {
		s.must(os.WriteFile(s.scenario(i), []byte(text), 0o666))
	}
	return s
}

func (s *sequence) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v, after:\n%s", err, s.story)
	}
}

func (s *sequence) scenario(i int) string { return filepath.Join(s.dir, fmt.Sprint(i, ".yaml")) }

// command kills the program when the context ends.
func (s *sequence) command(ctx context.Context, args ...string) error {
	if args[0] == "run" {
		args = append(args, "--broker", "none", "--jobs", "1")
	}
	output, err := exec.CommandContext(ctx, s.program, args...).CombinedOutput()
	s.story += fmt.Sprintf("%q: %v\n", args, err)
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func (s *sequence) runArguments() []string {
	args := []string{"run", s.scenario(s.random.IntN(len(sequenceScenarios))), "--out", s.out, "--no-report"}
	more := [][]string{nil, nil, {"--set", "repetitions=3"}, {"--reuse"}, {"--shard", "1/2"}}
	return append(args, more[s.random.IntN(len(more))]...)
}

func (s *sequence) run() { s.must(s.command(s.t.Context(), s.runArguments()...)) }

func (s *sequence) reportArguments() []string {
	return []string{"report", s.out, "--lang", []string{"en", "fr"}[s.random.IntN(2)]}
}

// report may be refused, where a kill or an edit has left no run to report.
func (s *sequence) report() {
	status := cli.Run(s.t.Context(), s.reportArguments(), io.Discard, io.Discard)
	if s.story += fmt.Sprintln("report:", status); status == 1 {
		s.must(errors.New("the report failed"))
	}
}

// rebuild changes the program's digest.
func (s *sequence) rebuild() {
	file, err := os.OpenFile(s.program, os.O_WRONLY|os.O_APPEND, 0)
	s.must(err)
	_, err = file.WriteString("\n")
	s.must(errors.Join(err, file.Close()))
	s.story += "rebuild\n"
}

// kill ends a command after it has made a random number of changes to the folder.
func (s *sequence) kill() {
	args := s.runArguments()
	if s.random.IntN(3) == 0 {
		args = s.reportArguments()
	}
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	go func(changes int) {
		for last := s.names(); changes > 0 && ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
			if now := s.names(); now != last {
				last, changes = now, changes-1
			}
		}
		cancel()
	}(1 + s.random.IntN(12))
	_ = s.command(ctx, args...) // It may also have ended by itself.
}

func (s *sequence) names() string {
	var names strings.Builder
	_ = filepath.WalkDir(s.out, func(path string, _ fs.DirEntry, _ error) error {
		names.WriteString(path)
		return nil
	})
	return names.String()
}

// refuse gives a command that must be refused, and must change nothing.
func (s *sequence) refuse() {
	args := append(s.runArguments(), "--broker", "none")
	switch s.random.IntN(3) {
	case 0:
		args = append(args, "--set", "radio.loss=7")
	case 1:
		args = append(s.reportArguments(), "--metrics", "nonsense")
	case 2:
		// The last study's folder holds a file of the user's.
		inTheWay := fmt.Sprint("z", len(s.story))
		s.write(filepath.Join(inTheWay, results.TableFile))
		args = append(args, "--set", "studies=[{name: a}, {name: "+inTheWay+"}]")
	}
	before := s.names() + fmt.Sprint(s.read(s.out))
	status := cli.Run(s.t.Context(), args, io.Discard, io.Discard)
	if s.story += fmt.Sprintf("%q: %d\n", args, status); status != 2 || s.names()+fmt.Sprint(s.read(s.out)) != before {
		s.must(errors.New("the command was not refused, or changed the folder"))
	}
}

// edit changes a generated file of a random kind.
func (s *sequence) edit() {
	byBase := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(s.read(s.out))) {
		base := filepath.Base(name)
		if !strings.HasPrefix(name, results.EarlierDir) && slices.Contains([]string{
			results.ScenarioFile, results.TableFile, results.RecordFile, "walk.csv", "chapter.tex", "references.bib",
		}, base) {
			byBase[base] = append(byBase[base], name)
		}
	}
	bases := slices.Sorted(maps.Keys(byBase))
	names := byBase[bases[s.random.IntN(len(bases))]]
	s.write(names[s.random.IntN(len(names))])
}

// addNote puts a file of the user's into a random folder.
func (s *sequence) addNote() {
	names := slices.Sorted(maps.Keys(s.read(s.out)))
	s.write(filepath.Join(filepath.Dir(names[s.random.IntN(len(names))]), "notes.txt"))
}

// write adds a line to a file, and saves it as an editor does.
func (s *sequence) write(name string) {
	path := filepath.Join(s.out, name)
	text, _ := os.ReadFile(path) // It may be new.
	delete(s.precious, digest.Bytes(text))
	text = fmt.Appendf(text, "# mine, %d\n", len(s.story))
	s.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path+"~", text, 0o666),
		os.Rename(path+"~", path)))
	s.precious[digest.Bytes(text)] = "the user's " + name
	s.story += "edit " + name + "\n"
}

// read returns the digests of the files under a folder that are not hidden.
func (s *sequence) read(dir string) map[string]string {
	files := map[string]string{}
	s.must(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains("/"+name, "/.") {
			files[name], err = digest.File(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}

func (s *sequence) check() {
	s.t.Helper()
	files, present := s.read(s.out), map[string]bool{}
	for name, sum := range files {
		present[sum] = true
		log, hasLog := files[filepath.Join(filepath.Dir(name), results.LogFile)]
		if filepath.Base(name) != results.RecordFile || !hasLog {
			continue
		}
		text, err := os.ReadFile(filepath.Join(s.out, name))
		if s.must(err); bytes.Contains(text, []byte(log)) {
			s.precious[sum], s.precious[log] = name, "the log beside "+name
		}
	}
	for sum, what := range s.precious {
		if !present[sum] {
			s.must(errors.New(what + " is gone"))
		}
	}
}
