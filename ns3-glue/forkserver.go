package ns3glue

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"
)

// forkServers holds a fork server (src/fork-server.h) for each executable, while some caller keeps them.
type forkServers struct {
	mutex sync.Mutex
	// keepers counts the calls of KeepWarm that have not been released.
	keepers int
	byPath  map[string]*forkServer
}

// KeepWarm makes runs start faster until release is called: each is forked from a process that has already loaded
// ns-3. A user's own program still starts afresh, since it may do anything before it hands over to electsim.
func (p *Program) KeepWarm() (release func()) {
	if p.Digest != "" {
		return func() {}
	}
	p.servers.mutex.Lock()
	defer p.servers.mutex.Unlock()
	if p.servers.keepers++; p.servers.byPath == nil {
		p.servers.byPath = map[string]*forkServer{}
	}
	return p.servers.release
}

func (f *forkServers) release() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.keepers--; f.keepers > 0 {
		return
	}
	for _, server := range f.byPath {
		server.retire()
	}
	clear(f.byPath)
}

// launcher returns the way to start an executable for one run.
func (f *forkServers) launcher(path string) (launcher, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.keepers == 0 {
		return execute(path), nil
	}
	server := f.byPath[path]
	if server != nil && server.alive.Err() == nil {
		return server.fork, nil
	}
	if server != nil {
		server.retire()
	}
	server, err := startForkServer(path)
	if err != nil {
		return nil, err
	}
	f.byPath[path] = server
	return server.fork, nil
}

// forkServer is a process that has loaded ns-3, and forks for each set of pipes that it is sent.
type forkServer struct {
	pid    int
	socket *net.UnixConn
	// alive ends when the server is killed or has gone, and ended is closed once exit and output are final.
	alive  context.Context
	kill   context.CancelFunc
	ended  chan struct{}
	exit   error
	output tail
}

func startForkServer(path string) (*forkServer, error) {
	ours, theirs, err := socketPair()
	if err != nil {
		return nil, err
	}
	defer func() { _ = theirs.Close() }()
	s := &forkServer{socket: ours, ended: make(chan struct{})}
	s.alive, s.kill = context.WithCancel(context.Background())
	cmd := command(s.alive, path, []*os.File{theirs}, &s.output)
	cmd.Args = append(cmd.Args, "--fork-server")
	// The libraries' symbols are then looked up once, and not again in each fork.
	cmd.Env = append(os.Environ(), "LD_BIND_NOW=1")
	if err := cmd.Start(); err != nil {
		s.kill()
		return nil, errors.Join(err, ours.Close())
	}
	s.pid = cmd.Process.Pid
	go func() {
		s.exit = cmd.Wait()
		s.kill()
		close(s.ended)
	}()
	return s, nil
}

func socketPair() (ours *net.UnixConn, theirs *os.File, err error) {
	// The lock keeps a program that is started meanwhile from inheriting the sockets.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	syscall.CloseOnExec(ends[0])
	syscall.CloseOnExec(ends[1])
	file, theirs := os.NewFile(uintptr(ends[0]), "fork server"), os.NewFile(uintptr(ends[1]), "fork server")
	defer func() { _ = file.Close() }()
	conn, err := net.FileConn(file)
	if err != nil {
		return nil, nil, errors.Join(err, theirs.Close())
	}
	return conn.(*net.UnixConn), theirs, nil
}

// fork is a launcher. It does not wait for the server, which may still be loading.
func (s *forkServer) fork(ctx context.Context, pipes []*os.File, output io.Writer) (int, func() error, error) {
	ours, theirs, err := openPipes(2) // for what it prints, and for its status
	if err != nil {
		return 0, nil, err
	}
	defer closeAll(theirs)
	var descriptors []int
	for _, file := range slices.Concat(pipes, theirs) {
		descriptors = append(descriptors, int(file.Fd()))
	}
	// If the server has died, the pipes close with nothing in them, and wait says why.
	_, _, _ = s.socket.WriteMsgUnix([]byte{0}, syscall.UnixRights(descriptors...), nil)
	return s.pid, func() error {
		defer closeAll(ours)
		return s.await(ctx, ours[0], ours[1], output)
	}, nil
}

// await copies a fork's output until it has ended, and kills it if ctx ends first.
func (s *forkServer) await(ctx context.Context, printed, status *os.File, output io.Writer) error {
	var group, ending int32
	// A server that has not forked by the time ctx ends may be frozen, and would hold up every later run.
	stopWaiting := context.AfterFunc(ctx, s.kill)
	err := binary.Read(status, binary.NativeEndian, &group)
	stopWaiting()
	if err != nil {
		s.kill()
		<-s.ended
		_, _ = output.Write(s.output)
		return s.exit
	}
	defer context.AfterFunc(ctx, func() { _ = syscall.Kill(-int(group), syscall.SIGKILL) })()
	_, _ = io.Copy(output, printed)
	if binary.Read(status, binary.NativeEndian, &ending) != nil {
		return forkExit(syscall.SIGKILL) // along with the parent that would have reported it
	}
	if ending == 0 {
		return nil
	}
	return forkExit(ending)
}

// forkExit is what exec.ExitError is for a child of this process.
type forkExit syscall.WaitStatus

func (e forkExit) Sys() any { return syscall.WaitStatus(e) }

func (e forkExit) Error() string {
	status := syscall.WaitStatus(e)
	if status.Signaled() {
		return fmt.Sprint("signal: ", status.Signal())
	}
	return fmt.Sprint("exit status ", status.ExitStatus())
}

// retire lets the server end by itself, after its last fork. The forks' processor time then counts as the command's,
// which it would not after a kill.
func (s *forkServer) retire() {
	_ = s.socket.Close()
	defer time.AfterFunc(time.Second, s.kill).Stop()
	<-s.ended
}
