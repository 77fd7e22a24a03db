//go:build !linux

package namespaces

import (
	"errors"
	"net"
)

var errNeedsLinux = errors.New("network namespaces exist only on Linux")

// Network exists only on Linux.
type Network struct{ Sockets []*net.UDPConn }

// Build fails.
func Build(int) (*Network, error) { return nil, errNeedsLinux }

// Apply fails.
func (*Network) Apply([]Change) error { return errNeedsLinux }

// Close does nothing.
func (*Network) Close() error { return nil }
