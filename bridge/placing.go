package bridge

import (
	"electsim/internal/lang"
	"electsim/internal/mobility"
	"electsim/internal/radio"
)

func (s *Simulation) moveFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Move.Node)
	if err != nil {
		return nil, err
	}
	if err := s.moveOnRadio(n, f.Move.Point()); err != nil {
		return nil, err
	}
	s.world.Move(n.id, f.Move.Point())
	return nil, nil
}

func (s *Simulation) addFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Add.Node)
	if err != nil {
		return nil, err
	}
	if n.present {
		return nil, lang.Errorf("node %s was in the network already", string(f.Add.Node))
	}
	if err := s.moveOnRadio(n, f.Add.Point()); err != nil {
		return nil, err
	}
	s.world.Add(n.id, f.Add.Point())
	return nil, nil
}

func (s *Simulation) removeFault(f fault) (undo func(), err error) {
	n, err := s.resolve(f.Remove)
	if err != nil {
		return nil, err
	}
	if !n.present {
		return nil, lang.Errorf("node %s was not in the network", string(f.Remove))
	}
	s.world.Remove(n.id)
	return nil, nil
}

// moveOnRadio tells a radio that keeps positions of its own. Any other follows the true graph.
func (s *Simulation) moveOnRadio(n *node, to mobility.Point) error {
	mover, moves := s.config.Radio.(radio.Mover)
	switch {
	case moves:
		mover.Move(s.Now(), n.id, to)
	case s.config.Radio != nil && !s.settings.Radio.Can().FollowsLinks:
		return lang.Errorf("the %s radio cannot move a node", s.settings.Radio.Model)
	}
	return nil
}

func (s *Simulation) radioLossFault(f fault) (undo func(), err error) {
	s.world.SetLoss(*f.RadioLoss)
	return nil, nil
}
