package ns3glue

import (
	"context"
	"sync"
)

// warmPool holds fork servers (src/fork-server.h) between their runs. It never has more of an executable than
// there were runs of it at once.
type warmPool struct {
	mutex sync.Mutex
	// keepers counts the calls of KeepWarm that have not been released.
	keepers int
	// idle has the servers of each executable.
	idle map[string][]*process
}

// KeepWarm makes runs start faster until release is called: each is forked from a process that has already loaded
// ns-3. A user's own program still starts afresh, since it may do anything before it hands over to electsim.
func (p *Program) KeepWarm() (release func()) {
	if p.Digest != "" {
		return func() {}
	}
	p.warm.mutex.Lock()
	defer p.warm.mutex.Unlock()
	if p.warm.keepers++; p.warm.idle == nil {
		p.warm.idle = map[string][]*process{}
	}
	return p.warm.release
}

func (w *warmPool) release() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.keepers--; w.keepers > 0 {
		return
	}
	for _, servers := range w.idle {
		for _, server := range servers {
			server.retire()
		}
	}
	clear(w.idle)
}

// take returns a process for one run. It is a fork server while the pool is kept.
func (w *warmPool) take(ctx context.Context, path string) (p *process, err error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p, kept := w.takeIdle(path)
	if p == nil {
		if p, err = startProcess(path, kept); err != nil {
			return nil, err
		}
	}
	p.unbind = context.AfterFunc(ctx, func() { p.kill(context.Cause(ctx)) })
	return p, nil
}

func (w *warmPool) takeIdle(path string) (server *process, kept bool) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for len(w.idle[path]) > 0 {
		last := len(w.idle[path]) - 1
		server, w.idle[path] = w.idle[path][last], w.idle[path][:last]
		select {
		case <-server.ended:
			server.stop()
		default:
			return server, true
		}
	}
	return nil, w.keepers > 0
}

// put takes back a fork server whose run has closed in the normal way.
func (w *warmPool) put(server *process) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if server.unbind() && w.keepers > 0 {
		w.idle[server.path] = append(w.idle[server.path], server)
	} else {
		server.retire()
	}
}

// retire lets a fork server end by itself, after its last fork. That fork's processor time then counts as the
// command's, which it would not after a kill.
func (p *process) retire() {
	_ = p.ours[0].Close() // the requests
	_ = p.finish()        // its runs are over, so how it ends no longer matters
	p.stop()
}
