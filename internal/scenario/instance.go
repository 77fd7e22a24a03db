package scenario

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"electsim/internal/badinput"
	"electsim/internal/mobility"
	"electsim/internal/seed"
)

// randomValues bounds `values: random`. Small whole numbers keep messages short.
const randomValues = 1000

// Draw draws a repetition, counted from 1. It depends on the seed and the repetition, and
// never on the algorithm.
func (p *Setup) Draw(repetition int) (*Instance, error) {
	s := p.Settings
	in := &Instance{Settings: s, Source: seed.Source{Seed: s.Seed, Repetition: repetition}}
	var err error
	switch {
	case p.Recorded != nil:
		in.World = p.Recorded.First(s.Nodes)
	case s.Topology != nil:
		in.World, in.Ring = s.Topology.draw(s.Nodes, in.Source)
	default:
		in.World, err = mobility.Generate(*s.Mobility, s.Nodes, s.Duration.Std(), s.Start.Std(), s.Radio.Range, in.Source)
	}
	if err == nil {
		err = in.World.CheckCrowding(s.Radio.Range, s.Duration.Std())
	}
	if err != nil {
		return nil, err
	}
	if s.SpareNodes > 0 {
		in.World = &mobility.World{Tracks: withSpares(in.World.Tracks, s.SpareNodes)}
	}
	in.Settings.Faults = drawTimes(s.Faults, in.Source)
	for id := range in.World.Tracks {
		in.Values = append(in.Values, in.drawValue(id))
		if s.Batteries() {
			in.Charges = append(in.Charges, in.drawCharge(id))
		}
	}
	in.Initiators, err = in.drawInitiators()
	return in, err
}

// For returns the instance in which an algorithm runs, with its own link settings. It shares the world.
func (in *Instance) For(choice Choice) *Instance {
	own := *in
	own.Settings = in.Settings.For(choice)
	return &own
}

// CheckFault refuses a fault that could not be added to this run's. It puts the fault in its stored form.
func (in *Instance) CheckFault(f *Fault) error {
	setup := Setup{Settings: in.Settings, Recorded: in.World}
	return setup.checkFault("fault", f)
}

func (in *Instance) drawValue(id int) float64 {
	switch values := in.Settings.Values; values.Rule {
	case "id":
		return float64(id)
	case "random":
		stream := "value"
		if in.Settings.Energy.Drain {
			stream = "value beside a charge" // The charge takes the usual one, and a value must not follow it.
		}
		return float64(in.Source.Stream(stream, id).IntN(randomValues))
	case "merit":
		return 0 // The run works it out, from the start on.
	case "battery":
		return in.drawCharge(id)
	default:
		if id >= len(values.List) {
			return float64(id) // a spare node
		}
		return values.List[id]
	}
}

func (in *Instance) drawCharge(id int) float64 {
	low, high := in.Settings.Energy.BatteryJ[0], in.Settings.Energy.BatteryJ[1]
	// The conversion forbids a fused multiply-add, which would round differently on Arm.
	charge := low + float64((high-low)*in.Source.Stream("value", id).Float64())
	return math.Round(1000*charge) / 1000
}

func (in *Instance) drawInitiators() ([]int, error) {
	ids := []int{}
	for _, ref := range in.Settings.Initiators.List {
		id, err := in.Node(ref)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	rule := in.Settings.Initiators.Rule
	if rule == "" {
		slices.Sort(ids)
		return ids, nil
	}
	crashed := in.crashedAtStart()
	for id, present := range in.presentAtStart() {
		if present && !crashed[id] {
			ids = append(ids, id)
		}
	}
	if rule == "one" && len(ids) > 0 {
		return []int{ids[in.Source.Stream("initiator", 0).IntN(len(ids))]}, nil
	}
	return ids, nil
}

// crashedAtStart finds the nodes that the scripted faults have down when the algorithms start.
func (in *Instance) crashedAtStart() map[int]bool {
	crashed, start := map[int]bool{}, in.Settings.Start
	for _, fault := range in.faultsByStart() {
		if id, err := in.Node(fault.Crash); err == nil {
			crashed[id] = fault.RestartAfter == 0 || fault.At+fault.RestartAfter > start
		} else if id, err := in.Node(fault.Restart); err == nil {
			crashed[id] = false
		}
	}
	return crashed
}

// faultsByStart lists, in time order, the faults that strike before the algorithms start.
func (in *Instance) faultsByStart() []Fault {
	early := slices.DeleteFunc(slices.Clone(in.Settings.Faults), func(f Fault) bool { return f.At > in.Settings.Start })
	slices.SortStableFunc(early, func(a, b Fault) int { return int(a.At - b.At) })
	return early
}

// Node finds a node by its name or, failing that, by its id.
func (in *Instance) Node(ref NodeRef) (int, error) {
	return FindNode(ref, in.World.Tracks, len(in.World.Tracks))
}

func FindNode(ref NodeRef, named []mobility.Track, nodes int) (int, error) {
	if id := slices.IndexFunc(named, func(track mobility.Track) bool { return track.Name == string(ref) }); id >= 0 {
		return id, nil
	}
	id, err := strconv.Atoi(string(ref))
	if err == nil && 0 <= id && id < nodes {
		return id, nil
	}
	advice := fmt.Sprintf("the ids are 0 to %d", nodes-1)
	if err != nil && len(named) > 0 {
		var names []string
		for _, track := range named {
			names = append(names, track.Name)
		}
		advice = fmt.Sprintf("%.200s", badinput.Suggest(string(ref), names))
	}
	return 0, fmt.Errorf("there is no node %q; %s", ref, advice)
}
