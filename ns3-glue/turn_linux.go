package ns3glue

// A run waits for ns-3 in system calls that Go's scheduler is not told of.
//
// ns-3 mostly answers within microseconds, on the core that asked. A scheduler that knew of the wait would give
// the run's processor to another thread, and its monitor thread would wake thousands of times a second to do so.
// With ordinary reads, a run of 20 nodes is slower than plain ns-3 (docs/performance.md).
//
// The thread sleeps in the kernel, so it uses no CPU. But Go cannot use its processor meanwhile, and has to interrupt
// it with a signal to collect garbage. TestGoCanInterruptTheWaitForNS3 fails if a release of Go no longer does. A long
// wait is left to the ordinary read that follows, so even then the program would only be slow.
//
// With more runs than processors the wait is always left to Go, which gives the processor to another run.

import (
	"io"
	"os"
	"runtime"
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
	wait              time.Duration
	processors        int64
}

func newRequestPipe(requests, replies *os.File) io.Writer {
	return requestPipe{requests, descriptor(requests), descriptor(replies), shortWait, int64(runtime.GOMAXPROCS(0))}
}

// descriptor is Fd, except that the file stays with Go's poller.
func descriptor(file *os.File) (number uintptr) {
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { number = fd }) // Both fail only for a closed file.
	}
	return number
}

func (p requestPipe) Write(request []byte) (int, error) {
	if len(request) > shortRequest || running.Load() > p.processors {
		return p.file.Write(request)
	}
	_, _, errno := unix.RawSyscall(unix.SYS_WRITE, p.requests, uintptr(unsafe.Pointer(&request[0])), uintptr(len(request)))
	if errno != 0 {
		return 0, errno
	}
	reply := unix.PollFd{Fd: int32(p.replies), Events: unix.POLLIN}
	timeout := unix.NsecToTimespec(p.wait.Nanoseconds())
	_, _, _ = unix.RawSyscall6(unix.SYS_PPOLL, uintptr(unsafe.Pointer(&reply)), 1,
		uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	return len(request), nil
}
