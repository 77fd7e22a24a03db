package device

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/google/renameio/v2"

	"electsim/internal/badinput"
	"electsim/realnet"
)

const (
	stateFormat = 1
	// savePeriod is how old the stored clock may be.
	savePeriod = 10 * time.Second
	// epochsPerSave spares the disk a write at each break of a link.
	epochsPerSave = 1000
)

// state is what a simulated node keeps through a crash, and a real one must therefore store.
type state struct {
	Format int `json:"electsim_node_state"`
	// Starts is the next Env.Incarnation.
	Starts int `json:"starts"`
	// Epoch exceeds every epoch that the link layer has used.
	Epoch uint64 `json:"epoch"`
	// Clock is Env.Now at the last save. That never goes back, and numbers the datagrams too.
	Clock time.Duration `json:"clock"`
	// Saved is Env.Saved.
	Saved []byte `json:"saved,omitempty"`
}

// storage keeps a node's state in a file, and its clock.
type storage struct {
	path  string
	state state
	// origin is what the clock read, in nanoseconds, at the time opened.
	origin atomic.Int64
	opened time.Time
}

// openStorage reads the file, which need not exist.
func openStorage(path string) (*storage, error) {
	s := &storage{path: path, opened: time.Now()}
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.state.Format = stateFormat
	case err != nil:
		return nil, badinput.Errorf("reading the node's state: %w", err)
	case json.Unmarshal(data, &s.state) != nil || s.state.Format != stateFormat || s.state.Starts < 0:
		return nil, badinput.Errorf("%s is not a node's state that this version can read; "+
			"name another file with --state, or remove it to start as a new node", path)
	}
	// The clock is the time since 1970, unless the system's has gone back, as on a Raspberry Pi without network time.
	s.origin.Store(s.opened.UnixNano())
	if s.now() < s.state.Clock {
		s.origin.Store(int64(s.state.Clock + savePeriod))
	}
	return s, nil
}

// now may be called from any goroutine. Setting the system's clock does not move it.
func (s *storage) now() time.Duration { return time.Duration(s.origin.Load()) + time.Since(s.opened) }

// firstEpoch follows the clock too, so that a node whose file was lost is unlikely to repeat an epoch.
func (s *storage) firstEpoch() uint64 { return max(s.state.Epoch, uint64(s.now().Milliseconds())) }

// reserveEpoch returns once no later process can use that epoch.
func (s *storage) reserveEpoch(epoch uint64) error {
	if epoch < s.state.Epoch {
		return nil
	}
	s.state.Epoch = epoch + epochsPerSave
	return s.save()
}

// countStart returns the number of earlier starts.
func (s *storage) countStart() (int, error) {
	s.state.Starts++
	return s.state.Starts - 1, s.save()
}

// keep stores the algorithm's bytes.
func (s *storage) keep(data []byte) error {
	if bytes.Equal(data, s.state.Saved) {
		return nil
	}
	s.state.Saved = data
	return s.save()
}

// raise brings the state up to what the neighbours remember. The next countStart stores it.
func (s *storage) raise(to realnet.State) {
	s.state.Starts = max(s.state.Starts, to.Starts-1) // since countStart adds one
	s.state.Epoch = max(s.state.Epoch, to.Epoch)
	s.origin.Add(int64(max(to.Clock-s.now(), 0)))
}

// save replaces the file whole or not at all, and returns once that would survive a power cut.
func (s *storage) save() error {
	s.state.Clock = s.now()
	data, _ := json.Marshal(s.state) // numbers and bytes only
	folder := filepath.Dir(s.path)
	err := os.MkdirAll(folder, 0o755)
	if err == nil {
		err = renameio.WriteFile(s.path, append(data, '\n'), 0o644, renameio.WithTempDir(folder))
	}
	if err == nil {
		err = syncFolder(folder)
	}
	if err != nil {
		return fmt.Errorf("the node's state cannot be stored in %s (--state names another file): %w", s.path, err)
	}
	return nil
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
