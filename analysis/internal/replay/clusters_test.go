package replay

import (
	"electsim/analysis/internal/logtest"
	"electsim/election"
	"electsim/internal/browsertest"
)

func coloursClusters(b *browsertest.Tab) {
	header := logtest.Header(5)
	header.Promise, header.Criterion, header.Hops = election.WithinHops, "", 1
	// Node 4 names a head that is two hops away, and so is in no patch.
	open(b, logtest.Parse(b.T, header, `
		0  enter 0; enter 1; enter 2; enter 3; enter 4; link 0 1 up; link 0 2 up; link 2 3 up; link 2 4 up
		10 leader 0 0; leader 1 0; leader 2 0; leader 3 3; leader 4 0`), "")
	b.Expect(strokes("cluster"), "3,1")
	b.Expect(`new Set([...document.querySelectorAll(".cluster")].map(path => path.getAttribute("stroke"))).size`, "2")
	b.Click("#layers li:first-child input")
	b.Expect(strokes("cluster")+".length", "0")
}
