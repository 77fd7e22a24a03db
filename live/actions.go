package live

import (
	"math"
	"slices"
	"strconv"

	"electsim/internal/lang"
	"electsim/internal/scenario"
	"electsim/internal/units"
)

// action is something that the viewer does to the network. Nodes are given by their ids.
type action struct {
	// Do is elect, move, add, remove, crash, restart, cut, join, value or loss.
	Do    string    `json:"do"`
	Node  *int      `json:"node"`
	Peer  *int      `json:"peer"`
	To    []float64 `json:"to"`
	Value *float64  `json:"value"`
}

// faultFor returns the fault that does an action now, or why it is impossible.
func (s *session) faultFor(a action) (scenario.Fault, error) {
	fault, err := s.untimedFault(a)
	if !s.arranging() {
		fault.At = units.Duration(s.now)
	}
	return fault, err
}

func (s *session) untimedFault(a action) (fault scenario.Fault, err error) {
	if (a.Do == "move" || a.Do == "add") && s.instance.World.LinksGiven {
		return fault, refuse(lang.Text(
			"This network has links but no positions. Choose another under Network, or cut a link."))
	}
	switch a.Do {
	case "loss":
		if a.Value == nil || *a.Value < 0 || *a.Value > 1 {
			return fault, refuse(lang.Text("The loss is a number from 0 to 100 %%."))
		}
		return scenario.Fault{RadioLoss: a.Value}, nil
	case "add":
		return scenario.Fault{Add: &scenario.Placement{Node: s.ref(s.nextSpare()), To: a.To}}, nil
	case "cut", "join":
		return s.linkFault(a)
	case "elect", "move", "remove", "crash", "restart", "value":
		return s.nodeFault(a)
	}
	return fault, refuse(lang.Text("There is no action %q.", a.Do))
}

func (s *session) nodeFault(a action) (fault scenario.Fault, err error) {
	node, err := s.presentNode(a.Node)
	if err != nil {
		return fault, err
	}
	crashed := s.count(func(l *lane) int { return one(l.crashed[*a.Node]) })
	switch {
	case (a.Do == "elect" || a.Do == "crash") && crashed == len(s.lanes):
		return fault, refuse(lang.Text("Node %s has crashed. Restart it first.", string(node)))
	case a.Do == "restart" && crashed == 0:
		return fault, refuse(lang.Text("Node %s has not crashed.", string(node)))
	case a.Do == "value" && (a.Value == nil || math.Abs(*a.Value) > 1e15):
		return fault, refuse(lang.Text("A value is a number of at most 15 digits."))
	case a.Do == "elect" && !s.arranging() && s.count(func(l *lane) int { return one(l.declared.ElectsOnDemand) }) == 0:
		return fault, refuse(lang.Text(
			"%s takes a source only at the start. Press Reset, and then click one.", s.lanes[0].label))
	}
	switch a.Do {
	case "elect":
		fault.Elect = node
	case "move":
		fault.Move = &scenario.Placement{Node: node, To: a.To}
	case "remove":
		fault.Remove = node
	case "crash":
		fault.Crash = node
	case "restart":
		fault.Restart = node
	case "value":
		fault.Value = &scenario.ValueChange{Node: node, To: *a.Value}
	}
	return fault, nil
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (s *session) linkFault(a action) (fault scenario.Fault, err error) {
	var pair []scenario.NodeRef
	for _, id := range []*int{a.Node, a.Peer} {
		end, err := s.presentNode(id)
		if err != nil {
			return fault, err
		}
		pair = append(pair, end)
	}
	if a.Do == "cut" {
		return scenario.Fault{Cut: pair}, nil
	}
	return scenario.Fault{Join: pair}, nil
}

func (s *session) presentNode(id *int) (scenario.NodeRef, error) {
	present := s.lanes[0].present
	if id == nil || *id < 0 || *id >= len(present) || !present[*id] {
		return "", refuse(lang.Text("That node is not in the network."))
	}
	return s.ref(*id), nil
}

// ref names a node as a scenario does.
func (s *session) ref(id int) scenario.NodeRef {
	if tracks := s.instance.World.Tracks; id < len(tracks) && scenario.NodeRef(tracks[id].Name) != scenario.LeaderRef {
		return scenario.NodeRef(tracks[id].Name)
	}
	return scenario.NodeRef(strconv.Itoa(id))
}

// nextSpare returns the first spare node that no fault adds. It is past the last node if there is none.
func (s *session) nextSpare() int {
	settings := s.script.whole().Settings
	id := settings.Nodes
	adds := func(f scenario.Fault) bool { return f.Add != nil && f.Add.Node == s.ref(id) }
	for slices.ContainsFunc(settings.Faults, adds) {
		id++
	}
	return id
}

// cut is a time in which the viewer keeps a pair apart. To is -1 while it lasts.
type cut struct {
	Pair [2]int `json:"pair"`
	From int64  `json:"from"`
	To   int64  `json:"to"`
}

func (s *session) cuts() []cut {
	cuts := []cut{}
	for _, f := range s.script.actions {
		if f.Cut == nil && f.Join == nil {
			continue
		}
		var pair [2]int
		for i, ref := range f.Nodes() {
			pair[i], _ = s.instance.Node(ref) // the action was checked
		}
		slices.Sort(pair[:])
		at := f.At.Std().Microseconds()
		if f.Cut != nil {
			cuts = append(cuts, cut{pair, at, -1})
			continue
		}
		for i := range cuts {
			if cuts[i].Pair == pair && cuts[i].To < 0 {
				cuts[i].To = at
			}
		}
	}
	return cuts
}

// loss is the radio's steady loss at the time reached.
func (s *session) loss() float64 {
	loss, since := s.instance.Settings.Radio.Loss, units.Duration(0)
	for _, f := range s.script.whole().Settings.Faults {
		if f.RadioLoss != nil && since <= f.At && f.At.Std() < s.now {
			loss, since = *f.RadioLoss, f.At
		}
	}
	return loss
}
