package campaign

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"path/filepath"
	"slices"

	"electsim/election"
	"electsim/election/builtin"
	"electsim/internal/eventlog"
	"electsim/internal/results"
	"electsim/internal/scenario"
)

// correction is a change after which an algorithm's stored runs no longer repeat. CHANGELOG.md has the details.
type correction struct {
	// releases are those that came before it.
	releases []string
	// algorithms are built-in ones. With reachesUsers it may also change the Go algorithms of users.
	algorithms   []string
	reachesUsers bool
	what         string
}

var earlierReleases = []string{"0.1.0", "0.2.0"}

var corrections = []correction{
	{
		releases:   earlierReleases,
		algorithms: []string{"vkt", "vkt-broadcast", "vkt-opt", "vkt-lean"}, reachesUsers: true,
		what: "every value now takes the same bytes in a message, and followers heed a fall in their leader's value",
	},
	{
		releases:   earlierReleases,
		algorithms: []string{"flooding"},
		what:       "every value now takes the same bytes in a message, and the phase of the beacons is drawn",
	},
}

// correctedSince says why a stored run of an earlier release no longer repeats, or returns "".
func correctedSince(record *results.Record) string {
	name, release := record.Algorithm.Use, record.Versions.Electsim
	isUsers := !slices.ContainsFunc(builtin.All(), func(a election.Algorithm) bool { return a.Name == name })
	for _, c := range corrections {
		reaches := slices.Contains(c.algorithms, name) || c.reachesUsers && isUsers
		if reaches && record.Versions.Agent == "" && slices.Contains(c.releases, release) {
			return fmt.Sprintf("electsim %s made it, and %s has since been corrected: %s", release, name, c.what)
		}
	}
	return ""
}

// withoutCauses writes a log as the earlier releases did, which recorded no timers and no causes of actions.
type withoutCauses struct{ writer *eventlog.Writer }

func (w withoutCauses) Record(event *eventlog.Event) {
	if event.Type == eventlog.Timer {
		return
	}
	plain := *event
	plain.On, plain.Input = "", 0
	if plain.Type == eventlog.Begin {
		plain.Header = new(*plain.Header)
		plain.Header.Causes = false
	}
	w.writer.Record(&plain)
}

func (w withoutCauses) hasDigest(digest string) bool {
	written, _, err := w.writer.Close()
	return err == nil && written == digest
}

// worldDigest digests the lines of a log that no algorithm can change: the nodes with their values, and their motion.
type worldDigest struct {
	hash hash.Hash
	// sums holds the digest after each line, since a storm can end one of two runs early.
	sums [][sha256.Size]byte
	// onlyFirstPlaces is set where a fault moves a node, which may be whoever leads.
	onlyFirstPlaces bool
}

func newWorldDigest(settings *scenario.Settings) *worldDigest {
	moves := slices.ContainsFunc(settings.Faults, func(f scenario.Fault) bool { return f.Move != nil })
	return &worldDigest{hash: sha256.New(), onlyFirstPlaces: moves}
}

func (w *worldDigest) Record(event *eventlog.Event) {
	switch {
	case event.Type == eventlog.Begin:
		h := event.Header
		_, _ = fmt.Fprintln(w.hash, h.Names, h.Values, h.Initiators, h.Start, h.Warmup, h.Duration, h.Range)
	case event.Type == eventlog.Move && (event.T == 0 || !w.onlyFirstPlaces):
		_, _ = fmt.Fprintln(w.hash, event.T, event.Node, *event.Leg)
	case event.Type == eventlog.Link && event.T == 0:
		_, _ = fmt.Fprintln(w.hash, event.Node, event.Peer)
	default:
		return
	}
	w.sums = append(w.sums, [sha256.Size]byte(w.hash.Sum(nil)))
}

// sameAsStored reports whether the log in a run's folder has this world, as far as both go.
func (w *worldDigest) sameAsStored(dir string) bool {
	stored := &worldDigest{hash: sha256.New(), onlyFirstPlaces: w.onlyFirstPlaces}
	if _, err := eventlog.Read(filepath.Join(dir, results.LogFile), stored); err != nil {
		return false
	}
	common := min(len(w.sums), len(stored.sums))
	return common > 0 && w.sums[common-1] == stored.sums[common-1]
}
