package bridge

import "electsim/internal/eventlog"

// Frames counts what has been put on the air so far. The log has these totals only at some moments.
func (s *Simulation) Frames() eventlog.FrameTotals { return s.network.Frames() }
