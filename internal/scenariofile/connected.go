package scenariofile

import (
	"encoding/json"

	"electsim/internal/lang"
	"electsim/internal/mobility"
)

// leastDraws is the fewest draws from which the share of connected starts is judged.
const leastDraws = 10

// connectedStart warns where `connected` throws most worlds away. Those that it keeps begin unlike the model, and
// drift back to it during the run. Nodes that stand still stay connected, which is what was asked for.
func (r *review) connectedStart(p *Point, tree *value) []lang.Message {
	s := &p.Settings
	if s.Mobility == nil || !s.Mobility.Connected || s.Mobility.Model == mobility.Static {
		return nil
	}
	world, _ := json.Marshal([]any{s.Mobility, s.Nodes, s.Start, s.Radio.Range}) // checked settings are valid JSON
	caveats, known := r.starts[string(world)]
	if known {
		return caveats
	}
	connected, draws := mobility.CountConnected(*s.Mobility, s.Nodes, s.Start.Std(), s.Radio.Range)
	if draws >= leastDraws && 2*connected < draws {
		caveats = []lang.Message{lang.Warning("rarely-connected",
			"Only %d of %d trial worlds of %d nodes were connected at the start, and the runs use no others. "+
				"They begin better connected than the mobility model is.", connected, draws, s.Nodes)}
		r.warnf("%v: %v", tree.placeOf("mobility.connected"), caveats[0])
	}
	r.starts[string(world)] = caveats
	return caveats
}
