// Package socket opens and uses a UDP socket that is tied to one network interface.
package socket

import (
	"net"
	"net/netip"
	"syscall"
)

// DefaultPort is in the range that IANA leaves unassigned for good, and above Linux's ephemeral ports.
const DefaultPort = 61500

// Send never waits: like a MAC whose queue is full, it fails if the kernel has no room.
func Send(conn *net.UDPConn, data []byte, to netip.AddrPort) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	address := &syscall.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())}
	var sendErr error
	if err := raw.Control(func(fd uintptr) { sendErr = syscall.Sendto(int(fd), data, 0, address) }); err != nil {
		return err
	}
	return sendErr
}
