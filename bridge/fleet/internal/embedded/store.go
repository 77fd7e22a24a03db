package embedded

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

const storePattern = "electsim-broker-%d-"

// newStore makes the folder in which the server keeps its clients' sessions. No message is written there.
func newStore() (path string, remove func(), err error) {
	removeAbandonedStores()
	path, err = os.MkdirTemp("", fmt.Sprintf(storePattern, os.Getpid()))
	if err != nil {
		return "", nil, err
	}
	// A killed process cannot clean up, so a shell does it once its input closes, which happens however this process
	// ends. Its own process group keeps Ctrl-C from it.
	cleaner := exec.Command("/bin/sh", "-c", `read -r _; command -p rm -rf -- "$0"`, path)
	cleaner.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cleaner.StdinPipe()
	if err == nil {
		err = cleaner.Start()
	}
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(path))
	}
	return path, func() {
		_ = os.RemoveAll(path)
		_ = input.Close()
		_ = cleaner.Wait()
	}, nil
}

// removeAbandonedStores clears up after processes that were killed together with their cleaner.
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
