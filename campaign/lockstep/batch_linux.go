package lockstep

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// scheduleAsBatch keeps a woken thread from preempting the one that woke it, which is about to wait
// anyway. Later threads and ns-3 inherit the policy. A failure costs only time.
func scheduleAsBatch() {
	threads, _ := os.ReadDir("/proc/self/task")
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
			_ = unix.SchedSetAttr(id, &unix.SchedAttr{Policy: unix.SCHED_BATCH, Nice: attr.Nice}, 0)
		}
	}
}
