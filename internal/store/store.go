package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"electsim/internal/badinput"
	"electsim/internal/results"
)

// lockPatience is how long to wait for a command that runs another plan, which may be about to end.
// Tests shorten it.
var lockPatience = 3 * time.Second

// Request says what a command wants to store.
type Request struct {
	// Contents lists the results folder itself, and then those of its studies and variations. It is called again
	// each time that the folders are locked, so it may depend on what they hold.
	Contents func() ([]Contents, error)
	// Notify is told of each file and run that is kept under another name. It may be nil.
	Notify func(string)
}

// Store is a results folder, with those inside it, that is open for one command.
type Store struct {
	dir    string
	notify func(string)

	mutex   sync.Mutex
	folders map[string]*Folder
}

// Open makes the folders hold a command's plans, and keeps other plans out until Close.
func Open(ctx context.Context, request Request) (*Store, error) {
	contents, err := request.Contents()
	if err != nil {
		return nil, err
	}
	s := &Store{dir: contents[0].Dir, notify: request.Notify, folders: map[string]*Folder{}}
	if s.notify == nil {
		s.notify = func(string) {}
	}
	// What can be refused is refused before any folder or lock is made.
	for _, want := range contents {
		if _, _, err := want.plan(); err != nil {
			return nil, err
		}
	}
	for giveUp := time.Now().Add(lockPatience); ; time.Sleep(pollInterval) {
		opened, err := s.tryToOpen(ctx, request, contents)
		if opened && err == nil {
			return s, nil
		}
		s.Close()
		if err != nil {
			return nil, err
		}
		if time.Now().After(giveUp) {
			return nil, badinput.Errorf("another command is running other settings or another build in %s; "+
				"wait for it, or choose another --out", s.dir)
		}
	}
}

// tryToOpen returns false if it would take a plan or runs away from a command that is at work.
func (s *Store) tryToOpen(ctx context.Context, request Request, contents []Contents) (opened bool, err error) {
	alone := true
	for i, want := range contents {
		// The folder of a new study is not made yet, since the command may still be refused.
		if i > 0 && !exists(filepath.Join(want.Dir, lockFile)) {
			continue
		}
		exclusive, err := s.Folder(want.Dir).lock(ctx)
		if err != nil {
			return false, err
		}
		alone = alone && exclusive
	}
	if !alone {
		// Two commands that each kept some folder to themselves would wait for each other.
		if err := s.share(ctx); err != nil {
			return false, err
		}
	}
	if contents, err = request.Contents(); err != nil {
		return false, err
	}
	if !alone {
		if disturbs, err := disturbsOthers(contents); disturbs || err != nil {
			return false, err
		}
	}
	return true, s.Update(ctx, request)
}

func disturbsOthers(contents []Contents) (bool, error) {
	for i, want := range contents {
		// No command is at work on a plan that is not there. Whether the folder is due, the others' plans say.
		if _, otherPlan, err := want.plan(); otherPlan && (i == 0 || results.IsFolder(want.Dir)) || err != nil {
			return true, err
		}
	}
	if contents[0].Shard {
		return false, nil
	}
	outdated, err := outdatedRuns(contents)
	return len(outdated) > 0, err
}

// Update stores a request that follows from the first, such as the next stage of a tuning. Every command that shares
// the folder comes to the same one.
func (s *Store) Update(ctx context.Context, request Request) error {
	contents, err := request.Contents()
	if err != nil {
		return err
	}
	for _, want := range contents {
		if _, err := s.Folder(want.Dir).lock(ctx); err != nil {
			return err
		}
	}
	if err := s.store(ctx, request); err != nil {
		return err
	}
	return s.share(ctx)
}

// store changes the folders. The outdated runs leave last, when their copy and the new plans are safe.
func (s *Store) store(ctx context.Context, request Request) error {
	release, err := s.claimFiles(ctx)
	if err != nil {
		return err
	}
	defer release()
	contents, err := request.Contents()
	if err != nil {
		return err
	}
	outdated, err := outdatedRuns(contents)
	if err != nil {
		return err
	}
	var changes []*change
	for _, want := range contents {
		c, _, err := want.plan()
		losesRuns := slices.ContainsFunc(outdated, func(run storedRun) bool { return run.folder == want.Dir })
		if err == nil && losesRuns && want.Plan != nil {
			err = c.remove(results.TableFile)
		}
		if err != nil {
			return err
		}
		changes = append(changes, c)
	}
	keptIn, err := s.keepEarlier(ctx, outdated)
	if err != nil {
		return err
	}
	if err := s.apply(changes...); err != nil {
		return err
	}
	return s.removeOutdated(outdated, keptIn)
}

// claimFiles lets one command at a time change the generated files and their manifests.
func (s *Store) claimFiles(ctx context.Context) (release func(), err error) {
	return s.Folder(s.dir).Claim(ctx, "files", true)
}

func (s *Store) apply(changes ...*change) error {
	changes = slices.DeleteFunc(changes, (*change).isEmpty)
	for _, c := range changes {
		workspace, err := s.Folder(c.dir).workspace()
		if err != nil {
			return err
		}
		c.staging = filepath.Join(workDir, filepath.Base(workspace), "files")
	}
	return apply(changes, (*change).commitInPlace, s.notify)
}

func (s *Store) share(ctx context.Context) error {
	for _, f := range s.folders {
		if err := f.share(ctx); err != nil {
			return err
		}
	}
	return nil
}

// Folder returns the results folder at dir, which is the store's own or lies inside it. It need not exist yet.
func (s *Store) Folder(dir string) *Folder {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	key := filepath.Clean(dir)
	if s.folders[key] == nil {
		s.folders[key] = &Folder{store: s, dir: dir}
	}
	return s.folders[key]
}

// Close lets other plans in. A failure here leaves only temporary files, which the next command removes.
func (s *Store) Close() {
	root := s.Folder(s.dir)
	for _, f := range s.folders {
		if f.work != "" {
			_ = os.RemoveAll(f.work)
		}
		if f != root && f.locked != nil {
			_ = f.locked.Close()
		}
	}
	if root.locked != nil {
		err := root.locked.Unlock()
		last, lockErr := root.locked.TryLock()
		if last && errors.Join(err, lockErr) == nil {
			for _, f := range s.folders {
				f.removeLeftoversIfIdle(f == root)
			}
		}
		_ = root.locked.Close()
	}
	clear(s.folders)
}
