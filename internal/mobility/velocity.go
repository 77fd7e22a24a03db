package mobility

import "time"

// VelocityAt returns the velocity in m/s on the leg that the node is on or begins at a time. A jump has none.
func (t Track) VelocityAt(at time.Duration) Point {
	next := t.next(at)
	if next == 0 || next == len(t.Waypoints) {
		return Point{}
	}
	from, to := t.Waypoints[next-1], t.Waypoints[next]
	if IsJump(from, to) {
		return Point{}
	}
	return to.Minus(from.Point).Times(1 / (to.At - from.At).Seconds())
}
