package pulse

import (
	"time"

	"electsim/election"
)

// day, in seconds, keeps the sums and multiples of times from overflowing.
const day = 24 * 60 * 60

var (
	periodParam = election.DurationParam("period", 2*time.Second,
		"time between the leader's beats").AtMost(day).Tuned(0.2, 20)
	graceParam = election.DurationParam("grace", 100*time.Millisecond,
		"how late a beat may be before a node asks for it").AtMost(day).Tuned(0.04, 0.4)
	triesParam = election.IntParam("tries", 4,
		"unanswered questions after which a node gives its leader up").AtLeast(1).AtMost(1000).Tuned(2, 8)
	gapParam = election.DurationParam("gap", 50*time.Millisecond,
		"time between questions; tries times gap must exceed wait and a round trip over one link").
		AtMost(day).Tuned(0.025, 0.2)
	waitParam = election.DurationParam("wait", 20*time.Millisecond,
		"longest random wait before a claim or an answer, in which a node listens for copies of it").
		AtMost(day).Tuned(0.005, 0.08)
	copiesParam = election.IntParam("copies", 3,
		"copies of a beat that a node must hear to keep quiet about it").AtLeast(2).AtMost(1000).Tuned(2, 6)
)

// Algorithms returns the family's members.
func Algorithms() []election.Algorithm {
	return []election.Algorithm{{
		Declaration: election.Declaration{
			Name:      "pulse",
			Promise:   election.Best,
			Criterion: election.ByValue,
			Kinds: []election.Kind{
				{Name: kindClaim},
				{Name: kindBeat, Upkeep: true}, {Name: kindAsk, Upkeep: true}, {Name: kindAnswer, Upkeep: true},
			},
			Params:    []election.Param{periodParam, graceParam, triesParam, gapParam, waitParam, copiesParam},
			NoHellos:  true,
			Tolerates: election.SilentChanges,

			ToleratesValues: election.AnyValues,
			About: election.About{
				Title: "Pulse", Origin: election.Ours,
				Summary: "The leader floods a beat at a fixed period. A node whose beat is late asks its neighbours " +
					"for it at once, and if none has it, follows the best successor that their questions named.",
				Assumptions: "Unique ids, two-way links, and an answer that arrives within tries times gap.",
				Complexity: "At most n broadcasts a period while no beat is late. A lost leader costs each node " +
					"its questions, and usually one claim.",
				Source: "This project. Its parts are known: counter-based flooding, a forwarding tree and repair on request.",
				KnownFailures: "Several nodes can name themselves for a moment. Under lasting loss all of a node's " +
					"questions now and then go unanswered, and it gives up a leader that is still there.",
			},
		},
		New:     newNode,
		Layouts: layouts(),
	}}
}

type settings struct {
	period, grace, gap, wait time.Duration
	tries, copies            int
}

func readSettings(params election.Params) settings {
	return settings{
		period: params.Duration(periodParam.Name),
		grace:  params.Duration(graceParam.Name),
		gap:    params.Duration(gapParam.Name),
		wait:   params.Duration(waitParam.Name),
		tries:  params.Int(triesParam.Name),
		copies: params.Int(copiesParam.Name),
	}
}
