package store

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const (
	// lockFile is locked in shared mode by every command that runs the folder's plan, and exclusively to change it.
	lockFile = ".lock"
	// workDir holds the claims, and for each command a workspace with its files that are not whole yet.
	workDir = ".partial"
)

// Folder is one results folder of a Store. Its methods may be called from several goroutines.
type Folder struct {
	store *Store
	dir   string
	// locked is nil for a folder that was not in the request.
	locked *flock.Flock

	mutex sync.Mutex
	work  string
}

// lock takes the folder's lock exclusively if it can, and otherwise waits for a share of it.
func (f *Folder) lock(ctx context.Context) (exclusive bool, err error) {
	if f.locked != nil {
		return f.locked.Locked(), nil
	}
	path := filepath.Join(f.dir, lockFile)
	newFolder, newFile := !exists(f.dir), !exists(path)
	if err := os.MkdirAll(f.dir, 0o777); err != nil {
		return false, lockError(f.dir, err)
	}
	f.locked = newLock(path)
	if exclusive, err = f.locked.TryLock(); err == nil && !exclusive {
		return false, f.share(ctx)
	}
	if hasNoLocks(err) {
		f.locked = nil
		if newFile {
			_ = os.Remove(path)
		}
		if newFolder {
			_ = os.Remove(f.dir)
		}
	}
	return exclusive, lockError(f.dir, err)
}

// share takes the lock in shared mode. An exclusive lock becomes a shared one.
func (f *Folder) share(ctx context.Context) error {
	if f.locked == nil {
		return nil
	}
	_, err := f.locked.TryRLockContext(ctx, pollInterval)
	return lockError(f.dir, err)
}

// Claim locks a named piece of work against every other command on the folder. Unless it is told to
// wait, it returns a nil release if another has it.
func (f *Folder) Claim(ctx context.Context, name string, wait bool) (release func(), err error) {
	if _, err := f.workspace(); err != nil {
		return nil, err
	}
	lock := newLock(filepath.Join(f.dir, workDir, name+".lock"))
	taken, err := lock.TryLock()
	if err == nil && !taken && wait {
		taken, err = lock.TryLockContext(ctx, pollInterval)
	}
	if !taken {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// Write replaces generated files, such as a table or a plan that has grown: all of them or none.
func (f *Folder) Write(ctx context.Context, files Files) error {
	release, err := f.store.claimFiles(ctx)
	if err != nil {
		return err
	}
	defer release()
	c, err := newFolderChange(f.dir)
	if err == nil {
		err = c.write(files)
	}
	if err != nil {
		return err
	}
	return f.store.apply(c)
}

// workspacePrefix begins the names of this machine's workspaces. On some cluster file systems a lock
// is seen only on the machine that took it, so a free lock says nothing of another machine's work.
func workspacePrefix() string {
	host, _ := os.Hostname() // Machines without a name count as one.
	return url.PathEscape(host) + "+"
}

// workspace returns this command's temporary folder, which it makes at the first call.
func (f *Folder) workspace() (string, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.work != "" {
		return f.work, nil
	}
	parent := filepath.Join(f.dir, workDir)
	err := os.MkdirAll(parent, 0o777)
	if err == nil {
		f.work, err = os.MkdirTemp(parent, workspacePrefix())
	}
	return f.work, err
}

// removeLeftoversIfIdle first makes sure that no command was given this folder as its own.
func (f *Folder) removeLeftoversIfIdle(knownIdle bool) {
	if !knownIdle && f.locked != nil {
		defer func() { _ = f.locked.Close() }()
		if idle, _ := f.locked.TryLock(); !idle {
			return
		}
	}
	removeLeftovers(f.dir)
}

// removeLeftovers removes what this machine's killed commands left. The caller is its last command in the folder.
func removeLeftovers(dir string) {
	parent := filepath.Join(dir, workDir)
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
}
