package embedded

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

const storePattern = "electsim-broker-%d-"

// newStore makes the folder in which the server keeps its clients' sessions. No message is written there.
func newStore() (path string, remove func(), err error) {
	removeAbandonedStores()
	path, err = os.MkdirTemp("", fmt.Sprintf(storePattern, os.Getpid()))
	return path, func() { _ = os.RemoveAll(path) }, err
}

// removeAbandonedStores clears up after processes that were killed while their broker ran.
func removeAbandonedStores() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		var pid int
		_, err := fmt.Sscanf(entry.Name(), storePattern, &pid)
		if err == nil && pid > 0 && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
}
