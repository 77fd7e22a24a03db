package ns3glue

// A run waits for ns-3 in system calls that Go's scheduler is not told of.
//
// ns-3 mostly answers within microseconds, on the core that asked. A scheduler that knew of the wait would give
// the run's processor to another thread, which then has to be woken and put to sleep again. This saves 7% of a lone
// run, as much of a campaign on an outside broker, and more where jobs outnumber cores (docs/performance.md).
//
// The thread sleeps in the kernel, so it uses no CPU. But Go cannot use its processor meanwhile, nor stop it to
// collect garbage. A call here that blocked for long would thus hold up the whole program, so a long wait is left
// to the ordinary read that follows.

import (
	"io"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// shortRequest fits in any pipe that is empty, as this one is between turns.
	shortRequest = 4096
	// shortWait is the longest wait. Go ends it sooner with a signal if it needs the processor.
	shortWait = 20 * time.Millisecond
)

// requestPipe's Write returns once the reply has come, or is slow to come.
type requestPipe struct {
	file              *os.File
	requests, replies uintptr
}

func newRequestPipe(requests, replies *os.File) io.Writer {
	return requestPipe{requests, requests.Fd(), replies.Fd()}
}

func (p requestPipe) Write(request []byte) (int, error) {
	if len(request) > shortRequest {
		return p.file.Write(request)
	}
	_, _, errno := unix.RawSyscall(unix.SYS_WRITE, p.requests, uintptr(unsafe.Pointer(&request[0])), uintptr(len(request)))
	if errno != 0 {
		return 0, errno
	}
	reply := unix.PollFd{Fd: int32(p.replies), Events: unix.POLLIN}
	timeout := unix.NsecToTimespec(shortWait.Nanoseconds())
	_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&reply)), 1,
		uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return len(request), nil
}
