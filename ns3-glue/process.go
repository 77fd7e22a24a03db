package ns3glue

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"electsim/ns3-glue/ns3"
)

// The program writes a pulse for every few milliseconds of processor time that it uses. It counts
// as frozen when an answer is due and no pulse comes, so a slow or crowded machine does no harm.
// Silence is counted in checks, not read from a clock, since this process may be suspended too.
const (
	frozenChecks = 20
	// loadingChecks allows for libraries that come from a slow network disk.
	loadingChecks = 80
)

// checkPeriod is a variable so that tests can shorten it.
var checkPeriod = 250 * time.Millisecond

var errFrozen = errors.New("ns-3 is frozen: it neither answers nor uses the processor")

// process is a running program and its pipes.
type process struct {
	// pid is that of its fork server, if it has one.
	pid  int
	ctx  context.Context
	kill context.CancelCauseFunc

	requests io.Writer
	replies  *bufio.Reader
	// ours are the ends of the pipes that this process must close.
	ours []*os.File
	// turns is odd while an answer is due.
	turns, pulses atomic.Int64
	// ended is closed once the process is gone, and exit and output are final.
	ended  chan struct{}
	exit   error
	output tail
}

// A launcher starts the program for one run, with pipes as its descriptors 3 to 5. The program is killed when ctx ends.
// wait returns once it has gone and all its output is written.
type launcher func(ctx context.Context, pipes []*os.File, output io.Writer) (pid int, wait func() error, err error)

func execute(path string) launcher {
	return func(ctx context.Context, pipes []*os.File, output io.Writer) (int, func() error, error) {
		cmd := command(ctx, path, pipes, output)
		if err := cmd.Start(); err != nil {
			return 0, nil, err
		}
		return cmd.Process.Pid, cmd.Wait, nil
	}
}

func command(ctx context.Context, path string, files []*os.File, output io.Writer) *exec.Cmd {
	cmd := exec.CommandContext(ctx, path)
	cmd.ExtraFiles, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = files, output, output, time.Second
	ns3.Confine(cmd)
	return cmd
}

func startProcess(ctx context.Context, launch launcher) (*process, error) {
	// The pipes carry requests, replies and pulses. So a user's program may print what it likes.
	ours, theirs, err := openPipes(3)
	if err != nil {
		return nil, err
	}
	ours[0], theirs[0] = theirs[0], ours[0]
	defer closeAll(theirs)
	p := &process{ours: ours, ended: make(chan struct{})}
	p.ctx, p.kill = context.WithCancelCause(ctx)
	var wait func() error
	if p.pid, wait, err = launch(p.ctx, theirs, &p.output); err != nil {
		p.release()
		return nil, err
	}
	if runtime.GOMAXPROCS(0) == 1 {
		// Fd makes the reads block, which saves the calls of Go's poller. On more processors it would leave some idle.
		ours[1].Fd()
	}
	p.requests, p.replies = ours[0], bufio.NewReaderSize(ours[1], 1<<16)
	go func() {
		p.exit = wait()
		close(p.ended)
	}()
	go p.countPulses(p.ours[2])
	go p.watch(checkPeriod)
	return p, nil
}

func openPipes(count int) (readers, writers []*os.File, err error) {
	for range count {
		reader, writer, err := os.Pipe()
		if err != nil {
			closeAll(slices.Concat(readers, writers))
			return nil, nil, err
		}
		readers, writers = append(readers, reader), append(writers, writer)
	}
	return readers, writers, nil
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close() // Nothing is buffered in a pipe's end.
	}
}

func (p *process) release() {
	p.kill(nil)
	closeAll(p.ours)
}

func (p *process) countPulses(pipe io.Reader) {
	for buffer := make([]byte, 64); ; p.pulses.Add(1) {
		if _, err := pipe.Read(buffer); err != nil {
			return
		}
	}
}

func (p *process) watch(period time.Duration) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	var last int64
	for silent := 0; ; silent++ {
		turns, pulses := p.turns.Load(), p.pulses.Load()
		if turns%2 == 0 || turns+pulses != last {
			last, silent = turns+pulses, 0
		}
		if loading := turns == 1 && pulses == 0; silent >= loadingChecks || silent >= frozenChecks && !loading {
			p.kill(errFrozen)
		}
		select {
		case <-p.ended:
			return
		case <-ticker.C:
		}
	}
}

// exchange sends a request and returns the reply in a new slice.
func (p *process) exchange(request *encoder) ([]byte, error) {
	p.turns.Add(1)
	defer p.turns.Add(1)
	if _, err := p.requests.Write(request.take()); err != nil {
		return nil, p.death()
	}
	var size [sizeBytes]byte
	if _, err := io.ReadFull(p.replies, size[:]); err != nil {
		return nil, p.death()
	}
	reply := make([]byte, binary.NativeEndian.Uint32(size[:]))
	if _, err := io.ReadFull(p.replies, reply); err != nil {
		return nil, p.death()
	}
	return reply, nil
}

// errDied marks a process that ended by itself or was killed by someone else.
var errDied = errors.New("ns-3 died")

// death waits for a process that should not have ended, and says why it did.
func (p *process) death() error {
	<-p.ended
	if cause := context.Cause(p.ctx); cause != nil {
		return cause
	}
	how := "it ended before the run did; a program has to create an ElectsimHelper and call Simulator::Run"
	if p.exit != nil {
		how = p.exit.Error()
	}
	if output := strings.TrimSpace(string(p.output)); output != "" {
		return fmt.Errorf("%w (%s): %s", errDied, how, output)
	}
	return fmt.Errorf("%w (%s)", errDied, how)
}

// endedItself tells an exit or an abort from a signal that came from outside.
func (p *process) endedItself() bool {
	exit, failed := p.exit.(interface{ Sys() any })
	if !failed {
		return true
	}
	status := exit.Sys().(syscall.WaitStatus)
	return status.Exited() || status.Signal() == syscall.SIGABRT
}

// finish waits for a process that has been told to end.
func (p *process) finish() error {
	p.turns.Add(1)
	if <-p.ended; p.exit != nil {
		return p.death()
	}
	return nil
}

// stop ends the process if it still runs, and frees everything.
func (p *process) stop() {
	p.release()
	<-p.ended
}

// tail keeps the end of a program's output, where a crash's cause is.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const most = 1000
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-most, 0):]
	return len(data), nil
}
