// Package embedded runs an MQTT broker inside this process, so that users need not install one. The broker is
// nats-server's MQTT listener. It keeps its state in a temporary folder (store.go), and all clients reach it over
// the loopback.
package embedded

import (
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats-server/v2/server"

	"electsim/internal/broker"
	"electsim/internal/wire"
)

const startPatience = 30 * time.Second

// Broker is nats-server's MQTT listener on a free loopback port.
type Broker struct {
	Address broker.Address
	server  *server.Server
	// removeStore removes its temporary folder.
	removeStore func()
}

// Start starts a broker. A private one has a random password, which keeps the machine's other users out.
func Start(private bool) (*Broker, error) {
	store, removeStore, err := newStore()
	if err != nil {
		return nil, fmt.Errorf("starting the embedded broker (--broker none needs no broker): %w", err)
	}
	var user, password string
	if private {
		user, password = "electsim", rand.Text()
	}
	b := &Broker{removeStore: removeStore}
	port, err := b.listen(store, user, password)
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("starting the embedded broker (--broker none needs no broker): %w", err)
	}
	b.Address = broker.Local(port, user, password)
	return b, nil
}

func (b *Broker) listen(store, user, password string) (port int, err error) {
	b.server, err = server.NewServer(&server.Options{
		ServerName: "electsim", DontListen: true, NoLog: true, NoSigs: true,
		JetStream: true, StoreDir: store,
		// A reader that lags behind a large step must not be cut off as a slow consumer.
		MaxPending: 2 * wire.MaxMessageBytes, WriteDeadline: time.Minute,
		MQTT: server.MQTTOpts{
			Host: broker.Loopback, Port: server.RANDOM_PORT, AuthTimeout: startPatience.Seconds(),
			Username: user, Password: password,
		},
	})
	if err != nil {
		return 0, err
	}
	b.server.Start()
	if !b.server.ReadyForConnections(startPatience) {
		return 0, errors.New("it did not come up")
	}
	state, err := b.server.Varz(nil)
	if err != nil {
		return 0, err
	}
	return state.MQTT.Port, nil
}

// Close stops the broker and removes its folder.
func (b *Broker) Close() {
	if b.server != nil {
		b.server.Shutdown()
		b.server.WaitForShutdown()
	}
	b.removeStore()
}
