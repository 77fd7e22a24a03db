package socket

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"runtime"
	"syscall"

	"github.com/vishvananda/netns"
)

// bufferBytes has room for the largest message. The kernel grants at most net.core.rmem_max and wmem_max.
const bufferBytes = 4 << 20

// Listen opens a socket that sends and hears on one interface only. Others may share its port.
func Listen(device string, port int) (*net.UDPConn, error) {
	config := net.ListenConfig{Control: func(_, _ string, raw syscall.RawConn) error {
		var optionErr error
		err := raw.Control(func(fd uintptr) {
			set := func(option, value int) error {
				return syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, option, value)
			}
			optionErr = errors.Join(
				syscall.BindToDevice(int(fd), device), set(syscall.SO_REUSEADDR, 1), set(syscall.SO_RXQ_OVFL, 1),
				set(syscall.SO_RCVBUF, bufferBytes), set(syscall.SO_SNDBUF, bufferBytes),
			)
		})
		return errors.Join(err, optionErr)
	}}
	conn, err := config.ListenPacket(context.Background(), "udp4", fmt.Sprint(":", port))
	if err != nil {
		return nil, err
	}
	return conn.(*net.UDPConn), nil
}

// ListenIn is Listen in the network namespace of another process. It needs root.
func ListenIn(process int, device string, port int) (conn *net.UDPConn, err error) {
	namespace, err := netns.GetFromPid(process)
	if err != nil {
		return nil, err
	}
	defer func() { _ = namespace.Close() }()
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		// The thread stays locked, so Go retires it and runs nothing else in that namespace.
		runtime.LockOSThread()
		err = netns.Set(namespace)
		if err == nil {
			conn, err = Listen(device, port)
		}
	}()
	<-finished
	return conn, err
}

// Overflows reads, from a datagram's control messages, how many datagrams so far have found the
// socket's buffer full.
func Overflows(control []byte) int64 {
	messages, err := syscall.ParseSocketControlMessage(control)
	if err != nil || len(messages) == 0 {
		return 0
	}
	return int64(binary.NativeEndian.Uint32(messages[0].Data))
}
