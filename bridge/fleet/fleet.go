// Package fleet gives each run its agents: in this process, or on hosts behind an MQTT broker.
//
// [Start] starts the embedded broker and the campaign's own hosts, or waits for external hosts. [Fleet.Open] then
// returns the session of one run. This package is the campaign's end of docs/protocol.md:
//
//   - a hub (hub.go) is one connection to the broker, and keeps the list of live hosts (roster.go);
//   - a session (session.go) divides a run's nodes among the hosts, and merges their answers in a fixed order;
//   - exchange.go sends a step again until it is answered, so a lost message changes no result.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"electsim/agent"
	"electsim/bridge/fleet/internal/embedded"
	"electsim/election"
	"electsim/internal/badinput"
	"electsim/internal/broker"
	"electsim/internal/wire"
)

// ErrGone says that the broker or the agents left and did not come back, so no run can go on.
var ErrGone = errors.New("gave up waiting")

const (
	maxHosts = 256
	external = "external"
)

// Options are the command line's choices.
type Options struct {
	// Broker is "embedded", "none" or a URL, and Agents a number or "external".
	Broker, Agents string
	// Group chooses among the external agents on a shared broker.
	Group string
	// Algorithms are this program's own, and Executable is its digest.
	Algorithms []election.Algorithm
	Executable string
	// Notify gets notices for the user. It may be nil.
	Notify func(string)

	// beat is wire.Beat, except in tests that shorten it.
	beat time.Duration
}

func (o Options) notef(format string, args ...any) {
	if o.Notify != nil {
		o.Notify(fmt.Sprintf(format, args...))
	}
}

