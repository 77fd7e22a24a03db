package ns3

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"electsim/internal/badinput"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// install lays out empty files as an ns-3 with one Wi-Fi library would, and selects it.
func install(t *testing.T, library string) string {
	prefix := filepath.Join(t.TempDir(), "my [ns-3], built")
	must(t, os.CopyFS(prefix, fstest.MapFS{"include/ns3/wifi-phy.h": {}, library: {}}))
	t.Setenv(PrefixVariable, prefix)
	return prefix
}

func TestTheVersionIsReadFromTheLibrarysName(t *testing.T) {
	for library, want := range map[string]string{
		"lib/libns3.37-wifi-default.so":     "3.37 c++17 libns3.37-core-default.so",
		"lib64/libns3.43-wifi.so":           "3.43 c++20 libns3.43-core.so",
		"lib/libns3.46.1-wifi-optimized.so": "3.46.1 c++23 libns3.46.1-core-optimized.so",
		"lib/libns3-dev-wifi-debug.so":      "3-dev c++23 libns3-dev-core-debug.so",
	} {
		install(t, library)
		found, err := Find()
		must(t, err)
		got := found.Version + " " + found.standard() + " " + filepath.Base(found.libraries([]string{"core"})[0])
		if got != want {
			t.Errorf("%s: %s", library, got)
		}
	}
}

func TestAnUnusableNS3IsBadInput(t *testing.T) {
	for library, want := range map[string]string{
		"lib/libns3.35-wifi.so": "needs 3.37 or later", "lib/other.so": PrefixVariable + " is ",
	} {
		install(t, library)
		if _, err := Find(); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", library, err)
		}
	}
}

func TestUbuntu2204sNS3IsNamedAsTooOld(t *testing.T) {
	prefix := t.TempDir()
	must(t, os.CopyFS(prefix, fstest.MapFS{
		"include/ns3.35/ns3/wifi-phy.h": {}, "lib/x86_64-linux-gnu/libns3.35-wifi.so": {},
	}))
	t.Setenv(PrefixVariable, prefix)
	if _, err := Find(); err == nil || !strings.Contains(err.Error(), "version 3.35") ||
		!strings.Contains(err.Error(), "docker compose up") {
		t.Error(err)
	}
}

// workshop has an empty cache, and a compiler that copies the source and counts its calls.
type workshop struct {
	*Installation
	t   *testing.T
	dir string
}

func newWorkshop(t *testing.T) workshop {
	dir := t.TempDir()
	install(t, "lib/libns3.43-wifi.so")
	script := "#!/bin/sh\necho >>'" + dir +
		"/calls'\necho half >executable\nsleep 0.1\n! grep mistake main.cc && cp main.cc executable\n"
	must(t, os.WriteFile(filepath.Join(dir, "compiler"), []byte(script), 0o755))
	t.Setenv("CXX", filepath.Join(dir, "compiler"))
	t.Setenv("XDG_CACHE_HOME", filepath.Join(dir, "cache"))
	t.Setenv("TMPDIR", dir)
	found, err := Find()
	must(t, err)
	return workshop{found, t, dir}
}

func (w workshop) build(ctx context.Context, source string) (string, error) {
	return w.Compile(ctx, Recipe{
		Name: "test", Sources: fstest.MapFS{"main.cc": {Data: []byte(source)}}, Units: []string{"main.cc"},
	})
}

func (w workshop) expect(source string, calls int) {
	w.t.Helper()
	path, err := w.build(w.t.Context(), source)
	built, _ := os.ReadFile(path)
	log, _ := os.ReadFile(filepath.Join(w.dir, "calls"))
	if err != nil || string(built) != source || len(log) != calls {
		w.t.Errorf("%q became %q after %d compilations, want %d: %v", source, built, len(log), calls, err)
	}
}

func TestAProgramIsCompiledOncePerSourceAndNS3(t *testing.T) {
	w := newWorkshop(t)
	var builders sync.WaitGroup
	for range 6 {
		builders.Go(func() { w.expect("one", 1) })
	}
	builders.Wait()
	w.expect("two", 2)
	w.expect("one", 2)
	must(t, os.WriteFile(w.libraries(nil)[0], []byte("rebuilt"), 0o644))
	w.expect("one", 3)
}

func TestADamagedProgramIsCompiledAgain(t *testing.T) {
	w := newWorkshop(t)
	path, err := w.build(t.Context(), "one")
	must(t, err)
	for i, damage := range []func() error{
		func() error { return os.Truncate(path, 2) },
		func() error { return os.Truncate(path, 0) },
		func() error { return os.WriteFile(path, []byte("eno"), 0o755) },
		func() error { return os.Chmod(path, 0o644) },
		func() error { return os.Remove(path + digestSuffix) },
	} {
		must(t, damage())
		w.expect("one", i+2)
	}
}

func TestAFailedCompilationLeavesNoProgram(t *testing.T) {
	w := newWorkshop(t)
	for range 2 {
		if _, err := w.build(t.Context(), "a mistake"); !errors.Is(err, ErrCompile) ||
			!strings.Contains(err.Error(), "a mistake") {
			t.Errorf("got %v", err)
		}
	}
	if left := glob(w.dir, "cache/electsim/*"); len(left) != 1 || filepath.Ext(left[0]) != ".lock" {
		t.Errorf("left %v", left)
	}
}

func TestOnlyACompilationNeedsACompiler(t *testing.T) {
	w := newWorkshop(t)
	w.expect("one", 1)
	t.Setenv("CXX", "no-such-compiler")
	w.expect("one", 1)
	if _, err := w.build(t.Context(), "two"); !badinput.Is(err) || !strings.Contains(err.Error(), "apt-get install g++") {
		t.Errorf("got %v", err)
	}
}

func TestWithoutACacheAPrivateTemporaryFolderServes(t *testing.T) {
	w := newWorkshop(t)
	t.Setenv("XDG_CACHE_HOME", filepath.Join(w.dir, "compiler", "not a folder"))
	w.expect("one", 1)
	w.expect("one", 1)
	must(t, os.Chmod(glob(w.dir, "electsim-cache-*")[0], 0o777))
	if _, err := w.build(t.Context(), "one"); !badinput.Is(err) || !strings.Contains(err.Error(), "XDG_CACHE_HOME") {
		t.Errorf("got %v", err)
	}
}
