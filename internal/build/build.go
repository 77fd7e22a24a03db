// Package build identifies the running program.
package build

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	"electsim/internal/digest"
)

// Version is the release's number.
const Version = "0.3.0"

// Commit returns the commit that the program was built from, or "unknown" where it was built outside a git checkout.
func Commit() string {
	commit, changed := "unknown", ""
	info, _ := debug.ReadBuildInfo()
	for _, setting := range cmp.Or(info, new(debug.BuildInfo)).Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
		if setting.Key == "vcs.modified" && setting.Value == "true" {
			changed = " with uncommitted changes"
		}
	}
	return commit + changed
}

// Executable returns the SHA-256 of the running program, which tells apart any two builds.
var Executable = sync.OnceValues(func() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("finding this program's file: %w", err)
	}
	return digest.File(path)
})
