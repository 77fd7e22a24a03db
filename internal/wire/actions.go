package wire

import (
	"fmt"
	"math"
	"slices"

	"electsim/election"
	"electsim/internal/badinput"
)

const (
	// MaxDataBytes bounds the data of an algorithm's message.
	MaxDataBytes = 1 << 20
	maxNameBytes = 64
)

// CheckAction says what is wrong with a node's action, or nothing. Hosts may be anyone's, so nothing is trusted.
func CheckAction(actor election.ID, nodes int, declared *election.Declaration, a *Action) string {
	kinds := declared.Kinds
	isNode := a.Peer >= 0 && int(a.Peer) < nodes
	switch a.Type {
	case Send, Broadcast:
		switch {
		case a.Type == Send && (!isNode || a.Peer == actor):
			return fmt.Sprintf("it sent %q to %d; a message goes to another node of 0..%d", a.Kind, a.Peer, nodes-1)
		case KindIndex(kinds, a.Kind) < 0:
			return fmt.Sprintf("it sent the undeclared kind %q; %s", a.Kind, badinput.Suggest(a.Kind, kindNames(kinds)))
		case len(a.Data) > MaxDataBytes:
			return fmt.Sprintf("it sent %d bytes; a message holds at most %d", len(a.Data), MaxDataBytes)
		}
	case SetLeader, SetParent:
		if !isNode && a.Peer != election.None {
			return fmt.Sprintf("it named %d as %s; the nodes are 0..%d", a.Peer, a.Type, nodes-1)
		}
	case SetTimer, CancelTimer, SetState, Note:
		switch {
		case a.Name == "" || len(a.Name) > maxNameBytes:
			return fmt.Sprintf("its %s has a name of %d bytes; a name has 1 to %d", a.Type, len(a.Name), maxNameBytes)
		case a.Type == SetTimer && a.After < election.ProcessingDelay:
			return fmt.Sprintf("it set timer %q to %v; no timer is shorter than the processing delay, %v",
				a.Name, a.After, election.ProcessingDelay)
		case math.IsNaN(a.Value) || math.IsInf(a.Value, 0):
			return fmt.Sprintf("it noted %v for %q; a note is a finite number", a.Value, a.Name)
		}
	case Save:
		switch {
		case !declared.Needs.Storage:
			return "it saved without declaring Needs.Storage"
		case len(a.Data) > election.MaxSavedBytes:
			return fmt.Sprintf("it saved %d bytes; a node saves at most %d", len(a.Data), election.MaxSavedBytes)
		}
	default:
		return fmt.Sprintf("it took the unknown action %q", a.Type)
	}
	return ""
}

// KindIndex is the number that stands for a kind on the air. It is negative for an undeclared kind.
func KindIndex(kinds []election.Kind, name string) int {
	return slices.IndexFunc(kinds, func(kind election.Kind) bool { return kind.Name == name })
}

func kindNames(kinds []election.Kind) []string {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return names
}
