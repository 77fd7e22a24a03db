package campaign

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"electsim/internal/results"
)

// workDir holds the claims on runs, and for each command a workspace with its runs that are not whole yet.
const workDir = ".partial"

// workspacePrefix begins the names of this machine's workspaces. On some cluster file systems a lock
// is seen only on the machine that took it, so a free lock says nothing of another machine's work.
func workspacePrefix() string {
	host, _ := os.Hostname() // Machines without a name count as one.
	return portableName(host) + "+"
}

// openWorkspace makes this command's workspace. The caller holds the folder's lock; release frees both.
func (c *Campaign) openWorkspace(lock *flock.Flock) (release func(), err error) {
	parent := filepath.Join(c.Out, workDir)
	err = os.MkdirAll(parent, 0o777)
	if err == nil {
		c.workspace, err = os.MkdirTemp(parent, workspacePrefix())
	}
	if err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	// A failure here leaves only temporary files, which the next command removes.
	return func() {
		_ = os.RemoveAll(c.workspace)
		_ = lock.Unlock()
		exclusively, _ := lock.TryLock()
		if exclusively {
			removeLeftovers(c.Out)
		}
		_ = lock.Close()
	}, nil
}

// removeLeftovers removes what this machine's killed commands left. The caller is its last command in the folder.
func removeLeftovers(out string) {
	parent := filepath.Join(out, workDir)
	entries, _ := os.ReadDir(parent)
	othersAtWork := false
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), workspacePrefix()) {
			_ = os.RemoveAll(filepath.Join(parent, entry.Name()))
		} else if entry.IsDir() {
			othersAtWork = true
		}
	}
	if othersAtWork {
		return
	}
	for _, claim := range entries {
		_ = os.Remove(filepath.Join(parent, claim.Name()))
	}
	_ = os.Remove(parent)
	results.RemoveHalfWritten(out)
}

// claim locks a named piece of work against every other command on the folder. Unless it is told to
// wait, it returns a nil release if another has it.
func (c *Campaign) claim(ctx context.Context, name string, wait bool) (release func(), err error) {
	lock := newLock(filepath.Join(c.Out, workDir, name+".lock"))
	taken, err := lock.TryLock()
	if err == nil && !taken && wait {
		taken, err = lock.TryLockContext(ctx, lockPoll)
	}
	if !taken {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// install renames a whole run into place. A run that was there goes only once the new one has arrived.
func (c *Campaign) install(work, run string) error {
	final, replaced := results.RunDir(c.Out, run), work+".replaced"
	if err := os.Rename(final, replaced); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// A run that is there all the same has just come from a machine that does not see our claim.
	if err := os.Rename(work, final); err != nil && !errors.Is(err, fs.ErrExist) {
		_ = os.Rename(replaced, final)
		return err
	}
	return os.RemoveAll(replaced)
}
