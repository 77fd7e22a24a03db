package embedded

// Clients in this process reach the broker through memory, by way of a private function of nats-server.
//
// They send the same MQTT packets, and the broker checks and routes them as it does any client's. Only the four
// passes through the kernel's TCP are saved, which are a quarter of a run of 20 nodes (docs/performance.md).
// nats-server offers such connections for its own protocol, but not for MQTT.
//
// A new nats-server could break it by renaming the function, and the program would then not link; or by
// changing its parameters, and every test that uses the embedded broker would then fail.

import (
	"net"
	"unsafe"

	"github.com/nats-io/nats-server/v2/server"
)

// createMQTTClient is what the server's listener calls for each connection that it accepts.
//
//go:linkname createMQTTClient github.com/nats-io/nats-server/v2/server.(*Server).createMQTTClient
func createMQTTClient(s *server.Server, conn net.Conn, websocket unsafe.Pointer) (client unsafe.Pointer)

func (b *Broker) connectInMemory() net.Conn {
	ours, theirs := net.Pipe()
	createMQTTClient(b.server, theirs, nil)
	return ours
}
