package wire

import (
	"time"

	"electsim/election"
)

// InputJSON is an Input on the wire, which has exactly the fields of its type, even when they are zero.
type InputJSON struct {
	T          time.Duration `json:"t"`
	Node       election.ID   `json:"node"`
	Type       InputType     `json:"type"`
	Peer       *election.ID  `json:"peer,omitempty"`
	Kind       string        `json:"kind,omitempty"`
	Data       []byte        `json:"data,omitempty"`
	Name       string        `json:"name,omitempty"`
	Generation *int64        `json:"generation,omitempty"`
	Value      *float64      `json:"value,omitempty"`
	Boot       *Boot         `json:"boot,omitempty"`
	Motion     *Motion       `json:"motion,omitempty"`
	Signal     *float64      `json:"signal,omitempty"`
}

// JSON returns a form that points into the input.
func (in *Input) JSON() InputJSON {
	j := InputJSON{
		T: in.T, Node: in.Node, Type: in.Type, Kind: in.Kind, Data: in.Data, Name: in.Name,
		Motion: in.Motion, Signal: in.Signal,
	}
	switch in.Type {
	case Start:
		boot := *in.Boot
		boot.Neighbours = append([]election.ID{}, boot.Neighbours...) // never null
		j.Value, j.Boot = &in.Value, &boot
	case ValueChanged:
		j.Value = &in.Value
	case LinkUp, LinkDown, Receive:
		j.Peer = &in.Peer
	case Timer:
		j.Generation = &in.Generation
	}
	return j
}

// Input is the inverse of Input.JSON.
func (j *InputJSON) Input() Input {
	return Input{
		T: j.T, Node: j.Node, Type: j.Type, Peer: orZero(j.Peer), Kind: j.Kind, Data: j.Data,
		Name: j.Name, Generation: orZero(j.Generation), Value: orZero(j.Value), Boot: j.Boot,
		Motion: j.Motion, Signal: j.Signal,
	}
}

// ActionJSON is an Action on the wire. Its pointers tell a forgotten field from node 0.
type ActionJSON struct {
	Cause      *int           `json:"cause"`
	Type       ActionType     `json:"type"`
	Peer       *election.ID   `json:"peer,omitempty"`
	Kind       string         `json:"kind,omitempty"`
	Data       []byte         `json:"data,omitempty"`
	Name       string         `json:"name,omitempty"`
	After      *time.Duration `json:"after,omitempty"`
	Generation *int64         `json:"generation,omitempty"`
	Value      *float64       `json:"value,omitempty"`
}

// JSON returns a form that points into the action.
func (a *Action) JSON() ActionJSON {
	j := ActionJSON{Cause: &a.Cause, Type: a.Type, Kind: a.Kind, Data: a.Data, Name: a.Name}
	switch a.Type {
	case Send, SetLeader, SetParent:
		j.Peer = &a.Peer
	case SetTimer:
		j.After, j.Generation = &a.After, &a.Generation
	case Note:
		j.Value = &a.Value
	}
	return j
}

// Action is the inverse of Action.JSON. It fails if a number that the type needs is missing.
func (j *ActionJSON) Action() (Action, error) {
	action := Action{
		Cause: orZero(j.Cause), Type: j.Type, Peer: orZero(j.Peer), Kind: j.Kind, Data: j.Data,
		Name: j.Name, After: orZero(j.After), Generation: orZero(j.Generation), Value: orZero(j.Value),
	}
	missing := ""
	switch needed := action.JSON(); {
	case j.Cause == nil:
		missing = "cause"
	case j.Peer == nil && needed.Peer != nil:
		missing = "peer"
	case j.After == nil && needed.After != nil:
		missing = "after"
	case j.Generation == nil && needed.Generation != nil:
		missing = "generation"
	case j.Value == nil && needed.Value != nil:
		missing = "value"
	default:
		return action, nil
	}
	return Action{}, Broke(RuleFields, "a %q action has no %q", j.Type, missing)
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
