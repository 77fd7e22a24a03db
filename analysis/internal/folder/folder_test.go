package folder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"electsim/analysis/internal/logtest"
	"electsim/internal/badinput"
	"electsim/internal/results"
)

func listing(t *testing.T, dir string) string {
	var names []string
	logtest.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		names = append(names, name)
		return err
	}))
	return strings.Join(names[1:], " ")
}

func write(t *testing.T, dir, name, text string) {
	logtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

func TestStaleFilesGoAndTheUsersStay(t *testing.T) {
	dir := t.TempDir()
	logtest.Must(t, Replace(dir, map[string][]byte{"main.tex": nil, "figures/old.pdf": nil, "tables/old.tex": nil},
		"main.pdf"))
	for _, name := range []string{"figures/mine.pdf", "notes.txt", "main.pdf"} {
		write(t, dir, name, "")
	}
	logtest.Must(t, Replace(dir, map[string][]byte{"main.tex": nil, "figures/new.pdf": nil}, "main.pdf"))
	if got, want := listing(t, dir), Manifest+" figures figures/mine.pdf figures/new.pdf main.tex notes.txt"; got != want {
		t.Errorf("the folder holds %s, want %s", got, want)
	}
}

func TestAFileOfTheUsersIsNeverReplaced(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "main.tex", "my thesis")
	write(t, dir, "main.pdf", "")
	err := Replace(dir, map[string][]byte{"a.csv": nil, "main.tex": nil}, "main.pdf")
	kept, _ := os.ReadFile(filepath.Join(dir, "main.tex"))
	if !badinput.Is(err) || string(kept) != "my thesis" || listing(t, dir) != "main.pdf main.tex" {
		t.Errorf("got %v, and the folder holds %s", err, listing(t, dir))
	}
}

func TestBadManifestsAreRefused(t *testing.T) {
	dir := t.TempDir()
	for _, text := range []string{"{", `{"format": 1, "files": ["../outside"]}`, `{"format": 2}`} {
		write(t, dir, Manifest, text)
		if err := Replace(dir, nil); !badinput.Is(err) ||
			errors.Is(err, results.ErrNewerFormat) != strings.Contains(text, "2") {
			t.Errorf("%s gives %v", text, err)
		}
	}
}
