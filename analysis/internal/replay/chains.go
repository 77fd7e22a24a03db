package replay

import (
	"electsim/analysis/internal/causes"
	"electsim/internal/lang"
)

// maxChains bounds the chains that a replay shows: the first agreement's, and those of the earliest recoveries.
const maxChains = 100

// pageChain is a chain of causes as page/chain.js takes it. Times are microseconds.
type pageChain struct {
	Title  string      `json:"title"`
	From   int64       `json:"from"`
	To     int64       `json:"to"`
	Shares []pageShare `json:"shares"`
	Steps  []pageStep  `json:"steps"`
}

type pageShare struct {
	Text string `json:"text"`
	Wait int64  `json:"wait"`
}

type pageStep struct {
	Time int64  `json:"time"`
	Wait int64  `json:"wait"`
	Text string `json:"text"`
	// Cause is in words. Hop means that a message goes from Peer to Node; any other wait is at Node.
	Cause string `json:"cause"`
	Hop   bool   `json:"hop"`
	Node  int    `json:"node"`
	Peer  int    `json:"peer"`
}

func chainForPage(l lang.Lang, title lang.Message, chain causes.Chain, names []string) pageChain {
	page := pageChain{
		Title: title.In(l), From: chain.From.Microseconds(), To: chain.To.Microseconds(),
		Shares: []pageShare{}, Steps: []pageStep{},
	}
	for _, share := range chain.Shares() {
		page.Shares = append(page.Shares, pageShare{causes.Title(share.Cause).In(l), share.Time.Microseconds()})
	}
	for _, step := range chain.Joined() {
		page.Steps = append(page.Steps, pageStep{
			Time: step.To.Microseconds(), Wait: (step.To - step.From).Microseconds(), Text: step.Words(names).In(l),
			Cause: causes.Title(step.Cause).In(l), Hop: step.Ending == causes.Receives, Node: step.Node, Peer: step.Peer,
		})
	}
	return page
}
