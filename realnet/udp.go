package realnet

import (
	"context"
	"sync"
	"time"

	"electsim/realnet/internal/namespaces"
)

// building makes parallel runs begin one after another. Their elections would otherwise fall on the
// same instant, and each would make the others late.
var building sync.Mutex

// startUDP gives each node a network namespace. All pairs start blocked, and SetLink must follow the true graph.
func startUDP(ctx context.Context, config Config) (*Radio, error) {
	building.Lock()
	network, err := namespaces.Build(len(config.World.Tracks))
	building.Unlock()
	if err != nil {
		return nil, err
	}
	return newRadio(ctx, config, &filtered{network: network}, network.Sockets), nil
}

// checkUDP builds a network of two nodes, and links them.
func checkUDP(context.Context) (version string, err error) {
	network, err := namespaces.Build(2)
	if err != nil {
		return "", err
	}
	defer func() { _ = network.Close() }()
	for _, conn := range network.Sockets {
		defer func() { _ = conn.Close() }()
	}
	return "", network.Apply([]namespaces.Change{{A: 0, B: 1, Open: true}})
}

// filtered is the medium in which nftables decides who hears whom.
type filtered struct {
	network *namespaces.Network
	changes []namespaces.Change
}

func (f *filtered) setLink(a, b int, open bool) {
	f.changes = append(f.changes, namespaces.Change{A: a, B: b, Open: open})
}

func (f *filtered) commit() error {
	err := f.network.Apply(f.changes)
	f.changes = f.changes[:0]
	return err
}

func (f *filtered) blocks(int, int) bool                  { return false }
func (f *filtered) start(func() time.Duration, *lagMeter) {}
func (f *filtered) close() error                          { return f.network.Close() }