// Fleet is the agents of one campaign. Its methods may be called concurrently.
type Fleet struct {
	options    Options
	algorithms []election.Algorithm
	// digests names the program whose hosts run an algorithm. One that is not in it runs in this process.
	digests map[string]string
	// hubs is nil without a broker.
	hubs *hubs
	// toldLocal holds the algorithms that the user was told no external agent has.
	toldLocal sync.Map

	embedded *embedded.Broker
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Start brings up whatever the options need, and returns once runs can be opened.
func Start(ctx context.Context, options Options) (*Fleet, error) {
	options.beat = cmp.Or(options.beat, wire.Beat)
	hosts, err := options.ownHosts()
	if err != nil {
		return nil, err
	}
	if err := wire.CheckDeclarations(agent.Declarations(options.Algorithms)); err != nil {
		return nil, badinput.Mark(err)
	}
	// The hubs and hosts outlive ctx, so that after Ctrl-C they still disconnect in order.
	lasting, stop := context.WithCancel(context.WithoutCancel(ctx))
	f := &Fleet{options: options, algorithms: slices.Clone(options.Algorithms), digests: map[string]string{}, stop: stop}
	if options.Broker == "none" {
		return f, nil
	}
	if err := f.connect(ctx, lasting, hosts); err != nil {
		f.Close()
		if ctx.Err() != nil {
			return nil, errors.New("interrupted while waiting for the broker or the agents")
		}
		return nil, err
	}
	return f, nil
}

// ownHosts checks the options and returns how many hosts to start, which is 0 for external ones.
func (o Options) ownHosts() (int, error) {
	if o.Agents == external {
		if o.Broker == "none" {
			return 0, badinput.Errorf("--agents external needs the broker that they are on: give --broker URL")
		}
		return 0, broker.CheckGroup(cmp.Or(o.Group, broker.DefaultGroup))
	}
	hosts, err := strconv.Atoi(o.Agents)
	if err != nil || hosts < 1 || hosts > maxHosts {
		return 0, badinput.Errorf("--agents %q: give a number from 1 to %d, or external", o.Agents, maxHosts)
	}
	if o.Group != "" {
		return 0, badinput.Errorf("--group chooses among external agents: add --agents external")
	}
	return hosts, nil
}

func (f *Fleet) connect(ctx, lasting context.Context, hosts int) error {
	address, err := f.address(hosts > 0)
	if err != nil {
		return err
	}
	first, present, err := f.startHub(ctx, lasting, address, hosts)
	if err != nil {
		return err
	}
	f.hubs = &hubs{all: []*hub{first}, runs: map[*hub]int{}}
	if f.embedded != nil && hosts > 0 {
		f.hubs.another = func(ctx context.Context) (*hub, error) {
			h, _, err := f.startHub(ctx, lasting, address, hosts)
			return h, err
		}
	}
	return f.learn(present)
}

// startHub joins the broker, starts the campaign's own hosts if it has any, and waits for hosts to answer.
func (f *Fleet) startHub(ctx, lasting context.Context, address broker.Address, hosts int) (*hub, []*host, error) {
	name := uuid.NewString()
	group := cmp.Or(f.options.Group, broker.DefaultGroup)
	if hosts > 0 {
		group = name // nobody else's campaign or agent is in it
	}
	h := newHub(f.options, address, group, name)
	conn, err := h.firstDial(ctx)
	if err != nil && f.embedded != nil {
		err = fmt.Errorf("%w; the embedded broker needs a little room in %s, and --broker none needs no broker",
			err, os.TempDir())
	}
	if err != nil {
		return nil, nil, err
	}
	f.running.Go(func() { h.run(lasting, conn) })
	for i := range hosts {
		service := agent.Service{
			Broker: address, Group: group, Name: fmt.Sprint("host-", i+1),
			Algorithms: f.options.Algorithms, Digest: f.ownDigest(), Wait: returnBeats * wire.Beat, Joined: h.callSoon,
		}
		f.running.Go(func() {
			if err := service.Serve(lasting); err != nil {
				f.options.notef("agent %s: %v", service.Name, err)
			}
		})
	}
	present, err := h.awaitHosts(ctx, hosts)
	return h, present, err
}

func (f *Fleet) address(private bool) (address broker.Address, err error) {
	if f.options.Broker == "embedded" {
		if f.embedded, err = embedded.Start(private); err != nil {
			return address, err
		}
		return f.embedded.Address, nil
	}
	if address, err = broker.ParseAddress(f.options.Broker); err != nil && !strings.Contains(f.options.Broker, ":") {
		err = fmt.Errorf("%w, or embedded, or none", err)
	}
	return address, err
}

// ownDigest identifies this program. It is never empty, since a host must have a digest.
func (f *Fleet) ownDigest() string { return cmp.Or(f.options.Executable, "this-program") }

// learn binds each algorithm of the hosts to its program, for the whole campaign.
func (f *Fleet) learn(hosts []*host) error {
	first := map[string]*host{}
	for _, h := range hosts {
		for _, declared := range h.algorithms {
			if other := first[declared.Name]; other == nil {
				first[declared.Name], f.digests[declared.Name] = h, h.digest
				f.add(declared)
			} else if other.digest != h.digest {
				return badinput.Errorf("agents %s and %s are different programs, and both have %q; "+
					"stop one, or separate them with --group", other.name, h.name, declared.Name)
			}
		}
	}
	return nil
}

// add records an algorithm that a host declares. If this program has the very same one, that is kept for its
// functions, such as Formula, which a declaration in JSON cannot carry.
func (f *Fleet) add(declared election.Declaration) {
	if i := f.index(declared.Name); i < 0 {
		f.algorithms = append(f.algorithms, election.Algorithm{Declaration: declared})
	} else if !sameDeclaration(f.algorithms[i].Declaration, declared) {
		f.algorithms[i] = election.Algorithm{Declaration: declared}
	}
}

func (f *Fleet) index(algorithm string) int {
	return slices.IndexFunc(f.algorithms, func(a election.Algorithm) bool { return a.Name == algorithm })
}

// Algorithms returns what the fleet can run. Those that only external agents have lack New.
func (f *Fleet) Algorithms() []election.Algorithm { return f.algorithms }

// UsesBroker reports whether runs reach their agents through MQTT.
func (f *Fleet) UsesBroker() bool { return f.hubs != nil }

// Digest identifies the code of an external agent's algorithm. It is empty for this program's own code.
func (f *Fleet) Digest(algorithm string) string {
	if digest := f.digests[algorithm]; digest != f.ownDigest() {
		return digest
	}
	return ""
}

// Open returns the agents of one run. If the broker or the hosts are away, it waits a while and then gives ErrGone.
func (f *Fleet) Open(ctx context.Context, setup wire.Setup) (wire.Session, error) {
	return f.open(ctx, setup, false)
}

// OpenBatched is Open for one of many runs that go as fast as they can. Its steps may wait a few milliseconds, to
// share a publish with those of the others.
func (f *Fleet) OpenBatched(ctx context.Context, setup wire.Setup) (wire.Session, error) {
	return f.open(ctx, setup, true)
}

func (f *Fleet) open(ctx context.Context, setup wire.Setup, batched bool) (wire.Session, error) {
	i := f.index(setup.Algorithm)
	if i < 0 {
		return nil, fmt.Errorf("no agent has the algorithm %q", setup.Algorithm)
	}
	if digest, hosted := f.digests[setup.Algorithm]; hosted {
		return f.hubs.open(ctx, setup, digest, f.algorithms[i].Declared(setup.Params), batched)
	}
	if _, told := f.toldLocal.LoadOrStore(setup.Algorithm, true); !told && f.hubs != nil {
		f.options.notef("no external agent has %s, so it runs in this process", setup.Algorithm)
	}
	return agent.NewHost(f.algorithms[i], setup), nil
}

// Close ends the campaign, and with it the hosts and the broker that it started.
func (f *Fleet) Close() {
	f.stop()
	f.running.Wait()
	if f.embedded != nil {
		f.embedded.Close()
	}
}
