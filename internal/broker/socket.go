package broker

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
)

// dial opens the socket for paho, which would otherwise go through any proxy that the environment names.
func dial(ctx context.Context, address Address) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", address.host)
	if err != nil {
		return nil, err
	}
	if !address.embedded { // it holds no packet back
		conn = acknowledging{conn.(*net.TCPConn)}
	}
	if address.tls != nil {
		secure := tls.Client(conn, address.tls.config)
		if err := secure.HandshakeContext(ctx); err != nil {
			_ = conn.Close()
			return nil, address.loginError(err)
		}
		conn = secure
	}
	return withBuffer(conn), nil
}

// buffered reads ahead, because paho would make three system calls for each packet.
type buffered struct {
	net.Conn
	reader *bufio.Reader
}

func withBuffer(conn net.Conn) buffered { return buffered{conn, bufio.NewReaderSize(conn, 16<<10)} }

func (b buffered) Read(buffer []byte) (int, error) { return b.reader.Read(buffer) }

// acknowledging sends a TCP ACK at once for what it reads. By default Mosquitto holds a packet back until the one
// before is acknowledged (Nagle's algorithm), so the second answer of every step would wait 40 ms for a delayed ACK.
type acknowledging struct{ *net.TCPConn }

func (a acknowledging) Read(buffer []byte) (int, error) {
	n, err := a.TCPConn.Read(buffer)
	if raw, rawErr := a.SyscallConn(); rawErr == nil {
		_ = raw.Control(acknowledgeNow) // failing costs only time
	}
	return n, err
}
