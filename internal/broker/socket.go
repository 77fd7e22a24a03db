package broker

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
)

// dial connects directly, where paho would go through any proxy that the environment names.
func dial(ctx context.Context, address Address) (net.Conn, error) {
	if address.inMemory != nil {
		return withBuffer(address.inMemory()), nil
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.host)
	if err != nil {
		return nil, err
	}
	conn = acknowledging{conn.(*net.TCPConn)}
	if address.tls != nil {
		secure := tls.Client(conn, address.tls)
		if err := secure.HandshakeContext(ctx); err != nil {
			_ = conn.Close()
			return nil, err
		}
		conn = secure
	}
	return withBuffer(conn), nil
}

// buffered saves paho its three reads for each packet.
type buffered struct {
	net.Conn
	reader *bufio.Reader
}

func withBuffer(conn net.Conn) buffered { return buffered{conn, bufio.NewReaderSize(conn, 16<<10)} }

func (b buffered) Read(buffer []byte) (int, error) { return b.reader.Read(buffer) }

// acknowledging confirms what it reads at once. As installed, Mosquitto holds a packet back until the
// last is confirmed, so the second answer of every step would wait 40 ms for a delayed ACK.
type acknowledging struct{ *net.TCPConn }

func (a acknowledging) Read(buffer []byte) (int, error) {
	n, err := a.TCPConn.Read(buffer)
	if raw, rawErr := a.SyscallConn(); rawErr == nil {
		_ = raw.Control(acknowledgeNow) // failing costs only time
	}
	return n, err
}
