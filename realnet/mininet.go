package realnet

import (
	"context"
	"errors"
	"sync"
	"time"

	"electsim/internal/mobility"
	"electsim/realnet/internal/mininet"
)

// movePeriod is the time between two updates of the stations' positions.
const movePeriod = 200 * time.Millisecond

// startMininet gives each node a station, and moves it along its track. As on ns-3, pairs start
// open where nodes have positions, and blocked where links are given.
func startMininet(ctx context.Context, config Config) (*Radio, error) {
	s := &stations{config: config, open: map[[2]int]bool{}, stop: make(chan struct{})}
	for id := range config.World.Tracks {
		s.places = append(s.places, s.placeAt(id, 0))
	}
	var err error
	s.network, err = mininet.Start(ctx, s.places)
	if err != nil {
		return nil, err
	}
	return newRadio(ctx, config, s, s.network.Sockets), nil
}

// stations is the medium in which wmediumd decides by distance who hears whom. It knows nothing of
// cuts and given links, so the receiver drops what those forbid.
type stations struct {
	config  Config
	network *mininet.Network
	// places is where Mininet-WiFi has the stations.
	places []mininet.Place
	stop   chan struct{}
	mover  sync.WaitGroup

	mutex sync.Mutex
	// open holds the pairs that have been set.
	open    map[[2]int]bool
	moveErr error
}

func (s *stations) placeAt(id int, at time.Duration) mininet.Place {
	if s.config.World.LinksGiven {
		// All within a tenth of the range, and no two at one point.
		x := 0.1 * float64(id) / float64(len(s.config.World.Tracks))
		return mininet.Place{Node: id, Point: mobility.Point{X: x}}
	}
	return mininet.Place{Node: id, Point: s.config.World.Tracks[id].PositionAt(at).Times(1 / s.config.Range)}
}

func (s *stations) start(clock func() time.Duration, lag *lagMeter) {
	s.mover.Go(func() {
		for due := movePeriod; ; due += movePeriod {
			select {
			case <-s.stop:
				return
			case <-time.After(due - clock()):
			}
			// A late update goes straight to the present positions.
			now := clock()
			if err := s.move(now); err != nil {
				s.mutex.Lock()
				s.moveErr = err
				s.mutex.Unlock()
				return
			}
			lag.record(due, clock())
			due = max(due, now.Truncate(movePeriod))
		}
	})
}

func (s *stations) move(at time.Duration) error {
	var moved []mininet.Place
	for id := range s.places {
		if place := s.placeAt(id, at); place != s.places[id] {
			s.places[id] = place
			moved = append(moved, place)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	return s.network.Move(moved)
}

func (s *stations) setLink(a, b int, open bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.open[[2]int{a, b}] = open
}

// commit has nothing to pass on, but is where a failure to move comes out.
func (s *stations) commit() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.moveErr
}

func (s *stations) blocks(a, b int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	open, set := s.open[[2]int{min(a, b), max(a, b)}]
	if !set {
		return s.config.World.LinksGiven
	}
	return !open
}

func (s *stations) close() error {
	close(s.stop)
	s.mover.Wait()
	return errors.Join(s.moveErr, s.network.Close())
}
