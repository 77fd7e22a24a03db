package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"electsim/internal/trace/internal/scan"
)

var (
	messageActions = []string{"C", "S", "DE", "A", "DR", "R"}
	// connection drops the prefix of each host's address, as ONE does: p3 and c3 are one host.
	connection = regexp.MustCompile(`(?i)^\S+\s+CONN\s+[^\d\s-]*0*(\d+)\s+[^\d\s-]*0*(\d+)\s+(up|down)(\s|$)`)
)

// contactsReader reads the ONE simulator's connection events: time CONN a b up|down.
type contactsReader struct{ meetings }

func newContactsReader(r *reading) reader { return &contactsReader{meetings{reading: r}} }

func (r *contactsReader) read(in *scan.Input) error {
	r.notef("hosts that it never names are not nodes")
	return in.EachStatement(func(line string) error {
		words, match := strings.Fields(line), connection.FindStringSubmatch(line)
		at, err := scan.ParseTime(words[0])
		switch {
		case err != nil:
			return err
		case len(words) > 2 && slices.Contains(messageActions, strings.ToUpper(words[1])):
			r.notef("its message events are left out")
			return nil
		case match == nil:
			return fmt.Errorf("%s is not a contact, such as 10 CONN 0 1 up or 20 CONN p0 p1 down", scan.Quote(line))
		case match[1] == match[2]:
			return fmt.Errorf("host %s is linked to itself", match[1])
		}
		return r.addSwitch(match[1], match[2], at, strings.EqualFold(match[3], "up"))
	})
}
