package describe

import (
	"slices"

	"electsim/election"
	"electsim/internal/lang"
	"electsim/internal/scenario"
)

// Exposure is what some runs put an algorithm through.
type Exposure struct {
	scenario.Settings
	// Departures means that nodes left a trace. To the others, that is a crash.
	Departures bool
}

// Caveats warns where runs expose an algorithm to something that it does not claim to survive.
func Caveats(stored election.Declaration, name string, params election.Params, exposure Exposure) []lang.Message {
	declared := AsRun(stored, params)
	var met lang.List
	for _, hazard := range declared.Hazards() {
		if meets(&exposure.Settings, hazard) || hazard == election.CrashingNodes && exposure.Departures {
			met = append(met, Hazard(hazard))
		}
	}
	if met == nil {
		return nil
	}
	return []lang.Message{lang.Warning("cannot-survive",
		"These runs expose %s to %s, which it does not claim to survive.",
		name, met)}
}

// Hazard names a hazard in words.
func Hazard(hazard election.Hazard) lang.Message {
	switch hazard {
	case election.LostBroadcasts:
		return lang.Text("lost broadcasts")
	case election.LostUnicasts:
		return lang.Text("lost unicasts")
	case election.Reordering:
		return lang.Text("reordered messages")
	case election.ChangingLinks:
		return lang.Text("links that come and go")
	case election.UnreportedChanges:
		return lang.Text("unreported link losses")
	case election.CrashingNodes:
		return lang.Text("node crashes")
	case election.NoMotion:
		return lang.Text("a lack of motion")
	}
	return lang.Verbatim(string(hazard))
}

func meets(s *scenario.Settings, hazard election.Hazard) bool {
	switch hazard {
	case election.LostBroadcasts:
		return losesFrames(s)
	case election.LostUnicasts:
		return losesFrames(s) && !s.Link.Reliable
	case election.Reordering:
		return !s.Link.FIFO
	case election.ChangingLinks:
		// Under loss the link layer misses hellos, and gives up links that are still there.
		return changesLinks(s) || s.Radio.Can().Frames && addsLoss(s)
	case election.UnreportedChanges:
		unreported := !s.Link.Notices || s.Radio.Can().Frames && s.Link.Hello == 0
		return unreported && (changesLinks(s) || crashes(s))
	case election.CrashingNodes:
		return crashes(s)
	case election.NoMotion:
		return !moves(s) && (s.Topology == nil || s.Topology.Shape != string(election.Complete))
	}
	return false
}

// losesFrames holds on every real radio, where frames collide.
func losesFrames(s *scenario.Settings) bool { return s.Radio.Can().Frames || addsLoss(s) }

func addsLoss(s *scenario.Settings) bool {
	fades := s.Radio.Fading == "nakagami" || s.Radio.Shadowing > 0
	return fades || s.Lossy()
}

func moves(s *scenario.Settings) bool { return s.Mobility != nil && s.Mobility.Model != "static" }

func changesLinks(s *scenario.Settings) bool {
	return moves(s) || slices.ContainsFunc(s.Faults, func(f scenario.Fault) bool {
		return f.Cut != nil || f.Join != nil || f.Partition != nil || f.Move != nil || f.Add != nil
	})
}

func crashes(s *scenario.Settings) bool {
	return s.Batteries() || slices.ContainsFunc(s.Faults, func(f scenario.Fault) bool {
		return f.Crash != "" || f.Churn != nil || f.Remove != ""
	})
}
