package namespaces

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"syscall"
)

// Parent and child talk over a pair of packet sockets. The child answers its start with one reply
// for each node, which carries that node's socket, and each list of changes with one reply. A reply
// is done, or else the text of an error.
const (
	// nodesVariable makes this program the child, and gives the number of nodes.
	nodesVariable = "ELECTSIM_NAMESPACES_CHILD"
	done          = "done"
	// maxChanges keeps a netlink attribute under 64 KiB. Beyond that, elements are lost with no error.
	maxChanges     = 400
	maxPacketBytes = 32 << 10
)

// Network is a running network. All pairs start blocked.
type Network struct {
	// Sockets has each node's UDP socket. They are the caller's to close.
	Sockets []*net.UDPConn
	child   *exec.Cmd
	control *net.UnixConn
}

// Build makes the network. Its errors name the privilege or the kernel feature that is missing.
func Build(nodes int) (*Network, error) {
	if nodes > MaxNodes {
		return nil, fmt.Errorf("the network has %d nodes, and room for %d", nodes, MaxNodes)
	}
	network, err := build(nodes, &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	})
	if err != nil && os.Geteuid() == 0 {
		// Root does not need the user namespace that some systems forbid.
		return build(nodes, &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET})
	}
	return network, err
}

func build(nodes int, attributes *syscall.SysProcAttr) (*Network, error) {
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_SEQPACKET|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	childsEnd := os.NewFile(uintptr(ends[1]), "control")
	control, err := adopt[*net.UnixConn](ends[0])
	if err != nil {
		return nil, errors.Join(err, childsEnd.Close())
	}

	// In a process group of its own the child misses Ctrl-C, so the parent decides when the run ends.
	attributes.Setpgid = true
	child := &exec.Cmd{
		Path: "/proc/self/exe", Args: []string{"electsim-namespaces"},
		Env:        []string{fmt.Sprint(nodesVariable, "=", nodes)},
		ExtraFiles: []*os.File{childsEnd}, Stderr: os.Stderr, SysProcAttr: attributes,
	}
	err = child.Start()
	_ = childsEnd.Close()
	if err != nil {
		_ = control.Close()
		return nil, fmt.Errorf("this system refuses a new network namespace (%w). %s",
			errors.Unwrap(err), privilegeAdvice)
	}

	network := &Network{child: child, control: control}
	for range nodes {
		socket, err := network.receiveSocket()
		if err != nil {
			for _, socket := range network.Sockets {
				_ = socket.Close()
			}
			_ = network.Close()
			return nil, err
		}
		network.Sockets = append(network.Sockets, socket)
	}
	return network, nil
}

const privilegeAdvice = "It takes root, or user namespaces: see the sysctls user.max_user_namespaces, " +
	"user.max_net_namespaces, kernel.unprivileged_userns_clone and kernel.apparmor_restrict_unprivileged_userns. " +
	"In Docker, add --cap-add SYS_ADMIN --cap-add NET_ADMIN"

func (n *Network) receiveSocket() (*net.UDPConn, error) {
	attached, err := n.reply()
	if err != nil {
		return nil, err
	}
	messages, err := syscall.ParseSocketControlMessage(attached)
	if err != nil || len(messages) != 1 {
		return nil, errors.New("no socket could be taken over; is the limit on open files (ulimit -n) too low?")
	}
	descriptors, err := syscall.ParseUnixRights(&messages[0])
	if err != nil {
		return nil, err
	}
	return adopt[*net.UDPConn](descriptors[0])
}

// reply waits for the child's next reply, and returns what is attached to it.
func (n *Network) reply() (attached []byte, err error) {
	text, attached := make([]byte, 1024), make([]byte, syscall.CmsgSpace(4))
	textBytes, attachedBytes, _, _, err := n.control.ReadMsgUnix(text, attached)
	if err != nil {
		return nil, fmt.Errorf("the process that holds the namespaces has ended: %w", err)
	}
	if string(text[:textBytes]) != done {
		return nil, errors.New(string(text[:textBytes]))
	}
	return attached[:attachedBytes], nil
}

// Apply returns once the filter has taken the changes, in their order.
func (n *Network) Apply(changes []Change) error {
	for batch := range slices.Chunk(changes, maxChanges) {
		if err := json.NewEncoder(n.control).Encode(batch); err != nil {
			return fmt.Errorf("the process that holds the namespaces has ended: %w", err)
		}
		if _, err := n.reply(); err != nil {
			return err
		}
	}
	return nil
}

// Close ends the child.
func (n *Network) Close() error {
	return errors.Join(n.control.Close(), n.child.Wait())
}

// adopt turns a socket's descriptor into a connection.
func adopt[Conn net.Conn](descriptor int) (conn Conn, err error) {
	file := os.NewFile(uintptr(descriptor), "socket")
	defer func() { _ = file.Close() }()
	generic, err := net.FileConn(file)
	if err != nil {
		return conn, err
	}
	return generic.(Conn), nil
}
