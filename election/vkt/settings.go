package vkt

import (
	"time"

	"electsim/election"
)

// The paper gives only its heartbeat, 20 s with 6 missed. Every default here is our own.
var (
	heartbeatParam = election.DurationParam("heartbeat", 2*time.Second,
		"period of the leader's heartbeat; a shorter one finds a departure sooner and costs more").
		AtMost(day).Tuned(0.2, 20)
	maxMissedParam = election.IntParam("max_missed", 3,
		"heartbeats missed in a row before an election; raise it on a lossy radio").AtLeast(1).AtMost(10_000).Tuned(1, 6)
	marginParam = election.FloatParam("margin", 0.25,
		"further wait for the last heartbeat allowed, as a share of the period; it must cover a flood's jitter").
		AtLeast(0.001).AtMost(1).Tuned(0.02, 0.5).AddedLater()
	probeIntervalParam = election.DurationParam("probe_interval", time.Second,
		"period of the Probes to the parent and to the nodes whose Ack is awaited").Tuned(0.05, 2)
	probeTimeoutParam = election.DurationParam("probe_timeout", 2*time.Second,
		"silence after which a probed node counts as lost, rounded up to whole probe intervals").Tuned(0.1, 4)
	thresholdParam = election.FloatParam("threshold", 0,
		"a leader whose value falls below this calls a new election")
	childTimeoutParam = election.DurationParam("child_timeout", 200*time.Millisecond,
		"wait for children after an Election; it must exceed a round trip over one link").Tuned(0.015, 0.3)
	relayDelayParam = election.DurationParam("relay_delay", 100*time.Millisecond,
		"longest wait for other relays before passing on a heartbeat; at most a tenth of heartbeat is used").
		Tuned(0.01, 0.3)
	restartParam = election.ChoiceParam("restart", []string{"wait", "elect"},
		"a restarted node listens for a leader first, or elects at once as in the paper").AddedLater()
	leaderViaParam = election.ChoiceParam("leader_via", []string{viaLinks, viaTree, viaBroadcast},
		"an election's result goes over every link, only down its tree, or by broadcast as in the paper").AddedLater()
	mergeByParam = election.ChoiceParam("merge_by", []string{"links", "heartbeats"},
		"the ends of a new link exchange leaders, or wait for the next heartbeat").AddedLater()
	answerWorseParam = election.BoolParam("answer_worse", true,
		"a node that hears of a worse leader answers with its own; in the paper it does not").AddedLater()
	stayOutParam = election.ChoiceParam("stay_out", []string{"other-leader", newerHeartbeat},
		"a node stays out of an election if it has another leader, or also if it has a newer heartbeat than the source").
		AddedLater()
	countProbesParam = election.BoolParam("count_probes", false,
		"Probes and Replies count among an election's messages, as in the paper, and not as upkeep").AddedLater()
	retriesParam = election.IntParam("retries", 0,
		"times that an unconfirmed Election or Ack is sent again before its addressee counts as lost; 0 asks for no "+
			"confirmation").AtLeast(0).AtMost(100).AddedLater()
	retryIntervalParam = election.DurationParam("retry_interval", time.Second,
		"wait for a confirmation, if retries is above 0").AddedLater()
	overhearParam = election.BoolParam("overhear", true,
		"learn the neighbours from the messages that are heard anyway; false takes them from hellos")
)

// newerHeartbeat is a choice of stay_out.
const newerHeartbeat = "newer-heartbeat"

// The choices of leader_via.
const (
	viaLinks     = "links"
	viaTree      = "tree"
	viaBroadcast = "broadcast"
)

// day, in seconds, keeps heartbeat times max_missed from overflowing.
const day = 24 * 60 * 60

type settings struct {
	heartbeat time.Duration
	// leaderTimeout is how long a leader may be silent before it counts as departed.
	leaderTimeout  time.Duration
	probeInterval  time.Duration
	probeTimeout   time.Duration
	threshold      float64
	electOnRestart bool
	mergeByLinks   bool
	answerWorse    bool
	handover       *Handover
}

func readSettings(params election.Params) settings {
	heartbeat := params.Duration(heartbeatParam.Name)
	// Without the margin, the last heartbeat allowed would race the timer.
	margin := time.Duration(params.Float(marginParam.Name) * float64(heartbeat))
	return settings{
		heartbeat:      heartbeat,
		leaderTimeout:  time.Duration(params.Int(maxMissedParam.Name))*heartbeat + margin,
		probeInterval:  params.Duration(probeIntervalParam.Name),
		probeTimeout:   params.Duration(probeTimeoutParam.Name),
		threshold:      params.Float(thresholdParam.Name),
		electOnRestart: params.Choice(restartParam.Name) == "elect",
		mergeByLinks:   params.Choice(mergeByParam.Name) == "links",
		answerWorse:    params.Bool(answerWorseParam.Name),
		handover:       readHandover(params),
	}
}
