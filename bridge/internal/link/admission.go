package link

import "time"

// admission is a peer's progress towards being a neighbour, under link.up_after or link.sensing_range.
// Until a peer is admitted, the station delivers its messages but does not list it in hellos, so the link
// stays down at both ends.
type admission struct {
	admitted    bool
	hellosInRow int
	lastHello   time.Duration
}

func (st *Station) admits(p *peer) bool {
	admitsAll := st.Settings.UpAfter <= 1 && st.Senses == nil
	return admitsAll || p.admitted
}

func (st *Station) countHello(from *peer) {
	if st.Senses != nil && !st.Senses(from.id) {
		st.dismiss(from)
		return
	}
	// With their jitter, two hellos in a row are at most 1.25 periods apart, and any others at least 1.75.
	now := st.Clock.Now()
	if now-from.lastHello > st.hello+st.hello/2 {
		from.hellosInRow = 0
	}
	from.lastHello = now
	from.hellosInRow++
	if from.hellosInRow >= st.Settings.UpAfter {
		from.admitted = true
	}
}

// dismiss breaks the link. The peer then has to meet the conditions for admission again.
func (st *Station) dismiss(p *peer) {
	// An admitted peer may have the link up at its end already, and must be shown a new epoch.
	if st.admits(p) {
		st.breakLink(p)
	}
	p.admission = admission{}
}
