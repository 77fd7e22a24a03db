package interrupt

import (
	"os"
	"sync"
)

// finishing is held for reading by the work that Exit waits for.
var finishing sync.RWMutex

// Finish does short work that Exit must not cut off, even if the work around it was abandoned.
func Finish(work func() error) error {
	finishing.RLock()
	defer finishing.RUnlock()
	return work()
}

// Exit ends the process as soon as no call of Finish is under way.
func Exit(status int) {
	finishing.Lock()
	os.Exit(status)
}
