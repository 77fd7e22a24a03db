package centrality

import (
	"hash/fnv"
	"slices"
	"time"

	"electsim/election"
)

const (
	digestKind = "digest"
	resendKind = "resend"

	digestTimer = "digest"
	resendTimer = "resend"
)

var (
	repairParam = election.BoolParam("repair", true,
		"our addition: neighbours compare their maps once these stop changing, which makes good a lost broadcast")
	repairAfterParam = election.DurationParam("repair_after", time.Second,
		"longest time from a map's last change to its digest, and the wait for the neighbours' digests").Tuned(0.2, 20)
)

// repair is our addition to both algorithms. Their rules send each change once, by broadcast, and
// 802.11 loses broadcasts even on a static network, so without it a map can stay wrong for ever.
//
// When a node's map has stopped changing, it broadcasts a digest of it. A little later it sends the
// whole map, by reliable unicast, to each neighbour that has not shown the same digest. A neighbour
// that learns something, or knows more, does the same in turn. So the messages stop only when every
// two neighbours hold the same map.
type repair struct {
	env election.Env
	on  bool
	// after is the parameter repair_after.
	after time.Duration
	known *knowledge
	// digests holds the last digest that each neighbour has shown.
	digests map[election.ID]int64
}

func newRepair(env election.Env, params election.Params, known *knowledge) repair {
	return repair{
		env:     env,
		on:      params.Bool(repairParam.Name),
		after:   params.Duration(repairAfterParam.Name),
		known:   known,
		digests: map[election.ID]int64{},
	}
}

// withRepair adds the repair to an algorithm's declaration. With repair off, the declaration is that of the
// published algorithm. Stored runs that have no such parameter were made so, and `verify` can still repeat them.
func withRepair(published election.Algorithm) election.Algorithm {
	repaired := published
	repaired.Layouts = layouts
	repaired.Kinds = slices.Concat(published.Kinds, []election.Kind{{Name: digestKind, Upkeep: true}, {Name: resendKind}})
	repaired.Params = slices.Concat(published.Params, []election.Param{repairParam, repairAfterParam})
	repaired.CannotSurvive = []election.Hazard{election.LostUnicasts}
	repaired.Adjust = func(declared election.Declaration, params election.Params) election.Declaration {
		if params.Bool(repairParam.Name) {
			return declared
		}
		off := election.BoolParam(repairParam.Name, false, repairParam.Doc)
		declared.Kinds = published.Kinds
		declared.Params = slices.Concat(published.Params, []election.Param{off.AddedLater(), repairAfterParam.AddedLater()})
		declared.CannotSurvive = []election.Hazard{election.LostBroadcasts}
		return declared
	}
	return repaired
}

// schedule starts the wait for the digest again. Neighbours' maps change together, so the wait is
// drawn at random to keep their digests from colliding.
func (r *repair) schedule() {
	if !r.on {
		return
	}
	wait := r.after - time.Duration(r.env.Rand().Int64N(int64(r.after/2)))
	r.env.CancelTimer(resendTimer)
	r.env.SetTimer(digestTimer, max(wait, election.ProcessingDelay))
}

// forget drops a peer's digest when its link changes, since the peer may have restarted with an empty map.
func (r *repair) forget(peer election.ID) { delete(r.digests, peer) }

func (r *repair) onTimer(name string) {
	whole := r.known.message()
	own := digestOf(whole)
	if name == digestTimer {
		r.env.Broadcast(election.NewMessage(digestKind, own))
		r.env.SetTimer(resendTimer, r.after)
		return
	}
	for _, peer := range r.env.Neighbours() {
		if r.digests[peer] != own {
			r.env.Send(peer, election.Message{Kind: resendKind, Data: whole.Data})
		}
	}
}

// onMessage is called after the algorithm has merged a resent map.
func (r *repair) onMessage(from election.ID, message election.Message) {
	switch message.Kind {
	case digestKind:
		var theirs int64
		message.Scan(&theirs)
		r.digests[from] = theirs
	case resendKind:
		r.digests[from] = digestOf(message)
		if r.digests[from] != digestOf(r.known.message()) {
			r.schedule()
		}
	}
}

func digestOf(whole election.Message) int64 {
	hash := fnv.New64a()
	hash.Write(whole.Data)
	return int64(hash.Sum64())
}
