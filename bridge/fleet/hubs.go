package fleet

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"electsim/election"
	"electsim/internal/wire"
)

// hubs spreads runs over a campaign's hubs. On the embedded broker there is up to one for each core, with hosts
// of its own. Runs that shared a connection would keep waking each other's cores. Runs whose steps are
// batched all use the first hub, since larger batches cost less.
type hubs struct {
	// another starts one more hub. It is nil if only one can be used.
	another func(context.Context) (*hub, error)

	mutex sync.Mutex
	all   []*hub
	runs  map[*hub]int
}

func (hs *hubs) open(
	ctx context.Context, setup wire.Setup, digest string, declared election.Declaration, batched bool,
) (wire.Session, error) {
	h, err := hs.take(ctx, batched)
	if err != nil {
		return nil, err
	}
	release := sync.OnceFunc(func() { hs.release(h) })
	s, err := h.open(ctx, setup, digest, declared, batched)
	if err != nil {
		release()
		return nil, err
	}
	return countedSession{s, release}, nil
}

// take counts a run on the first hub if it is batched, and otherwise on the hub that has the fewest.
func (hs *hubs) take(ctx context.Context, batched bool) (*hub, error) {
	hs.mutex.Lock()
	defer hs.mutex.Unlock()
	h := slices.MinFunc(hs.all, func(a, b *hub) int { return cmp.Compare(hs.runs[a], hs.runs[b]) })
	if batched {
		h = hs.all[0]
	} else if hs.runs[h] > 0 && hs.another != nil && len(hs.all) < runtime.GOMAXPROCS(0) {
		var err error
		if h, err = hs.another(ctx); err != nil {
			return nil, err
		}
		hs.all = append(hs.all, h)
	}
	hs.runs[h]++
	return h, nil
}

func (hs *hubs) release(h *hub) {
	hs.mutex.Lock()
	defer hs.mutex.Unlock()
	hs.runs[h]--
}

type countedSession struct {
	wire.Session
	release func()
}

func (s countedSession) Close() {
	s.Session.Close()
	s.release()
}
