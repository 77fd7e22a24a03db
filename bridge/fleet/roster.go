package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/wire"
)

// digestForm limits a digest to safe characters, since it goes into run.json and into messages.
var digestForm = regexp.MustCompile(`^[A-Za-z0-9._:-]{1,128}$`)

// host is an agent host that answers the hub's calls.
type host struct {
	name, digest string
	algorithms   []election.Declaration
	// binary says that it takes its steps as the records of a batch.
	binary bool
	// unheard counts the beats since its last message.
	unheard int
}

func (h *host) runs(algorithm, digest string) bool {
	return h.digest == digest && slices.ContainsFunc(h.algorithms,
		func(d election.Declaration) bool { return d.Name == algorithm })
}

func blame(host string, err error) error { return fmt.Errorf("agent %s %w", host, err) }

func (h *hub) call() []byte {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return wire.MustEncode(&wire.Message{
		Type: wire.CallMessage, Protocol: wire.Version, Known: slices.Collect(maps.Keys(h.hosts)),
	})
}

// admit adds a host to the roster if its hello is valid. The mutex is held.
func (h *hub) admit(name string, hello *wire.Message, err error) {
	if err == nil && hello.Protocol == wire.Version && hello.Digest == "" && hello.Algorithms == nil {
		return // it answers a call from before it was dropped, and will declare itself at the next
	}
	if err = checkHello(hello, err); err != nil {
		if h.refused[name] == nil {
			h.refused[name] = blame(name, err)
			h.notef("%v; it is not used", h.refused[name])
		}
		return
	}
	h.hosts[name] = &host{
		name: name, digest: hello.Digest, algorithms: hello.Algorithms, binary: hello.Batch == wire.BatchVersion,
	}
	close(h.changed)
	h.changed = make(chan struct{})
}

// checkHello reports a wrong version rather than a decoding error, since another version may well cause one.
func checkHello(hello *wire.Message, decoding error) error {
	if hello.Type == wire.HelloMessage && hello.Protocol != wire.Version {
		return wire.Broke(wire.RuleVersion, "it speaks version %d, and this program speaks %d", hello.Protocol, wire.Version)
	}
	if decoding != nil {
		return decoding
	}
	if !digestForm.MatchString(hello.Digest) {
		return wire.Broke(wire.RuleDeclaration, "its digest must have 1 to 128 letters, digits or signs of ._:-")
	}
	if len(hello.Algorithms) == 0 {
		return wire.Broke(wire.RuleDeclaration, "it declares no algorithm")
	}
	if err := wire.CheckDeclarations(hello.Algorithms); err != nil {
		return wire.Broke(wire.RuleDeclaration, "%v", err)
	}
	return nil
}

// drop takes a host off the roster until its next hello. The mutex is held.
func (h *hub) drop(host *host, why error) {
	delete(h.hosts, host.name)
	// A failed run names the host itself, and the campaign's own hosts leave when it ends.
	if !h.failSessions(host, why) && h.Agents == external {
		h.notef("%v", blame(host.name, why))
	}
}

// failSessions fails the runs that use a host, and reports whether there were any.
func (h *hub) failSessions(host *host, why error) (failed bool) {
	for _, s := range h.sessions {
		if s.share(host.name) != nil {
			s.fail(blame(host.name, why))
			failed = true
		}
	}
	return failed
}

// roster returns the hosts in order of name. The mutex is held.
func (h *hub) roster() []*host {
	return slices.SortedFunc(maps.Values(h.hosts), func(a, b *host) int { return strings.Compare(a.name, b.name) })
}

// awaitHosts waits for the campaign's own hosts. If it has none, it waits for the first external host, and then
// briefly for more.
func (h *hub) awaitHosts(ctx context.Context, own int) (present []*host, err error) {
	var refused []error
	lastEmpty, told := 0, false
	_, err = h.await(ctx, firstHostBeats, func(waited int) bool {
		present, refused = h.roster(), slices.Collect(maps.Values(h.refused))
		if own > 0 {
			return len(present) >= own || waited >= returnBeats
		}
		if len(present)+len(refused) > 0 {
			return waited >= lastEmpty+settleBeats
		}
		lastEmpty = waited
		if waited > 0 && !told {
			told = true
			h.notef("waiting %v for an agent; start one with: %s", firstHostBeats*h.beat, h.agentCommand())
		}
		return false
	})
	switch {
	case err != nil || len(present) > 0:
		return present, err
	case len(refused) > 0:
		return nil, badinput.Errorf("no agent can be used: %w", errors.Join(refused...))
	case own > 0:
		return nil, badinput.Errorf("the broker %v passes no message on; it must allow the topics electsim/#", h.address)
	}
	return nil, badinput.Errorf("no agent answered in %v; start one with: %s", firstHostBeats*h.beat, h.agentCommand())
}

func (h *hub) agentCommand() string {
	command := "electsim agent --broker " + h.address.String()
	if h.Group != "" {
		command += " --group " + h.Group
	}
	return command
}

// open spreads a run over the hosts that have its algorithm from the campaign's program.
func (h *hub) open(
	ctx context.Context, setup wire.Setup, digest string, declared election.Declaration, batched bool,
) (wire.Session, error) {
	var s *session
	var missing error
	told := false
	found, err := h.await(ctx, returnBeats, func(waited int) bool {
		able := slices.DeleteFunc(h.roster(), func(host *host) bool { return !host.runs(setup.Algorithm, digest) })
		if len(able) > 0 {
			// Runs begin at different hosts, so that small ones use them all too.
			first := h.opened % len(able)
			h.opened++
			s = newSession(h, slices.Concat(able[first:], able[:first])[:min(len(able), setup.Nodes)], batched)
			h.sessions[s.id] = s
			return true
		}
		missing = cmp.Or(h.connErr, fmt.Errorf("no agent on %v has %s from the program that the campaign began with",
			h.address, setup.Algorithm))
		if waited > settleBeats && !told {
			told = true
			h.notef("%v; waiting up to %v", missing, returnBeats*h.beat)
		}
		return false
	})
	if !found {
		return nil, cmp.Or(err, fmt.Errorf("%w; %w after %v", missing, ErrGone, returnBeats*h.beat))
	}
	if err := s.begin(ctx, setup, declared); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}
