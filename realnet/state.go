package realnet

// This file lets a device recover from a lost state file, a clock that went back, or a clash of ids.
//
// In each of these cases its neighbours have heard higher numbers from its id than it now uses, and they refuse the
// lower ones as replays. They must go on refusing those, so it is the device that has to catch up:
//
//  1. Each device announces its State every few seconds, and its neighbours keep the highest.
//  2. A neighbour answers an announcement that is behind with a reminder of what it has kept.
//  3. The device raises its State to that, and restarts.
//
// No step lowers a number, so whatever was a replay before is one afterwards. A reminder repeats the random number
// of the process that it answers, so a recorded reminder means nothing to any later process.

import (
	"slices"
	"time"

	"electsim/internal/radio"
	"electsim/realnet/internal/datagram"
)

// State is the counters of a device that must never go back.
type State struct {
	// Starts counts its starts, the present one included.
	Starts int
	// Epoch exceeds every epoch that its link layer has used.
	Epoch uint64
	// Clock also numbers its datagrams.
	Clock time.Duration
}

// Max returns the higher of each counter.
func (s State) Max(other State) State {
	return State{max(s.Starts, other.Starts), max(s.Epoch, other.Epoch), max(s.Clock, other.Clock)}
}

func stateOf(d *datagram.Datagram) State {
	return State{Starts: int(d.Starts), Epoch: d.Epoch, Clock: time.Duration(d.Sequence)}
}

// Announce broadcasts this node's state. Its clock is the inbox's.
func (e *Endpoint) Announce(starts int, epoch uint64) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	state := State{Starts: starts, Epoch: epoch, Clock: time.Duration(e.nextSequence())}
	e.writeState(datagram.Announcement, radio.Everyone, e.process, state)
}

// Reminded returns the highest state that a neighbour has asked this node to reach. It is zero until one does.
func (e *Endpoint) Reminded() State {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.reminded
}

// Clashes returns the ids that two other nodes were heard to share, in the order in which they were found.
func (e *Endpoint) Clashes() []int {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return slices.Clone(e.clashes)
}

func (e *Endpoint) receiveAnnouncement(d *datagram.Datagram) {
	now := e.config.Inbox.now()
	from := e.sender(d.From, now)
	if from == nil {
		e.dropped[noRoom]++
		return
	}
	announced, least := stateOf(d), from.highest
	isNewProcess := d.Tag != from.process
	if isNewProcess {
		least.Starts++
	}
	if announced.Clock <= least.Clock || announced.Starts < least.Starts {
		e.dropped[stale]++
		e.writeState(datagram.Reminder, d.From, d.Tag, least)
		return
	}
	if isNewProcess {
		// After a restart the earlier process never comes back. If it does, two are running.
		if d.Tag == from.earlierProcess && len(e.clashes) < maxSenders && !slices.Contains(e.clashes, d.From) {
			e.clashes = append(e.clashes, d.From)
		}
		from.earlierProcess, from.process = from.process, d.Tag
	}
	from.highest, from.heard = from.highest.Max(announced), now
}

func (e *Endpoint) receiveReminder(d *datagram.Datagram) {
	if d.Tag != e.process {
		e.dropped[stale]++
		return
	}
	e.reminded = e.reminded.Max(stateOf(d))
}

// writeState always broadcasts, since the address that is known for an id may be that of the other node in a clash.
func (e *Endpoint) writeState(t datagram.Type, to int, process int64, s State) {
	e.write(e.codec.Encode(datagram.Datagram{
		Type: t, From: e.config.ID, To: to, Tag: process,
		Sequence: uint64(s.Clock), Starts: uint64(s.Starts), Epoch: s.Epoch,
	}), radio.Everyone)
}
