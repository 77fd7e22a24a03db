// Package lockstep tunes this process for jobs that take turns with ns-3 thousands of times a second.
package lockstep

import "runtime"

// Cores is the number of processors that the program may use, read before Prepare changes it.
var Cores = runtime.GOMAXPROCS(0)

// Prepare changes only how fast the jobs run.
func Prepare(jobs int) {
	// A job waits for ns-3 in a system call. With no processor to spare, Go would take the job's away each time.
	runtime.GOMAXPROCS(max(Cores, jobs+1))
	scheduleAsBatch()
}
