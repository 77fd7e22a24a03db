package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"electsim/cli"
	"electsim/election"
	"electsim/election/vkt"
)

// faulty panics at node 1 as soon as it starts.
type faulty struct {
	election.Base
	env election.Env
}

func (f faulty) Start() {
	if f.env.ID() == 1 {
		panic("planted fault")
	}
}

// follower names node 0 without a word, and notes how many neighbours it has.
type follower struct {
	election.Base
	env election.Env
}

func (f follower) Start() {
	f.env.SetLeader(0)
	f.env.Note("degree", float64(len(f.env.Neighbours())))
}

func followers(name string, promise election.Promise, hops int) election.Algorithm {
	return election.Algorithm{
		Declaration: election.Declaration{Name: name, Promise: promise, Hops: hops, Kinds: []election.Kind{{Name: "none"}}},
		New:         func(env election.Env, _ election.Params) election.Node { return follower{env: env} },
	}
}

var twin = vkt.Variant{
	Name: "twin", Summary: "A copy in all but name.", Base: "vkt",
	New: func(env election.Env, _ election.Params, newBase func(election.Env) vkt.Node) vkt.Node {
		return newBase(env)
	},
}

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"electsim": func() {
		cli.Main(election.Algorithm{
			Declaration: election.Declaration{
				Name: "faulty", Promise: election.Uniqueness, Kinds: []election.Kind{{Name: "none"}},
			},
			New: func(env election.Env, _ election.Params) election.Node { return faulty{env: env} },
		}, followers("near", election.WithinHops, 2), followers("mute", election.Nothing, 0), twin.Algorithm())
	}})
}

// TestScripts plays the transcripts in testdata/script, each in an empty folder.
func TestScripts(t *testing.T) {
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		// The real cache holds the compiled radio.
		Setup: func(env *testscript.Env) error {
			env.Setenv("XDG_CACHE_HOME", cache)
			env.Setenv("ELECTSIM_NS3_PREFIX", os.Getenv("ELECTSIM_NS3_PREFIX"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus, "first": firstMatch},
	})
}

// expectStatus is `status N COMMAND...`.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// firstMatch is `first VARIABLE PATTERN`, for paths that hold a run's name.
func firstMatch(ts *testscript.TestScript, _ bool, args []string) {
	matches, err := filepath.Glob(ts.MkAbs(args[1]))
	if err != nil || len(matches) == 0 {
		ts.Fatalf("nothing matches %s: %v", args[1], err)
	}
	ts.Setenv(args[0], matches[0])
}
