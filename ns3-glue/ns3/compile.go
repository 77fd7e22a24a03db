package ns3

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"electsim/internal/badinput"
	"electsim/internal/digest"
)

// ErrCompile marks an error that the compiler found in the sources.
var ErrCompile = errors.New("compilation failed")

// Recipe describes a program.
type Recipe struct {
	// Name begins the executable's file name.
	Name string
	// Sources is the folder that the compiler works in and takes headers from.
	Sources fs.FS
	// Units are the files to compile: names in Sources, or absolute paths.
	Units []string
	// Outside is the digest of whatever the units read outside Sources.
	Outside string
	// Modules are the ns-3 modules to link; none means all.
	Modules []string
	Flags   []string
	// Notify, if set, is told before a compilation, which takes a while.
	Notify func(string)
}

// Compiler returns the C++ compiler's path: that of $CXX, or of c++.
func Compiler() (string, error) {
	name := cmp.Or(os.Getenv("CXX"), "c++")
	path, err := exec.LookPath(name)
	if err != nil {
		return "", badinput.Errorf("the C++ compiler %q is not installed; "+
			"on Debian or Ubuntu run `sudo apt-get install g++`, or name another in CXX", name)
	}
	return path, nil
}

// Compile returns the path of a recipe's executable, which it compiles unless a cache has it.
// Finding it there needs neither a compiler nor the right to write.
func (in *Installation) Compile(ctx context.Context, recipe Recipe) (string, error) {
	name, err := in.fileName(recipe)
	if err != nil {
		return "", err
	}
	var problems []error
	for _, cache := range []func() (string, error){userCache, temporaryCache} {
		dir, err := cache()
		if err != nil {
			problems = append(problems, err)
			continue
		}
		path := filepath.Join(dir, name)
		if isWhole(path) {
			return path, nil
		}
		lock := flock.New(path + ".lock")
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			problems = append(problems, err)
			continue
		}
		if !isWhole(path) {
			err = in.compile(ctx, recipe, path)
		}
		return path, errors.Join(err, lock.Unlock())
	}
	return "", cmp.Or(ctx.Err(), badinput.Errorf("no folder can keep the compiled radio; "+
		"set XDG_CACHE_HOME to one that you can write:\n%w", errors.Join(problems...)))
}

func userCache() (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir = filepath.Join(dir, "electsim")
	return dir, os.MkdirAll(dir, 0o755)
}

// temporaryCache serves users with no home or a read-only one, as in a container.
func temporaryCache() (string, error) {
	dir := filepath.Join(os.TempDir(), fmt.Sprint("electsim-cache-", os.Getuid()))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	// Programs are run from this folder, so no other user may be able to write in it.
	if info, err := os.Lstat(dir); err != nil || !private(info) {
		return "", fmt.Errorf("%s is not this user's private folder", dir)
	}
	return dir, nil
}

// digestSuffix names the file beside an executable that holds its digest.
const digestSuffix = ".sha256"

// isWhole tells a usable executable from one that is absent, or that a power cut or a bad copy has damaged.
func isWhole(path string) bool {
	if _, err := exec.LookPath(path); err != nil {
		return false
	}
	found, err := digest.File(path)
	recorded, _ := os.ReadFile(path + digestSuffix)
	return err == nil && found == string(recorded)
}

// fileName changes with anything that would change the executable.
func (in *Installation) fileName(recipe Recipe) (string, error) {
	inputs := fmt.Appendf(nil, "%q %q\n", in.arguments(recipe), recipe.Outside)
	for _, library := range in.libraries(recipe.Modules) {
		info, err := os.Stat(library)
		if err != nil {
			return "", badinput.Errorf("ns-3 under %s lacks a module: %w", in.Prefix, err)
		}
		inputs = fmt.Appendln(inputs, info.Size(), info.ModTime().Unix())
	}
	err := fs.WalkDir(recipe.Sources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(recipe.Sources, path)
		inputs = append(fmt.Appendln(inputs, path, len(text)), text...)
		return err
	})
	return fmt.Sprintf("%s-ns%s-%.8x", recipe.Name, in.Version, sha256.Sum256(inputs)), err
}

func (in *Installation) arguments(recipe Recipe) []string {
	// Fused multiplication would make positions differ between processors.
	arguments := []string{"-std=" + in.standard(), "-O2", "-ffp-contract=off", "-I."}
	// ns-3 has no macro for its version that every installation defines.
	arguments = append(arguments, fmt.Sprint("-DNS3_MINOR=", in.minor))
	if in.Prefix != "/usr" { // Naming the compiler's own folder again breaks its #include_next.
		arguments = append(arguments, "-isystem", filepath.Join(in.Prefix, "include"))
	}
	arguments = append(append(arguments, recipe.Flags...), recipe.Units...)
	arguments = append(append(arguments, keepLibraries...), in.libraries(recipe.Modules)...)
	return append(arguments, "-Xlinker", "-rpath", "-Xlinker", filepath.Dir(in.libraryPattern))
}

// compile builds in a temporary folder, under the caller's lock, and renames the finished executable into place.
func (in *Installation) compile(ctx context.Context, recipe Recipe, path string) error {
	compiler, err := Compiler()
	if err != nil {
		return err
	}
	if recipe.Notify != nil {
		recipe.Notify(fmt.Sprintf("compiling %s for ns-3 %s; this is done once and takes 10 to 30 s",
			recipe.Name, in.Version))
	}
	// A killed build's compiler may still be writing in its own folder, so none is used twice.
	parent := path + ".build"
	defer func() { _ = os.RemoveAll(parent) }()
	work := filepath.Join(parent, fmt.Sprint(time.Now().UnixNano()))
	if err := os.CopyFS(work, recipe.Sources); err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, compiler, append(in.arguments(recipe), "-o", "executable")...)
	cmd.Dir, cmd.Env = work, append(os.Environ(), "TMPDIR="+work)
	Confine(cmd)
	if output, err := cmd.CombinedOutput(); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%s on ns-3 %s: %w (%v):\n%s",
			recipe.Name, in.Version, ErrCompile, err, firstLines(string(output))))
	}
	return store(filepath.Join(work, "executable"), path)
}

// store moves an executable into the cache. Another user may run it, whatever this one's umask.
func store(executable, path string) error {
	sum, err := digest.File(executable)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+digestSuffix, []byte(sum), 0o644); err != nil {
		return err
	}
	if err := errors.Join(os.Chmod(path+digestSuffix, 0o644), os.Chmod(executable, 0o755)); err != nil {
		return err
	}
	return os.Rename(executable, path)
}

// firstLines keeps the start of a compiler's error output, where the cause is.
func firstLines(output string) string {
	const most = 30
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return strings.Join(lines[:min(len(lines), most)], "\n")
}
