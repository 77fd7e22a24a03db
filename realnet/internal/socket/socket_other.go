//go:build !linux

package socket

import (
	"errors"
	"net"
)

var errNeedsLinux = errors.New("real networks need Linux")

// Listen fails.
func Listen(string, int) (*net.UDPConn, error) { return nil, errNeedsLinux }

// ListenIn fails.
func ListenIn(int, string, int) (*net.UDPConn, error) { return nil, errNeedsLinux }

// Overflows is not known.
func Overflows([]byte) int64 { return 0 }
