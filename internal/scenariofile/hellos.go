package scenariofile

import (
	"slices"

	"electsim/internal/scenario"
	"electsim/internal/units"
)

// keysOfHellos act only while hellos are sent.
var keysOfHellos = []string{"link.max_missed", "link.up_after", "link.feedback", "link.sensing_range"}

// sendsHellos reports whether the nodes of any of the point's algorithms do.
func (p *Point) sendsHellos() bool {
	return p.Settings.Radio.Can().Frames && slices.ContainsFunc(p.Algorithms, func(choice scenario.Choice) bool {
		return p.Settings.For(choice).Link.Hello != 0
	})
}

// hellos says where the scenario's `link` may not do what was meant. The algorithms of needNone have no use for
// hellos, and no period of their own.
func (r *review) hellos(p *Point, tree *value, needNone []scenario.Choice) {
	s := &p.Settings
	if !s.Radio.Can().Frames || s.Link.Hello == 0 {
		return
	}
	if !p.sendsHellos() {
		for _, key := range keysOfHellos {
			if tree.has(key) {
				r.warnf("%v: %s is ignored: no algorithm here is sent hellos; set link.hello to send them",
					tree.placeOf(key), key)
			}
		}
		return
	}
	// A link is up once a node has heard enough hellos to list its peer, and the peer has heard that list.
	hello, periods := units.Duration(s.Link.Hello), units.Duration(max(s.Link.UpAfter, 1)+1)
	if s.Start < periods*hello {
		r.warnf("%v: the algorithms start at %v, before hellos every %v have found all neighbours",
			tree.placeOf("start"), s.Start, hello)
	}
	for _, choice := range needNone {
		if choice.HelloGiven && len(needNone) < len(p.Algorithms) {
			r.add(&r.scenario.Notes, "link.hello also makes "+choice.Label+" pay for hellos, which it does not need; "+
				"to spare it, give it `link: {hello: off}` of its own")
		}
	}
}
