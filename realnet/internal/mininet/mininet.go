// Package mininet drives the user's installation of Mininet-WiFi through driver.py.
package mininet

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"syscall"

	"electsim/internal/mobility"
	"electsim/realnet/internal/socket"
)

//go:embed driver.py
var driver string

// Place is where a station is, in units of the radio's range.
type Place struct {
	Node int
	mobility.Point
}

// MarshalJSON writes the driver's form.
func (p Place) MarshalJSON() ([]byte, error) { return json.Marshal([]any{p.Node, p.X, p.Y, p.Z}) }

// Network is a running Mininet-WiFi.
type Network struct {
	// Sockets has each station's UDP socket. They are the caller's to close.
	Sockets []*net.UDPConn

	lock     io.Closer
	driver   *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	// output is a file without a name, and not a pipe, so that the driver can still write to it
	// while it cleans up after a parent that was killed.
	output *os.File
}

type station struct {
	Process   int
	Interface string
}

// Start makes one station at each place, which are in the order of their nodes.
func Start(ctx context.Context, places []Place) (*Network, error) {
	// Mininet-WiFi's clean-up ends every wmediumd on the machine. The kernel frees this name however we end.
	lock, err := net.Listen("unix", "@electsim-mininet-wifi")
	if err != nil {
		return nil, fmt.Errorf("another run is using Mininet-WiFi, and a machine has room for one: %w", err)
	}
	n := &Network{lock: lock}
	if err := n.startDriver(); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	// The driver cannot be stopped half way through its set-up without leaving radios behind.
	stations, err := n.ask(places)
	if err == nil {
		err = ctx.Err()
	}
	if err == nil {
		err = n.openSockets(stations)
	}
	if err != nil {
		for _, conn := range n.Sockets {
			_ = conn.Close()
		}
		_ = n.Close()
		return nil, err
	}
	return n, nil
}

func (n *Network) startDriver() (err error) {
	n.output, err = os.CreateTemp("", "electsim-")
	if err != nil {
		return err
	}
	if err := os.Remove(n.output.Name()); err != nil {
		return err
	}
	// The source travels in the environment, since Mininet-WiFi kills processes by words in their arguments.
	n.driver = exec.Command(python, "-c", "import os; exec(os.environ['ELECTSIM_DRIVER'])")
	n.driver.Env = append(os.Environ(), "ELECTSIM_DRIVER="+driver)
	n.driver.Dir, n.driver.Stderr = "/", n.output
	// In a process group of its own the driver misses Ctrl-C, and shuts down cleanly when its input ends.
	n.driver.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	n.requests, err = n.driver.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := n.driver.StdoutPipe()
	if err != nil {
		return err
	}
	n.replies = json.NewDecoder(replies)
	return n.driver.Start()
}

func (n *Network) openSockets(stations []station) error {
	for id, station := range stations {
		conn, err := socket.ListenIn(station.Process, station.Interface, socket.DefaultPort)
		if err != nil {
			return fmt.Errorf("opening a socket on node %d's station: %w", id, err)
		}
		n.Sockets = append(n.Sockets, conn)
	}
	return nil
}

// Move returns once the stations are at their new places.
func (n *Network) Move(places []Place) error {
	_, err := n.ask(places)
	return err
}

func (n *Network) ask(places []Place) (stations []station, err error) {
	err = json.NewEncoder(n.requests).Encode(places)
	if err == nil {
		err = n.replies.Decode(&stations)
	}
	if err != nil {
		return nil, n.failure(err)
	}
	return stations, nil
}

// Close stops the network, and waits for Mininet-WiFi's clean-up.
func (n *Network) Close() error {
	_ = n.requests.Close()
	err := n.driver.Wait()
	if err != nil {
		err = n.failure(err)
	}
	return errors.Join(err, n.output.Close(), n.lock.Close())
}

// failure adds the end of what Mininet-WiFi printed.
func (n *Network) failure(err error) error {
	tail := make([]byte, 2000)
	size := 0
	if info, err := n.output.Stat(); err == nil {
		size, _ = n.output.ReadAt(tail, max(info.Size()-int64(len(tail)), 0))
	}
	return fmt.Errorf("the Mininet-WiFi driver failed (%w). Its output ends with:\n%s",
		err, bytes.TrimSpace(tail[:size]))
}
