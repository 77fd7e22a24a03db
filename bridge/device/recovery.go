package device

import (
	"fmt"
	"time"
)

const (
	// announcePeriod is the time between two announcements of the node's state; see realnet/state.go.
	announcePeriod = 2 * time.Second
	// minRecoveryGap is for two nodes with one id. Each is behind the other in turn, and would restart all the time.
	minRecoveryGap = 10 * time.Second
	// interfacePeriod is the time between two looks at the interface.
	interfacePeriod = time.Second
)

func (d *device) announce() { d.endpoint.Announce(d.storage.state.Starts, d.storage.state.Epoch) }

// recoverState restarts the node if its neighbours remember a later start or clock of its id. They would otherwise
// drop its datagrams as replays, and the algorithms would take its messages for old ones.
func (d *device) recoverState() {
	reminded := d.endpoint.Reminded()
	isBehind := reminded.Starts > d.storage.state.Starts || reminded.Clock > d.storage.now()
	if !isBehind || time.Since(d.lastRecovery) < minRecoveryGap {
		return
	}
	d.lastRecovery = time.Now()
	d.Notify(fmt.Sprintf("the neighbours have heard id %d with a later state: this node's state file was lost, its "+
		"clock went back, or another node has the same id. It catches up, and restarts", d.ID))
	d.switchOff()
	d.storage.raise(reminded)
	d.station = d.newStation() // which begins at the raised epoch
	d.restart()
}

// followInterface says once that the interface cannot be used, and once that it can be again.
func (d *device) followInterface() {
	err := d.endpoint.FollowInterface()
	switch {
	case err != nil && !d.interfaceLost:
		d.Notify(fmt.Sprintf("the node goes on alone until %s is back: %v", d.Interface, err))
	case err == nil && d.interfaceLost:
		d.Notify(fmt.Sprintf("the interface %s is back", d.Interface))
	}
	d.interfaceLost = err != nil
}
