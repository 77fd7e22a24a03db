package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"electsim/internal/mobility"
	"electsim/internal/trace/internal/scan"
)

// contactsReader reads the ONE simulator's connection events: time CONN a b up|down.
type contactsReader struct {
	*reading
	events   []contact
	messages int
}

type contact struct {
	at   time.Duration
	a, b *node
	up   bool
}

func newContactsReader(r *reading) reader { return &contactsReader{reading: r} }

var (
	messageActions = []string{"C", "S", "DE", "A", "DR", "R"}
	hostAddress    = regexp.MustCompile(`^[^\d-]*0*(\d+)$`)
)

func (r *contactsReader) read(in *scan.Input) error {
	return in.EachStatement(func(line string) error {
		words := strings.Fields(line)
		at, err := scan.ParseTime(words[0])
		switch {
		case err != nil:
			return err
		case len(words) > 2 && slices.Contains(messageActions, strings.ToUpper(words[1])):
			r.messages++
			return nil
		case len(words) < 5 || !strings.EqualFold(words[1], "CONN") || !strings.EqualFold(words[4], "up") && !strings.EqualFold(words[4], "down"):
			return fmt.Errorf("%s is not a contact, such as 10 CONN 0 1 up or 20 CONN 0 1 down", scan.Quote(line))
		}
		event := contact{at: at, up: strings.EqualFold(words[4], "up")}
		if event.a, err = r.host(words[2]); err != nil {
			return err
		}
		if event.b, err = r.host(words[3]); err != nil {
			return err
		}
		if event.a == event.b {
			return fmt.Errorf("host %s is linked to itself", event.a.name)
		}
		r.events = append(r.events, event)
		return r.countSample()
	})
}

// host drops an address's prefix, as ONE does: p3 and c3 are one host.
func (r *contactsReader) host(word string) (*node, error) {
	match := hostAddress.FindStringSubmatch(word)
	if match == nil {
		return nil, fmt.Errorf("%s is not a host, such as 3 or p3", scan.Quote(word))
	}
	return r.node(match[1])
}

func (r *contactsReader) finish() error {
	ids := map[*node]int{}
	for id, n := range r.sortedNodes() {
		ids[n] = id
	}
	for _, event := range r.events {
		a, b := ids[event.a], ids[event.b]
		r.links = append(r.links, mobility.LinkChange{At: event.at, A: min(a, b), B: max(a, b), Up: event.up})
		r.end = max(r.end, event.at)
	}
	r.links = netChanges(r.links)
	r.notef("it gives links and no positions, so the radio's range has no effect; hosts that it never names are not nodes")
	if idle := len(r.events) - len(r.links); idle > 0 {
		r.notef("no effect on the links: %s (a contact of no length, a second up or a second down); the first down ends a link", scan.Count(idle, "event"))
	}
	if r.messages > 0 {
		r.notef("left out: %s", scan.Count(r.messages, "message event"))
	}
	return nil
}
