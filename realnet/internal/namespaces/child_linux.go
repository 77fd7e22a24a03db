package namespaces

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"runtime"
	"strconv"
	"syscall"
)

// The child is this same program, whichever that is: electsim, a user's program built on it, or a test.
func init() {
	nodes, err := strconv.Atoi(os.Getenv(nodesVariable))
	if err != nil {
		return
	}
	const firstExtraFile = 3
	control, err := adopt[*net.UnixConn](firstExtraFile)
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s is set, which only electsim itself may do: %v\n", nodesVariable, err)
		os.Exit(1)
	}
	cause := serve(control, nodes)
	_, _ = io.WriteString(control, cause.Error()) // a parent that has ended needs no answer
	os.Exit(0)
}

// serve builds the network, and changes its filter until the parent ends. It returns why it stopped.
func serve(control *net.UnixConn, nodes int) error {
	runtime.LockOSThread() // a namespace is entered by one thread
	hub, err := newHub()
	if err != nil {
		return err
	}
	filter, err := newFilter()
	if err != nil {
		return err
	}
	for id := range nodes {
		socket, err := hub.addNode(id, nodes)
		if err != nil {
			return err
		}
		file, err := socket.File()
		if err != nil {
			return err
		}
		_, _, err = control.WriteMsgUnix([]byte(done), syscall.UnixRights(int(file.Fd())), nil)
		if err := errors.Join(err, file.Close(), socket.Close()); err != nil {
			return err
		}
	}

	packet := make([]byte, maxPacketBytes)
	for {
		size, err := control.Read(packet)
		if err != nil {
			return err
		}
		var changes []Change
		if err := json.Unmarshal(packet[:size], &changes); err != nil {
			return err
		}
		if err := filter.apply(changes, hub.ports); err != nil {
			return err
		}
		if _, err := io.WriteString(control, done); err != nil {
			return err
		}
	}
}

// lacking explains the failure of a step that needs a kernel feature.
func lacking(step, feature string, err error) error {
	switch {
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("this system does not allow %s (%w). %s", step, err, privilegeAdvice)
	case errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%s passed a limit of the kernel (%w); see the sysctl user.max_net_namespaces", step, err)
	default:
		return fmt.Errorf("%s failed (%w); the kernel needs %s", step, err, feature)
	}
}
